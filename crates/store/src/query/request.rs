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
    /// The most versions of a column.
    pub versions: u32,
    /// Looks at the cells that the rest selects.
    pub filter: Option<Filter>,
    /// Also gives the markers, and the cells that they hide and that have not been dropped yet.
    pub is_raw: bool,
}

impl Default for Selection {
    fn default() -> Self {
        Self { columns: Vec::new(), time: 0..i64::MAX, versions: 1, filter: None, is_raw: false }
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

    /// Whether it can be asked of a table with this schema.
    pub(crate) fn check(&self, schema: &Schema) -> Result<()> {
        self.columns.iter().try_for_each(|(family, _)| schema.family(family).map(drop))?;
        let Range { start, end } = self.time;
        Err(Error::Invalid(match () {
            _ if start < 0 || end < start => {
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
}

impl Default for Scan {
    fn default() -> Self {
        let (start, stop) = (Bound::Unbounded, Bound::Unbounded);
        Self { start, stop, is_reversed: false, limit: None, selection: Selection::default(), fills_cache: true }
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
