//! Hadoop's SequenceFile, version 6, as a container of serialised keys and values.
//!
//! ```text
//! file   = header, (sync | record)*        plain or record-compressed
//!        | header, block*                  block-compressed
//!
//! header = "SEQ", 6, key class: text, value class: text, compressed: u8, in blocks: u8,
//!          codec class: text (if compressed), count: i32, count x (name: text, value: text), marker: 16 bytes
//! sync   = -1: i32, marker
//! record = size of key and value: i32, size of key: i32, key, value (compressed, if the file is)
//! block  = sync, count: vint, key sizes: packed, keys: packed, value sizes: packed, values: packed
//! text   = size: vint, bytes
//! packed = size: vint, a whole compressed file
//! ```
//!
//! An `i32` is big-endian, and the sizes in a block are [`vint`]s. The marker is random for each file. A run of records
//! belongs to the split that holds the first byte of the sync before it; the first run belongs to the split that holds
//! the first byte after the header.
//!
//! The container has no checksum and no end mark: a file that is cut between two records is a valid, shorter file.
//!
//! ```
//! use std::sync::Arc;
//! use howdah_fs::sequence::{Compression, Encoder, Header, Records, SplitReader};
//!
//! let bytes = "org.apache.hadoop.io.ByteWritable";
//! let header = Header::new(bytes, bytes, Compression::None);
//! let mut file = Vec::new();
//! header.write(&mut file);
//! let mut encoder = Encoder::new(&header, 1_000_000);
//! encoder.append(&[1], &[2], &mut file)?;
//! encoder.finish(&mut file)?;
//!
//! let mut reader = SplitReader::open(Arc::new(file), 0, u64::MAX, 1 << 20)?;
//! let mut piece = Vec::new();
//! assert!(reader.next_piece(&mut piece, 64 << 10)?);
//! let mut records = Records::new(reader.header(), &piece, 1 << 20);
//! assert_eq!(records.next()?, Some((&[1][..], &[2][..])));
//! # Ok::<(), std::io::Error>(())
//! ```

mod encoder;
mod frame;
mod header;
mod records;
mod split;
pub mod vint;

use std::io;

pub use encoder::Encoder;
pub use header::{Compression, Header};
pub use records::Records;
pub use split::SplitReader;

fn invalid(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}
