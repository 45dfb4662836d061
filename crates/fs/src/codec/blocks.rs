//! Hadoop's framing of snappy and lz4.
//!
//! ```text
//! file  = block*
//! block = plain size: u32, chunk*       as many chunks as it takes to give that many plain bytes
//! chunk = packed size: u32, raw snappy or lz4 data
//! ```
//!
//! Numbers are big-endian. Hadoop writes an empty block as the whole of an empty file, and after a last block that has
//! several chunks. Its reader stops at the first empty block; this one reads on, so that joined files lose nothing.

use std::io::{self, BufRead, Read};

use super::Codec;
use super::decode::Unpack;

/// The buffer that Hadoop's readers have by default. A chunk must fit in it, both packed and plain.
const HADOOP_BUFFER: usize = 256 << 10;

/// The largest chunk that is read, packed or plain.
const MAX_CHUNK: usize = 64 << 20;

/// Neither format gives more plain bytes than this for each packed one.
const MAX_RATIO: usize = 255;

pub(super) const EMPTY_BLOCK: [u8; 4] = [0; 4];

/// Appends `plain` as snappy blocks.
pub(super) fn write_snappy(encoder: &mut snap::raw::Encoder, plain: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    let overhead = HADOOP_BUFFER / 6 + 32;
    write(plain, out, overhead, snap::raw::max_compress_len, |from, to| Ok(encoder.compress(from, to)?))
}

/// Appends `plain` as lz4 blocks.
pub(super) fn write_lz4(plain: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    let overhead = HADOOP_BUFFER / 255 + 16;
    write(plain, out, overhead, lz4_flex::block::get_maximum_output_size, |from, to| {
        lz4_flex::block::compress_into(from, to).map_err(io::Error::other)
    })
}

/// Appends blocks of one chunk each. Packing a chunk adds at most `overhead` bytes, and needs `room(size)` to work in.
fn write(
    plain: &[u8],
    out: &mut Vec<u8>,
    overhead: usize,
    room: fn(usize) -> usize,
    mut pack: impl FnMut(&[u8], &mut [u8]) -> io::Result<usize>,
) -> io::Result<()> {
    for chunk in plain.chunks(HADOOP_BUFFER - overhead) {
        out.extend((chunk.len() as u32).to_be_bytes());
        let start = out.len() + 4;
        out.resize(start + room(chunk.len()), 0);
        let size = pack(chunk, &mut out[start..])?;
        out[start - 4..start].copy_from_slice(&(size as u32).to_be_bytes());
        out.truncate(start + size);
    }
    Ok(())
}

/// The reader.
pub(super) struct Blocks {
    codec: Codec,
    packed: Vec<u8>,
    /// Only grows. `unread` is the part that is still to be handed out.
    plain: Vec<u8>,
    unread: std::ops::Range<usize>,
    /// The plain bytes that this block's remaining chunks must give.
    owed: usize,
    /// The plain size of the latest block.
    block_size: Option<usize>,
}

impl Blocks {
    pub(super) fn snappy() -> Self {
        Self::new(Codec::Snappy)
    }

    pub(super) fn lz4() -> Self {
        Self::new(Codec::Lz4)
    }

    fn new(codec: Codec) -> Self {
        Self { codec, packed: Vec::new(), plain: Vec::new(), unread: 0..0, owed: 0, block_size: None }
    }

    /// Reads up to `count` bytes into `packed`, which grows only as they arrive.
    fn fetch(&mut self, input: &mut dyn BufRead, count: usize) -> io::Result<&[u8]> {
        self.packed.clear();
        input.take(count as u64).read_to_end(&mut self.packed)?;
        Ok(&self.packed)
    }

    /// Moves to the next block that is not empty. Returns false at the end of the input.
    fn begin_block(&mut self, input: &mut dyn BufRead) -> io::Result<bool> {
        while self.owed == 0 {
            let previous = self.block_size;
            let bytes = self.fetch(input, 4)?;
            let Ok(size) = <[u8; 4]>::try_from(bytes) else {
                let padding = previous == Some(0) && EMPTY_BLOCK.starts_with(bytes);
                return if bytes.is_empty() || padding { Ok(false) } else { Err(self.codec.cut_short()) };
            };
            if previous.is_none() {
                self.refuse_other_framing(size)?;
            }
            self.owed = u32::from_be_bytes(size) as usize;
            self.block_size = Some(self.owed);
        }
        Ok(true)
    }

    fn refuse_other_framing(&self, magic: [u8; 4]) -> io::Result<()> {
        let (maker, way_out) = match (self.codec, &magic) {
            (Codec::Lz4, b"\x04\x22\x4d\x18" | b"\x02\x21\x4c\x18") => ("the lz4 tool", "`lz4 -d`"),
            (Codec::Snappy, b"\xff\x06\0\0" | b"SNZ\x01") => ("snzip or a tool like it", "`snzip -d`"),
            (Codec::Snappy, b"\x82SNA") => ("snappy-java", "`snzip -d`"),
            _ => return Ok(()),
        };
        let codec = self.codec;
        let message =
            format!("it has the framing of {maker}, not Hadoop's framing of {codec}; unpack it with {way_out}");
        Err(io::Error::new(io::ErrorKind::InvalidData, message))
    }

    fn read_chunk(&mut self, input: &mut dyn BufRead) -> io::Result<()> {
        let codec = self.codec;
        let size = self.fetch(input, 4)?.try_into().map_err(|_| codec.cut_short())?;
        let size = u32::from_be_bytes(size) as usize;
        if size > MAX_CHUNK {
            return Err(codec.damaged(format_args!(
                "a chunk claims {size} bytes, past the limit of {MAX_CHUNK}; is it in Hadoop's framing?"
            )));
        }
        if self.fetch(input, size)?.len() < size {
            return Err(codec.cut_short());
        }
        let room = self.owed.min(size.saturating_mul(MAX_RATIO)).min(MAX_CHUNK);
        if self.plain.len() < room {
            // Fresh zeroed pages cost nothing until they are written.
            self.plain = vec![0; room];
        }
        let plain = &mut self.plain[..room];
        let produced = match codec {
            Codec::Snappy => snap::raw::Decoder::new().decompress(&self.packed, plain).map_err(|e| codec.damaged(e)),
            _ => lz4_flex::block::decompress_into(&self.packed, plain).map_err(|e| codec.damaged(e)),
        }?;
        self.owed -= produced;
        self.unread = 0..produced;
        Ok(())
    }
}

impl Unpack for Blocks {
    fn read(&mut self, input: &mut dyn BufRead, out: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            if !self.begin_block(input)? {
                return Ok(0);
            }
            self.read_chunk(input)?;
        }
        let count = (&self.plain[self.unread.clone()]).read(out)?;
        self.unread.start += count;
        Ok(count)
    }

    fn restart(&mut self) {
        self.unread = 0..0;
        self.owed = 0;
        self.block_size = None;
    }
}
