//! What gets and scans have in common.

use std::collections::BTreeMap;
use std::ops::Range;

use bytes::Bytes;
use howdah_store::{Result, Selection};
use prost::Message;

use super::FilterMessage;
use super::names::copy;

/// Some columns of a family. With no qualifier, all of them.
#[derive(Clone, PartialEq, Message)]
pub struct Columns {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub family: Bytes,
    #[prost(bytes = "bytes", repeated, tag = 2)]
    pub qualifiers: Vec<Bytes>,
}

impl Columns {
    pub(super) fn of(selection: &Selection) -> Vec<Self> {
        let mut families = BTreeMap::<&[u8], Option<Vec<Bytes>>>::new();
        for (family, qualifier) in &selection.columns {
            match (families.entry(family).or_insert(Some(Vec::new())), qualifier) {
                (Some(qualifiers), Some(qualifier)) => qualifiers.push(copy(qualifier)),
                (qualifiers, _) => *qualifiers = None,
            }
        }
        let columns = |(family, qualifiers): (_, Option<_>)| Self {
            family: copy(family),
            qualifiers: qualifiers.unwrap_or_default(),
        };
        families.into_iter().map(columns).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct TimeRange {
    #[prost(int64, optional, tag = 1)]
    pub from: Option<i64>,
    #[prost(int64, optional, tag = 2)]
    pub to: Option<i64>,
}

impl TimeRange {
    /// Every timestamp.
    pub const ALL: Range<i64> = 0..i64::MAX;

    /// The field for a range, which is left out if that is all of time.
    pub fn of(range: &Range<i64>) -> Option<Self> {
        (*range != Self::ALL).then_some(Self { from: Some(range.start), to: Some(range.end) })
    }

    /// The range that a field stands for.
    pub fn range(field: Option<Self>) -> Range<i64> {
        field.map_or(Self::ALL, |range| range.from.unwrap_or(0)..range.to.unwrap_or(i64::MAX))
    }
}

/// The range that one family has in place of the general one.
#[derive(Clone, PartialEq, Message)]
pub struct FamilyTimeRange {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub family: Bytes,
    #[prost(message, optional, tag = 2)]
    pub time: Option<TimeRange>,
}

impl FamilyTimeRange {
    pub(super) fn of(selection: &Selection) -> Vec<Self> {
        let range = |time: &Range<i64>| Some(TimeRange { from: Some(time.start), to: Some(time.end) });
        selection.family_times.iter().map(|(family, time)| Self { family: copy(family), time: range(time) }).collect()
    }
}

pub(super) fn selection(
    columns: &[Columns],
    (time, family_times): (Option<TimeRange>, &[FamilyTimeRange]),
    versions: Option<u32>,
    filter: Option<&FilterMessage>,
) -> Result<Selection> {
    let mut selection = Selection {
        time: TimeRange::range(time),
        family_times: family_times.iter().map(|one| (one.family.to_vec(), TimeRange::range(one.time))).collect(),
        versions: versions.unwrap_or(1),
        ..Selection::default()
    };
    for Columns { family, qualifiers } in columns {
        if family.len() > howdah_hfile::MAX_FAMILY {
            return Err(super::decoding::malformed("a family's name is too long"));
        }
        selection.columns.extend(qualifiers.is_empty().then(|| (family.to_vec(), None)));
        selection.columns.extend(qualifiers.iter().map(|qualifier| (family.to_vec(), Some(qualifier.to_vec()))));
    }
    selection.filter = filter.map(FilterMessage::to_filter).transpose()?;
    Ok(selection)
}

/// The field for a number of versions. Java would read a larger one as negative.
pub(super) fn versions(selection: &Selection) -> Option<u32> {
    (selection.versions != 1).then_some(selection.versions.min(i32::MAX as u32))
}
