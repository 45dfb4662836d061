//! The descriptions of tables, families and namespaces, in which every setting is a pair of texts.

use std::collections::BTreeMap;
use std::str::FromStr;

use howdah_store::{Error, Family, Result, Schema};
use prost::Message;

use super::TableNameMessage;

/// Marks those of a family's attributes that belong to its configuration.
const CONFIGURATION: &str = "CONFIGURATION.";

/// The TTL that stands for none.
const FOREVER: u32 = i32::MAX as u32;

/// Settings that HBase writes out for every family, and that a [`Family`] keeps only if they are changed.
const DEFAULTS: [(&str, &str); 4] =
    [("BLOCKCACHE", "true"), ("INDEX_BLOCK_ENCODING", "NONE"), ("IN_MEMORY", "false"), ("REPLICATION_SCOPE", "0")];

/// An attribute.
#[derive(Clone, PartialEq, Eq, Message)]
#[allow(missing_docs)]
pub struct BytesPair {
    #[prost(bytes, required, tag = 1)]
    pub key: Vec<u8>,
    #[prost(bytes, required, tag = 2)]
    pub value: Vec<u8>,
}

/// A configuration's entry.
#[derive(Clone, PartialEq, Eq, Message)]
#[allow(missing_docs)]
pub struct TextPair {
    #[prost(string, required, tag = 1)]
    pub key: String,
    #[prost(string, required, tag = 2)]
    pub value: String,
}

/// A [`Schema`].
#[derive(Clone, PartialEq, Eq, Message)]
#[allow(missing_docs)]
pub struct TableSchema {
    #[prost(message, required, tag = 1)]
    pub name: TableNameMessage,
    #[prost(message, repeated, tag = 2)]
    pub attributes: Vec<BytesPair>,
    #[prost(message, repeated, tag = 3)]
    pub families: Vec<FamilySchema>,
    /// HBase 2 takes these as attributes.
    #[prost(message, repeated, tag = 4)]
    pub configuration: Vec<TextPair>,
}

/// A [`Family`].
#[derive(Clone, PartialEq, Eq, Message)]
#[allow(missing_docs)]
pub struct FamilySchema {
    #[prost(bytes, required, tag = 1)]
    pub name: Vec<u8>,
    #[prost(message, repeated, tag = 2)]
    pub attributes: Vec<BytesPair>,
    #[prost(message, repeated, tag = 3)]
    pub configuration: Vec<TextPair>,
}

/// A namespace and its properties.
#[derive(Clone, PartialEq, Eq, Message)]
#[allow(missing_docs)]
pub struct NamespaceDescriptor {
    #[prost(string, required, tag = 1)]
    pub name: String,
    #[prost(message, repeated, tag = 2)]
    pub configuration: Vec<TextPair>,
}

impl NamespaceDescriptor {
    /// A namespace with these properties.
    pub fn new(name: &str, properties: BTreeMap<String, String>) -> Self {
        Self {
            name: name.into(),
            configuration: properties.into_iter().map(|(key, value)| TextPair { key, value }).collect(),
        }
    }

    /// Its properties.
    pub fn properties(&self) -> BTreeMap<String, String> {
        self.configuration.iter().map(|pair| (pair.key.clone(), pair.value.clone())).collect()
    }
}

impl From<&Schema> for TableSchema {
    fn from(schema: &Schema) -> Self {
        Self {
            name: (&schema.name).into(),
            attributes: schema.attributes.iter().map(|(key, value)| pair(key, value)).collect(),
            families: schema.families.iter().map(FamilySchema::from).collect(),
            configuration: Vec::new(),
        }
    }
}

impl TableSchema {
    /// The schema. Coprocessors and other settings that only HBase acts on stay among its attributes.
    pub fn parse(&self) -> Result<Schema> {
        let mut attributes = texts(&self.attributes)?;
        attributes.extend(self.configuration.iter().map(|pair| (pair.key.clone(), pair.value.clone())));
        attributes.retain(|key, value| (&**key, &**value) != ("IS_META", "false"));
        let families = self.families.iter().map(FamilySchema::parse).collect::<Result<_>>()?;
        Ok(Schema { name: self.name.parse()?, families, attributes })
    }
}

