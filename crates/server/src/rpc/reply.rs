//! Answers on their way to the client.

use std::io;

use howdah_client::protocol::{CellCodec, CellWriter, Message, write_exception, write_response};
use howdah_store::Row;

use super::Result;
use crate::net::Output;

/// Answers are sent once they have this many bytes, even if more calls have arrived.
const SEND_SIZE: usize = 64 << 10;

/// A thread keeps no buffer larger than this from one answer to the next.
const KEPT_SIZE: usize = 256 << 10;

/// One thread's buffers. Answers to calls that arrived together leave together.
pub struct Replies<'a> {
    output: &'a Output,
    codec: CellCodec,
    /// The cells of the answer that is being made.
    pub cells: CellWriter,
    /// For any use within a call.
    pub row: Row,
    unsent: Vec<u8>,
}

impl<'a> Replies<'a> {
    pub fn new(output: &'a Output, codec: CellCodec) -> Self {
        Self { output, codec, cells: CellWriter::new(codec), row: Row::new(), unsent: Vec::new() }
    }

    /// Adds a call's answer, with the cells that were gathered for it. Returns whether the call succeeded.
    pub fn answer(&mut self, call_id: u32, outcome: Result<impl Message>) -> bool {
        let outcome = outcome.and_then(|message| {
            write_response(&mut self.unsent, call_id, &message, self.cells.finish()?);
            Ok(())
        });
        if let Err(exception) = &outcome {
            write_exception(&mut self.unsent, call_id, exception);
        }
        if self.cells.size().max(self.row.capacity()) > KEPT_SIZE {
            (self.cells, self.row) = (CellWriter::new(self.codec), Row::new());
        }
        self.cells.clear();
        outcome.is_ok()
    }

    pub fn are_many(&self) -> bool {
        self.unsent.len() >= SEND_SIZE
    }

    pub fn send(&mut self) -> io::Result<()> {
        if self.unsent.is_empty() {
            return Ok(());
        }
        let outcome = self.output.send(&self.unsent);
        self.unsent.clear();
        self.unsent.shrink_to(KEPT_SIZE);
        outcome
    }
}
