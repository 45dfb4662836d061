//! Makes the sieve of a filter.

use super::{Filter, RowRange, Sieve, cells, columns, fuzzy, lists, rows, wrappers};

/// What each part of a filter knows of the whole.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub(super) is_reversed: bool,
    /// If so, no part can notice that more cells are passed over than HBase would pass over.
    pub(super) is_stateless: bool,
}

impl Filter {
    /// Whether a row that something else rejects can still end the scan, and so must not be jumped over.
    pub(crate) fn watches_rows(&self) -> bool {
        matches!(self, Self::While(_)) || self.members().iter().any(Self::watches_rows)
    }

    /// Whether it decides anything at the end of a row, so that no cell can be shown before then.
    pub fn needs_whole_rows(&self) -> bool {
        use Filter::*;
        matches!(self, Skip(_) | While(_) | Page(_) | SingleColumnValue { .. } | DependentColumn { .. })
            || self.members().iter().any(Self::needs_whole_rows)
    }

    /// Whether HBase asks it for a hint even about a cell that an `AND` has already excluded.
    pub(super) fn gives_hints(&self) -> bool {
        matches!(
            self,
            Self::ColumnPrefix(_) | Self::MultipleColumnPrefix(_) | Self::ColumnRange(..) | Self::Timestamps(_)
        )
    }

    /// Whether what it says of a cell is the same whichever cells it was shown before.
    fn is_stateless(&self) -> bool {
        use Filter::*;
        match self {
            All(members) | Any(members) => members.iter().all(Self::is_stateless),
            Skip(_) | While(_) | ColumnPagination { .. } | ColumnPaginationFrom { .. } | ColumnCountGet(_) => false,
            FirstKeyOnly | ColumnValue(..) | SingleColumnValue { .. } | DependentColumn { .. } => false,
            _ => true,
        }
    }

    pub(crate) fn sieve(&self, is_reversed: bool) -> Box<dyn Sieve> {
        self.sieve_within(Setting { is_reversed, is_stateless: self.is_stateless() })
    }

    pub(super) fn sieve_within(&self, setting: Setting) -> Box<dyn Sieve> {
        use rows::{Keys, Rows};
        let is_reversed = setting.is_reversed;
        let rows = |keys| Box::new(Rows::new(keys, is_reversed));
        match self {
            Self::All(members) => Box::new(lists::All::new(members, setting)),
            Self::Any(members) if members.is_empty() => Box::new(lists::All::new(members, setting)),
            Self::Any(members) => Box::new(lists::Any::new(members, setting)),
            Self::Skip(inner) => Box::new(wrappers::Skip::new(inner.sieve_within(setting))),
            Self::While(inner) => Box::new(wrappers::While::new(inner.sieve_within(setting))),
            Self::Row(predicate) => rows(Keys::Passing(predicate.clone(), RowRange::around(predicate))),
            Self::Prefix(prefix) => rows(Keys::Prefixed(RowRange::with_prefix(prefix))),
            Self::MultiRowRange(ranges) => rows(Keys::Within(RowRange::merge(ranges))),
            Self::FuzzyRow(patterns) => {
                rows(Keys::Like(patterns.iter().map(|bytes| fuzzy::Pattern::new(bytes)).collect()))
            }
            Self::InclusiveStop(row) => Box::new(rows::InclusiveStop::new(row, is_reversed)),
            Self::Page(rows) => Box::new(rows::Page::new(*rows)),
            Self::Family(predicate) => Box::new(cells::Stateless::Family(predicate.clone())),
            Self::Qualifier(predicate) => Box::new(cells::Stateless::Qualifier(predicate.clone())),
            Self::Value(predicate) => Box::new(cells::Stateless::Value(predicate.clone())),
            Self::Timestamps(timestamps) => {
                Box::new(cells::Stateless::Timestamps(timestamps.iter().copied().collect()))
            }
            Self::KeyOnly { shows_length } => Box::new(cells::KeyOnly { shows_length: *shows_length }),
            Self::ColumnPrefix(prefix) => Box::new(columns::Prefixes::new(std::slice::from_ref(prefix))),
            Self::MultipleColumnPrefix(prefixes) => Box::new(columns::Prefixes::new(prefixes)),
            Self::ColumnRange(low, high) => Box::new(columns::Between(low.clone(), high.clone())),
            Self::ColumnPagination { limit, offset } => Box::new(columns::Pagination::new(*limit, *offset, &[])),
            Self::ColumnPaginationFrom { limit, qualifier } => Box::new(columns::Pagination::new(*limit, 0, qualifier)),
            Self::ColumnCountGet(limit) => Box::new(columns::Count::new(*limit)),
            Self::FirstKeyOnly => Box::new(columns::First::default()),
            Self::ColumnValue(column, value) => Box::new(cells::ColumnValue::new(column, value)),
            &Self::SingleColumnValue { ref column, ref value, needs_column, latest_only, hides_column } => {
                let (column, value) = (column.clone(), value.clone());
                Box::new(cells::SingleColumnValue {
                    column,
                    value,
                    needs_column,
                    latest_only,
                    hides_column,
                    outcome: None,
                })
            }
            &Self::DependentColumn { ref column, ref value, hides_column } => {
                let (column, value) = (column.clone(), value.clone());
                Box::new(cells::DependentColumn { column, value, hides_column, timestamps: Default::default() })
            }
        }
    }
}
