//! A range of row keys.

use std::ops::Bound;

use super::{Comparator, Comparison, Jump, Predicate};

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
    pub fn ends_before(&self, row: &[u8]) -> bool {
        self.end.as_deref().is_some_and(|end| end <= row)
    }

    pub(super) fn contains(&self, row: &[u8]) -> bool {
        *self.start <= *row && !self.ends_before(row)
    }

    /// A range outside which no row passes.
    pub(super) fn around(Predicate { comparison, comparator }: &Predicate) -> Self {
        let equal = match comparator {
            Comparator::Binary(row) => Self::new(Bound::Included(row), Bound::Included(row)),
            Comparator::BinaryPrefix(prefix) => Self::with_prefix(prefix),
            _ => Self::default(),
        };
        match comparison {
            Comparison::Equal => equal,
            Comparison::NotEqual | Comparison::Never => Self::default(),
            Comparison::Less | Comparison::LessOrEqual => Self { start: Vec::new(), ..equal },
            Comparison::Greater | Comparison::GreaterOrEqual => Self { end: None, ..equal },
        }
    }

    /// The same rows, as ranges that are in order and apart.
    pub(super) fn merge(ranges: &[Self]) -> Vec<Self> {
        let mut ranges: Vec<Self> = ranges.iter().filter(|range| !range.ends_before(&range.start)).cloned().collect();
        ranges.sort_unstable_by(|a, b| a.start.cmp(&b.start));
        ranges.dedup_by(|next, kept| {
            let overlaps = !kept.ends_before(&next.start);
            if overlaps {
                kept.end = kept.end.take().zip(next.end.take()).map(|(a, b)| a.max(b));
            }
            overlaps
        });
        ranges
    }

    /// Splits merged ranges into those that end before `row`, and the others.
    pub(super) fn split<'a>(ranges: &'a [Self], row: &[u8]) -> (&'a [Self], &'a [Self]) {
        ranges.split_at(ranges.partition_point(|range| range.ends_before(row)))
    }

    /// The way from `row` to the next of some merged ranges.
    pub(super) fn jump(ranges: &[Self], row: &[u8], is_reversed: bool) -> Jump {
        let goal = match Self::split(ranges, row) {
            (_, [next, ..]) if next.contains(row) => return Jump::Stay,
            (before, _) if is_reversed => before.last().and_then(|range| range.end.clone()),
            (_, after) => after.first().map(|range| range.start.clone()),
        };
        goal.map_or(Jump::End, Jump::To)
    }
}
