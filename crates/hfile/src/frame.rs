//! What surrounds every block: a header, compression and checksums.
//!
//! ```text
//! frame  = header, packed bytes, checksum: u32*      one for each stretch of the header and packed bytes
//! header = magic: 8 bytes, size after the header: u32, plain size: u32, offset of the last block of this kind: i64,
//!          checksum kind: u8, bytes in a stretch: u32, size before the checksums: u32
//! ```

use std::io::{self, Write};

use crate::Compression;
use crate::input::Input;

pub(crate) const HEADER: usize = 33;

/// The largest block, packed or plain. It leaves room for the largest cell, even if packing makes it larger.
pub(crate) const MAX_BLOCK: usize = 384 << 20;

const STRETCH: usize = 16 << 10;
const NO_CHECKSUM: u8 = 0;
const CRC32: u8 = 1;
const CRC32C: u8 = 2;

/// Finished blocks are held back until there are this many bytes of them.
const WRITE_SIZE: usize = 256 << 10;

/// What a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Data,
    EncodedData,
    LeafIndex,
    MiddleIndex,
    RootIndex,
    BloomChunk,
    BloomIndex,
    DeleteBloomIndex,
    Meta,
    FileInfo,
}

const MAGICS: [(Kind, &[u8; 8]); 10] = [
    (Kind::Data, b"DATABLK*"),
    (Kind::EncodedData, b"DATABLKE"),
    (Kind::LeafIndex, b"IDXLEAF2"),
    (Kind::MiddleIndex, b"IDXINTE2"),
    (Kind::RootIndex, b"IDXROOT2"),
    (Kind::BloomChunk, b"BLMFBLK2"),
    (Kind::BloomIndex, b"BLMFMET2"),
    (Kind::DeleteBloomIndex, b"DFBLMET2"),
    (Kind::Meta, b"METABLKc"),
    (Kind::FileInfo, b"FILEINF2"),
];

/// Where a frame is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub offset: u64,
    pub size: u32,
}

impl Extent {
    pub fn end(self) -> u64 {
        self.offset.saturating_add(self.size.into())
    }
}

pub(crate) struct Header {
    pub kind: Kind,
    /// Of the whole frame.
    pub size: usize,
    pub previous: u64,
    plain_size: usize,
    checksum: u8,
    stretch: usize,
    checked_size: usize,
}

impl Header {
    pub fn has_checksums(&self) -> bool {
        self.checksum != NO_CHECKSUM
    }

    /// The header that `bytes` begin with.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut input = Input(bytes);
        let magic = input.array()?;
        let header = Self {
            kind: MAGICS.iter().find(|(_, known)| **known == magic)?.0,
            size: HEADER + input.u32()?,
            plain_size: input.u32()?,
            previous: input.u64()?,
            checksum: input.u8()?,
            stretch: input.u32()?,
            checked_size: input.u32()?,
        };
        let sums = if header.stretch == 0 { 0 } else { header.checked_size.div_ceil(header.stretch) };
        let sizes_agree = header.checked_size >= HEADER && header.size == header.checked_size + 4 * sums;
        let checkable = header.checksum == NO_CHECKSUM || (header.checksum <= CRC32C && sums > 0);
        (sizes_agree && checkable && header.size.max(header.plain_size) <= MAX_BLOCK).then_some(header)
    }
}

/// Checks a whole frame of this kind.
pub(crate) fn check(frame: &[u8], kind: Kind) -> Result<Header, String> {
    let header = Header::parse(frame).filter(|header| header.kind == kind && header.size == frame.len());
    let header = header.ok_or("its header is wrong")?;
    let (checked, sums) = frame.split_at(header.checked_size);
    if header.checksum != NO_CHECKSUM {
        let sum = if header.checksum == CRC32 { crc_fast::crc32_iso_hdlc } else { crc32c };
        if !checked.chunks(header.stretch).map(sum).eq(sums.as_chunks().0.iter().copied().map(u32::from_be_bytes)) {
            return Err("its checksum does not match".into());
        }
    }
    Ok(header)
}

