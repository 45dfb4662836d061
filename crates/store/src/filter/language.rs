//! The filters that the language names, and their arguments.

use std::ops::Bound;
use std::str::FromStr;

use super::syntax::{Argument, Call, problem};
use super::{Column, Comparator, Comparison, Filter, Predicate};
use crate::Result;

/// Each filter's name, and what it takes.
const USAGES: [(&str, &str); 19] = [
    ("ColumnCountGetFilter", "LIMIT"),
    ("ColumnPaginationFilter", "LIMIT, OFFSET"),
    ("ColumnPrefixFilter", "'PREFIX'"),
    ("ColumnRangeFilter", "'MIN', INCLUSIVE, 'MAX', INCLUSIVE"),
    ("ColumnValueFilter", "'FAMILY', 'QUALIFIER', OPERATOR, 'COMPARATOR'"),
    ("DependentColumnFilter", "'FAMILY', 'QUALIFIER' [, DROP [, OPERATOR, 'COMPARATOR']]"),
    ("FamilyFilter", "OPERATOR, 'COMPARATOR'"),
    ("FirstKeyOnlyFilter", ""),
    ("InclusiveStopFilter", "'ROW'"),
    ("KeyOnlyFilter", "[LENGTH_AS_VALUE]"),
    ("MultipleColumnPrefixFilter", "'PREFIX', ..."),
    ("PageFilter", "ROWS"),
    ("PrefixFilter", "'PREFIX'"),
    ("QualifierFilter", "OPERATOR, 'COMPARATOR'"),
    ("RowFilter", "OPERATOR, 'COMPARATOR'"),
    ("SingleColumnValueExcludeFilter", "'FAMILY', 'QUALIFIER', OPERATOR, 'COMPARATOR' [, IF_MISSING, LATEST_ONLY]"),
    ("SingleColumnValueFilter", "'FAMILY', 'QUALIFIER', OPERATOR, 'COMPARATOR' [, IF_MISSING, LATEST_ONLY]"),
    ("TimestampsFilter", "TIMESTAMP, ..."),
    ("ValueFilter", "OPERATOR, 'COMPARATOR'"),
];

pub(super) fn filter(Call { at, name, arguments }: &Call) -> Result<Filter> {
    let Some(&(name, usage)) = USAGES.iter().find(|(known, _)| known.as_bytes() == *name) else {
        let known = USAGES.map(|(name, _)| name).join(", ");
        return Err(problem(*at, format_args!("there is no {}; the filters are {known}", name.escape_ascii())));
    };
    Ok(match (name, &arguments[..]) {
        ("ColumnCountGetFilter", [limit]) => Filter::ColumnCountGet(limit.count()?),
        ("ColumnPaginationFilter", [limit, offset]) => {
            Filter::ColumnPagination { limit: limit.count()?, offset: offset.count()? }
        }
        ("ColumnPrefixFilter", [prefix]) => Filter::ColumnPrefix(prefix.quoted()?),
        ("ColumnRangeFilter", [min, has_min, max, has_max]) => {
            Filter::ColumnRange(bound(min, has_min)?, bound(max, has_max)?)
        }
        ("ColumnValueFilter", [family, qualifier, operator, comparator]) => {
            Filter::ColumnValue(column(family, qualifier)?, predicate(operator, comparator)?)
        }
        ("DependentColumnFilter", [family, qualifier, rest @ ..]) if matches!(rest.len(), 0 | 1 | 3) => {
            Filter::DependentColumn {
                column: column(family, qualifier)?,
                hides_column: rest.first().map_or(Ok(false), Argument::boolean)?,
                value: rest.last_chunk().map(|[operator, comparator]| predicate(operator, comparator)).transpose()?,
            }
        }
        ("FamilyFilter", [operator, comparator]) => Filter::Family(predicate(operator, comparator)?),
        ("FirstKeyOnlyFilter", []) => Filter::FirstKeyOnly,
        ("InclusiveStopFilter", [row]) => Filter::InclusiveStop(row.quoted()?),
        ("KeyOnlyFilter", []) => Filter::KeyOnly { shows_length: false },
        ("KeyOnlyFilter", [shows_length]) => Filter::KeyOnly { shows_length: shows_length.boolean()? },
        ("MultipleColumnPrefixFilter", prefixes) => {
            Filter::MultipleColumnPrefix(prefixes.iter().map(Argument::quoted).collect::<Result<_>>()?)
        }
        ("PageFilter", [rows]) => Filter::Page(rows.long()?.unsigned_abs()),
        ("PrefixFilter", [prefix]) => Filter::Prefix(prefix.quoted()?),
        ("QualifierFilter", [operator, comparator]) => Filter::Qualifier(predicate(operator, comparator)?),
        ("RowFilter", [operator, comparator]) => Filter::Row(predicate(operator, comparator)?),
        (
            "SingleColumnValueFilter" | "SingleColumnValueExcludeFilter",
            [family, qualifier, operator, comparator, flags @ ..],
        ) if matches!(flags.len(), 0 | 2) => Filter::SingleColumnValue {
            column: column(family, qualifier)?,
            value: predicate(operator, comparator)?,
            needs_column: flags.first().map_or(Ok(false), Argument::boolean)?,
            latest_only: flags.last().map_or(Ok(true), Argument::boolean)?,
            hides_column: name == "SingleColumnValueExcludeFilter",
        },
        ("TimestampsFilter", timestamps) => {
            Filter::Timestamps(timestamps.iter().map(Argument::long).collect::<Result<_>>()?)
        }
        ("ValueFilter", [operator, comparator]) => Filter::Value(predicate(operator, comparator)?),
        _ => return Err(problem(*at, format_args!("wrong number of arguments; write {name}({usage})"))),
    })
}

