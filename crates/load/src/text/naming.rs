//! From the names in a header to the key and the columns.

use std::collections::{HashMap, HashSet};

use howdah_hfile::unescape;
use howdah_mapreduce::{Error, Result, excerpt};

use super::delimited::Roles;
use super::header::names_a_key;
use crate::bulk::Column;

/// What `dump` calls the row key and the timestamp.
pub const DUMP_KEY: &str = ":key";
pub const DUMP_TIMESTAMP: &str = ":timestamp";

/// The name of a field that is left out.
pub const IGNORED: &[u8] = b"_";

/// The family and the qualifier that a name stands for. `info:name` has both, but `Time: start` is all qualifier.
#[inline]
pub fn column_of<'a>(name: &'a [u8], family: Option<&'a str>, is_dump: bool) -> Result<(&'a [u8], &'a [u8])> {
    let is_family =
        |text: &[u8]| !text.is_empty() && text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
    let parts = name.iter().position(|&byte| byte == b':').map(|at| (&name[..at], &name[at + 1..]));
    match (parts, family) {
        (Some((family, qualifier)), _) if is_dump || is_family(family) && !matches!(qualifier, [b' ' | b'/', ..]) => {
            Ok((family, qualifier))
        }
        (_, Some(family)) => Ok((family.as_bytes(), name)),
        _ => Err(Error::new(format!(
            "the table has several families; say which `{}` is in with --family",
            excerpt(name)
        ))),
    }
}

/// The columns of all files so far, and the names that are no columns.
pub struct Naming {
    /// Empty until the first header settles it, unless the user has.
    pub key: Vec<String>,
    pub key_separator: Vec<u8>,
    pub timestamp: Option<String>,
    pub family: Option<String>,
    pub columns: Vec<Column>,
    pub numbers: HashMap<Column, usize>,
}

impl Naming {
    /// Settles the key, given the names of a file's fields. Returns whether `dump` wrote the file, and the timestamp's name.
    pub fn settle(&mut self, names: &[&[u8]]) -> (bool, Option<String>) {
        let has = |wanted: &str| names.contains(&wanted.as_bytes());
        if self.key.is_empty() {
            let named = || names.iter().find(|name| names_a_key(name));
            let key = named().or_else(|| names.iter().find(|&&name| name != IGNORED));
            let key = key.map(|name| String::from_utf8_lossy(name).into_owned());
            self.key.extend(if has(DUMP_KEY) { Some(DUMP_KEY.into()) } else { key });
        }
        (has(DUMP_KEY), self.timestamp.clone().or_else(|| has(DUMP_TIMESTAMP).then(|| DUMP_TIMESTAMP.into())))
    }

    /// What the fields with these names are.
    pub fn roles(&mut self, names: &[&[u8]]) -> Result<Roles> {
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|&&name| !name.is_empty() && name != IGNORED && !seen.insert(name)) {
            return Err(Error::new(format!("`{}` is there twice; give other names with --columns", excerpt(name))));
        }
        let (is_dump, timestamp) = self.settle(names);
        let key = self.key.iter().map(|name| position(names, name, "--key")).collect::<Result<Vec<_>>>()?;
        let timestamp = timestamp.map(|name| position(names, &name, "--timestamp")).transpose()?;
        let least = key.iter().chain(&timestamp).max().map_or(0, |last| last + 1);
        let key_separator = self.key_separator.clone();
        let mut roles = Roles { most: names.len(), least, key, key_separator, timestamp, is_dump, ..Roles::default() };

        for (field, &name) in names.iter().enumerate() {
            if roles.key == [field] || timestamp == Some(field) || name == IGNORED {
                continue;
            } else if name.is_empty() {
                roles.unnamed.push(field);
                continue;
            }
            let (family, qualifier) = column_of(name, self.family.as_deref(), is_dump)?;
            let [family, qualifier] =
                [family, qualifier].map(|text| if is_dump { unescape(text) } else { text.into() });
            let column = Column { family: String::from_utf8(family)?, qualifier };
            let number = *self.numbers.entry(column.clone()).or_insert_with(|| {
                self.columns.push(column);
                self.columns.len() - 1
            });
            roles.values.resize(roles.values.len().max(number + 1), None);
            if roles.values[number].replace(field).is_some() {
                return Err(Error::new(format!(
                    "`{}` names a column twice; give other names with --columns",
                    excerpt(name)
                )));
            }
        }
        Ok(roles)
    }
}

/// The place of a name, in any case unless that is in doubt.
pub fn position(names: &[&[u8]], wanted: &str, option: &str) -> Result<usize> {
    let exact = names.iter().position(|name| String::from_utf8_lossy(name) == wanted);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted.as_bytes()))).ok_or_else(|| {
        Error::new(format!(
            "there is no column `{wanted}`, only {}; choose one with {option}",
            excerpt(&names.join(&b", "[..]))
        ))
    })
}
