//! Random tables, against rules that are applied in the slowest and plainest way.

use std::ops::{Bound, RangeBounds};

use fastrand::Rng;

use super::{NOW, Stored, Table};
use crate::filter::{Comparator, Comparison, Filter, Predicate, RowRange};
use crate::{CellKind, Family, Scan, Selection};

const FAMILIES: [&str; 3] = ["f", "ff", "g"];
const QUALIFIERS: [&[u8]; 4] = [b"", b"\0", b"q", b"qq"];
const ROWS: [&[u8]; 4] = [b"a", b"a\0", b"ab", b"\xff"];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn table(rng: &mut Rng) -> Table {
    use CellKind::*;
    let families = FAMILIES.map(|name| {
        let max_versions = pick(rng, &[1, 2, 3, 100]);
        let (min_versions, ttl) = (rng.u32(..=max_versions.min(2)), rng.bool().then(|| rng.u32(1..10)));
        Family { max_versions, min_versions, ttl, keep_deleted_cells: rng.u8(..3) == 0, ..Family::new(name) }
    });
    let (count, marker_odds) = (pick(rng, &[5, 60, 600]), pick(rng, &[3, 30]));
    let cell = |index: u32| {
        let is_marker = rng.u8(..marker_odds) == 0;
        let kind =
            if is_marker { pick(rng, &[Delete, Delete, DeleteColumn, DeleteFamily, DeleteFamilyVersion]) } else { Put };
        let qualifier = if matches!(kind, DeleteFamily | DeleteFamilyVersion) { b"" } else { pick(rng, &QUALIFIERS) };
        let (row, family) = (pick(rng, &ROWS), pick(rng, &FAMILIES).as_bytes());
        let cell = Stored { kind, ..Stored::put(row, family, qualifier, rng.i64(0..10) * 1000, &index.to_be_bytes()) };
        if rng.u8(..10) == 0 { cell.expiring(rng.i64(0..10) * 1000) } else { cell }
    };
    Table::new(families, &(0..count).map(cell).collect::<Vec<_>>())
}

fn bound(rng: &mut Rng) -> Bound<Vec<u8>> {
    let row = pick(rng, &ROWS);
    pick(rng, &[Bound::Included(row), Bound::Excluded(row), Bound::Unbounded, Bound::Unbounded]).map(Vec::from)
}

fn scan(rng: &mut Rng) -> Scan {
    let count = pick(rng, &[0, 0, 1, 3, 8]);
    let column = |_| (pick(rng, &FAMILIES).into(), (rng.u8(..5) > 0).then(|| pick(rng, &QUALIFIERS).into()));
    let columns = (0..count).map(column).collect();
    let start = rng.i64(0..6) * 1000;
    let time = if rng.bool() { 0..i64::MAX } else { start..start + rng.i64(0..8) * 1000 };
    let selection = Selection { columns, time, versions: pick(rng, &[1, 2, 100]), ..Selection::default() };
    let limit = (rng.u8(..4) == 0).then(|| rng.u64(..3));
    Scan { start: bound(rng), stop: bound(rng), is_reversed: rng.bool(), limit, selection, ..Scan::default() }
}

fn hides(marker: &Stored, put: &Stored) -> bool {
    match marker.kind {
        CellKind::Delete => marker.qualifier == put.qualifier && marker.timestamp == put.timestamp,
        CellKind::DeleteColumn => marker.qualifier == put.qualifier && marker.timestamp >= put.timestamp,
        CellKind::DeleteFamilyVersion => marker.timestamp == put.timestamp,
        CellKind::DeleteFamily => marker.timestamp >= put.timestamp,
        _ => false,
    }
}

fn column(table: &Table, row: &[u8], family: &Family, qualifier: &[u8], selection: &Selection) -> Vec<Stored> {
    let name = family.name.as_bytes();
    let mut cells: Vec<&Stored> = table.cells.iter().filter(|cell| cell.row == row && cell.family == name).collect();
    cells.dedup_by(|a, b| a.key() == b.key());
    cells.retain(|cell| cell.tags.last_chunk().is_none_or(|&ttl| cell.timestamp + i64::from_be_bytes(ttl) >= NOW));
    let is_hidden = |put: &Stored, end| cells.iter().any(|marker| marker.timestamp < end && hides(marker, put));
    let is_fresh = |put: &Stored| family.ttl.is_none_or(|ttl| put.timestamp + i64::from(ttl) * 1000 >= NOW);
    let puts = cells.iter().filter(|cell| cell.kind == CellKind::Put && cell.qualifier == qualifier);
    puts.filter(|put| family.keep_deleted_cells || !is_hidden(put, i64::MAX))
        .zip(0..family.max_versions)
        .filter(|&(put, newer)| newer < family.min_versions || is_fresh(put))
        .filter(|(put, _)| selection.time.contains(&put.timestamp) && !is_hidden(put, selection.time.end))
        .take(selection.versions as usize)
        .map(|(put, _)| Stored::clone(put))
        .collect()
}

