//! The embedded store, through its public API.

mod admin;
mod crashes;
mod damage;
mod edits;
mod fixture;
mod model;
mod sharing;
mod timestamps;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};

use howdah_fs::{MemoryFs, Path};
use howdah_store::{Batch, Embedded, Family, Options, Result, Row, Scan, Schema, Selection, Store, Table, TableName};

/// A clock that moves only when a test moves it.
#[derive(Clone, Default)]
struct Time(Arc<AtomicI64>);

impl Time {
    fn set(&self, now: i64) {
        self.0.store(now, SeqCst);
    }

    /// Options under which a few cells fill a block, a file and a memstore, and nothing happens in the background.
    fn tiny(&self) -> Options {
        let time = self.0.clone();
        let clock = Arc::new(move || time.load(SeqCst));
        Options {
            cache_size: 64 << 10,
            memstore_size: 1500,
            block_size: 100,
            file_size: 600,
            works_in_background: false,
            clock,
        }
    }
}

fn name(name: &str) -> TableName {
    name.parse().unwrap()
}

fn open(folder: &Path) -> Result<Embedded> {
    Embedded::open(folder, Time::default().tiny())
}

/// A store on a new disk, with the table `t` of these families.
fn store_with(families: impl IntoIterator<Item = Family>, options: Options) -> (MemoryFs, Embedded, Arc<dyn Table>) {
    let disk = MemoryFs::new();
    let store = Embedded::open(&disk.path("/home/tables"), options).unwrap();
    store.create_table(Schema::new(name("t"), families), Vec::new()).unwrap();
    let table = store.table(&name("t")).unwrap();
    (disk, store, table)
}

/// Puts a value with an automatic timestamp. `cell` is `row family:qualifier value`.
fn put(table: &dyn Table, cell: &str) -> Result<()> {
    let [row, family, qualifier, value] =
        cell.splitn(4, [' ', ':']).map(str::as_bytes).collect::<Vec<_>>().try_into().unwrap();
    table.write(Batch::new().put(row, family, qualifier, None, value))
}

/// Each cell as `row family:qualifier@timestamp value`.
fn show(row: &Row) -> impl Iterator<Item = String> {
    row.cells().map(|cell| {
        let [row, family, qualifier, value] =
            [cell.key.row, cell.key.family, cell.key.qualifier, cell.value].map(<[u8]>::escape_ascii);
        format!("{row} {family}:{qualifier}@{} {value}", cell.key.timestamp)
    })
}

fn all_versions() -> Selection {
    Selection { versions: u32::MAX, ..Selection::default() }
}

fn scan(table: &dyn Table, scan: &Scan) -> Result<Vec<String>> {
    let (mut scanner, mut row, mut cells) = (table.scan(scan)?, Row::new(), Vec::new());
    while scanner.next(&mut row)? {
        cells.extend(show(&row));
    }
    Ok(cells)
}

fn contents(table: &dyn Table) -> Result<Vec<String>> {
    scan(table, &Scan { selection: all_versions(), ..Scan::default() })
}

/// All the files under a folder.
fn files(folder: &Path) -> Vec<Path> {
    let entries = folder.list().unwrap().into_iter();
    entries
        .flat_map(|entry| if entry.kind == howdah_fs::Kind::Dir { files(&entry.path) } else { vec![entry.path] })
        .collect()
}
