//! The format that the user names.

use super::{Layout, OutputFormat, SequenceFileOutputFormat, TextOutputFormat};
use crate::writable::Writable;
use crate::{Error, JobConf, Result};

const CLASS: &str = "mapreduce.job.outputformat.class";

/// Writes text, unless `mapreduce.job.outputformat.class` names Hadoop's `SequenceFileOutputFormat`. A Hadoop job
/// that sets no format behaves so.
pub struct ConfiguredOutputFormat;

impl ConfiguredOutputFormat {
    /// Whether the job writes SequenceFiles.
    pub fn is_sequence_file(conf: &JobConf) -> Result<bool> {
        let class = conf.get_or(CLASS, "TextOutputFormat")?;
        let packages = ["org.apache.hadoop.mapreduce.lib.output.", "org.apache.hadoop.mapred.", ""];
        match packages.iter().find_map(|package| class.trim().strip_prefix(package)) {
            Some("TextOutputFormat") => Ok(false),
            Some("SequenceFileOutputFormat") => Ok(true),
            _ => Err(Error::refused(format!(
                "{CLASS} is `{class}`, which is not supported; use TextOutputFormat or SequenceFileOutputFormat"
            ))),
        }
    }
}

impl<K: Writable, V: Writable> OutputFormat<K, V> for ConfiguredOutputFormat {
    fn layout(&self, conf: &JobConf) -> Result<Layout<K, V>> {
        if Self::is_sequence_file(conf)? {
            SequenceFileOutputFormat.layout(conf)
        } else {
            TextOutputFormat.layout(conf)
        }
    }

    fn retyped<K2: Writable, V2: Writable>(&self) -> Option<Box<dyn OutputFormat<K2, V2>>> {
        Some(Box::new(Self))
    }
}