impl From<&Family> for FamilySchema {
    fn from(family: &Family) -> Self {
        let mut settings = BTreeMap::from([
            ("BLOCKSIZE", family.block_size.to_string()),
            ("BLOOMFILTER", family.bloom.to_string()),
            ("COMPRESSION", family.compression.to_string()),
            ("DATA_BLOCK_ENCODING", family.encoding.to_string()),
            ("KEEP_DELETED_CELLS", family.keep_deleted_cells.to_string().to_uppercase()),
            ("MIN_VERSIONS", family.min_versions.to_string()),
            ("TTL", family.ttl.map_or(FOREVER, |ttl| ttl.min(FOREVER)).to_string()),
            ("VERSIONS", family.max_versions.to_string()),
        ]);
        settings.extend(DEFAULTS.map(|(key, value)| (key, value.into())));
        let mut configuration = Vec::new();
        for (key, value) in &family.attributes {
            match key.strip_prefix(CONFIGURATION) {
                Some(key) => configuration.push(TextPair { key: key.into(), value: value.clone() }),
                None => _ = settings.insert(key, value.clone()),
            }
        }
        let attributes = settings.iter().map(|(key, value)| pair(key, value)).collect();
        Self { name: family.name.clone().into(), attributes, configuration }
    }
}

impl FamilySchema {
    /// The family. A choice that Howdah does not have, such as `COMPRESSION => 'LZO'`, stays among its attributes, so
    /// that a real cluster's family is not changed by being read and written back.
    pub fn parse(&self) -> Result<Family> {
        let mut family = Family::new(text(&self.name)?);
        let mut rest = texts(&self.attributes)?;
        let mut ttl = FOREVER;
        take(&mut rest, "BLOCKSIZE", &mut family.block_size);
        take(&mut rest, "BLOOMFILTER", &mut family.bloom);
        take(&mut rest, "COMPRESSION", &mut family.compression);
        take(&mut rest, "DATA_BLOCK_ENCODING", &mut family.encoding);
        take(&mut rest, "KEEP_DELETED_CELLS", &mut family.keep_deleted_cells);
        take(&mut rest, "MIN_VERSIONS", &mut family.min_versions);
        take(&mut rest, "TTL", &mut ttl);
        take(&mut rest, "VERSIONS", &mut family.max_versions);
        family.ttl = (ttl < FOREVER).then_some(ttl);
        rest.retain(|key, value| !DEFAULTS.contains(&(key, value)));
        rest.extend(self.configuration.iter().map(|pair| (format!("{CONFIGURATION}{}", pair.key), pair.value.clone())));
        Ok(Family { attributes: rest, ..family })
    }
}

/// Moves an attribute into a setting, if it can be read in one case or the other.
fn take<T: FromStr>(attributes: &mut BTreeMap<String, String>, key: &str, setting: &mut T) {
    let read = |text: &String| text.to_uppercase().parse().or_else(|_| text.to_lowercase().parse()).ok();
    if let Some(value) = attributes.get(key).and_then(read) {
        *setting = value;
        attributes.remove(key);
    }
}

fn pair(key: &str, value: &str) -> BytesPair {
    BytesPair { key: key.into(), value: value.into() }
}

fn texts(pairs: &[BytesPair]) -> Result<BTreeMap<String, String>> {
    pairs.iter().map(|pair| Ok((text(&pair.key)?, text(&pair.value)?))).collect()
}

fn text(bytes: &[u8]) -> Result<String> {
    let problem = |_| format!("a family's name or a setting must be UTF-8, and {} is not", bytes.escape_ascii());
    String::from_utf8(bytes.into()).map_err(problem).map_err(Error::Invalid)
}
