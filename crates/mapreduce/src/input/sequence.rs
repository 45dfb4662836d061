//! SequenceFiles.

use std::any::type_name;
use std::marker::PhantomData;

use howdah_fs::sequence::{Header, Records, SplitReader};

use super::{InputFormat, Inputs, Parser, Piece, PieceReader, Split};
use crate::writable::{Printer, Ref, Writable, printer, read_whole};
use crate::{Bytes, Error, JobConf, Result, Text};

/// Reads SequenceFiles whose keys are `K` and whose values are `V`: plain, record-compressed or block-compressed.
pub struct SequenceFileInputFormat<K, V>(PhantomData<(K, V)>);

/// Reads SequenceFiles of any of the [common types](crate::writable), and gives each key and value as Java prints it.
pub struct SequenceFileAsTextInputFormat;

/// Reads any SequenceFile, and gives each key and value in its serialised form.
pub struct SequenceFileAsBinaryInputFormat;

impl<K, V> SequenceFileInputFormat<K, V> {
    /// The format.
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<K, V> Default for SequenceFileInputFormat<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Writable, V: Writable> InputFormat for SequenceFileInputFormat<K, V> {
    type Parser = TypedParser<K, V>;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        SequenceFileAsBinaryInputFormat.splits(inputs)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, Self::Parser)> {
        let (reader, raw) = SequenceFileAsBinaryInputFormat.open(split, conf)?;
        check_class::<K>("keys", &raw.header.key_class)?;
        check_class::<V>("values", &raw.header.value_class)?;
        Ok((reader, TypedParser(raw, PhantomData)))
    }
}

fn check_class<W: Writable>(what: &str, class: &str) -> Result<()> {
    if W::CLASS == Some(class) {
        return Ok(());
    }
    Err(Error::new(format!(
        "its {what} are {class}, but the job reads {}; change the job's types, or use SequenceFileAsTextInputFormat",
        W::CLASS.unwrap_or(type_name::<W>())
    )))
}

impl InputFormat for SequenceFileAsTextInputFormat {
    type Parser = TextParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        SequenceFileAsBinaryInputFormat.splits(inputs)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, TextParser)> {
        let (reader, raw) = SequenceFileAsBinaryInputFormat.open(split, conf)?;
        let find = |class: &str| {
            let unknown = || Error::new(format!("it holds {class}, which only a Writable of the job's own can read"));
            printer(class).ok_or_else(unknown)
        };
        let (key, value) = (find(&raw.header.key_class)?, find(&raw.header.value_class)?);
        Ok((reader, TextParser { raw, key, value }))
    }
}

impl InputFormat for SequenceFileAsBinaryInputFormat {
    type Parser = RawParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        inputs.split_by_size(&inputs.files()?, |_| true)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, RawParser)> {
        let limit = conf.record_limit()?;
        let split = SplitReader::open(split.origin.file()?.open()?, split.start, split.end(), limit)?;
        let header = split.header().clone();
        Ok((Box::new(Reader { split, read: 0 }), RawParser { header, limit }))
    }
}

struct Reader {
    split: SplitReader,
    read: u64,
}

impl PieceReader for Reader {
    fn read(&mut self, piece: &mut Piece, size: usize) -> Result<bool> {
        let more = self.split.next_piece(&mut piece.bytes, size)?;
        self.read += if more { piece.bytes.len() as u64 } else { 0 };
        Ok(more)
    }

    fn progress(&self) -> u64 {
        self.read
    }
}

/// See [`SequenceFileAsBinaryInputFormat`].
pub struct RawParser {
    header: Header,
    limit: usize,
}

impl Parser for RawParser {
    type Key = Bytes;
    type Value = Bytes;

    #[inline(always)]
    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        let mut records = Records::new(&self.header, &piece.bytes, self.limit);
        while let Some((key, value)) = records.next()? {
            each(key, value)?;
        }
        Ok(())
    }
}

impl RawParser {
    #[cold]
    fn damaged(&self) -> Error {
        let Header { key_class, value_class, .. } = &self.header;
        Error::new(format!("these bytes are not a {key_class} and a {value_class}; the file is damaged"))
    }
}

/// See [`SequenceFileInputFormat`].
pub struct TypedParser<K, V>(RawParser, PhantomData<(K, V)>);

impl<K: Writable, V: Writable> Parser for TypedParser<K, V> {
    type Key = K;
    type Value = V;

    #[inline(always)]
    fn parse(&self, piece: &Piece, mut each: impl FnMut(Ref<K>, Ref<V>) -> Result<()>) -> Result<()> {
        self.0.parse(piece, |key, value| {
            let (key, value) = read_whole::<K>(key).zip(read_whole::<V>(value)).ok_or_else(|| self.0.damaged())?;
            each(key, value)
        })
    }
}

/// See [`SequenceFileAsTextInputFormat`].
pub struct TextParser {
    raw: RawParser,
    key: Printer,
    value: Printer,
}

impl Parser for TextParser {
    type Key = Text;
    type Value = Text;

    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        let mut text = Vec::new();
        self.raw.parse(piece, |key, value| {
            text.clear();
            (self.key)(key, &mut text).ok_or_else(|| self.raw.damaged())?;
            let key_len = text.len();
            (self.value)(value, &mut text).ok_or_else(|| self.raw.damaged())?;
            each(&text[..key_len], &text[key_len..])
        })
    }
}
