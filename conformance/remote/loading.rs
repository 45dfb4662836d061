//! Adopting HFiles: as bulk loads, as puts, and in part.

use std::sync::{Arc, Mutex};

use howdah_client::protocol::{Exception, class};
use howdah_client::{Remote, Settings};
use howdah_fs::Path;
use howdah_hfile::{Writer, WriterOptions};
use howdah_store::{Cell, CellKind, Custody, Error, IfExists, Key, Row, Scan, Store};
use tempfile::TempDir;

use super::proxy::{Fault, Proxy, contains};
use super::{create, fill, key, rows, schema};

const SPLITS: &[&str] = &["r0010", "r0020"];

/// One file across all regions, in which row 3 is deleted and each cell has a double; and one inside the second region.
fn files(folder: &TempDir) -> Vec<(String, Path)> {
    let file = |(family, numbers): (&str, std::ops::Range<usize>)| {
        let path = Path::on_disk(&folder.path().join(family)).unwrap();
        let mut writer = Writer::new(path.create().unwrap(), &WriterOptions::default()).unwrap();
        for row in numbers.map(key) {
            let put = Key { row: &row, family: family.as_bytes(), qualifier: b"q", timestamp: 5, kind: CellKind::Put };
            if row == key(3) {
                writer
                    .append(&Cell { key: Key { kind: CellKind::DeleteColumn, ..put }, value: b"", tags: b"" })
                    .unwrap();
            }
            [&row[..], b"double"].iter().for_each(|value| writer.append(&Cell { key: put, value, tags: b"" }).unwrap());
        }
        writer.finish().unwrap();
        (family.to_owned(), path)
    };
    [("f", 0..30), ("g", 12..15)].map(file).into()
}

#[track_caller]
fn assert_loaded(found: &[Row], end: usize) {
    assert!(found.iter().map(Row::key).eq((0..end).filter(|number| *number != 3).map(key)), "{found:?}");
    for row in found {
        assert_eq!(row.cells().count(), 1 + usize::from((key(12)..key(15)).contains(&row.key().to_vec())));
        assert!(row.cells().all(|cell| cell.value == row.key() && cell.key.timestamp == 5), "{row:?}");
    }
}

pub fn files_or_puts(settings: &Settings) {
    let (folder, proxy) = (TempDir::new().unwrap(), Proxy::default());
    let (files, store) = (files(&folder), proxy.client(settings));
    let refusal = Fault::Throw(Exception::refusal(class::DO_NOT_RETRY, "no"));
    for fault in [Fault::None, refusal.clone(), Fault::LoseAnswer] {
        let ((_, table), methods) = (create(&store, "load", SPLITS), Arc::new(Mutex::new(Vec::new())));
        let (seen, planned) = (methods.clone(), fault.clone());
        proxy.plan(move |method, _| {
            seen.lock().unwrap().push(method.to_owned());
            if method == "BulkLoadHFile" { planned.clone() } else { Fault::None }
        });
        table.adopt(&files, Custody::Lent).unwrap();
        assert_eq!(methods.lock().unwrap().contains(&"Multi".into()), !matches!(fault, Fault::None), "{methods:?}");
        assert_loaded(&rows(&*table, &Scan::default()), 30);
    }

    let (_, table) = create(&store, "load", SPLITS);
    proxy.plan(move |method, message| {
        let is_last = method == "Multi" && contains(message, b"r0025");
        if method == "BulkLoadHFile" || is_last { refusal.clone() } else { Fault::None }
    });
    let error = table.adopt(&files, Custody::Lent).unwrap_err().to_string();
    assert!(error.starts_with("no. The rows from r0020 on may be loaded in part; any others are loaded."), "{error}");
    assert_loaded(&rows(&*table, &Scan::default()), 20);
}

pub fn replacing(settings: &Settings) {
    let (folder, store) = (TempDir::new().unwrap(), Remote::connect(settings.clone()).unwrap());
    let (files, (name, table)) = (files(&folder), create(&store, "replace", &[]));
    let load = |if_exists| store.create_table_from(schema(&name), vec![key(10)], &files, Custody::Lent, if_exists);
    fill(&*table, 50, 1);
    assert!(matches!(load(IfExists::Refuse), Err(Error::TableExists(_))));
    assert!(matches!(load(IfExists::ReplaceEmpty), Err(Error::TableExists(_))));

    let whole = files[1].1.read().unwrap();
    let damaged = folder.path().join("g");
    std::fs::write(&damaged, [&whole[..40], &[!whole[40]], &whole[41..]].concat()).unwrap();
    assert!(matches!(load(IfExists::Replace), Err(Error::Damaged(_))));
    assert_eq!(rows(&*table, &Scan::default()).len(), 50);

    std::fs::write(damaged, whole).unwrap();
    load(IfExists::Replace).unwrap();
    assert_loaded(&rows(&*table, &Scan::default()), 30);
    assert!(store.snapshots().unwrap().iter().all(|snapshot| snapshot.table != name));
}
