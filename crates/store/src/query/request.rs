//! What a get or a scan asks for.

use std::ops::{Bound, Range};

use crate::filter::{Filter, RowRange};
use crate::{Error, Result, Schema};

/// Which cells of a row are wanted. The default is the newest version of every column.
#[derive(Clone, Debug)]
pub struct Selection {
    /// Families, each whole or with one qualifier. None at all means every family.
    pub columns: Vec<(Vec<u8>, Option<Vec<u8>>)>,
    /// The timestamps.
    pub time: Range<i64>,
    /// Families that have timestamps of their own.
    pub family_times: Vec<(Vec<u8>, Range<i64>)>,
    /// The most versions of a column.
    pub versions: u32,
    /// Looks at the cells that the rest selects.
    pub filter: Option<Filter>,
    /// Also gives the markers, and the cells that they hide and that have not been dropped yet.
    pub is_raw: bool,
    /// How many of each family's selected cells are passed over.
    pub family_offset: u32,
    /// The most cells of each family, after those.
    pub family_limit: Option<u32>,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            time: 0..i64::MAX,
            family_times: Vec::new(),
            versions: 1,
            filter: None,
            is_raw: false,
            family_offset: 0,
            family_limit: None,
        }
    }
}

impl Selection {
    /// The newest version of one column.
    pub fn column(family: &[u8], qualifier: &[u8]) -> Self {
        Self { columns: vec![(family.into(), Some(qualifier.into()))], ..Self::default() }
    }

    /// Whether any column of this family is selected.
    #[inline]
    pub(crate) fn wants_family(&self, name: &[u8]) -> bool {
        self.columns.is_empty() || self.columns.iter().any(|(family, _)| family == name)
    }

    /// The timestamps that are selected of a family.
    pub(crate) fn time_of(&self, name: &[u8]) -> &Range<i64> {
        self.family_times.iter().find(|(family, _)| family == name).map_or(&self.time, |(_, time)| time)
    }

    /// Whether it can be asked of a table with this schema.
    pub(crate) fn check(&self, schema: &Schema) -> Result<()> {
        self.columns.iter().try_for_each(|(family, _)| schema.family(family).map(drop))?;
        let is_wrong = |time: &&Range<i64>| time.start < 0 || time.end < time.start;
        let wrong_time = self.family_times.iter().map(|(_, time)| time).chain([&self.time]).find(is_wrong);
        Err(Error::Invalid(match () {
            _ if let Some(Range { start, end }) = wrong_time => {
                format!("the time range [{start}, {end}) must not be negative, or end before it starts")
            }
            _ if self.versions == 0 => "VERSIONS must be at least 1".into(),
            _ if self.is_raw && self.columns.iter().any(|(_, qualifier)| qualifier.is_some()) => {
                "a raw scan takes whole families, not columns".into()
            }
            _ => return self.filter.as_ref().map_or(Ok(()), Filter::check),
        }))
    }
}

/// Which rows are wanted. The default is all, in order. As in HBase, a bound of no bytes is no bound.
#[derive(Clone, Debug)]
pub struct Scan {
    /// Where it begins: the least row, or in a reversed scan the greatest.
    pub start: Bound<Vec<u8>>,
    /// Where it ends.
    pub stop: Bound<Vec<u8>>,
    /// Whether rows come in falling order. The cells of a row do not.
    pub is_reversed: bool,
    /// The most rows.
    pub limit: Option<u64>,
    /// What is wanted of each row.
    pub selection: Selection,
    /// Whether the blocks that it reads may displace others from the cache.
    pub fills_cache: bool,
    /// Lets a row that takes more bytes than this come in parts (see [`Row::is_cut`](crate::Row::is_cut)), unless the
    /// filter needs whole rows. A whole row may have 1 GiB.
    pub part_size: Option<usize>,
}

impl Default for Scan {
    fn default() -> Self {
        let (start, stop) = (Bound::Unbounded, Bound::Unbounded);
        Self {
            start,
            stop,
            is_reversed: false,
            limit: None,
            selection: Selection::default(),
            fills_cache: true,
            part_size: None,
        }
    }
}

impl Scan {
    /// The rows that begin with `prefix`, in rising order. To reverse it, also swap `start` and `stop`.
    pub fn with_prefix(prefix: impl AsRef<[u8]>) -> Self {
        let RowRange { start, end } = RowRange::with_prefix(prefix.as_ref());
        Self { start: Bound::Included(start), stop: end.map_or(Bound::Unbounded, Bound::Excluded), ..Self::default() }
    }

    /// The rows between its bounds, whichever way it runs.
    pub(crate) fn rows(&self) -> RowRange {
        let (low, high) = if self.is_reversed { (&self.stop, &self.start) } else { (&self.start, &self.stop) };
        RowRange::new(low.as_ref().map(Vec::as_slice), high.as_ref().map(Vec::as_slice))
    }
}
