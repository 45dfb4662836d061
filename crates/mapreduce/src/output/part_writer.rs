//! One thread's share of a part file.

use std::any::Any;
use std::mem;
use std::sync::Arc;

use super::part_file::{END, Turn};
use super::{AnyEncoder, Encoder, PartFile};
use crate::Result;
use crate::writable::Writable;

pub struct PartWriter {
    encoder: Box<dyn AnyEncoder>,
    chunks: Chunks,
    /// The unit that would continue the chunk at hand. `None` before the first.
    next_unit: Option<u64>,
}

/// The chunk that an encoder appends to.
pub struct Chunks {
    pub bytes: Vec<u8>,
    full_len: usize,
    turn: Turn,
    file: Arc<PartFile>,
}

impl PartWriter {
    pub fn new(file: Arc<PartFile>) -> Self {
        let encoder = file.layout.encoder(&file.runtime.output);
        let chunks =
            Chunks { bytes: file.runtime.take_buffer(), full_len: file.runtime.budget.chunk, turn: (0, 0), file };
        Self { encoder, chunks, next_unit: None }
    }

    /// Says that the records of this unit of work come now. A file's units are numbered from 0, and each is begun once.
    pub fn begin(&mut self, unit: u64) -> Result<()> {
        if self.next_unit != Some(unit) {
            self.end_stretch(false)?;
            self.chunks.turn = (unit, 0);
        }
        self.next_unit = Some(unit + 1);
        Ok(())
    }

    /// Sends what is left. `is_last` is whether the file ends with the unit that was last begun.
    pub fn finish(mut self, is_last: bool) -> Result<()> {
        self.end_stretch(is_last)?;
        self.chunks.file.runtime.return_buffer(self.chunks.bytes);
        Ok(())
    }

    fn end_stretch(&mut self, is_last: bool) -> Result<()> {
        let Some(next_unit) = self.next_unit else { return Ok(()) };
        self.encoder.finish(&mut self.chunks.bytes)?;
        self.chunks.send(if is_last { END } else { (next_unit, 0) })
    }

    /// The encoder, if it is for these types.
    pub fn typed<K: Writable, V: Writable>(&mut self) -> Option<(&mut dyn Encoder<K, V>, &mut Chunks)> {
        let encoder: &mut Box<dyn Encoder<K, V>> = (&mut *self.encoder as &mut dyn Any).downcast_mut()?;
        Some((&mut **encoder, &mut self.chunks))
    }
}

impl Chunks {
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.bytes.len() >= self.full_len
    }

    pub fn send_full(&mut self) -> Result<()> {
        self.send((self.turn.0, self.turn.1 + 1))
    }

    fn send(&mut self, next: Turn) -> Result<()> {
        let sent = self.file.send(mem::take(&mut self.bytes), mem::replace(&mut self.turn, next), next);
        self.bytes = self.file.runtime.take_buffer();
        sent
    }
}
