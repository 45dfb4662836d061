//! From a filter to a message.

use std::ops::Bound;

use bytes::Bytes;
use howdah_store::filter::{Column, Filter, Predicate, RowRange};

use super::FilterMessage;
use super::bodies::{
    ColumnValue, Compare, Comparing, Excluding, Fuzzy, List, Number, Operand, Pagination, Prefixes, Range, Ranges,
    Timestamps, Wrapper, encode,
};
use crate::protocol::admin::BytesPair;
use crate::protocol::comparator::{NEVER, NO_OP, PACKAGE, number};

impl From<&Filter> for FilterMessage {
    fn from(filter: &Filter) -> Self {
        let (class, body) = class_and_body(filter);
        Self { class: format!("{PACKAGE}{class}").into(), body }
    }
}

fn class_and_body(filter: &Filter) -> (&'static str, Bytes) {
    let list =
        |operator, members: &[Filter]| encode(List { operator, filters: members.iter().map(Into::into).collect() });
    let operand = |bytes: &[u8]| encode(Operand { bytes: bytes.into() });
    let compared = |predicate| encode(Comparing { compare: compare(Some(predicate)), ..Comparing::default() });
    match filter {
        Filter::All(members) => ("FilterList", list(List::ALL, members)),
        Filter::Any(members) => ("FilterList", list(List::ANY, members)),
        Filter::Skip(inner) => ("SkipFilter", encode(Wrapper { filter: (&**inner).into() })),
        Filter::While(inner) => ("WhileMatchFilter", encode(Wrapper { filter: (&**inner).into() })),
        Filter::Row(predicate) => ("RowFilter", compared(predicate)),
        Filter::Family(predicate) => ("FamilyFilter", compared(predicate)),
        Filter::Qualifier(predicate) => ("QualifierFilter", compared(predicate)),
        Filter::Value(predicate) => ("ValueFilter", compared(predicate)),
        Filter::Prefix(prefix) => ("PrefixFilter", operand(prefix)),
        Filter::InclusiveStop(row) => ("InclusiveStopFilter", operand(row)),
        Filter::ColumnPrefix(prefix) => ("ColumnPrefixFilter", operand(prefix)),
        Filter::MultipleColumnPrefix(prefixes) => {
            // HBase refuses a prefix that is given twice.
            let mut prefixes = prefixes.clone();
            prefixes.sort_unstable();
            prefixes.dedup();
            ("MultipleColumnPrefixFilter", encode(Prefixes { prefixes }))
        }
        Filter::Page(rows) => ("PageFilter", encode(Number { value: i64::try_from(*rows).unwrap_or(i64::MAX) })),
        Filter::ColumnCountGet(limit) => ("ColumnCountGetFilter", encode(Number { value: int(*limit).into() })),
        Filter::KeyOnly { shows_length } => ("KeyOnlyFilter", encode(Number { value: (*shows_length).into() })),
        Filter::FirstKeyOnly => ("FirstKeyOnlyFilter", Bytes::new()),
        Filter::Timestamps(timestamps) => ("TimestampsFilter", encode(Timestamps { timestamps: timestamps.clone() })),
        Filter::ColumnValue(column, value) => ("ColumnValueFilter", encode(column_value(column, value))),
        &Filter::SingleColumnValue { ref column, ref value, needs_column, latest_only, hides_column } => {
            let filter = ColumnValue { needs_column, latest_only, ..column_value(column, value) };
            match hides_column {
                true => ("SingleColumnValueExcludeFilter", encode(Excluding { filter })),
                false => ("SingleColumnValueFilter", encode(filter)),
            }
        }
        &Filter::DependentColumn { ref column, ref value, hides_column } => {
            let (family, qualifier) = (Some(column.family.clone()), Some(column.qualifier.clone()));
            let body = Comparing { compare: compare(value.as_ref()), family, qualifier, hides_column };
            ("DependentColumnFilter", encode(body))
        }
        Filter::ColumnPagination { limit, offset } => {
            let body = Pagination { limit: int(*limit), offset: Some(int(*offset)), qualifier: None };
            ("ColumnPaginationFilter", encode(body))
        }
        Filter::ColumnPaginationFrom { limit, qualifier } => {
            let body = Pagination { limit: int(*limit), offset: None, qualifier: Some(qualifier.clone()) };
            ("ColumnPaginationFilter", encode(body))
        }
        Filter::ColumnRange(low, high) => {
            let ((low, includes_low), (high, includes_high)) = (bound(low), bound(high));
            ("ColumnRangeFilter", encode(Range { low, includes_low, high, includes_high }))
        }
        Filter::MultiRowRange(ranges) => match ranges.iter().filter_map(rows).collect::<Vec<_>>() {
            ranges if ranges.is_empty() => class_and_body(&Filter::Row(NEVER)),
            ranges => ("MultiRowRangeFilter", encode(Ranges { ranges })),
        },
        Filter::FuzzyRow(patterns) => {
            let patterns = patterns.iter().map(|pattern| BytesPair {
                key: pattern.iter().map(|byte| byte.unwrap_or(0)).collect(),
                value: pattern.iter().map(|byte| u8::from(byte.is_none())).collect(),
            });
            ("FuzzyRowFilter", encode(Fuzzy { patterns: patterns.collect(), is_second_version: true }))
        }
    }
}

fn int(count: u32) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

fn compare(predicate: Option<&Predicate>) -> Compare {
    Compare {
        comparison: predicate.map_or(NO_OP, |predicate| number(predicate.comparison)),
        comparator: predicate.map(|predicate| (&predicate.comparator).into()),
    }
}

fn column_value(column: &Column, value: &Predicate) -> ColumnValue {
    let Column { family, qualifier } = column.clone();
    let (comparison, comparator) = (number(value.comparison), (&value.comparator).into());
    ColumnValue { family, qualifier, comparison, comparator, ..ColumnValue::default() }
}

fn bound(bound: &Bound<Vec<u8>>) -> (Option<Vec<u8>>, bool) {
    match bound {
        Bound::Included(bytes) => (Some(bytes.clone()), true),
        Bound::Excluded(bytes) => (Some(bytes.clone()), false),
        Bound::Unbounded => (None, false),
    }
}

/// HBase refuses a range that has no rows.
fn rows(RowRange { start, end }: &RowRange) -> Option<Range> {
    let range = Range { low: Some(start.clone()), includes_low: true, high: end.clone(), includes_high: false };
    end.as_ref().is_none_or(|end| start < end).then_some(range)
}
