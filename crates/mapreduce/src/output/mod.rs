//! Output formats.
//!
//! | Format | Writes |
//! |---|---|
//! | [`TextOutputFormat`] | a line for each record: key, tab, value |
//! | [`SequenceFileOutputFormat`] | a SequenceFile: plain, record-compressed or block-compressed |
//! | [`WholeFileOutputFormat`] | a file for each record, named by its key |
//! | [`NullOutputFormat`] | nothing |
//! | [`ConfiguredOutputFormat`] | text, or what `mapreduce.job.outputformat.class` names |
//!
//! Many threads write one part file. Each has its own [`Encoder`], whose chunks are compressed by that thread and
//! then joined in order.

mod configured;
mod null;
mod part_file;
mod part_writer;
mod sequence;
mod text;
mod whole_file;

use std::any::Any;

use howdah_fs::Path;
use howdah_fs::codec::Codec;

pub use configured::ConfiguredOutputFormat;
pub use null::NullOutputFormat;
pub(crate) use part_file::{PartFile, cannot_write};
pub(crate) use part_writer::{Chunks, PartWriter};
pub use sequence::SequenceFileOutputFormat;
pub use text::TextOutputFormat;
pub use whole_file::WholeFileOutputFormat;

use crate::writable::{Ref, Writable};
use crate::{JobConf, Result};

/// A way to write records whose keys are `K` and whose values are `V`.
pub trait OutputFormat<K: Writable, V: Writable>: Send + Sync + 'static {
    /// Reads the format's settings. An error refuses the job before it starts.
    fn layout(&self, conf: &JobConf) -> Result<Layout<K, V>>;

    /// The same format for other types, if it takes any. It writes the mapper's records when the user turns the
    /// reducers off.
    fn retyped<K2: Writable, V2: Writable>(&self) -> Option<Box<dyn OutputFormat<K2, V2>>>
    where
        Self: Sized,
    {
        None
    }
}

/// Turns records into bytes.
pub trait Encoder<K: Writable, V: Writable>: 'static {
    /// Appends a record, or keeps it for a block that it appends later.
    fn encode(&mut self, key: Ref<K>, value: Ref<V>, out: &mut Vec<u8>) -> Result<()>;

    /// Appends all that it has kept, so that another encoder's bytes may follow. It may be used again afterwards.
    fn finish(&mut self, _out: &mut Vec<u8>) -> Result<()> {
        Ok(())
    }
}

/// What a format's part files are made of.
pub struct Layout<K: Writable, V: Writable> {
    /// What surrounds the records.
    pub framing: Framing,
    /// Makes an encoder, given the folder that the job writes to.
    #[allow(clippy::type_complexity)]
    pub encoder: Box<dyn Fn(&Path) -> Box<dyn Encoder<K, V>> + Send + Sync>,
}

impl<K: Writable, V: Writable> Layout<K, V> {
    /// Part files that hold only what copies of `encoder` write.
    pub fn plain(encoder: impl Encoder<K, V> + Clone + Send + Sync) -> Self {
        Self { framing: Framing::default(), encoder: Box::new(move |_| Box::new(encoder.clone())) }
    }
}

/// What surrounds the records of a part file.
#[derive(Clone, Default)]
pub struct Framing {
    /// The first bytes of each file.
    pub header: Vec<u8>,
    /// Compresses the whole file, and adds its extension to the name.
    pub codec: Option<Codec>,
    /// Whether a part with no records is left out.
    pub is_lazy: bool,
}

/// The codec that the job's output is to be compressed with, if it is.
pub fn output_codec(conf: &JobConf) -> Result<Option<Codec>> {
    if !conf.get_bool("mapreduce.output.fileoutputformat.compress", false)? {
        return Ok(None);
    }
    let name = conf.get("mapreduce.output.fileoutputformat.compress.codec")?;
    Ok(Some(name.map_or(Ok(Codec::Deflate), |name| Codec::from_name(name.trim()))?))
}

/// A [`Layout`], whatever its types.
pub(crate) trait AnyLayout: Send + Sync {
    fn framing(&self) -> &Framing;
    fn encoder(&self, folder: &Path) -> Box<dyn AnyEncoder>;
}

/// A `Box<dyn Encoder<K, V>>`, whatever its types.
pub(crate) trait AnyEncoder: Any {
    fn finish(&mut self, out: &mut Vec<u8>) -> Result<()>;
}

impl<K: Writable, V: Writable> AnyLayout for Layout<K, V> {
    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn encoder(&self, folder: &Path) -> Box<dyn AnyEncoder> {
        Box::new((self.encoder)(folder))
    }
}

impl<K: Writable, V: Writable> AnyEncoder for Box<dyn Encoder<K, V>> {
    fn finish(&mut self, out: &mut Vec<u8>) -> Result<()> {
        Encoder::finish(&mut **self, out)
    }
}
