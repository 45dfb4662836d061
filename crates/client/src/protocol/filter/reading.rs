//! From a message to a filter.

use std::ops::Bound;

use howdah_store::filter::{Column, Filter, MAX_DEPTH, RowRange};
use howdah_store::{Error, Result};
use prost::Message;

use super::bodies::{
    ColumnValue, Comparing, Excluding, Fuzzy, List, Number, Operand, Pagination, Prefixes, Range, Ranges, Timestamps,
    Wrapper,
};
use super::{FilterMessage, MAX_FILTERS};
use crate::protocol::Shape;
use crate::protocol::admin::BytesPair;
use crate::protocol::comparator::{NEVER, PACKAGE, predicate};
use crate::protocol::decoding::malformed;

impl FilterMessage {
    /// The filter. One that is not supported is refused by name.
    pub fn to_filter(&self) -> Result<Filter> {
        self.read(0, &mut 0)
    }

    fn read(&self, depth: usize, count: &mut usize) -> Result<Filter> {
        *count += 1;
        if depth > MAX_DEPTH || *count > MAX_FILTERS {
            return Err(Error::Invalid(format!("a filter may nest {MAX_DEPTH} deep, and have {MAX_FILTERS} members")));
        }
        let mut read = |inner: &Self| inner.read(depth + 1, count);
        match self.class.strip_prefix(PACKAGE.as_bytes()).unwrap_or_default() {
            b"FilterList" => {
                let List { operator, filters } = self.body()?;
                let members = filters.iter().map(read).collect::<Result<_>>()?;
                Ok(if operator == List::ANY { Filter::Any(members) } else { Filter::All(members) })
            }
            b"SkipFilter" => Ok(Filter::Skip(read(&self.body::<Wrapper>()?.filter)?.into())),
            b"WhileMatchFilter" => Ok(Filter::While(read(&self.body::<Wrapper>()?.filter)?.into())),
            class => self.read_leaf(class),
        }
    }

    /// Apart from [`read`](Self::read), so that its many variables are on the stack only once.
    #[inline(never)]
    fn read_leaf(&self, class: &[u8]) -> Result<Filter> {
        let operand = || self.body::<Operand>().map(|operand| operand.bytes);
        let number = || self.body::<Number>().map(|number| number.value);
        let compared = || {
            let Comparing { compare, .. } = self.body()?;
            predicate(compare.comparison, compare.comparator.as_ref())
        };
        Ok(match class {
            b"RowFilter" => Filter::Row(compared()?),
            b"FamilyFilter" => Filter::Family(compared()?),
            b"QualifierFilter" => Filter::Qualifier(compared()?),
            b"ValueFilter" => Filter::Value(compared()?),
            b"FilterAllFilter" => Filter::Row(NEVER),
            b"PrefixFilter" => Filter::Prefix(operand()?),
            b"InclusiveStopFilter" => Filter::InclusiveStop(operand()?),
            b"ColumnPrefixFilter" => Filter::ColumnPrefix(operand()?),
            b"MultipleColumnPrefixFilter" => Filter::MultipleColumnPrefix(self.body::<Prefixes>()?.prefixes),
            b"PageFilter" => Filter::Page(count(number()?)?),
            b"ColumnCountGetFilter" => Filter::ColumnCountGet(count(number()?)?),
            b"KeyOnlyFilter" => Filter::KeyOnly { shows_length: number()? != 0 },
            b"FirstKeyOnlyFilter" => Filter::FirstKeyOnly,
            b"TimestampsFilter" => Filter::Timestamps(self.body::<Timestamps>()?.timestamps),
            b"SingleColumnValueFilter" => single_column_value(self.body()?, false)?,
            b"SingleColumnValueExcludeFilter" => single_column_value(self.body::<Excluding>()?.filter, true)?,
            b"ColumnValueFilter" => {
                let ColumnValue { family, qualifier, comparison, comparator, .. } = self.body()?;
                Filter::ColumnValue(Column { family, qualifier }, predicate(comparison, Some(&comparator))?)
            }
            b"DependentColumnFilter" => {
                let Comparing { compare, family, qualifier, hides_column } = self.body()?;
                let column = Column { family: family.unwrap_or_default(), qualifier: qualifier.unwrap_or_default() };
                let value = compare.comparator.map(|comparator| predicate(compare.comparison, Some(&comparator)));
                Filter::DependentColumn { column, value: value.transpose()?, hides_column }
            }
            b"ColumnPaginationFilter" => match self.body()? {
                Pagination { limit, qualifier: Some(qualifier), .. } => {
                    Filter::ColumnPaginationFrom { limit: count(limit.into())?, qualifier }
                }
                Pagination { limit, offset, .. } => {
                    Filter::ColumnPagination { limit: count(limit.into())?, offset: count(offset.unwrap_or(0).into())? }
                }
            },
            b"ColumnRangeFilter" => {
                let (low, high) = bounds(self.body()?);
                Filter::ColumnRange(low, high)
            }
            b"MultiRowRangeFilter" => {
                let ranges = self.body::<Ranges>()?.ranges.into_iter().map(bounds);
                let rows = |(low, high): (Bound<Vec<u8>>, Bound<Vec<u8>>)| {
                    RowRange::new(low.as_ref().map(Vec::as_slice), high.as_ref().map(Vec::as_slice))
                };
                Filter::MultiRowRange(ranges.map(rows).collect())
            }
            b"FuzzyRowFilter" => {
                let Fuzzy { patterns, is_second_version } = self.body()?;
                Filter::FuzzyRow(patterns.iter().map(|pair| pattern(pair, is_second_version)).collect::<Result<_>>()?)
            }
            _ => return Err(Error::Invalid(format!("the filter {} is not supported", self.class.escape_ascii()))),
        })
    }

    fn body<M: Message + Default>(&self) -> Result<M> {
        Shape::FLAT.decode(self.body.clone())
    }
}

fn count<T: TryFrom<i64>>(number: i64) -> Result<T> {
    number.try_into().map_err(|_| malformed(format_args!("a filter cannot count to {number}")))
}

fn single_column_value(body: ColumnValue, hides_column: bool) -> Result<Filter> {
    let ColumnValue { family, qualifier, comparison, comparator, needs_column, latest_only } = body;
    let (column, value) = (Column { family, qualifier }, predicate(comparison, Some(&comparator))?);
    Ok(Filter::SingleColumnValue { column, value, needs_column, latest_only, hides_column })
}

fn bounds(Range { low, includes_low, high, includes_high }: Range) -> (Bound<Vec<u8>>, Bound<Vec<u8>>) {
    let bound = |bytes: Option<_>, is_included| {
        bytes.map_or(Bound::Unbounded, if is_included { Bound::Included } else { Bound::Excluded })
    };
    (bound(low, includes_low), bound(high, includes_high))
}

fn pattern(BytesPair { key, value: mask }: &BytesPair, is_second_version: bool) -> Result<Vec<Option<u8>>> {
    if key.len() != mask.len() {
        return Err(malformed("a FuzzyRowFilter's key and mask differ in length"));
    }
    let is_as_written = mask.iter().all(|byte| *byte <= 1) && (is_second_version || mask.contains(&1));
    let fixed = if is_as_written { 0 } else { u8::MAX };
    Ok(key.iter().zip(mask).map(|(byte, mask)| (*mask == fixed).then_some(*byte)).collect())
}
