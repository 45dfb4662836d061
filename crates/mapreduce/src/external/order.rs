//! The Java key classes and comparators whose order the shuffle knows.

use crate::shuffle::{Absorb, Batch, Groups, Partitions};
use crate::writable::{Key, Short, VInt, VLong, Writable, decode_key, varint};
use crate::{Bytes, Descending, Error, Result, Text};

/// A batch from the shuffle is handed over at this size, which both processes can keep in their caches.
const BATCH_BYTES: usize = 64 << 10;

/// What Hadoop uses for a key class that registers no comparator. It calls the keys' `compareTo`.
const PLAIN_COMPARATOR: &str = "org.apache.hadoop.io.WritableComparator";
const DECREASING_LONGS: &str = "org.apache.hadoop.io.LongWritable$DecreasingComparator";

/// HBase's keys, which are serialised and ordered as a `BytesWritable` is.
const HBASE_BYTES: &str = "org.apache.hadoop.hbase.io.ImmutableBytesWritable";

pub(super) type Send<'a> = dyn FnMut(&[u8]) -> Result<()> + 'a;

/// How to sort the serialised keys of one class.
#[derive(Clone, Copy)]
pub struct KeyOrder {
    pub(super) import: fn(&[u8], &Partitions, &mut Batch, &mut dyn Absorb) -> Result<()>,
    pub(super) export: fn(Groups, &mut Send) -> Result<()>,
}

impl KeyOrder {
    /// The order of the Java class `comparator` over keys of the class `key`, unless only Java knows it.
    pub fn find(key: &str, comparator: &str) -> Option<Self> {
        fn named<K: Key>() -> (Option<&'static str>, KeyOrder) {
            (K::CLASS, KeyOrder::of::<K>())
        }
        if Some(key) == i64::CLASS && comparator == DECREASING_LONGS {
            return Some(Self::of::<Descending<i64>>());
        }
        if comparator != PLAIN_COMPARATOR && comparator.strip_suffix("$Comparator") != Some(key) {
            return None;
        }
        let numbers = [named::<i8>(), named::<i16>(), named::<i32>(), named::<i64>(), named::<f32>(), named::<f64>()];
        let others = [named::<VInt>(), named::<VLong>(), named::<bool>(), named::<()>()];
        let strings = [named::<Text>(), named::<Bytes>(), (Some(HBASE_BYTES), Self::of::<Bytes>())];
        numbers.into_iter().chain(others).chain(strings).find(|(name, _)| *name == Some(key)).map(|(_, order)| order)
    }

    fn of<K: Key>() -> Self {
        Self { import: import::<K>, export: export::<K> }
    }
}

/// Passes the records of a batch on, with their keys as the shuffle sorts them. A value keeps its length before it.
fn import<K: Key>(mut records: &[u8], parts: &Partitions, batch: &mut Batch, out: &mut dyn Absorb) -> Result<()> {
    let mut encoded = Vec::new();
    while !records.is_empty() {
        let (partition, key, value) = take_record::<K>(&mut records).ok_or_else(damaged)?;
        let prefix = parts.checked(partition)?;
        let key = match K::as_sorted_bytes(key) {
            Some(bytes) if prefix.width() == 0 => bytes,
            bytes => {
                encoded.clear();
                prefix.append_to(&mut encoded);
                match bytes {
                    Some(bytes) => encoded.extend_from_slice(bytes),
                    None => K::encode(key, &mut encoded),
                }
                &encoded
            }
        };
        if batch.push(key, Short::from_bytes(value), |long| long.extend_from_slice(value)) {
            out.absorb(batch)?;
            batch.clear();
        }
    }
    Ok(())
}

#[inline(always)]
fn take_record<'a, K: Key>(records: &mut &'a [u8]) -> Option<(u32, K::Ref<'a>, &'a [u8])> {
    let partition = u32::try_from(varint::read(records)?).ok()?;
    let (key, from_value) = (K::read(records)?, *records);
    let len = usize::try_from(varint::read(records)?).ok()?;
    records.split_off(..len)?;
    Some((partition, key, &from_value[..from_value.len() - records.len()]))
}

#[cold]
fn damaged() -> Error {
    Error::new("a batch of map output ends within a record; check that the key class is Hadoop's own")
}

fn export<K: Key>(mut groups: Groups, send: &mut Send) -> Result<()> {
    let (mut first, mut scratch, mut out) = (Vec::new(), Vec::new(), Vec::with_capacity(2 * BATCH_BYTES));
    while let Some((key, group)) = groups.next_group(&mut first) {
        let (key, mut is_first) = (decode_key::<K>(key, &mut scratch), true);
        while let Some((values, count)) = groups.next_values(group) {
            varint::write(K::size(key) as u64, |byte| out.push(byte));
            K::write(key, &mut out);
            varint::write(count << 1 | u64::from(is_first), |byte| out.push(byte));
            out.extend_from_slice(values);
            is_first = false;
            if out.len() >= BATCH_BYTES {
                send(&out)?;
                out.clear();
            }
        }
        groups.end_group(group)?;
    }
    if out.is_empty() { Ok(()) } else { send(&out) }
}
