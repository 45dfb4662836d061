//! What servers need: many edits at once, and scans that can be paced.

use howdah_store::*;

use crate::{Time, put, store_with};

fn add(amount: i64) -> RowChanges {
    RowChanges::new(b"r", vec![Change::Increment { family: b"f".into(), qualifier: b"n".into(), amount }])
}

fn batch(family: &[u8], qualifier: &[u8]) -> Batch {
    Batch::new().put(b"r", family, qualifier, Some(5), b"v").clone()
}

fn qualifiers(table: &dyn Table, selection: &Selection) -> String {
    let mut row = Row::new();
    table.get(b"r", selection, &mut row).unwrap();
    row.cells().map(|cell| cell.key.qualifier.escape_ascii().to_string()).collect()
}

#[test]
fn edits_apply_in_order_and_fail_alone() {
    let (disk, _store, table) = store_with([Family::new("f")], Options::default());
    let absent = || Condition::Absent { row: b"r".into(), family: b"f".into(), qualifier: b"a".into() };
    let outcomes = table.apply(vec![
        Edit { changes: vec![add(1)], ..batch(b"f", b"a").into() }.only_if(absent()),
        Edit { changes: vec![add(10)], ..batch(b"none", b"b").into() },
        Edit::from(batch(b"f", b"c")).only_if(absent()),
        Edit { condition: Some(Box::new((absent(), 0..5))), ..add(100).into() },
    ]);
    let applied: Vec<_> = outcomes.iter().map(|outcome| outcome.as_ref().ok().map(|done| done.was_applied)).collect();
    assert_eq!(applied, [Some(true), None, Some(false), Some(true)]);
    assert_eq!(outcomes[3].as_ref().unwrap().rows[0].value(b"f", b"n").unwrap(), 101i64.to_be_bytes());
    assert_eq!(qualifiers(&*table, &Selection::default()), "an");

    let before = disk.calls();
    assert!(table.apply(vec![add(1).into(); 1000]).iter().all(Result::is_ok));
    assert!(disk.calls() - before < 10);
}

#[test]
fn a_change_may_have_a_time_range_a_timestamp_and_a_ttl() {
    let time = Time::default();
    let (_, _store, table) = store_with([Family::new("f")], time.tiny());
    let change = |changes: RowChanges| {
        let row = table.apply(vec![changes.into()]).remove(0).unwrap().rows.remove(0);
        row.cells().map(|cell| (cell.key.timestamp, cell.value[7])).next().unwrap()
    };
    time.set(100);
    assert_eq!(change(RowChanges { first_timestamp: Some(7), ..add(1) }), (7, 1));
    assert_eq!(change(RowChanges { first_timestamp: Some(8), ..add(1) }), (100, 2));
    assert_eq!(change(RowChanges { time: 200..300, ttl: Some(10), ..add(5) }), (100, 5));
    time.set(111);
    assert_ne!(change(add(1)).1, 6);
}

#[test]
fn each_family_has_its_own_window_and_times() {
    let (_, _store, table) = store_with(["f", "g"].map(Family::new), Options::default());
    for (family, qualifier) in [("f", "a"), ("f", "b"), ("f", "c"), ("g", "x"), ("g", "y")] {
        table.write(&batch(family.as_bytes(), qualifier.as_bytes())).unwrap();
    }
    let all = Selection::default;
    assert_eq!(qualifiers(&*table, &Selection { family_offset: 1, family_limit: Some(1), ..all() }), "by");
    assert_eq!(qualifiers(&*table, &Selection { family_limit: Some(0), ..all() }), "");
    assert_eq!(qualifiers(&*table, &Selection { time: 0..5, family_times: vec![(b"g".into(), 5..6)], ..all() }), "xy");
}

#[test]
fn a_scan_tells_where_it_is_and_what_it_holds() {
    let (_, _store, table) = store_with([Family::new("f")], Options::default());
    ["a f:q no", "b f:q no", "c f:q yes"].iter().for_each(|cell| put(&*table, cell).unwrap());
    let selection = Selection { filter: Some("ValueFilter(=, 'binary:yes')".parse().unwrap()), ..Selection::default() };
    let (mut scanner, mut row) = (table.scan(&Scan { selection, ..Scan::default() }).unwrap(), Row::new());
    assert!(scanner.next_within(&mut row, &mut 2).unwrap() && row.is_empty() && row.position() == b"b");
    assert_eq!(scanner.retired_memory(), 0);
    table.flush().unwrap();
    assert!(scanner.retired_memory() > 0);
    assert!(scanner.next(&mut row).unwrap() && row.key() == b"c");
}

/// The memstore hands out a column's versions a few at a time.
#[test]
fn busy_columns_are_read_whole_or_passed_over() {
    let family = Family { max_versions: 1000, ..Family::new("f") };
    let (_, _store, table) = store_with([family], Options::default());
    let (mut rng, mut cells) = (fastrand::Rng::with_seed(1), Vec::new());
    for (column, versions) in (0u8..).zip([1, 700, 2, 3, 40, 1, 300]) {
        cells.extend((0..versions).map(|timestamp| (column, -timestamp)));
    }
    rng.shuffle(&mut cells);
    for part in cells.chunks(50) {
        let mut batch = Batch::new();
        part.iter().for_each(|&(column, age)| _ = batch.put(b"r", b"f", &[column], Some(1000 + age), b""));
        table.write(&batch).unwrap();
    }
    cells.sort_by_key(|&(column, age)| (column, -age));
    for (versions, end) in [(1, 1001), (2, 1001), (3, 990), (35, 1000), (1000, 1001)] {
        let mut row = Row::new();
        table.get(b"r", &Selection { versions, time: 0..end, ..Selection::default() }, &mut row).unwrap();
        let wanted = end - i64::from(versions)..end;
        let expected =
            cells.iter().map(|&(column, age)| (column, 1000 + age)).filter(|(_, time)| wanted.contains(time));
        assert!(row.cells().map(|cell| (cell.key.qualifier[0], cell.key.timestamp)).eq(expected), "{versions}");
    }
}
