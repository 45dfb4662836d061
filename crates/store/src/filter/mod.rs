//! HBase's filters, and the language that describes them.
//!
//! ```
//! use howdah_store::Selection;
//!
//! let filter = "PrefixFilter('east') AND ValueFilter(=, 'substring:late')".parse()?;
//! let selection = Selection { filter: Some(filter), ..Selection::default() };
//! # Ok::<(), howdah_store::Error>(())
//! ```
//!
//! A [`Filter`] is plain data. Each get or scan makes a sieve of it, which has the state.

mod alone;
mod assembly;
mod cells;
mod columns;
mod comparator;
mod fuzzy;
mod language;
mod lists;
mod range;
mod rows;
mod sieve;
mod syntax;
#[cfg(test)]
mod tests;
mod wrappers;

use std::ops::Bound;
use std::str::FromStr;

pub use alone::CellFilter;
pub use comparator::{BitOperation, Comparator, Comparison, Predicate};
pub use range::RowRange;
pub(crate) use sieve::{Jump, Reach, Shown, Sieve, Verdict};

use crate::{Error, Result};

/// How deep lists, `SKIP`, `WHILE` and parentheses may nest.
pub const MAX_DEPTH: usize = 100;

/// Chooses among the rows and cells of a get or a scan. Most are named as in HBase, without `Filter`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Filter {
    /// `AND`, or a `FilterList` with `MUST_PASS_ALL`. A member sees only the cells that those before it include.
    All(Vec<Filter>),
    /// `OR`, or a `FilterList` with `MUST_PASS_ONE`. An empty one includes everything.
    Any(Vec<Filter>),
    /// Drops a row if the filter excludes any of its cells.
    Skip(Box<Filter>),
    /// Ends the scan when the filter first excludes something.
    While(Box<Filter>),

    /// Rows whose key passes.
    Row(Predicate),
    /// Rows that begin so.
    Prefix(Vec<u8>),
    /// Ends the scan after this row.
    InclusiveStop(Vec<u8>),
    /// Rows in any of these ranges.
    MultiRowRange(Vec<RowRange>),
    /// Rows that begin with any of these patterns, in which `None` is any byte.
    FuzzyRow(Vec<Vec<Option<u8>>>),
    /// Ends the scan after so many rows.
    Page(u64),

    /// Families whose name passes.
    Family(Predicate),
    /// Columns whose qualifier passes.
    Qualifier(Predicate),
    /// Columns whose qualifier begins so.
    ColumnPrefix(Vec<u8>),
    /// Columns whose qualifier begins with any of these. With none, all columns.
    MultipleColumnPrefix(Vec<Vec<u8>>),
    /// Columns whose qualifier is between these.
    ColumnRange(Bound<Vec<u8>>, Bound<Vec<u8>>),
    /// One version each of `limit` columns of a row, after the first `offset`.
    ColumnPagination { limit: u32, offset: u32 },
    /// The same, from the first column that is not less than `qualifier`.
    ColumnPaginationFrom { limit: u32, qualifier: Vec<u8> },
    /// One version each of a row's first columns. A row that has more ends the scan.
    ColumnCountGet(u32),
    /// The first cell of each row.
    FirstKeyOnly,

    /// Cells whose value passes.
    Value(Predicate),
    /// Cells with any of these timestamps.
    Timestamps(Vec<i64>),
    /// Cells without their values, or with the lengths of those in four bytes.
    KeyOnly { shows_length: bool },
    /// The cells of one column whose value passes.
    ColumnValue(Column, Predicate),
    /// Whole rows in which a column's value passes, or is missing unless `needs_column` (`filterIfMissing`).
    /// With `hides_column`, it is `SingleColumnValueExcludeFilter`.
    SingleColumnValue { column: Column, value: Predicate, needs_column: bool, latest_only: bool, hides_column: bool },
    /// Cells with the timestamp of a version of this column, whose value must pass if there is a predicate.
    DependentColumn { column: Column, value: Option<Predicate>, hides_column: bool },
}

/// The column that a filter tests.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Column {
    pub family: Vec<u8>,
    pub qualifier: Vec<u8>,
}

impl Column {
    fn holds(&self, cell: &crate::Cell) -> bool {
        cell.key.qualifier == self.qualifier && cell.key.family == self.family
    }
}

impl Filter {
    /// Reads HBase's filter language. An error gives the position, counting bytes from 1.
    pub fn parse(text: &[u8]) -> Result<Self> {
        syntax::parse(text)
    }

    /// Refuses a filter that nests too deeply.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_deeper_than(MAX_DEPTH) {
            return Err(Error::Invalid(format!("a filter may nest {MAX_DEPTH} deep, and this nests deeper")));
        }
        Ok(())
    }

    fn is_deeper_than(&self, depth: usize) -> bool {
        self.members().iter().any(|member| depth == 0 || member.is_deeper_than(depth - 1))
    }

    fn members(&self) -> &[Self] {
        match self {
            Self::All(members) | Self::Any(members) => members,
            Self::Skip(inner) | Self::While(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.as_bytes())
    }
}
