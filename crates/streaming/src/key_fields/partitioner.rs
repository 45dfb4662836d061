//! Picks a reducer by the hash of some of a key's fields.

use std::borrow::Cow;

use howdah_mapreduce::Result;
use howdah_mapreduce::conf::Configuration;

use super::options::{Selection, Separator};

const OPTIONS: &str = "mapreduce.partition.keypartitioner.options";

/// The older way to say `-k1,N`. It overrides the options.
const FIELD_COUNT: &str = "num.key.fields.for.partition";

/// Hadoop's `KeyFieldBasedPartitioner`.
#[derive(Clone)]
pub struct Partitioner {
    separator: Separator,
    selections: Vec<Selection>,
}

impl Partitioner {
    pub fn new(conf: &Configuration) -> Result<Self> {
        let selections = if conf.is_set(FIELD_COUNT) {
            let count: i32 = conf.get_int(FIELD_COUNT, 0)?;
            Vec::from_iter((count > 0).then(|| Selection::leading(count as usize)))
        } else {
            Selection::configured(conf, OPTIONS)?
        };
        Ok(Self { separator: Separator::configured(conf)?, selections })
    }

    /// The key's part, below `parts`.
    pub fn partition(&self, key: &[u8], parts: u32) -> u32 {
        let step = |hash: i32, unit: i32| hash.wrapping_mul(31).wrapping_add(unit);
        let key = as_java_string(key);
        let hash = if self.selections.is_empty() {
            key.encode_utf16().map(i32::from).fold(0, step)
        } else {
            let key = key.as_bytes();
            let spans = self.selections.iter().filter_map(|selection| self.separator.locate(key, selection));
            spans
                .filter_map(|(start, end)| key.get(start..end))
                .flatten()
                .map(|&byte| (byte as i8).into())
                .fold(0, step)
        };
        (hash & i32::MAX) as u32 % parts
    }
}

/// Hadoop hashes the key after decoding it. Unlike Rust, Java replaces an encoded surrogate with a single U+FFFD.
fn as_java_string(mut bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(3 * bytes.len());
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text += chunk.valid();
        bytes = match &bytes[chunk.valid().len()..] {
            [] => break,
            [0xed, 0xa0..=0xbf, 0x80..=0xbf, rest @ ..] | [0xed, 0xa0..=0xbf, rest @ ..] => rest,
            rest => &rest[chunk.invalid().len()..],
        };
        text.push(char::REPLACEMENT_CHARACTER);
    }
    text.into()
}
