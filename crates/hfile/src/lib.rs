//! HBase's cells and its HFile format. `docs/hfile.md` describes the format.
//!
//! | Layer | Its job |
//! |---|---|
//! | [`Writer`], [`Reader`] | a whole file |
//! | `index`, `bloom`, `info`, `trailer` | finding things in it |
//! | [`Block`], `encoding` | the cells of a data block, in memory and on disk |
//! | `frame`, `compression`, `source` | any block: its header, codec and checksums |
//! | [`Cell`], [`Key`] | what is stored, and its order |
//!
//! ```
//! use howdah_fs::MemoryFs;
//! use howdah_hfile::{Cell, CellKind, Key, ReadBuffer, Reader, RowProbe, Writer, WriterOptions};
//!
//! let path = MemoryFs::new().path("/example");
//! let mut writer = Writer::new(path.create()?, &WriterOptions::default())?;
//! let key = Key { row: b"ada", family: b"f", qualifier: b"born", timestamp: 1, kind: CellKind::Put };
//! writer.append(&Cell { key, value: b"1815", tags: b"" })?;
//! writer.finish()?;
//!
//! let reader = Reader::open(&path)?;
//! assert!(reader.may_contain_row(&RowProbe::new(b"ada"))?);
//! let wanted = Key::first_on_row(b"ada");
//! let block = reader.read_block(reader.block_for(&wanted)?.unwrap(), &mut ReadBuffer::default())?;
//! assert_eq!(block.cell(block.seek(&wanted)).value, b"1815");
//! # Ok::<(), howdah_hfile::Error>(())
//! ```

mod block;
mod bloom;
mod cell;
mod columns;
mod compression;
mod encoding;
mod error;
mod frame;
mod index;
mod info;
mod input;
mod key_value;
mod options;
mod prefix;
mod reader;
mod scan;
mod source;
mod statistics;
mod summary;
mod text;
mod trailer;
mod verify;
mod writer;

pub use block::Block;
pub use bloom::RowProbe;
pub use cell::{Cell, CellKind, Key};
pub use columns::Columns;
pub use error::{Error, Result};
pub use index::BlockId;
pub use info::FileInfo;
pub use key_value::{MAX_FAMILY, MAX_QUALIFIER, MAX_ROW, MAX_TAGS, MAX_VALUE};
pub use options::{Bloom, Compression, Encoding};
pub use reader::{ReadBuffer, Reader};
pub use scan::Blocks;
pub use summary::Summary;
pub use text::{Escaped, unescape};
pub use trailer::Trailer;
pub use writer::{MAX_BLOCK_SIZE, Writer, WriterOptions};