/// The same, and returns its plain bytes.
pub(crate) fn open<'a>(
    frame: &'a [u8],
    kind: Kind,
    compression: Compression,
    plain: &'a mut Vec<u8>,
) -> Result<&'a [u8], String> {
    let header = check(frame, kind)?;
    match compression.unpack(&frame[HEADER..header.checked_size], plain, header.plain_size) {
        Ok(plain) if plain.len() == header.plain_size => Ok(plain),
        Ok(_) => Err("its size is not the one in its header".into()),
        Err(error) => Err(error.to_string()),
    }
}

pub(crate) fn crc32c(bytes: &[u8]) -> u32 {
    crc_fast::crc32_iscsi(bytes)
}

/// Writes frames. A block is built where it will be written from: at the end of `buffer`.
pub(crate) struct FrameWriter<W> {
    /// Gone once a write has failed, since it is not known how much of it arrived.
    out: Option<W>,
    pub buffer: Vec<u8>,
    written: u64,
    start: usize,
    compression: Compression,
    plain: Vec<u8>,
    previous: [u64; MAGICS.len()],
    /// What the frames so far would take without compression and checksums.
    pub plain_size: u64,
}

impl<W: Write> FrameWriter<W> {
    pub fn new(out: W, compression: Compression) -> Self {
        let (buffer, plain, previous) = (Vec::new(), Vec::new(), [u64::MAX; MAGICS.len()]);
        Self { out: Some(out), buffer, written: 0, start: 0, compression, plain, previous, plain_size: 0 }
    }

    pub fn position(&self) -> u64 {
        self.written + self.buffer.len() as u64
    }

    pub fn begin(&mut self) {
        self.start = self.buffer.len();
        self.buffer.extend_from_slice(&[0; HEADER]);
    }

    /// What was added since [`begin`](Self::begin).
    pub fn block(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start + HEADER..]
    }

    pub fn end(&mut self, kind: Kind) -> io::Result<Extent> {
        let mut out = self.take_out()?;
        let (start, plain_size) = (self.start, self.block().len());
        self.compression.pack(&mut self.buffer, start + HEADER, &mut self.plain)?;
        let (offset, end) = (self.written + start as u64, self.buffer.len());
        let size = end - start + 4 * (end - start).div_ceil(STRETCH);
        if size.max(plain_size) > MAX_BLOCK {
            return Err(io::Error::other(format!("a block of {size} bytes is past the limit of {MAX_BLOCK}")));
        }

        let mut header = &mut self.buffer[start..];
        header.write_all(MAGICS[kind as usize].1)?;
        header.write_all(&((size - HEADER) as u32).to_be_bytes())?;
        header.write_all(&(plain_size as u32).to_be_bytes())?;
        header.write_all(&std::mem::replace(&mut self.previous[kind as usize], offset).to_be_bytes())?;
        header.write_all(&[CRC32C])?;
        header.write_all(&(STRETCH as u32).to_be_bytes())?;
        header.write_all(&((end - start) as u32).to_be_bytes())?;
        for from in (start..end).step_by(STRETCH) {
            let sum = crc32c(&self.buffer[from..end.min(from + STRETCH)]);
            self.buffer.extend_from_slice(&sum.to_be_bytes());
        }
        self.plain_size += (HEADER + plain_size) as u64;

        // Whole multiples only: the kernel fills its cache fastest in large, aligned pieces.
        let ready = self.buffer.len() / WRITE_SIZE * WRITE_SIZE;
        if ready > 0 {
            out.write_all(&self.buffer[..ready])?;
            self.buffer.drain(..ready);
            self.written += ready as u64;
        }
        self.out = Some(out);
        Ok(Extent { offset, size: size as u32 })
    }

    /// Writes the block that `fill` appends to the buffer.
    pub fn write(&mut self, kind: Kind, fill: impl FnOnce(&mut Vec<u8>)) -> io::Result<Extent> {
        self.begin();
        fill(&mut self.buffer);
        self.end(kind)
    }

    pub fn finish(mut self, trailer: &[u8]) -> io::Result<W> {
        let mut out = self.take_out()?;
        self.buffer.extend_from_slice(trailer);
        out.write_all(&self.buffer)?;
        out.flush().map(|()| out)
    }

    pub fn has_failed(&self) -> bool {
        self.out.is_none()
    }

    fn take_out(&mut self) -> io::Result<W> {
        self.out.take().ok_or_else(failed_before)
    }
}

pub(crate) fn failed_before() -> io::Error {
    io::Error::other("an earlier write to this HFile failed")
}
