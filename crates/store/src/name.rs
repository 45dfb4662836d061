//! The names of tables, namespaces and snapshots, by HBase's rules.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const LONGEST: usize = 255;

/// `NAME`, or `NAMESPACE:NAME`. It prints without the namespace `default`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TableName {
    namespace: String,
    qualifier: String,
}

impl TableName {
    /// The namespace of a table whose name has none.
    pub const DEFAULT_NAMESPACE: &str = "default";

    /// What stands before the colon.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// What stands after it.
    pub fn qualifier(&self) -> &str {
        &self.qualifier
    }
}

pub(crate) fn check_namespace(name: &str) -> Result<()> {
    check("namespace", name, "_", "letters, digits and _")
}

/// For the name of a table or a snapshot.
pub(crate) fn check_qualifier(what: &str, name: &str) -> Result<()> {
    check(what, name, "_-.", "letters, digits, _, - and ., and start with neither of the last two")
}

fn check(what: &str, name: &str, signs: &str, rule: &str) -> Result<()> {
    let is_legal = name.chars().all(|c| c.is_alphanumeric() || signs.contains(c)) && !name.starts_with(['-', '.']);
    if is_legal && (1..=LONGEST).contains(&name.len()) {
        return Ok(());
    }
    Err(Error::Invalid(format!("{name:?} is not a legal {what} name: use 1 to {LONGEST} {rule}")))
}

impl FromStr for TableName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (namespace, qualifier) = name.split_once(':').unwrap_or((Self::DEFAULT_NAMESPACE, name));
        check_namespace(namespace)?;
        check_qualifier("table", qualifier)?;
        Ok(Self { namespace: namespace.into(), qualifier: qualifier.into() })
    }
}

impl TryFrom<String> for TableName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl From<TableName> for String {
    fn from(name: TableName) -> Self {
        name.to_string()
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.namespace != Self::DEFAULT_NAMESPACE {
            write!(f, "{}:", self.namespace)?;
        }
        f.write_str(&self.qualifier)
    }
}
