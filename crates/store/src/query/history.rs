//! Which of a column's cells are still alive. Reads, flushes and compactions all ask here, so they agree.
//!
//! Cells come newest first, and a marker comes before what it hides. A family's markers have the empty qualifier, so
//! they come before all its other columns. One pass is therefore enough.

use crate::{Cell, CellKind, Family};

const TTL_TAG: u8 = 8;

/// What becomes of a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// A put that is alive.
    Value,
    /// A marker that has not expired.
    Marker,
    /// Deleted, expired or overwritten.
    Gone,
    /// Gone, and so is every older put of its column.
    RestGone,
}

/// A family's settings at one moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    max_versions: u32,
    min_versions: u32,
    now: i64,
    /// The least timestamp within the family's TTL.
    pub(super) oldest: i64,
    /// Markers after this timestamp hide nothing.
    last_marker: i64,
    /// Whether a hidden put still takes up one of the column's versions.
    counts_hidden: bool,
}

impl Rules {
    /// If the family keeps deleted cells, they are looked at as they were just before `as_of`.
    #[inline]
    pub(super) fn new(family: &Family, now: i64, as_of: i64) -> Self {
        Self {
            max_versions: family.max_versions,
            min_versions: family.min_versions,
            now,
            oldest: family.ttl.map_or(i64::MIN, |seconds| now.saturating_sub(i64::from(seconds) * 1000)),
            last_marker: if family.keep_deleted_cells { as_of.saturating_sub(1) } else { i64::MAX },
            counts_hidden: family.keep_deleted_cells,
        }
    }

    /// For a raw scan, which heeds no marker and none of the family's settings. A cell's own TTL still holds.
    pub(super) fn raw(max_versions: u32, now: i64) -> Self {
        Self { max_versions, now, oldest: i64::MIN, last_marker: i64::MIN, ..Self::default() }
    }
}

/// What has been seen of one family of one row.
#[derive(Default)]
pub(super) struct History {
    pub(super) rules: Rules,
    /// The timestamp of the newest `DeleteFamily`.
    family_deleted: Option<i64>,
    /// The timestamps of the `DeleteFamilyVersion` markers, falling.
    family_versions: Vec<i64>,
    column: Column,
}

#[derive(Default)]
struct Column {
    previous: Option<(i64, CellKind)>,
    deleted_version: Option<i64>,
    is_deleted: bool,
    versions: u32,
}

impl History {
    #[inline(always)]
    pub(super) fn begin_family(&mut self) {
        self.family_deleted = None;
        self.family_versions.clear();
    }

    #[inline(always)]
    pub(super) fn begin_column(&mut self) {
        self.column = Column::default();
    }

    /// Takes the column's next cell.
    #[inline(always)]
    pub(super) fn judge(&mut self, cell: &Cell) -> Fate {
        let (timestamp, kind) = (cell.key.timestamp, cell.key.kind);
        if timestamp < self.rules.oldest && self.rules.min_versions == 0 {
            return Fate::RestGone;
        }
        if self.column.previous.replace((timestamp, kind)) == Some((timestamp, kind)) {
            return Fate::Gone;
        }
        if !cell.tags.is_empty() && expiry(cell).is_some_and(|expiry| expiry < self.rules.now) {
            return Fate::Gone;
        }
        if kind != CellKind::Put {
            self.note_marker(timestamp, kind);
            return Fate::Marker;
        }
        if self.hides_family(timestamp) {
            return Fate::RestGone;
        }
        let is_family_version = self.family_versions.binary_search_by(|marker| timestamp.cmp(marker)).is_ok();
        if self.column.is_deleted && !is_family_version {
            return Fate::RestGone;
        }
        if is_family_version || self.column.deleted_version == Some(timestamp) {
            self.column.versions += u32::from(self.rules.counts_hidden);
            return Fate::Gone;
        }
        self.column.versions += 1;
        if self.column.versions > self.rules.max_versions || self.has_expired(timestamp) {
            return Fate::RestGone;
        }
        Fate::Value
    }

    fn note_marker(&mut self, timestamp: i64, kind: CellKind) {
        match kind {
            _ if timestamp > self.rules.last_marker => {}
            CellKind::Delete => self.column.deleted_version = Some(timestamp),
            CellKind::DeleteColumn => self.column.is_deleted = true,
            CellKind::DeleteFamilyVersion => self.family_versions.push(timestamp),
            CellKind::DeleteFamily => self.family_deleted = self.family_deleted.max(Some(timestamp)),
            CellKind::Put | CellKind::Minimum | CellKind::Maximum => {}
        }
    }

    /// Whether every column of the family is deleted up to this timestamp.
    #[inline(always)]
    pub(super) fn hides_family(&self, timestamp: i64) -> bool {
        self.family_deleted.is_some_and(|marker| timestamp <= marker)
    }

    /// Whether this column is.
    #[inline(always)]
    pub(super) fn hides_rest(&self, timestamp: i64) -> bool {
        self.column.is_deleted || self.hides_family(timestamp)
    }

    /// Whether the cell that was judged last is past the family's TTL, and not saved by MIN_VERSIONS.
    #[inline(always)]
    pub(super) fn has_expired(&self, timestamp: i64) -> bool {
        timestamp < self.rules.oldest && self.column.versions > self.rules.min_versions
    }
}

/// The last millisecond of a cell that has a TTL of its own.
fn expiry(cell: &Cell) -> Option<i64> {
    let mut tags = cell.tags;
    loop {
        let (len, rest) = tags.split_first_chunk()?;
        let (tag, rest) = rest.split_at_checked(u16::from_be_bytes(*len).into())?;
        if let [TTL_TAG, ttl @ ..] = tag {
            return Some(cell.key.timestamp.saturating_add(i64::from_be_bytes(ttl.try_into().ok()?)));
        }
        tags = rest;
    }
}
