//! How a record goes through the shuffle, which sorts by bytes.
//!
//! Usually the key is its own sort key. Under a comparator, or for a signed number, the shuffle's key is an encoding
//! that sorts rightly, and the key itself travels at the start of the value.

use std::sync::Arc;

use howdah_mapreduce::job::Mapped;
use howdah_mapreduce::writable::Writable;
use howdah_mapreduce::{Context, Error, JobConf, Partitioner, Result, Text};

use crate::key_fields;
use crate::kind::Kind;
use crate::settings::{self, choose};

pub const COMPARATOR: &str = "mapreduce.job.output.key.comparator.class";

pub enum Carrier {
    Plain,
    Signed,
    Fields(Box<key_fields::Comparator>),
}

impl Carrier {
    pub fn of(conf: &JobConf, key: &Kind) -> Result<Self> {
        Ok(match (compares_fields(conf)?, key) {
            (true, Kind::Text) => Self::Fields(Box::new(key_fields::Comparator::new(conf)?)),
            (false, Kind::Other(_)) if key.is_integer() => Self::Signed,
            (false, Kind::Text | Kind::Bytes | Kind::Typed) => Self::Plain,
            _ => {
                return Err(Error::refused(format!(
                    "keys of {} cannot be sorted so; add a -mapper that writes text",
                    key.class()
                )));
            }
        })
    }

    /// The key and value of a record from the shuffle.
    #[inline(always)]
    pub fn unpack<'a>(&self, key: &'a [u8], mut value: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        if let Self::Plain = self { (key, value) } else { (Text::read(&mut value).unwrap_or_default(), value) }
    }

    /// Makes the job's partitioner see the keys themselves.
    pub fn partition(
        self: &Arc<Self>,
        mapped: Mapped<Text, Text>,
        conf: &JobConf,
        kind: Kind,
    ) -> Result<Mapped<Text, Text>> {
        let by_fields = partitions_by_fields(conf)?.then(|| key_fields::Partitioner::new(conf)).transpose()?;
        let choice = Choice { carrier: self.clone(), by_fields, kind };
        Ok(match **self {
            Self::Plain => mapped.partition_by(move |key, parts| choice.of(key, parts)),
            _ => mapped.partitioner(choice),
        })
    }
}

struct Choice {
    carrier: Arc<Carrier>,
    by_fields: Option<key_fields::Partitioner>,
    kind: Kind,
}

impl Choice {
    #[inline]
    fn of(&self, key: &[u8], parts: u32) -> u32 {
        match &self.by_fields {
            None => (self.kind.hash_code(key) & i32::MAX) as u32 % parts,
            Some(partitioner) if self.kind == Kind::Text => partitioner.partition(key, parts),
            Some(partitioner) => {
                let mut text = Vec::new();
                // A key that cannot be printed goes by as much of it as can.
                let _ = self.kind.print(key, &mut text);
                partitioner.partition(&text, parts)
            }
        }
    }
}

impl Partitioner<Text, Text> for Choice {
    fn partition(&self, key: &[u8], value: &[u8], parts: u32) -> u32 {
        self.of(self.carrier.unpack(key, value).0, parts)
    }
}

/// One task's way of writing records for a [`Carrier`].
pub struct Packer {
    carrier: Arc<Carrier>,
    key: Vec<u8>,
    value: Vec<u8>,
}

impl Packer {
    pub fn new(carrier: &Arc<Carrier>) -> Self {
        Self { carrier: carrier.clone(), key: Vec::new(), value: Vec::new() }
    }

    #[inline(always)]
    pub fn write(&mut self, key: &[u8], value: &[u8], out: &mut Context<Text, Text>) -> Result<()> {
        let (key, value) = if let Carrier::Plain = *self.carrier { (key, value) } else { self.pack(key, value) };
        out.write(key, value)
    }

    fn pack(&mut self, key: &[u8], value: &[u8]) -> (&[u8], &[u8]) {
        self.key.clear();
        match &*self.carrier {
            Carrier::Fields(comparator) => {
                comparator.encode(key, &mut self.key);
                // As on Hadoop, keys that tie are still separate groups.
                self.key.extend_from_slice(key);
            }
            _ => self.key.extend(key.iter().enumerate().map(|(at, byte)| if at == 0 { byte ^ 0x80 } else { *byte })),
        }
        self.value.clear();
        Text::write(key, &mut self.value);
        self.value.extend_from_slice(value);
        (&self.key, &self.value)
    }
}

pub fn compares_fields(conf: &JobConf) -> Result<bool> {
    let choices = [("WritableComparator", false), ("Text$Comparator", false), ("KeyFieldBasedComparator", true)];
    choose(conf, COMPARATOR, &choices)
}

pub fn partitions_by_fields(conf: &JobConf) -> Result<bool> {
    choose(conf, settings::PARTITIONER, &[("HashPartitioner", false), ("KeyFieldBasedPartitioner", true)])
}