fn column(family: &Argument, qualifier: &Argument) -> Result<Column> {
    Ok(Column { family: family.quoted()?, qualifier: qualifier.quoted()? })
}

fn bound(qualifier: &Argument, is_inclusive: &Argument) -> Result<Bound<Vec<u8>>> {
    Ok(match (qualifier.quoted()?, is_inclusive.boolean()?) {
        (qualifier, _) if qualifier.is_empty() => Bound::Unbounded,
        (qualifier, true) => Bound::Included(qualifier),
        (qualifier, false) => Bound::Excluded(qualifier),
    })
}

fn predicate(operator: &Argument, comparator: &Argument) -> Result<Predicate> {
    let (comparison, comparator) = (operator.comparison()?, comparator.comparator()?);
    let has_order = matches!(comparator, Comparator::Binary(_) | Comparator::BinaryPrefix(_));
    if !has_order && !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
        return Err(problem(operator.at, "regexstring and substring can only be used with = and !="));
    }
    Ok(Predicate { comparison, comparator })
}

impl Argument {
    fn quoted(&self) -> Result<Vec<u8>> {
        if self.is_quoted { Ok(self.bytes.clone()) } else { Err(problem(self.at, "expected text in single quotes")) }
    }

    /// Reads an argument that has no quotes.
    fn bare<T>(&self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let text = str::from_utf8(&self.bytes).ok().filter(|_| !self.is_quoted);
        text.and_then(read).ok_or_else(|| problem(self.at, format_args!("expected {what}, without quotes")))
    }

    fn natural<T: FromStr>(&self, max: impl std::fmt::Display) -> Result<T> {
        let is_digits = self.bytes.iter().all(u8::is_ascii_digit);
        self.bare(&format!("a number from 0 to {max}"), |text| text.parse().ok().filter(|_| is_digits))
    }

    fn count(&self) -> Result<u32> {
        self.natural(i32::MAX).map(i32::unsigned_abs)
    }

    fn long(&self) -> Result<i64> {
        self.natural(i64::MAX)
    }

    fn boolean(&self) -> Result<bool> {
        self.bare("true or false", |text| text.to_ascii_lowercase().parse().ok())
    }

    fn comparison(&self) -> Result<Comparison> {
        self.bare("<, <=, =, !=, >= or >", |text| match text {
            "<" => Some(Comparison::Less),
            "<=" => Some(Comparison::LessOrEqual),
            "=" => Some(Comparison::Equal),
            "!=" => Some(Comparison::NotEqual),
            ">=" => Some(Comparison::GreaterOrEqual),
            ">" => Some(Comparison::Greater),
            _ => None,
        })
    }

    fn comparator(&self) -> Result<Comparator> {
        let bytes = self.quoted()?;
        let (kind, operand) = bytes.split_at(memchr::memchr(b':', &bytes).map_or(0, |colon| colon + 1));
        let text = String::from_utf8_lossy(operand);
        let regex = |flags| Comparator::regex(&format!("{flags}{text}")).map_err(|cause| problem(self.at, cause));
        match kind {
            b"binary:" => Ok(Comparator::Binary(operand.to_vec())),
            b"binaryprefix:" => Ok(Comparator::BinaryPrefix(operand.to_vec())),
            b"regexstring:" => regex(""),
            b"regexstringnocase:" => regex("(?i)"),
            b"substring:" => Ok(Comparator::substring(&text)),
            _ => Err(problem(
                self.at,
                "a comparator begins with binary:, binaryprefix:, regexstring:, regexstringnocase: or substring:",
            )),
        }
    }
}
