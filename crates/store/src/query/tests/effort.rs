//! Reads that must not walk what they skip, and reads that must fail.

use super::{NOW, Stored, Table};
use crate::filter::{Comparator, Comparison, Filter, Predicate};
use crate::query::RowScanner;
use crate::{CellKind, Family, Row, Scan, Scanner, Selection};

const MANY: u32 = 5000;
const FEW: usize = 100;

fn table(cell: impl Fn(u32) -> Stored) -> Table {
    let mut cells: Vec<_> = (0..MANY).map(cell).collect();
    cells.push(Stored::put(b"z", b"g", b"last", 1, b""));
    Table::new(["f", "g"].map(|name| Family { max_versions: MANY, ..Family::new(name) }), &cells)
}

fn filtered(filter: Filter) -> Selection {
    Selection { filter: Some(filter), ..Selection::default() }
}

fn scan(selection: Selection, is_reversed: bool) -> Scan {
    Scan { selection, is_reversed, ..Scan::default() }
}

/// How many cells a scan gives in few moves, which is the same in both directions.
fn count(table: &Table, selection: Selection) -> usize {
    let [forward, reversed] =
        [false, true].map(|is_reversed| table.scan_within(FEW, &scan(selection.clone(), is_reversed)));
    assert_eq!(forward.as_ref().unwrap().len(), reversed.unwrap().len());
    forward.unwrap().len()
}

#[test]
fn one_column_of_a_wide_row_is_sought() {
    let table = table(|index| Stored::put(b"r", b"f", format!("{index:04}").as_bytes(), 1, b""));
    assert_eq!(table.get_within(FEW, b"r", &Selection::column(b"f", b"2500")).unwrap().len(), 1);
    assert_eq!(count(&table, Selection::column(b"f", b"2500")), 1);
    assert_eq!(count(&table, Selection::column(b"g", b"last")), 1);
    for (filter, cells) in [
        ("ColumnPrefixFilter('250')", 10),
        ("MultipleColumnPrefixFilter('1000', '400', '4001')", 11),
        ("ColumnRangeFilter('2000', false, '2003', true) OR ColumnPrefixFilter('4000')", 4),
        ("ValueFilter(=, 'binary:') AND ColumnPrefixFilter('4000')", 1),
        ("FirstKeyOnlyFilter()", 2),
        ("FamilyFilter(=, 'binary:g')", 1),
        ("RowFilter(!=, 'binary:r')", 1),
    ] {
        assert_eq!(count(&table, filtered(filter.parse().unwrap())), cells, "{filter}");
    }
}

#[test]
fn old_versions_are_not_walked() {
    for (kind, qualifier, cells) in
        [(CellKind::Put, &b"q"[..], 2), (CellKind::DeleteColumn, b"q", 1), (CellKind::DeleteFamily, b"", 1)]
    {
        let table = table(|index| Stored { kind, ..Stored::put(b"r", b"f", qualifier, index.into(), b"") });
        assert_eq!(count(&table, Selection::default()), cells);
        assert_eq!(count(&table, Selection { time: 6000..7000, ..Selection::default() }), 0);
    }
}

#[test]
fn filters_of_row_keys_seek_and_end_early() {
    let table = table(|index| Stored::put(format!("{index:04}").as_bytes(), b"f", b"q", 1, b""));
    for (filter, cells) in [
        ("PrefixFilter('250')", 10),
        ("PrefixFilter('1000') OR PrefixFilter('400') AND KeyOnlyFilter()", 11),
        ("RowFilter(>=, 'binary:2000') AND RowFilter(<, 'binaryprefix:2005')", 5),
        ("PageFilter(3)", 3),
    ] {
        assert_eq!(count(&table, filtered(filter.parse().unwrap())), cells, "{filter}");
    }
    assert_eq!(count(&table, filtered(Filter::FuzzyRow(vec![vec![None, Some(b'1'), Some(b'2'), Some(b'3')]]))), 5);
    assert_eq!(table.scan_within(FEW, &Scan::with_prefix("123")).unwrap().len(), 10);
}

#[test]
fn a_scan_that_failed_goes_on_failing() {
    let table = table(|index| Stored::put(b"r", b"f", &index.to_be_bytes(), 1, b""));
    let mut scanner = RowScanner::new(table.cursor(FEW), &Scan::default(), &table.schema, NOW).unwrap();
    let mut row = Row::new();
    assert!(scanner.next(&mut row).is_err() && row.is_empty() && scanner.next(&mut row).is_err());
}

#[test]
fn the_long_comparator_is_signed_and_needs_eight_bytes() {
    let table = table(|index| Stored::put(b"r", b"f", &index.to_be_bytes(), 1, &(i64::from(index) - 3).to_be_bytes()));
    let below_two =
        filtered(Filter::Value(Predicate { comparison: Comparison::Less, comparator: Comparator::Long(2) }));
    assert_eq!(table.get(b"r", &below_two).len(), 5);
    assert!(table.get_within(FEW, b"z", &below_two).unwrap_err().to_string().contains("needs 8 bytes"));
}

#[test]
fn bad_selections_are_refused() {
    let table = Table::new([Family::new("f")], &[]);
    for (selection, cause) in [
        (Selection::column(b"x", b"q"), "no family x"),
        (Selection { is_raw: true, ..Selection::column(b"f", b"q") }, "whole families"),
        (Selection { time: -1..1, ..Selection::default() }, "time range"),
        (Selection { time: std::ops::Range { start: 2, end: 1 }, ..Selection::default() }, "time range"),
        (Selection { versions: 0, ..Selection::default() }, "VERSIONS"),
    ] {
        assert!(table.get_within(FEW, b"r", &selection).unwrap_err().to_string().contains(cause));
        assert!(table.scan_within(FEW, &scan(selection, false)).unwrap_err().to_string().contains(cause));
    }
}
