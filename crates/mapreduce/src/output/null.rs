//! No output.

use super::{Encoder, Framing, Layout, OutputFormat};
use crate::writable::{Ref, Writable};
use crate::{JobConf, Result};

/// Drops the records, for a job whose result is its counters or the files that its tasks write themselves.
#[derive(Clone)]
pub struct NullOutputFormat;

impl<K: Writable, V: Writable> OutputFormat<K, V> for NullOutputFormat {
    fn layout(&self, _: &JobConf) -> Result<Layout<K, V>> {
        Ok(Layout { framing: Framing { is_lazy: true, ..Framing::default() }, ..Layout::plain(Self) })
    }
}

impl<K: Writable, V: Writable> Encoder<K, V> for NullOutputFormat {
    fn encode(&mut self, _: Ref<K>, _: Ref<V>, _: &mut Vec<u8>) -> Result<()> {
        Ok(())
    }
}
