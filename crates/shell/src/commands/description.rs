//! Tables and families, as `describe` prints them.

use howdah_store::{Family, Schema};

use super::settings::{CONFIGURATION, SIZE_UNITS, TIME_UNITS};

/// The attributes that HBase shows outside METADATA.
const OF_TABLE: &[&str] =
    &["DURABILITY", "IS_META", "MAX_FILESIZE", "MEMSTORE_FLUSHSIZE", "PRIORITY", "READONLY", "REGION_REPLICATION"];
const OF_FAMILY: &[&str] = &["IS_MOB", "MOB_COMPACT_PARTITION_POLICY", "MOB_THRESHOLD"];

pub(super) fn table(schema: &Schema) -> String {
    let is_own = |key: &str| OF_TABLE.contains(&key) || key.starts_with("coprocessor$");
    let (own, metadata): (Vec<_>, Vec<_>) = schema.attributes.iter().partition(|entry| is_own(entry.0));
    let own = own.into_iter().map(|(key, value)| match value.parse() {
        Ok(bytes) if key.ends_with("SIZE") => format!("{key} => '{}'", size(bytes)),
        _ => format!("{key} => '{value}'"),
    });
    let parts: Vec<_> = own.chain(hash("METADATA", metadata.into_iter().map(|(key, value)| (&**key, value)))).collect();
    if parts.is_empty() {
        return schema.name.to_string();
    }
    format!("{}, {{TABLE_ATTRIBUTES => {{{}}}}}", schema.name, parts.join(", "))
}

pub(super) fn family(family: &Family) -> String {
    let mut rest = family.attributes.clone();
    let mut kept = |key: &'static str, default: &str| (key, rest.remove(key).unwrap_or_else(|| default.into()));
    let mut settings = vec![
        ("NAME", family.name.clone()),
        kept("INDEX_BLOCK_ENCODING", "NONE"),
        ("VERSIONS", family.max_versions.to_string()),
        ("KEEP_DELETED_CELLS", family.keep_deleted_cells.to_string().to_uppercase()),
        ("DATA_BLOCK_ENCODING", family.encoding.to_string()),
        ("TTL", family.ttl.map_or_else(|| "FOREVER".into(), |seconds| duration(seconds.into()))),
        ("MIN_VERSIONS", family.min_versions.to_string()),
        kept("REPLICATION_SCOPE", "0"),
        ("BLOOMFILTER", family.bloom.to_string()),
        kept("IN_MEMORY", "false"),
        ("COMPRESSION", family.compression.to_string()),
        kept("BLOCKCACHE", "true"),
        ("BLOCKSIZE", size(family.block_size.into())),
    ];
    // A cluster's family may have a choice that Howdah lacks, such as the codec LZO.
    for (key, value) in &mut settings {
        *value = rest.remove(*key).unwrap_or(std::mem::take(value));
    }
    settings.extend(OF_FAMILY.iter().filter_map(|&key| Some((key, rest.remove(key)?))));
    let metadata = rest.iter().filter(|entry| !entry.0.starts_with(CONFIGURATION)).map(|(key, value)| (&**key, value));
    let configuration = rest.iter().filter_map(|(key, value)| Some((key.strip_prefix(CONFIGURATION)?, value)));
    let mut parts: Vec<_> = settings.iter().map(|(key, value)| format!("{key} => '{value}'")).collect();
    parts.extend(hash("METADATA", metadata).into_iter().chain(hash("CONFIGURATION", configuration)));
    format!("{{{}}}", parts.join(", "))
}

fn hash<'a>(name: &str, entries: impl Iterator<Item = (&'a str, &'a String)>) -> Option<String> {
    let entries: Vec<_> = entries.map(|(key, value)| format!("'{key}' => '{value}'")).collect();
    (!entries.is_empty()).then(|| format!("{name} => {{{}}}", entries.join(", ")))
}

fn size(bytes: u64) -> String {
    if bytes < 1024 {
        return format!("{bytes} B");
    }
    format!("{bytes} B ({})", in_units(bytes, SIZE_UNITS, |count, unit| format!("{count}{unit}")))
}

fn duration(seconds: u64) -> String {
    let spell = |count, unit: &str| format!("{count} {unit}{}", if count == 1 { "" } else { "S" });
    if seconds < 60 {
        return spell(seconds, "SECOND");
    }
    format!("{seconds} SECONDS ({})", in_units(seconds, TIME_UNITS, spell))
}

fn in_units(mut amount: u64, units: &[(&str, u64)], spell: impl Fn(u64, &str) -> String) -> String {
    let parts = units.iter().filter_map(|&(unit, scale)| {
        let count = amount / scale;
        amount %= scale;
        (count > 0).then(|| spell(count, unit))
    });
    parts.collect::<Vec<_>>().join(" ")
}
