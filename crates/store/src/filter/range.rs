//! A range of row keys.

use std::ops::Bound;

/// The rows from `start` up to, but not including, `end`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowRange {
    /// The least row.
    pub start: Vec<u8>,
    /// `None` if it has no end.
    pub end: Option<Vec<u8>>,
}

impl RowRange {
    /// The rows between two bounds. As in HBase, a bound of no bytes is no bound.
    pub fn new(low: Bound<&[u8]>, high: Bound<&[u8]>) -> Self {
        let successor = |row: &[u8]| [row, &[0]].concat();
        let start = match low {
            Bound::Unbounded | Bound::Excluded([]) => Vec::new(),
            Bound::Included(row) => row.to_vec(),
            Bound::Excluded(row) => successor(row),
        };
        let end = match high {
            Bound::Unbounded | Bound::Included([]) | Bound::Excluded([]) => None,
            Bound::Included(row) => Some(successor(row)),
            Bound::Excluded(row) => Some(row.to_vec()),
        };
        Self { start, end }
    }

    /// The rows that begin with `prefix`.
    pub fn with_prefix(prefix: &[u8]) -> Self {
        let last = prefix.iter().rposition(|&byte| byte < u8::MAX);
        Self { start: prefix.to_vec(), end: last.map(|last| [&prefix[..last], &[prefix[last] + 1]].concat()) }
    }

    /// Whether all its rows are less than `row`.
    #[inline]
    pub(crate) fn ends_before(&self, row: &[u8]) -> bool {
        self.end.as_deref().is_some_and(|end| end <= row)
    }
}
