//! SequenceFiles.

use std::any::type_name;

use howdah_fs::sequence::{self, Compression, Header};

use super::{Encoder, Framing, Layout, OutputFormat, output_codec};
use crate::writable::{Ref, Writable};
use crate::{Error, JobConf, Result};

/// Writes SequenceFiles. With compression on, `mapreduce.output.fileoutputformat.compress.type` is `RECORD` (the
/// default), `BLOCK` or `NONE`.
pub struct SequenceFileOutputFormat;

impl SequenceFileOutputFormat {
    /// The layout of files of two Java classes. `serialise` appends a key and then a value, and returns the key's length.
    pub fn layout_of<K: Writable, V: Writable>(
        conf: &JobConf,
        [key_class, value_class]: [&str; 2],
        serialise: impl Fn(Ref<K>, Ref<V>, &mut Vec<u8>) -> usize + Clone + Send + Sync + 'static,
    ) -> Result<Layout<K, V>> {
        const TYPE: &str = "mapreduce.output.fileoutputformat.compress.type";
        let compression = match (output_codec(conf)?, conf.get_or(TYPE, "RECORD")?.trim()) {
            (None, _) | (_, "NONE") => Compression::None,
            (Some(codec), "RECORD") => Compression::Record(codec),
            (Some(codec), "BLOCK") => Compression::Block(codec),
            (_, other) => return Err(Error::refused(format!("{TYPE} is `{other}`; it must be NONE, RECORD or BLOCK"))),
        };
        let block_size = conf.get_int("io.seqfile.compress.blocksize", 1_000_000)?;
        let (header, mut framing) = (Header::new(key_class, value_class, compression), Framing::default());
        header.write(&mut framing.header);
        let encoder = move || Records {
            file: sequence::Encoder::new(&header, block_size),
            record: Vec::new(),
            serialise: serialise.clone(),
        };
        Ok(Layout { framing, encoder: Box::new(move |_| Box::new(encoder())) })
    }
}

impl<K: Writable, V: Writable> OutputFormat<K, V> for SequenceFileOutputFormat {
    fn layout(&self, conf: &JobConf) -> Result<Layout<K, V>> {
        Self::layout_of::<K, V>(conf, [class::<K>()?, class::<V>()?], |key, value, out| {
            K::write(key, out);
            let key_len = out.len();
            V::write(value, out);
            key_len
        })
    }

    fn retyped<K2: Writable, V2: Writable>(&self) -> Option<Box<dyn OutputFormat<K2, V2>>> {
        Some(Box::new(Self))
    }
}

fn class<W: Writable>() -> Result<&'static str> {
    W::CLASS.ok_or_else(|| {
        let name = type_name::<W>();
        Error::refused(format!("a SequenceFile cannot hold `{name}`, which has no Java class; write text or Bytes"))
    })
}

struct Records<F> {
    file: sequence::Encoder,
    record: Vec<u8>,
    serialise: F,
}

impl<K: Writable, V: Writable, F: Fn(Ref<K>, Ref<V>, &mut Vec<u8>) -> usize + 'static> Encoder<K, V> for Records<F> {
    fn encode(&mut self, key: Ref<K>, value: Ref<V>, out: &mut Vec<u8>) -> Result<()> {
        self.record.clear();
        let key_len = (self.serialise)(key, value, &mut self.record);
        Ok(self.file.append(&self.record[..key_len], &self.record[key_len..], out)?)
    }

    fn finish(&mut self, out: &mut Vec<u8>) -> Result<()> {
        Ok(self.file.finish(out)?)
    }
}