fn row(table: &Table, row: &[u8], selection: &Selection) -> Vec<Stored> {
    let mut cells = Vec::new();
    for family in &table.schema.families {
        for qualifier in QUALIFIERS {
            let names = |(name, listed): &(Vec<u8>, Option<Vec<u8>>)| {
                name == family.name.as_bytes() && listed.as_ref().is_none_or(|listed| listed == qualifier)
            };
            if selection.columns.is_empty() || selection.columns.iter().any(names) {
                cells.extend(column(table, row, family, qualifier, selection));
            }
        }
    }
    cells
}

#[test]
fn reads_follow_the_rules() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let table = table(rng);
        for scan in [(); 5].map(|()| scan(rng)) {
            let mut rows = ROWS.map(|key| (key.to_vec(), row(&table, key, &scan.selection)));
            for (key, cells) in &rows {
                assert_eq!(table.get(key, &scan.selection), *cells, "seed {seed}: {scan:?}");
            }
            let mut range = (scan.start.clone(), scan.stop.clone());
            if scan.is_reversed {
                rows.reverse();
                range = (range.1, range.0);
            }
            let rows = rows.into_iter().filter(|(key, cells)| range.contains(key) && !cells.is_empty());
            let cells: Vec<_> = rows.take(scan.limit.unwrap_or(9) as usize).flat_map(|(_, cells)| cells).collect();
            assert_eq!(table.scan(&scan), cells, "seed {seed}: {scan:?}");
        }
    }
}

#[test]
fn flushes_and_compactions_change_no_read() {
    let filters =
        ["SKIP ValueFilter(>, 'binary:\0\0\0\x09')", "ColumnPaginationFilter(2, 1)", "ColumnPrefixFilter('q')"];
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let table = table(rng);
        let compacted = [table.compacted(false), table.compacted(true)];
        for mut scan in [(); 8].map(|()| scan(rng)) {
            scan.selection.filter = rng.bool().then(|| pick(rng, &filters).parse().unwrap());
            let before = table.scan(&scan);
            compacted.iter().for_each(|after| assert_eq!(after.scan(&scan), before, "seed {seed}: {scan:?}"));
        }
    }
}

fn key(rng: &mut Rng) -> Vec<u8> {
    (0..rng.usize(1..4)).map(|_| pick(rng, &[0, 1, 254, 255])).collect()
}

/// A filter of row keys, and whether each of `keys` should pass it.
fn key_filter(rng: &mut Rng, keys: &[Vec<u8>], depth: u8) -> (Filter, Vec<bool>) {
    use Comparison::*;
    let each = |passes: &dyn Fn(&Vec<u8>) -> bool| keys.iter().map(passes).collect();
    let (operand, comparison) = (key(rng), pick(rng, &[Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater]));
    let row = |comparator| Filter::Row(Predicate { comparison, comparator });
    match rng.u8(..if depth == 0 { 5 } else { 9 }) {
        0 => (Filter::Prefix(operand.clone()), each(&|key| key.starts_with(&operand))),
        1 => (row(Comparator::Binary(operand.clone())), each(&|key| comparison.holds(key.cmp(&operand)))),
        2 => {
            let passes = each(&|key| comparison.holds(key.iter().take(operand.len()).cmp(&operand)));
            (row(Comparator::BinaryPrefix(operand)), passes)
        }
        3 => {
            let ranges = [(); 3].map(|()| RowRange { start: key(rng), end: (rng.u8(..5) > 0).then(|| key(rng)) });
            let holds = |range: &RowRange, key: &Vec<u8>| range.start <= *key && range.end.iter().all(|end| key < end);
            (Filter::MultiRowRange(ranges.to_vec()), each(&|key| ranges.iter().any(|range| holds(range, key))))
        }
        4 => {
            let patterns = [(); 2].map(|()| key(rng).into_iter().map(|byte| rng.bool().then_some(byte)).collect());
            let fits = |pattern: &Vec<Option<u8>>, key: &[u8]| {
                pattern.iter().enumerate().all(|(at, byte)| byte.is_none_or(|byte| key.get(at) == Some(&byte)))
            };
            (Filter::FuzzyRow(patterns.to_vec()), each(&|key| patterns.iter().any(|pattern| fits(pattern, key))))
        }
        choice => {
            let [(a, in_a), (b, in_b)] = [(); 2].map(|()| key_filter(rng, keys, depth - 1));
            let passes = in_a.into_iter().zip(in_b).map(|(a, b)| if choice < 7 { a && b } else { a || b });
            (if choice < 7 { Filter::All(vec![a, b]) } else { Filter::Any(vec![a, b]) }, passes.collect())
        }
    }
}

#[test]
fn jumps_miss_no_row() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let mut keys: Vec<_> = (0..40).map(|_| key(rng)).collect();
        keys.sort();
        keys.dedup();
        let cells: Vec<_> = keys.iter().map(|key| Stored::put(key, b"f", b"q", 1, b"")).collect();
        let table = Table::new([Family::new("f")], &cells);
        let (filter, passes) = key_filter(rng, &keys, 2);
        let mut expected: Vec<_> =
            cells.into_iter().zip(passes).filter_map(|(cell, passes)| passes.then_some(cell)).collect();
        for is_reversed in [false, true] {
            let selection = Selection { filter: Some(filter.clone()), ..Selection::default() };
            assert_eq!(
                table.scan(&Scan { is_reversed, selection, ..Scan::default() }),
                expected,
                "seed {seed}: {filter:?}"
            );
            expected.reverse();
        }
    }
}
