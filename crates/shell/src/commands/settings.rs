//! The settings of families and tables, from their option hashes. What `describe` prints is accepted too.

use std::collections::BTreeMap;
use std::str::FromStr;

use howdah_store::{Family, Schema};

use super::arguments::{Options, entries, flag, integer, shown, text, wrong};
use crate::ruby::Value;
use crate::stop::{Result, Stop, fail};

/// Marks those of a family's attributes that came from its CONFIGURATION.
pub(super) const CONFIGURATION: &str = "CONFIGURATION.";

pub(super) const SIZE_UNITS: &[(&str, u64)] =
    &[("TB", 1 << 40), ("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10), ("B", 1)];

pub(super) const TIME_UNITS: &[(&str, u64)] = &[("DAY", 86_400), ("HOUR", 3600), ("MINUTE", 60), ("SECOND", 1)];

/// Checks a value, and gives it as HBase would keep it.
type Form = fn(&str, &Value) -> Result<String>;

const FLAG: Form = |name, value| Ok(flag(name, value)?.to_string());
const NUMBER: Form = |name, value| Ok(integer::<i64>(name, value)?.to_string());
const SIZE: Form = |name, value| Ok(quantity(name, value, SIZE_UNITS)?.to_string());
const TEXT: Form = |name, value| Ok(text(name, value)?.into());
const WORD: Form = |name, value| Ok(text(name, value)?.to_uppercase());

/// These tune a cluster and change no answer, so they are only kept and shown.
const FAMILY_ATTRIBUTES: &[(&str, Form)] = &[
    ("BLOCKCACHE", FLAG),
    ("CACHE_BLOOMS_ON_WRITE", FLAG),
    ("CACHE_DATA_ON_WRITE", FLAG),
    ("CACHE_INDEX_ON_WRITE", FLAG),
    ("COMPRESSION_COMPACT", WORD),
    ("COMPRESS_TAGS", FLAG),
    ("DFS_REPLICATION", NUMBER),
    ("EVICT_BLOCKS_ON_CLOSE", FLAG),
    ("INDEX_BLOCK_ENCODING", WORD),
    ("IN_MEMORY", FLAG),
    ("IN_MEMORY_COMPACTION", WORD),
    ("IS_MOB", FLAG),
    ("MOB_COMPACT_PARTITION_POLICY", WORD),
    ("MOB_THRESHOLD", NUMBER),
    ("PREFETCH_BLOCKS_ON_OPEN", FLAG),
    ("REPLICATION_SCOPE", NUMBER),
    ("STORAGE_POLICY", WORD),
];

const TABLE_ATTRIBUTES: &[(&str, Form)] = &[
    ("COMPACTION_ENABLED", FLAG),
    ("DURABILITY", WORD),
    ("FLUSH_POLICY", TEXT),
    ("MAX_FILESIZE", SIZE),
    ("MEMSTORE_FLUSHSIZE", SIZE),
    ("MERGE_ENABLED", FLAG),
    ("NORMALIZATION_ENABLED", FLAG),
    ("NORMALIZER_TARGET_REGION_COUNT", NUMBER),
    ("OWNER", TEXT),
    ("PRIORITY", NUMBER),
    ("READONLY", FLAG),
    ("REGION_MEMSTORE_REPLICATION", FLAG),
    ("REGION_REPLICATION", NUMBER),
    ("SPLIT_ENABLED", FLAG),
    ("SPLIT_POLICY", TEXT),
];

/// HBase acts on these even within METADATA, where they would have no effect here.
#[rustfmt::skip]
const NOT_METADATA: &[&str] = &[
    "BLOCKSIZE", "BLOOMFILTER", "COMPRESSION", "DATA_BLOCK_ENCODING", "ENCRYPTION", "KEEP_DELETED_CELLS", "MIN_VERSIONS",
    "NEW_VERSION_BEHAVIOR", "TTL", "VERSIONS",
];

pub(super) fn of_family(family: &mut Family, mut options: Options) -> Result<()> {
    set(&mut family.max_versions, options.read("VERSIONS", integer)?);
    set(&mut family.min_versions, options.read("MIN_VERSIONS", integer)?);
    set(&mut family.ttl, options.read("TTL", ttl)?);
    let others = &mut family.attributes;
    choose(&mut family.keep_deleted_cells, others, "KEEP_DELETED_CELLS", flag, &mut options)?;
    choose(&mut family.compression, others, "COMPRESSION", choice, &mut options)?;
    choose(&mut family.encoding, others, "DATA_BLOCK_ENCODING", choice, &mut options)?;
    choose(&mut family.bloom, others, "BLOOMFILTER", choice, &mut options)?;
    let block_size = options.read("BLOCKSIZE", |name, value| quantity(name, value, SIZE_UNITS))?;
    set(&mut family.block_size, block_size.map(|size| size.try_into().unwrap_or(u32::MAX)));
    if options.read("NEW_VERSION_BEHAVIOR", flag)? == Some(true) {
        fail!("NEW_VERSION_BEHAVIOR is not supported");
    }
    keep(&mut family.attributes, FAMILY_ATTRIBUTES, CONFIGURATION, &mut options)?;
    options.finish("a family (those of a table, such as SPLITS, go in a hash without NAME)")
}

pub(super) fn of_table(schema: &mut Schema, mut options: Options) -> Result<()> {
    keep(&mut schema.attributes, TABLE_ATTRIBUTES, "", &mut options)?;
    options.finish("a table (those of a family, such as VERSIONS, go in a hash with its NAME)")
}

fn set<T>(setting: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *setting = value;
    }
}

/// A cluster's family keeps a choice that Howdah lacks among its attributes, where it would override the new one.
fn choose<T>(
    setting: &mut T,
    attributes: &mut BTreeMap<String, String>,
    name: &'static str,
    read: fn(&str, &Value) -> Result<T>,
    options: &mut Options,
) -> Result<()> {
    set(setting, options.read(name, read)?.inspect(|_| _ = attributes.remove(name)));
    Ok(())
}

fn keep(
    attributes: &mut BTreeMap<String, String>,
    known: &[(&'static str, Form)],
    configuration: &str,
    options: &mut Options,
) -> Result<()> {
    for &(name, form) in known {
        attributes.extend(options.read(name, form)?.map(|value| (name.into(), value)));
    }
    for (hash, prefix) in [("METADATA", ""), ("CONFIGURATION", configuration)] {
        for (key, value) in options.read(hash, entries)?.unwrap_or_default() {
            if NOT_METADATA.contains(&key) || key.to_lowercase().starts_with("coprocessor") {
                fail!("{key} is not supported within {hash}");
            }
            attributes.insert(format!("{prefix}{key}"), shown(value));
        }
    }
    attributes.retain(|_, value| !value.is_empty());
    Ok(())
}

fn choice<T: FromStr<Err = String>>(name: &str, value: &Value) -> Result<T> {
    text(name, value)?.parse().map_err(|problem| Stop::new(format!("{name}: {problem}")))
}

fn ttl(name: &str, value: &Value) -> Result<Option<u32>> {
    const FOREVER: u64 = i32::MAX as u64;
    let is_forever = shown(value).eq_ignore_ascii_case("FOREVER");
    match if is_forever { FOREVER } else { quantity(name, value, TIME_UNITS)? } {
        FOREVER => Ok(None),
        seconds @ ..FOREVER => Ok(Some(seconds as u32)),
        _ => Err(wrong(name, "at most 2147483647 seconds", value)),
    }
}

/// A number, or a sum such as `1 DAY 2 HOURS` or `64KB`. A remark in parentheses is passed over.
fn quantity(name: &str, value: &Value, units: &[(&str, u64)]) -> Result<u64> {
    let spelled = shown(value).to_uppercase();
    let sum = || {
        let (mut rest, mut sum) = (spelled.split('(').next()?.trim(), None);
        while !rest.is_empty() {
            let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
            let unit;
            (unit, rest) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
            let scale = match unit.trim() {
                "" if sum.is_none() && rest.is_empty() => 1,
                unit => units.iter().find(|known| known.0 == unit.strip_suffix('S').unwrap_or(unit))?.1,
            };
            sum = Some(number.parse::<u64>().ok()?.checked_mul(scale)?.checked_add(sum.unwrap_or(0))?);
        }
        sum
    };
    sum().ok_or_else(|| wrong(name, &format!("a number, or an amount such as '1 {}'", units[1].0), value))
}
