//! Open files: what a file system hands out for reading and writing.

use std::io;
use std::ops::Range;
use std::sync::Arc;

/// A file open for reading. It has no cursor, so many threads can share it.
pub trait ReadAt: Send + Sync {
    /// The length in bytes: as it was at opening, or for a [`Scratch`] file as it is now.
    fn size(&self) -> u64;

    /// Reads up to `buf.len()` bytes at `offset`. It may read fewer, and reads none at the end of the file.
    fn read_at(&self, buf: &mut [u8], offset: u64) -> io::Result<usize>;

    /// Says that these bytes will not be read again soon, so that their memory can serve the next ones.
    fn forget(&self, _bytes: Range<u64>) {}

    /// Fills `buf` from `offset`, or fails with [`io::ErrorKind::UnexpectedEof`].
    fn read_exact_at(&self, mut buf: &mut [u8], mut offset: u64) -> io::Result<()> {
        while !buf.is_empty() {
            match self.read_at(buf, offset) {
                Ok(0) => {
                    let message = format!("the file ends before byte {}", offset.saturating_add(buf.len() as u64));
                    return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
                }
                Ok(n) => {
                    buf = &mut buf[n..];
                    offset += n as u64;
                }
                Err(e) if e.kind() == io::ErrorKind::Interrupted => {}
                Err(e) => return Err(e),
            }
        }
        Ok(())
    }
}

/// Bytes in memory, read as a file.
impl ReadAt for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, buf: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut rest = usize::try_from(offset).ok().and_then(|start| self.get(start..)).unwrap_or_default();
        io::Read::read(&mut rest, buf)
    }
}

/// An unbuffered cursor over a shared file.
#[derive(Clone)]
pub struct Reader {
    file: Arc<dyn ReadAt>,
    offset: u64,
}

impl Reader {
    /// Reads `file` from `offset` to its end.
    pub fn new(file: Arc<dyn ReadAt>, offset: u64) -> Self {
        Self { file, offset }
    }

    /// The offset of the next byte to be read.
    pub fn position(&self) -> u64 {
        self.offset
    }
}

impl io::Read for Reader {
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        let n = self.file.read_at(buf, self.offset)?;
        self.offset += n as u64;
        Ok(n)
    }
}

/// A new file, written from start to end. It is unbuffered, and dropping it closes it without a sync.
pub trait Writer: io::Write + Send {
    /// Makes all that was written survive a power loss. The file's name is durable once its folder is synced too.
    fn sync(&mut self) -> io::Result<()>;
}

/// A file with no name. Its space comes back when it is dropped or its process dies.
pub trait Scratch: ReadAt {
    /// Writes all of `buf` at `offset`. A gap before it reads as zeros.
    fn write_all_at(&self, buf: &[u8], offset: u64) -> io::Result<()>;
}
