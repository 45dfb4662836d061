//! Lines that are each a JSON object.

use std::borrow::Cow;
use std::fmt;

use howdah_hfile::unescape;
use howdah_mapreduce::{Bytes, Context};
use howdah_store::{Cell, CellKind, Key};
use memchr::memchr;
use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Settings;
use super::delimited::timestamp;
use super::mapper::Fault;
use super::naming::column_of;
use crate::bulk::{Cells, Fields};

/// Which members are not cells.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Json {
    /// The parts of the row key, and what joins them. They are cells too if there are several.
    pub key: Vec<String>,
    pub key_separator: Vec<u8>,
    pub timestamp: Option<String>,
    /// That of a member whose name has none.
    pub family: Option<String>,
    /// Whether the file is as `dump` writes it, in which `\xNN` is a byte.
    pub is_dump: bool,
    /// The names of the first object's members, which most others will have too.
    pub usual_names: Vec<String>,
    /// For each of the load's columns, its place among those.
    pub usual_values: Vec<Option<usize>>,
}

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

/// A member's name, and its value as it is stored: a string's text, or else its JSON. `null` is none.
pub type Member<'a> = (Cow<'a, str>, Option<Cow<'a, str>>);

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<Member<'a>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::with_capacity(16);
        while let Some((Borrowed(name), raw)) = object.next_entry::<_, &RawValue>()? {
            let value = match raw.get() {
                "null" => None,
                text if !text.starts_with('"') => Some(text.into()),
                text if !text.as_bytes().contains(&b'\\') => Some(text[1..text.len() - 1].into()),
                text => Some(serde_json::from_str::<String>(text).map_err(serde::de::Error::custom)?.into()),
            };
            members.push((name, value));
        }
        Ok(members)
    }
}

/// The members of the object that the line is, in their order.
pub fn members(line: &[u8]) -> Result<Vec<Member<'_>>, Fault> {
    let bad = |cause: String| Fault::bad("Bad JSON", format!("it is not one JSON object: {cause}"));
    let line = str::from_utf8(line).map_err(|error| bad(error.to_string()))?;
    let mut parser = serde_json::Deserializer::from_str(line);
    let members = parser.deserialize_map(Members).and_then(|members| parser.end().map(|()| members));
    members.map_err(|error| bad(error.to_string().replace("line 1 column", "column")))
}

#[inline(always)]
fn plain(text: &[u8], is_escaped: bool) -> Cow<'_, [u8]> {
    if is_escaped { unescape(text).into() } else { text.into() }
}

impl Json {
    /// Writes the line as a row.
    pub(super) fn write(
        &self,
        line: &[u8],
        settings: &Settings,
        (key, fields, cells): (&mut Vec<u8>, &mut Fields, &mut Cells),
        out: &mut Context<Bytes, Bytes>,
    ) -> Result<(), Fault> {
        let members = members(line)?;
        let value_of = |wanted: &String| {
            let found = members.iter().rfind(|(name, _)| name == wanted).and_then(|(_, value)| value.as_deref());
            found
                .map(str::as_bytes)
                .ok_or_else(|| Fault::bad("Too Few Fields", format!("it has no value for {wanted:?}")))
        };
        self.key.iter().try_for_each(|name| value_of(name).map(drop))?;
        Fault::join_key(key, self.key.iter().flat_map(value_of), &self.key_separator, self.is_dump)?;
        let timestamp = self.timestamp.as_ref().map(|name| timestamp(value_of(name)?)).transpose()?;

        let is_escaped = self.is_dump && memchr(b'\\', line).is_some();
        let is_kept = |value: &&str| !(settings.skips_empty && value.is_empty());
        if !is_escaped && members.iter().map(|(name, _)| name).eq(&self.usual_names) {
            fields.begin(timestamp, None).map_err(Fault::of_cell)?;
            for place in &self.usual_values {
                let value = place.and_then(|place| members[place].1.as_deref()).filter(is_kept);
                fields.push(value.map(str::as_bytes)).map_err(Fault::of_cell)?;
            }
            return Ok(fields.write(key, out)?);
        }
        let timestamp = timestamp.unwrap_or(i64::MAX);
        cells.clear();
        for (name, value) in &members {
            let is_cell = self.timestamp.as_deref() != Some(name) && !matches!(&self.key[..], [key] if key == name);
            let Some(value) = value.as_deref().filter(|value| is_cell && is_kept(value)) else { continue };
            let (family, qualifier) = column_of(name.as_bytes(), self.family.as_deref(), self.is_dump)?;
            let (family, qualifier, value) =
                (plain(family, is_escaped), plain(qualifier, is_escaped), plain(value.as_bytes(), is_escaped));
            let key = Key { row: &[], family: &family, qualifier: &qualifier, timestamp, kind: CellKind::Put };
            cells.add(&Cell { key, value: &value, tags: &[] }).map_err(Fault::of_cell)?;
        }
        Ok(cells.write(key, out)?)
    }
}
