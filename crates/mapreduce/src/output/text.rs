//! Lines of text.

use super::{Encoder, Layout, OutputFormat, output_codec};
use crate::writable::{Ref, Writable};
use crate::{JobConf, Result};

/// Writes each record as its key, a tab, its value and a line feed. A key or value of `()` is left out with the tab.
/// `mapreduce.output.textoutputformat.separator` replaces the tab.
pub struct TextOutputFormat;

impl TextOutputFormat {
    /// What the job puts between a key and its value.
    pub fn separator(conf: &JobConf) -> Result<Vec<u8>> {
        Ok(conf.get_or("mapreduce.output.textoutputformat.separator", "\t")?.into_bytes())
    }
}

impl<K: Writable, V: Writable> OutputFormat<K, V> for TextOutputFormat {
    fn layout(&self, conf: &JobConf) -> Result<Layout<K, V>> {
        let mut layout = Layout::plain(Lines { separator: Self::separator(conf)? });
        layout.framing.codec = output_codec(conf)?;
        Ok(layout)
    }

    fn retyped<K2: Writable, V2: Writable>(&self) -> Option<Box<dyn OutputFormat<K2, V2>>> {
        Some(Box::new(Self))
    }
}

#[derive(Clone)]
struct Lines {
    separator: Vec<u8>,
}

impl<K: Writable, V: Writable> Encoder<K, V> for Lines {
    fn encode(&mut self, key: Ref<K>, value: Ref<V>, out: &mut Vec<u8>) -> Result<()> {
        if !K::IS_NULL {
            K::print(key, out);
        }
        if !K::IS_NULL && !V::IS_NULL {
            match self.separator[..] {
                [byte] => out.push(byte),
                _ => out.extend_from_slice(&self.separator),
            }
        }
        if !V::IS_NULL {
            V::print(value, out);
        }
        if !(K::IS_NULL && V::IS_NULL) {
            out.push(b'\n');
        }
        Ok(())
    }
}
