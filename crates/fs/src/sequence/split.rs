//! Cuts one split of a file into pieces that threads can decode apart.

use std::io;
use std::sync::Arc;

use memchr::memmem;

use super::Header;
use super::frame::{Framing, Input, SYNC_ESCAPE, SYNC_SIZE, Stop};
use crate::ReadAt;

/// How much is read at a time in search of a sync.
const SEARCH_STEP: usize = 128 << 10;

/// How much is read beyond what is known to be needed, to save a further call.
const READ_AHEAD: usize = 4 << 10;

/// Reads the raw bytes of a split's records. [`Records`](super::Records) decodes them.
pub struct SplitReader {
    file: Arc<dyn ReadAt>,
    header: Header,
    framing: Framing,
    position: u64,
    end: u64,
    done: bool,
}

impl SplitReader {
    /// Opens the split from offset `start` up to `end`. A record of more than `max_record` bytes is an error.
    pub fn open(file: Arc<dyn ReadAt>, start: u64, end: u64, max_record: usize) -> io::Result<Self> {
        let (header, header_size) = Header::read(file.as_ref())?;
        let position = if start <= header_size { header_size } else { find_sync(file.as_ref(), &header, start, end)? };
        let framing = Framing::new(&header, max_record);
        Ok(Self { file, header, framing, position, end, done: position >= end })
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The offset in the file at which the next piece begins.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Replaces `out` with about `size` bytes of whole records or blocks. Returns false if the split has no more.
    pub fn next_piece(&mut self, out: &mut Vec<u8>, size: usize) -> io::Result<bool> {
        let available = usize::try_from(self.file.size().saturating_sub(self.position)).unwrap_or(usize::MAX);
        // Of the bytes in `out`, `filled` are from the file, and `whole` are frames of this split.
        let (mut filled, mut whole) = (0, 0);
        while !self.done && whole < size.max(1).min(available) {
            let offset = self.position + whole as u64;
            let mut input = Input(&out[whole..filled]);
            let parsed = if offset >= self.end && input.0.starts_with(&SYNC_ESCAPE) {
                // The next split would pass over a damaged sync, so this one checks it.
                self.framing.sync(&mut input).map(|()| self.done = true)
            } else {
                self.framing.parse(&mut input).map(|_| whole = filled - input.0.len())
            };
            match parsed {
                Ok(()) => {}
                Err(Stop::Invalid(error)) => return Err(invalid_at(&error, offset)),
                Err(Stop::Short(more)) if more > available - filled => {
                    let message = format!("the SequenceFile is cut short in the record at byte {offset}");
                    return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
                }
                Err(Stop::Short(more)) => {
                    let wanted =
                        (filled + more).max(self.stride(size, filled)).saturating_add(READ_AHEAD).min(available);
                    out.resize(wanted, 0);
                    self.file.read_exact_at(&mut out[filled..], self.position + filled as u64)?;
                    filled = wanted;
                }
            }
        }
        out.truncate(whole);
        self.position += whole as u64;
        Ok(whole > 0)
    }

    /// How much of a piece to have in memory: all of it, unless the split is likely to end sooner.
    fn stride(&self, size: usize, filled: usize) -> usize {
        let to_end = usize::try_from(self.end.saturating_sub(self.position)).unwrap_or(usize::MAX);
        size.min(to_end.max(filled).saturating_add(SEARCH_STEP))
    }
}

fn invalid_at(error: &io::Error, offset: u64) -> io::Error {
    io::Error::new(error.kind(), format!("{error}, at byte {offset}"))
}

/// The offset of the first sync that begins in `start..end`, or else `end`.
fn find_sync(file: &dyn ReadAt, header: &Header, mut start: u64, end: u64) -> io::Result<u64> {
    let sync = [&SYNC_ESCAPE[..], &header.sync].concat();
    let mut window = Vec::new();
    while start < end.min(file.size()) {
        let step = (end - start).min(SEARCH_STEP as u64);
        window.resize((step + SYNC_SIZE as u64 - 1).min(file.size() - start) as usize, 0);
        file.read_exact_at(&mut window, start)?;
        if let Some(index) = memmem::find(&window, &sync) {
            return Ok(start + index as u64);
        }
        start += step;
    }
    Ok(end)
}
