//! SequenceFiles.

use std::any::type_name;

use howdah_fs::sequence::{self, Compression, Header};

use super::{Encoder, Framing, Layout, OutputFormat, output_codec};
use crate::writable::{Ref, Writable};
use crate::{Error, JobConf, Result};

/// Writes SequenceFiles. With compression on, `mapreduce.output.fileoutputformat.compress.type` is `RECORD` (the
/// default), `BLOCK` or `NONE`.
pub struct SequenceFileOutputFormat;

impl<K: Writable, V: Writable> OutputFormat<K, V> for SequenceFileOutputFormat {
    fn layout(&self, conf: &JobConf) -> Result<Layout<K, V>> {
        const TYPE: &str = "mapreduce.output.fileoutputformat.compress.type";
        let compression = match (output_codec(conf)?, conf.get_or(TYPE, "RECORD")?.trim()) {
            (None, _) | (_, "NONE") => Compression::None,
            (Some(codec), "RECORD") => Compression::Record(codec),
            (Some(codec), "BLOCK") => Compression::Block(codec),
            (_, other) => return Err(Error::refused(format!("{TYPE} is `{other}`; it must be NONE, RECORD or BLOCK"))),
        };
        let block_size = conf.get_int("io.seqfile.compress.blocksize", 1_000_000)?;
        let (header, mut framing) = (Header::new(class::<K>()?, class::<V>()?, compression), Framing::default());
        header.write(&mut framing.header);
        let encoder = move || Records { file: sequence::Encoder::new(&header, block_size), record: Vec::new() };
        Ok(Layout { framing, encoder: Box::new(move |_| Box::new(encoder())) })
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

struct Records {
    file: sequence::Encoder,
    record: Vec<u8>,
}

impl<K: Writable, V: Writable> Encoder<K, V> for Records {
    fn encode(&mut self, key: Ref<K>, value: Ref<V>, out: &mut Vec<u8>) -> Result<()> {
        self.record.clear();
        K::write(key, &mut self.record);
        let key_len = self.record.len();
        V::write(value, &mut self.record);
        Ok(self.file.append(&self.record[..key_len], &self.record[key_len..], out)?)
    }

    fn finish(&mut self, out: &mut Vec<u8>) -> Result<()> {
        Ok(self.file.finish(out)?)
    }
}
