//! Real HBase's answers. `tests/recorded/Record.java` describes their form.

use std::ops::Bound;
use std::str::FromStr;

use super::{Stored, Table};
use crate::filter::{BitOperation, Comparator, Comparison, Filter, Predicate, RowRange};
use crate::{CellKind, Family, Scan, Selection};

fn parse<T: FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

fn fields<const N: usize>(text: &str) -> [&str; N] {
    text.split(',').collect::<Vec<_>>().try_into().unwrap()
}

fn family(text: &str) -> Family {
    let [name, max, min, ttl, keeps] = fields(text);
    let ttl = Some(parse(ttl)).filter(|&ttl| ttl > 0);
    Family {
        max_versions: parse(max),
        min_versions: parse(min),
        ttl,
        keep_deleted_cells: parse(keeps),
        ..Family::new(name)
    }
}

fn cell(text: &str) -> Stored {
    let [row, family, qualifier, timestamp, kind, value, ttl] = fields(text);
    let put = Stored::put(row.as_bytes(), family.as_bytes(), qualifier.as_bytes(), parse(timestamp), value.as_bytes());
    let cell = Stored { kind: CellKind::from_code(parse(kind)).unwrap(), ..put };
    if ttl == "0" { cell } else { cell.expiring(parse(ttl)) }
}

fn bound(text: &str) -> Bound<&[u8]> {
    let row = &text.as_bytes()[1..];
    if text.starts_with('[') { Bound::Included(row) } else { Bound::Excluded(row) }
}

fn unnamed(words: &[&str]) -> Filter {
    let value = |comparison: &str, comparator| {
        let comparison = match comparison {
            "LESS" => Comparison::Less,
            "EQUAL" => Comparison::Equal,
            _ => Comparison::GreaterOrEqual,
        };
        Filter::Value(Predicate { comparison, comparator })
    };
    match *words {
        ["bits", comparison, "AND", bits] => value(comparison, Comparator::Bits(BitOperation::And, bits.into())),
        ["bits", comparison, "OR", bits] => value(comparison, Comparator::Bits(BitOperation::Or, bits.into())),
        ["bits", comparison, "XOR", bits] => value(comparison, Comparator::Bits(BitOperation::Xor, bits.into())),
        ["null", comparison] => value(comparison, Comparator::Null),
        ["from", qualifier] => Filter::ColumnPaginationFrom { limit: 2, qualifier: qualifier.into() },
        ["fuzzy", ref patterns @ ..] => {
            let pattern = |text: &&str| text.bytes().map(|byte| (byte != b'?').then_some(byte)).collect();
            Filter::FuzzyRow(patterns.iter().map(pattern).collect())
        }
        ["ranges", ref ends @ ..] => {
            Filter::MultiRowRange(ends.chunks(2).map(|ends| RowRange::new(bound(ends[0]), bound(ends[1]))).collect())
        }
        _ => panic!("{words:?}"),
    }
}

fn selection([columns, time, versions, filter, extra]: [&str; 5], is_raw: bool) -> Selection {
    let column = |name: &str| match name.split_once(':') {
        Some((family, qualifier)) => (family.into(), Some(qualifier.into())),
        None => (name.into(), None),
    };
    let filter = match extra.split(' ').collect::<Vec<_>>()[..] {
        ["and", ref words @ ..] => Some(Filter::All(vec![unnamed(words), parse(filter)])),
        ["or", ref words @ ..] => Some(Filter::Any(vec![unnamed(words), parse(filter)])),
        _ => (!filter.is_empty()).then(|| parse(filter)),
    };
    let time = time.split_once(' ').map_or(0..i64::MAX, |(start, end)| parse(start)..parse(end));
    Selection {
        columns: columns.split_whitespace().map(column).collect(),
        time,
        versions: parse(versions),
        filter,
        is_raw,
        ..Selection::default()
    }
}

fn answer(cells: &[Stored], written: &[Stored]) -> String {
    let name = |cell: &Stored| {
        let index = written.iter().position(|other| other.key() == cell.key()).unwrap();
        let hex: String = cell.value.iter().map(|byte| format!("{byte:02x}")).collect();
        if written[index].value == cell.value { index.to_string() } else { format!("{index}={hex}") }
    };
    cells.iter().map(name).collect::<Vec<_>>().join(" ")
}

fn by_family(mut table: Table) -> Vec<Stored> {
    table.cells.sort_by(|a, b| a.family.cmp(&b.family));
    table.cells
}

/// HBase also drops the markers that are older than every put of their family, which one pass cannot know.
fn after_major_compaction(table: &Table) -> Vec<Stored> {
    let flushed = table.compacted(false);
    let mut cells = by_family(flushed.compacted(true));
    let puts = || flushed.cells.iter().filter(|cell| cell.kind == CellKind::Put);
    cells.retain(|cell| puts().any(|put| put.family == cell.family && put.timestamp <= cell.timestamp));
    cells
}

#[test]
fn answers_are_hbases() {
    let (mut table, mut written) = (Table::new([], &[]), Vec::new());
    let mut wrong = Vec::new();
    for (index, line) in include_str!("../../../tests/recorded/reads.tsv").lines().enumerate() {
        let (ours, theirs) = match line.split('\t').collect::<Vec<_>>()[..] {
            ["table", families, cells] => {
                written = cells.split(' ').map(cell).collect();
                table = Table::new(families.split(' ').map(family), &written);
                continue;
            }
            ["flushed", theirs] => (by_family(table.compacted(false)), theirs),
            ["compacted", theirs] => (after_major_compaction(&table), theirs),
            [how, start, stop, columns, time, versions, filter, extra, theirs] => {
                let selection = selection([columns, time, versions, filter, extra], how == "raw");
                if how == "get" {
                    (table.get(&start.as_bytes()[1..], &selection), theirs)
                } else {
                    let [start, stop] = [start, stop].map(|text| bound(text).map(Vec::from));
                    (
                        table.scan(&Scan { start, stop, is_reversed: how == "reversed", selection, ..Scan::default() }),
                        theirs,
                    )
                }
            }
            _ => panic!("{line}"),
        };
        let ours = answer(&ours, &written);
        if ours != theirs {
            wrong.push(format!("line {}: {line}\n  ours: {ours}", index + 1));
        }
    }
    assert!(wrong.is_empty(), "{} answers differ:\n{}", wrong.len(), wrong.join("\n"));
}
