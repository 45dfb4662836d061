//! What a get or a scan asks for.

use std::ops::{Bound, Range};

use crate::filter::Filter;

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
}

/// Which rows are wanted. The default is all, in order.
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
