//! Mappers, and the loop that feeds one the records of a piece.

use std::sync::Arc;

use crate::context::Target;
use crate::error::{Subject, guard};
use crate::input::{InputFormat, Inputs, Parser, Piece, PieceReader, Split};
use crate::writable::{Key, Ref, Writable};
use crate::{Context, Counter, Error, ErrorKind, JobConf, Result, Task};

/// A mapper with state, set-up or clean-up. As in Hadoop, one is made for each split, and sees all its records in
/// order. A mapper that needs none of those is better written as a closure: see [`Input::map`](crate::job::Input::map).
#[allow(unused_variables)]
pub trait Mapper: 'static {
    /// The input's key: for text, the line's offset in its file.
    type KeyIn: Writable;
    /// The input's value: for text, the line.
    type ValueIn: Writable;
    /// The key that it writes.
    type KeyOut: Key;
    /// The value that it writes.
    type ValueOut: Writable;

    /// Called before the split's first record.
    fn setup(&mut self, out: &mut Context<Self::KeyOut, Self::ValueOut>) -> Result<()> {
        Ok(())
    }

    /// Called for each record. An error fails the job, and is reported with the record's file, line and text.
    fn map(
        &mut self,
        key: Ref<Self::KeyIn>,
        value: Ref<Self::ValueIn>,
        out: &mut Context<Self::KeyOut, Self::ValueOut>,
    ) -> Result<()>;

    /// Called after the split's last record.
    fn cleanup(&mut self, out: &mut Context<Self::KeyOut, Self::ValueOut>) -> Result<()> {
        Ok(())
    }
}

/// An input format with its mapper, whatever their types.
pub(crate) trait Source: Send + Sync {
    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>>;
    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, Arc<dyn Records>)>;
}

/// What can be done with the pieces of one split.
pub(crate) trait Records: Send + Sync {
    fn mapper(self: Arc<Self>) -> Box<dyn Map>;

    /// The number of records in a piece, or before the first that cannot be read.
    fn count(&self, piece: &Piece) -> u64;

    /// What a record is called.
    fn noun(&self) -> &'static str;
}

/// One thread's mapper for a split.
pub(crate) trait Map {
    fn setup(&mut self, task: &mut Task, target: Target) -> Result<()>;

    /// Returns the number of records. `began_file` is whether the piece is the first of its file.
    fn map(&mut self, piece: &Piece, began_file: bool, task: &mut Task, target: Target) -> Result<u64, MapError>;

    fn cleanup(&mut self, task: &mut Task, target: Target) -> Result<()>;
}

pub(crate) struct MapError {
    pub error: Error,
    /// The number within its piece of the record at fault, if one is.
    pub record: Option<u64>,
}

impl From<Error> for MapError {
    fn from(error: Error) -> Self {
        Self { error, record: None }
    }
}

/// Something that reads, and a way to make mappers for it.
pub(crate) struct WithMapper<T, M>(pub T, pub Arc<dyn Fn() -> M + Send + Sync>);

impl<F, M> Source for WithMapper<F, M>
where
    F: InputFormat<Parser: Parser<Key = M::KeyIn, Value = M::ValueIn>>,
    M: Mapper,
{
    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        self.0.splits(inputs)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, Arc<dyn Records>)> {
        let (reader, parser) = self.0.open(split, conf)?;
        Ok((reader, Arc::new(WithMapper(parser, self.1.clone()))))
    }
}

impl<P: Parser<Key = M::KeyIn, Value = M::ValueIn>, M: Mapper> Records for WithMapper<P, M> {
    fn mapper(self: Arc<Self>) -> Box<dyn Map> {
        Box::new(Running { mapper: (self.1)(), records: self })
    }

    fn count(&self, piece: &Piece) -> u64 {
        let mut count = 0;
        // The error is reported by whoever maps the piece.
        let _ = self.0.parse(piece, |_, _| {
            count += 1;
            Ok(())
        });
        count
    }

    fn noun(&self) -> &'static str {
        self.0.noun()
    }
}

struct Running<P, M> {
    records: Arc<WithMapper<P, M>>,
    mapper: M,
}

impl<P: Parser<Key = M::KeyIn, Value = M::ValueIn>, M: Mapper> Map for Running<P, M> {
    fn setup(&mut self, task: &mut Task, target: Target) -> Result<()> {
        let mut out = Context::new(task, target)?;
        self.mapper.setup(&mut out)?;
        out.finish(Counter::MapOutputRecords)
    }

    fn map(&mut self, piece: &Piece, began_file: bool, task: &mut Task, target: Target) -> Result<u64, MapError> {
        let parser = &self.records.0;
        let mut out = Context::new(task, target)?;
        out.began_file = began_file;
        if let Err(error) = guard(|| map_piece(parser, piece, &mut self.mapper, &mut out)) {
            out.failure()?;
            if error.subject() != Subject::RecordAtHand || error.kind() == ErrorKind::Interrupted {
                return Err(error.into());
            }
            let error = match text_of(parser, piece, out.read) {
                Some(text) => error.showing(parser.noun(), &text),
                None => error,
            };
            return Err(MapError { error, record: Some(out.read) });
        }
        out.finish(Counter::MapOutputRecords)?;
        Ok(out.read)
    }

    fn cleanup(&mut self, task: &mut Task, target: Target) -> Result<()> {
        let mut out = Context::new(task, target)?;
        self.mapper.cleanup(&mut out)?;
        out.finish(Counter::MapOutputRecords)
    }
}

/// The loop into which the parser, the mapper and [`Context::write`] are all compiled.
#[inline(never)]
fn map_piece<P: Parser<Key = M::KeyIn, Value = M::ValueIn>, M: Mapper>(
    parser: &P,
    piece: &Piece,
    mapper: &mut M,
    out: &mut Context<M::KeyOut, M::ValueOut>,
) -> Result<()> {
    parser.parse(
        piece,
        #[inline(always)]
        |key, value| {
            mapper.map(key, value, out)?;
            out.read += 1;
            Ok(())
        },
    )
}

/// The text of the piece's record with that number, unless it cannot be read.
fn text_of<P: Parser>(parser: &P, piece: &Piece, number: u64) -> Option<Vec<u8>> {
    let (mut text, mut at) = (None, 0);
    let _ = parser.parse(piece, |key, value| {
        if at == number {
            text = Some(parser.show(key, value));
        }
        at += 1;
        Ok(())
    });
    text
}
