//! The check of a check-and-mutate.

use std::ops::Range;

use bytes::Bytes;
use howdah_store::filter::{Column, Comparator, Comparison, Filter, Predicate};
use howdah_store::{Condition, Result, Selection};
use prost::Message;

use super::comparator::{number, predicate};
use super::names::copy;
use super::{ComparatorMessage, FilterMessage, TimeRange};

/// Has a filter, or else a column with a comparison.
#[derive(Clone, PartialEq, Message)]
pub struct ConditionMessage {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
    #[prost(bytes = "bytes", optional, tag = 2)]
    pub family: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = 3)]
    pub qualifier: Option<Bytes>,
    #[prost(uint32, optional, tag = 4)]
    pub comparison: Option<u32>,
    #[prost(message, optional, tag = 5)]
    pub comparator: Option<ComparatorMessage>,
    #[prost(message, optional, tag = 6)]
    pub time: Option<TimeRange>,
    #[prost(message, optional, tag = 7)]
    pub filter: Option<FilterMessage>,
}

impl ConditionMessage {
    /// The condition, with the timestamps among which it looks, as an [`Edit`](howdah_store::Edit) has them.
    pub fn to_condition(&self) -> Result<(Condition, Range<i64>)> {
        let (row, time) = (self.row.to_vec(), TimeRange::range(self.time));
        let selection = Selection { time: time.clone(), ..Selection::default() };
        if let Some(filter) = &self.filter {
            let selection = Selection { filter: Some(filter.to_filter()?), ..selection };
            return Ok((Condition::Selects { row, selection }, time));
        }
        let (family, qualifier) = (self.family().to_vec(), self.qualifier().to_vec());
        let Predicate { comparison, comparator } = predicate(self.comparison(), self.comparator.as_ref())?;
        let condition = match comparator {
            // HBase takes an empty value for none, and then knows only "is" and "is not".
            Comparator::Binary(value) if value.is_empty() && comparison != Comparison::NotEqual => {
                Condition::Absent { row, family, qualifier }
            }
            Comparator::Binary(value) => Condition::Value { row, family, qualifier, comparison, value },
            comparator => {
                let columns = vec![(family.clone(), Some(qualifier.clone()))];
                let filter = Some(newest_passes(Column { family, qualifier }, comparison, comparator));
                Condition::Selects { row, selection: Selection { columns, filter, ..selection } }
            }
        };
        Ok((condition, time))
    }

    fn of_column(row: &[u8], family: &[u8], qualifier: &[u8], comparison: Comparison, value: &[u8]) -> Self {
        Self {
            row: copy(row),
            family: Some(copy(family)),
            qualifier: Some(copy(qualifier)),
            comparison: Some(number(comparison)),
            comparator: Some((&Comparator::Binary(value.into())).into()),
            ..Self::default()
        }
    }

    fn of_filter(row: &[u8], filter: &Filter, time: Option<TimeRange>) -> Self {
        Self { row: copy(row), filter: Some(filter.into()), time, ..Self::default() }
    }
}

impl From<&Condition> for ConditionMessage {
    fn from(condition: &Condition) -> Self {
        match condition {
            Condition::Absent { row, family, qualifier } => {
                Self::of_column(row, family, qualifier, Comparison::Equal, &[])
            }
            Condition::Value { row, family, qualifier, comparison, value } if value.is_empty() => {
                let column = Column { family: family.clone(), qualifier: qualifier.clone() };
                Self::of_filter(row, &newest_passes(column, *comparison, Comparator::Binary(Vec::new())), None)
            }
            Condition::Value { row, family, qualifier, comparison, value } => {
                Self::of_column(row, family, qualifier, *comparison, value)
            }
            Condition::Selects { row, selection } => {
                let columns = Filter::Any(selection.columns.iter().map(in_column).collect());
                let filter = match selection.filter.clone() {
                    Some(filter) if selection.columns.is_empty() => filter,
                    filter => Filter::All([columns].into_iter().chain(filter).collect()),
                };
                Self::of_filter(row, &filter, TimeRange::of(&selection.time))
            }
        }
    }
}

/// A condition has the comparator on the left of its comparison, and a filter has it on the right.
fn newest_passes(column: Column, comparison: Comparison, comparator: Comparator) -> Filter {
    let comparison = match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        Comparison::Greater => Comparison::Less,
        symmetric => symmetric,
    };
    let value = Predicate { comparison, comparator };
    Filter::SingleColumnValue { column, value, needs_column: true, latest_only: true, hides_column: false }
}

fn in_column((family, qualifier): &(Vec<u8>, Option<Vec<u8>>)) -> Filter {
    let is = |name: &Vec<u8>| Predicate { comparison: Comparison::Equal, comparator: Comparator::Binary(name.clone()) };
    let qualifier = qualifier.iter().map(|qualifier| Filter::Qualifier(is(qualifier)));
    Filter::All([Filter::Family(is(family))].into_iter().chain(qualifier).collect())
}
