//! Input formats.
//!
//! | Format | Key | Value | A split is |
//! |---|---|---|---|
//! | [`TextInputFormat`] | the line's offset | the line | a block of a file |
//! | [`KeyValueTextInputFormat`] | the line up to its first tab | the rest | a block of a file |
//! | [`NLineInputFormat`] | the line's offset | the line | a number of lines |
//! | [`WholeFileInputFormat`] | the file's URI | its bytes | a file |
//! | [`SequenceFileInputFormat`] | the file's | the file's | a block of a file |
//! | [`SequenceFileAsTextInputFormat`] | the file's, as text | the file's, as text | a block of a file |
//! | [`SequenceFileAsBinaryInputFormat`] | the file's, serialised | the file's, serialised | a block of a file |
//!
//! Reading takes two steps, so that many threads can work on one split, even a compressed one. A [`PieceReader`] cuts
//! the split into *pieces* of whole records, which is quick and is done by one thread at a time. A [`Parser`] then
//! takes a piece apart, and is compiled into one loop with the mapper.

mod files;
mod key_value;
mod line_reader;
mod nline;
mod sequence;
mod split;
mod text;
mod whole_file;

pub use files::{InputFile, Inputs};
pub use key_value::{KeyValueTextInputFormat, Separated};
pub use nline::NLineInputFormat;
pub use sequence::{SequenceFileAsBinaryInputFormat, SequenceFileAsTextInputFormat, SequenceFileInputFormat};
pub use split::{CustomOrigin, Origin, Split};
pub use text::TextInputFormat;
pub use whole_file::WholeFileInputFormat;

use crate::writable::{Ref, Writable, printed};
use crate::{JobConf, Result};

/// A way to cut a job's input into splits, and to read each.
pub trait InputFormat: Send + Sync + 'static {
    /// Gives the records' types.
    type Parser: Parser;

    /// One split for each map task, in the order of the input. Called once, before any task.
    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>>;

    /// Starts to read a split, perhaps in another process.
    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, Self::Parser)>;
}

/// Some whole records, not yet taken apart. Its buffer is used again for the next piece.
#[derive(Default)]
pub struct Piece {
    /// The records.
    pub bytes: Vec<u8>,
    /// Where they start in their file, after decompression.
    pub offset: u64,
}

/// Cuts one split into pieces.
pub trait PieceReader: Send {
    /// Replaces `piece` with the next records, about `size` bytes of them. Returns false if there are no more.
    fn read(&mut self, piece: &mut Piece, size: usize) -> Result<bool>;

    /// How much of the split's length has been read.
    fn progress(&self) -> u64;
}

/// Takes the pieces of one split apart.
pub trait Parser: Send + Sync + 'static {
    /// The records' key.
    type Key: Writable;
    /// The records' value.
    type Value: Writable;

    /// Calls `each` with every record of the piece, and stops at the first error.
    fn parse(&self, piece: &Piece, each: impl FnMut(Ref<Self::Key>, Ref<Self::Value>) -> Result<()>) -> Result<()>;

    /// A record's text, for an error.
    fn show(&self, key: Ref<Self::Key>, value: Ref<Self::Value>) -> Vec<u8> {
        [printed::<Self::Key>(key), printed::<Self::Value>(value)].join(&b'\t')
    }

    /// What an error calls a record.
    fn noun(&self) -> &'static str {
        "record"
    }
}

/// The key of a format's records.
pub type KeyOf<F> = <<F as InputFormat>::Parser as Parser>::Key;

/// The value of a format's records.
pub type ValueOf<F> = <<F as InputFormat>::Parser as Parser>::Value;
