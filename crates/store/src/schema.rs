//! A table's families and their settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Bloom, Compression, Encoding, Error, Result, TableName};

/// What a table is made of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schema {
    /// Its name.
    pub name: TableName,
    /// A store returns them in the order of their names.
    pub families: Vec<Family>,
    /// Such as `MAX_FILESIZE`. They are kept and shown, and only `READONLY` has an effect.
    pub attributes: BTreeMap<String, String>,
}

/// A group of columns that are stored together, and how they are kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Family {
    /// Its name.
    pub name: String,
    /// How many versions of a column are kept.
    pub max_versions: u32,
    /// How many of them outlive the TTL.
    pub min_versions: u32,
    /// The seconds after its timestamp at which a cell expires.
    pub ttl: Option<u32>,
    /// Whether a deleted cell can still be read with a time range that ends before its marker.
    pub keep_deleted_cells: bool,
    /// The codec of its files.
    #[serde(with = "by_name")]
    pub compression: Compression,
    /// The embedded store may use a more compact one.
    #[serde(with = "by_name")]
    pub encoding: Encoding,
    /// The embedded store writes a filter of rows for any but `NONE`.
    #[serde(with = "by_name")]
    pub bloom: Bloom,
    /// The embedded store may write smaller blocks.
    pub block_size: u32,
    /// Such as `IN_MEMORY` and `REPLICATION_SCOPE`. They are kept and shown, and have no effect.
    pub attributes: BTreeMap<String, String>,
}

impl Schema {
    /// A table with these families and no attributes.
    pub fn new(name: TableName, families: impl IntoIterator<Item = Family>) -> Self {
        Self { name, families: families.into_iter().collect(), attributes: BTreeMap::new() }
    }

    /// The family with this name.
    pub fn family(&self, name: &[u8]) -> Result<&Family> {
        let found = self.families.iter().find(|family| family.name.as_bytes() == name);
        found.ok_or_else(|| Error::NoFamily(self.name.clone(), name.escape_ascii().to_string()))
    }

    /// The same with its families in order, if HBase would take it.
    pub fn checked(mut self) -> Result<Self> {
        self.families.sort_by(|a, b| a.name.cmp(&b.name));
        self.families.iter().try_for_each(Family::check)?;
        match self.families.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some(pair) => Err(Error::Invalid(format!("the family {} is given twice", pair[0].name))),
            None if self.families.is_empty() => Err(Error::Invalid("a table needs at least one family".into())),
            None => Ok(self),
        }
    }
}

impl Family {
    /// A family with HBase's defaults.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            max_versions: 1,
            min_versions: 0,
            ttl: None,
            keep_deleted_cells: false,
            compression: Compression::None,
            encoding: Encoding::None,
            bloom: Bloom::Row,
            block_size: 64 << 10,
            attributes: BTreeMap::new(),
        }
    }

    fn check(&self) -> Result<()> {
        let name = &self.name;
        let is_illegal = name.starts_with('.') || name.contains(|c: char| c.is_control() || ":/\\".contains(c));
        let problem = match self {
            _ if is_illegal || !(1..=127).contains(&name.len()) || name == "recovered.edits" => {
                "its name must be 1 to 127 bytes with no `:`, `/`, `\\` or control character, and not start with `.`"
            }
            Self { max_versions: 0, .. } => "VERSIONS must be at least 1",
            _ if self.min_versions > self.max_versions => "MIN_VERSIONS must not be more than VERSIONS",
            Self { ttl: Some(0), .. } => "TTL must be at least 1",
            _ if !(1 << 10..=16 << 20).contains(&self.block_size) => "BLOCKSIZE must be from 1 KB to 16 MB",
            _ => return Ok(()),
        };
        Err(Error::Invalid(format!("the family {name:?}: {problem}")))
    }
}

mod by_name {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(choice: &impl Display, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(choice)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(input: D) -> Result<T, D::Error> {
        String::deserialize(input)?.parse().map_err(de::Error::custom)
    }
}
