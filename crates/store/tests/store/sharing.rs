//! Many threads and handles on one table on a real disk, with flushes and compactions going on behind them.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use howdah_fs::{Path, Resolver};
use howdah_store::*;

use crate::{Time, contents, name, open, put, store_with};

pub fn local(folder: &std::path::Path) -> Path {
    Resolver::new(&Default::default()).unwrap().resolve(folder.to_str().unwrap()).unwrap()
}

#[test]
fn no_increment_is_lost_and_no_reader_sees_half_a_row() {
    let folder = tempfile::tempdir().unwrap();
    let root = local(folder.path());
    let options = Options { memstore_size: 8000, block_size: 200, ..Options::default() };
    let stores = [(); 3].map(|()| Embedded::open(&root.join("tables"), options.clone()).unwrap());
    stores[0].create_table(Schema::new(name("t"), ["f", "g"].map(Family::new)), Vec::new()).unwrap();
    let both = ["f", "g"].map(|family| Change::Increment { family: family.into(), qualifier: "n".into(), amount: 1 });
    let count = |row: &Row, family: &[u8]| {
        row.value(family, b"n").map_or(0, |bytes| i64::from_be_bytes(bytes.try_into().unwrap()))
    };
    let total = |store: &Embedded| {
        let (mut scanner, mut row, mut total) =
            (store.table(&name("t")).unwrap().scan(&Scan::default()).unwrap(), Row::new(), 0);
        while scanner.next(&mut row).unwrap() {
            assert_eq!(count(&row, b"f"), count(&row, b"g"));
            total += count(&row, b"f");
        }
        total
    };

    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let writers = [0, 0, 0, 1, 1].map(|handle| {
            let (table, other, both) =
                (stores[handle].table(&name("t")).unwrap(), stores[2].table(&name("t")).unwrap(), &both);
            scope.spawn(move || {
                for n in 0..200 {
                    let (key, mut row) = ([b'a' + n % 23], Row::new());
                    let written = count(&table.change(&key, both).unwrap(), b"f");
                    other.get(&key, &Selection::default(), &mut row).unwrap();
                    assert!(count(&row, b"f") >= written && count(&row, b"f") == count(&row, b"g"));
                }
            })
        });
        scope.spawn(|| {
            let mut last = 0;
            for n in (0..).take_while(|_| !is_done.load(SeqCst)) {
                let now = total(&stores[n % 3]);
                assert!(now >= std::mem::replace(&mut last, now));
                if n == 50 {
                    stores[2].back_up(&root.join("backup")).unwrap();
                    assert!(total(&open(&root.join("backup")).unwrap()) >= last);
                }
            }
        });
        let results = writers.map(|writer| writer.join());
        is_done.store(true, SeqCst);
        assert!(results.iter().all(Result::is_ok));
    });
    assert_eq!(stores.each_ref().map(total), [1000; 3]);
}

#[test]
fn a_scan_keeps_its_files_and_its_moment() {
    let (_, store, table) = store_with([Family::new("f")], Time::default().tiny());
    (0..50).for_each(|n| put(&*table, &format!("{n:02} f:q old")).unwrap());
    let (mut scanner, mut row) = (table.scan(&Scan::default()).unwrap(), Row::new());
    (0..60).for_each(|n| put(&*table, &format!("{n:02} f:q new")).unwrap());
    table.major_compact().unwrap();
    store.set_enabled(&name("t"), false).and_then(|()| store.drop_table(&name("t"))).unwrap();
    for _ in 0..50 {
        assert!(scanner.next(&mut row).unwrap() && row.value(b"f", b"q") == Some(b"old"));
    }
    assert!(!scanner.next(&mut row).unwrap());
    assert!(matches!(contents(&*table), Err(Error::NoTable(_))));
}

#[test]
fn runs_stay_few_even_if_each_writer_leaves_at_once() {
    let (disk, store, _) = store_with([Family::new("f")], Time::default().tiny());
    for n in 0..200 {
        let options = Options { works_in_background: true, file_size: 1 << 20, ..Time::default().tiny() };
        let table = Embedded::open(&disk.path("/home/tables"), options).unwrap().table(&name("t")).unwrap();
        put(&*table, &format!("{} f:q {n}", n * 37 % 101)).unwrap();
        assert!(store.describe(&name("t")).unwrap().files.len() <= 25);
    }
    assert_eq!(contents(&*store.table(&name("t")).unwrap()).unwrap().len(), 101);
}
