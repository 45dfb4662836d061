//! Writes records.

use std::io;

use super::frame::SYNC_ESCAPE;
use super::{Compression, Header, vint};

/// As in Hadoop, a sync precedes the first record that begins this far after the last one.
const SYNC_INTERVAL: usize = 100 << 10;

/// Encodes records. A [`Header`] and then the finished outputs of any number of its encoders make a file.
///
/// Each encoder spaces syncs by its own output, across calls to [`finish`](Self::finish). So keep one for each
/// thread: a file made of many encoders' outputs of under 100 KiB is valid, but has no place to be split.
pub struct Encoder {
    compression: Compression,
    marker: [u8; 16],
    block_size: usize,
    since_sync: usize,
    /// The pending block's records: their count, then the key sizes, keys, value sizes and values.
    count: usize,
    parts: [Vec<u8>; 4],
    packed: Vec<u8>,
}

impl Encoder {
    /// With block compression, a block ends once its keys and values reach `block_size` bytes
    /// (`io.seqfile.compress.blocksize`).
    pub fn new(header: &Header, block_size: usize) -> Self {
        let mut header_bytes = Vec::new();
        header.write(&mut header_bytes);
        Self {
            compression: header.compression,
            marker: header.sync,
            block_size,
            since_sync: header_bytes.len(),
            count: 0,
            parts: Default::default(),
            packed: Vec::new(),
        }
    }

    /// Adds a serialised key and value, and appends whatever is complete to `out`.
    #[inline]
    pub fn append(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        let value = match self.compression {
            Compression::None => value,
            Compression::Record(codec) => {
                self.packed.clear();
                codec.compress(value, &mut self.packed)?;
                &self.packed
            }
            Compression::Block(_) => return self.append_to_block(key, value, out),
        };
        let size = java_size(key.len() + value.len())?;
        if self.since_sync >= SYNC_INTERVAL {
            write_sync(&self.marker, out);
            self.since_sync = 0;
        }
        out.extend(size.to_be_bytes());
        out.extend((key.len() as i32).to_be_bytes());
        out.extend_from_slice(key);
        out.extend_from_slice(value);
        self.since_sync += 8 + size as usize;
        Ok(())
    }

    /// Appends the pending block to `out`, if there is one. More records may follow.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        let (Compression::Block(codec), 1..) = (self.compression, self.count) else { return Ok(()) };
        write_sync(&self.marker, out);
        vint::write(out, std::mem::take(&mut self.count) as i64);
        for part in &mut self.parts {
            self.packed.clear();
            codec.compress(part, &mut self.packed)?;
            java_size(self.packed.len())?;
            vint::write_sized(out, &self.packed);
            part.clear();
        }
        Ok(())
    }

    fn append_to_block(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        java_size(key.len() + value.len())?;
        let [key_sizes, keys, value_sizes, values] = &mut self.parts;
        vint::write(key_sizes, key.len() as i64);
        keys.extend_from_slice(key);
        vint::write(value_sizes, value.len() as i64);
        values.extend_from_slice(value);
        self.count += 1;
        // Records of no bytes would never fill a block, so their count ends it too.
        if (keys.len() + values.len()).max(self.count) >= self.block_size { self.finish(out) } else { Ok(()) }
    }
}

fn write_sync(marker: &[u8; 16], out: &mut Vec<u8>) {
    out.extend(SYNC_ESCAPE);
    out.extend(marker);
}

#[inline]
fn java_size(size: usize) -> io::Result<i32> {
    i32::try_from(size).map_err(|_| {
        io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("{size} bytes is past a SequenceFile record's limit of 2 GiB"),
        )
    })
}
