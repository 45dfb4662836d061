//! Random operations through several handles, against a map.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, RangeBounds};

use fastrand::Rng;
use howdah_hfile::{Writer, WriterOptions};
use howdah_store::*;

use crate::{Time, all_versions, name, scan, show, store_with};

type Column = (Vec<u8>, &'static str, &'static str);

/// `one` keeps one version and `all` every one, so that no answer depends on when a flush has dropped some.
const FAMILIES: [&str; 2] = ["all", "one"];
const QUALIFIERS: [&str; 3] = ["", "a", "b"];

#[derive(Default)]
struct Model {
    puts: BTreeMap<Column, BTreeMap<Reverse<i64>, Vec<u8>>>,
    /// The timestamps that markers hide, also from later puts.
    hidden: BTreeSet<(Column, i64)>,
}

impl Model {
    fn put(&mut self, column: Column, timestamp: i64, value: &[u8]) {
        if !self.hidden.contains(&(column.clone(), timestamp)) {
            self.puts.entry(column).or_default().insert(Reverse(timestamp), value.into());
        }
    }

    fn hide(
        &mut self,
        row: &[u8],
        families: &[&'static str],
        qualifiers: &[&'static str],
        times: std::ops::RangeInclusive<i64>,
    ) {
        for column in families
            .iter()
            .flat_map(|&family| qualifiers.iter().map(move |&qualifier| (row.to_vec(), family, qualifier)))
        {
            self.puts.entry(column.clone()).or_default().retain(|Reverse(timestamp), _| !times.contains(timestamp));
            self.hidden.extend(times.clone().map(|timestamp| (column.clone(), timestamp)));
        }
    }

    fn rows(&self, range: (Bound<Vec<u8>>, Bound<Vec<u8>>)) -> BTreeMap<&[u8], Vec<String>> {
        let mut rows = BTreeMap::<&[u8], Vec<_>>::new();
        for ((row, family, qualifier), versions) in self.puts.iter().filter(|((row, ..), _)| range.contains(row)) {
            for (Reverse(timestamp), value) in versions.iter().take(if *family == "one" { 1 } else { usize::MAX }) {
                rows.entry(row).or_default().push(format!(
                    "{} {family}:{qualifier}@{timestamp} {}",
                    row.escape_ascii(),
                    value.escape_ascii()
                ));
            }
        }
        rows
    }
}

/// Rows that tie in their first 16 bytes, or differ only by zeros at the end.
fn row(rng: &mut Rng) -> Vec<u8> {
    let start = rng.choice(["r", "a row with a long name", "\u{ff}"]).unwrap();
    [start.as_bytes(), &[rng.u8(..6) * 51][..rng.usize(..2)], &[0, 0][..rng.usize(..3)]].concat()
}

fn bound(rng: &mut Rng) -> Bound<Vec<u8>> {
    [Bound::Unbounded, Bound::Included(row(rng)), Bound::Excluded(row(rng))][rng.usize(..3)].clone()
}

fn random_batch(rng: &mut Rng, model: &mut Model) -> Batch {
    let mut batch = Batch::new();
    for _ in 0..rng.usize(1..8) {
        let (row, family, qualifier, at) =
            (row(rng), rng.choice(FAMILIES).unwrap(), rng.choice(QUALIFIERS).unwrap(), rng.i64(0..30));
        let (f, q) = (family.as_bytes(), qualifier.as_bytes());
        let (deletion, families, qualifiers, from) = match rng.u8(..40) {
            0 => (Deletion::Row, &FAMILIES[..], &QUALIFIERS[..], 0),
            1 => (Deletion::Family(f), &[family][..], &QUALIFIERS[..], 0),
            2 | 3 => (Deletion::Column(f, q), &[family][..], &[qualifier][..], 0),
            4..8 if family == "all" => (Deletion::Version(f, q), &[family][..], &[qualifier][..], at),
            8..10 if family == "all" => (Deletion::FamilyVersion(f), &[family][..], &QUALIFIERS[..], at),
            _ => {
                let value = vec![rng.u8(b'a'..=b'z'); rng.choice([0, 1, 5, 150]).unwrap()];
                batch.put(&row, f, q, Some(at), &value);
                model.put((row, family, qualifier), at, &value);
                continue;
            }
        };
        batch.delete(&row, deletion, Some(at));
        model.hide(&row, families, qualifiers, from..=at);
    }
    batch
}

fn random_file(rng: &mut Rng, family: &'static str, model: &mut Model) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), &WriterOptions::default()).unwrap();
    for row in BTreeSet::from_iter((0..rng.usize(..5)).map(|_| row(rng))) {
        let (timestamp, value) = (rng.i64(0..30), [rng.u8(b'A'..=b'Z')]);
        let key = Key { row: &row, family: family.as_bytes(), qualifier: b"a", timestamp, kind: CellKind::Put };
        writer.append(&Cell { key, value: &value, tags: &[] }).unwrap();
        model.put((row, family, "a"), timestamp, &value);
    }
    writer.finish().unwrap().0
}

#[test]
fn random_operations_agree_with_a_map() {
    for seed in 0..30 {
        let (rng, time, mut model) = (&mut Rng::with_seed(seed), Time::default(), Model::default());
        let options =
            || Options { memstore_size: 300 << (seed % 7), works_in_background: seed % 3 == 0, ..time.tiny() };
        let compression = rng.choice(Compression::ALL).copied().unwrap();
        let families = [
            Family { max_versions: u32::MAX, compression, ..Family::new("all") },
            Family { bloom: Bloom::None, ..Family::new("one") },
        ];
        let (disk, ..) = store_with(families, options());
        let open = || Embedded::open(&disk.path("/home/tables"), options()).unwrap().table(&name("t")).unwrap();
        let mut tables = [open(), open(), open()];

        for step in 0..300 {
            let table = &mut tables[rng.usize(..3)];
            match rng.u8(..100) {
                0 => table.flush().unwrap(),
                1 => {
                    table.major_compact().unwrap();
                    model.hidden.clear();
                }
                2..5 => *table = open(),
                5..8 => {
                    let files = ["one", "all", "one"].into_iter().zip(0..).map(|(family, n)| {
                        let path = disk.path(&format!("/{step}-{n}"));
                        path.write(&random_file(rng, family, &mut model)).unwrap();
                        (family.into(), path)
                    });
                    table.adopt(&files.collect::<Vec<_>>(), howdah_store::Custody::Lent).unwrap();
                }
                8..30 => {
                    let (row, mut found) = (row(rng), Row::new());
                    table.get(&row, &all_versions(), &mut found).unwrap();
                    let expected =
                        model.rows((Bound::Included(row.clone()), Bound::Included(row))).into_values().flatten();
                    assert_eq!(Vec::from_iter(show(&found)), Vec::from_iter(expected), "seed {seed}, step {step}");
                }
                30..45 => {
                    let (low, high, is_reversed) = (bound(rng), bound(rng), rng.bool());
                    let mut rows: Vec<_> = model.rows((low.clone(), high.clone())).into_values().collect();
                    let (start, stop) = if is_reversed { (high, low) } else { (low, high) };
                    if is_reversed {
                        rows.reverse();
                    }
                    let request = Scan {
                        start,
                        stop,
                        is_reversed,
                        selection: all_versions(),
                        fills_cache: rng.bool(),
                        part_size: None,
                        limit: None,
                    };
                    assert_eq!(scan(&**table, &request).unwrap(), rows.concat(), "seed {seed}, step {step}");
                }
                _ => table.write(&random_batch(rng, &mut model)).unwrap(),
            }
        }
    }
}
