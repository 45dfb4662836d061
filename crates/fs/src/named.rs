//! Puts a file's path into the errors of its reads and writes.

use std::io::{self, IoSlice, Read, Write};
use std::ops::Range;
use std::sync::Arc;

use crate::{Error, Path, ReadAt, Scratch, Writer};

pub(crate) struct Named<F> {
    file: F,
    path: Path,
}

impl<F> Named<F> {
    pub(crate) fn new(file: F, path: &Path) -> Self {
        Self { file, path: path.clone() }
    }

    fn error(&self, action: &str, cause: io::Error) -> io::Error {
        Error::new(action, &self.path, cause).into()
    }
}

impl<F: ReadAt + ?Sized> ReadAt for Named<Arc<F>> {
    fn size(&self) -> u64 {
        self.file.size()
    }

    fn read_at(&self, buf: &mut [u8], offset: u64) -> io::Result<usize> {
        self.file.read_at(buf, offset).map_err(|e| self.error("read", e))
    }

    fn forget(&self, bytes: Range<u64>) {
        self.file.forget(bytes);
    }

    fn read_exact_at(&self, buf: &mut [u8], offset: u64) -> io::Result<()> {
        self.file.read_exact_at(buf, offset).map_err(|e| self.error("read", e))
    }
}

impl Scratch for Named<Arc<dyn Scratch>> {
    fn write_all_at(&self, buf: &[u8], offset: u64) -> io::Result<()> {
        self.file.write_all_at(buf, offset).map_err(|e| self.error("write a temporary file in", e))
    }
}

impl Read for Named<Box<dyn Read + Send>> {
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        self.file.read(buf).map_err(|e| self.error("read", e))
    }
}

impl Write for Named<Box<dyn Writer>> {
    fn write(&mut self, buf: &[u8]) -> io::Result<usize> {
        self.file.write(buf).map_err(|e| self.error("write", e))
    }

    fn write_vectored(&mut self, bufs: &[IoSlice<'_>]) -> io::Result<usize> {
        self.file.write_vectored(bufs).map_err(|e| self.error("write", e))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|e| self.error("write", e))
    }
}

impl Writer for Named<Box<dyn Writer>> {
    fn sync(&mut self) -> io::Result<()> {
        self.file.sync().map_err(|e| self.error("sync", e))
    }
}
