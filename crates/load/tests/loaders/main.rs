//! The bulk path, through its two loaders of text, on a disk in memory.

mod bad_input;
mod faults;
mod forms;
mod random;
mod tables;

use std::sync::{Arc, Mutex};

use clap::Parser;
use howdah_conf::Configuration;
use howdah_fs::MemoryFs;
use howdah_hfile::Escaped;
use howdah_load::{files, importtsv};
use howdah_mapreduce::program::{Observer, Report};
use howdah_mapreduce::{Counters, Driver, Program, Result};
use howdah_store::{Embedded, Family, Options, Row, Scan, Schema, Selection, Store};

/// A disk with a store on it, and what the last load said.
struct Site {
    disk: MemoryFs,
    conf: Configuration,
    heard: Arc<Mutex<(String, Counters)>>,
}

struct Listener(Arc<Mutex<(String, Counters)>>);

impl Observer for Listener {
    fn task_log(&mut self, lines: &[u8]) {
        self.0.lock().unwrap().0 += &String::from_utf8_lossy(lines);
    }

    fn finished(&mut self, report: &Report) {
        self.0.lock().unwrap().1 = report.counters.clone();
    }
}

impl Site {
    /// It has the file `/in`.
    fn new(text: impl AsRef<[u8]>) -> Self {
        let site = Self { disk: MemoryFs::new(), conf: Configuration::default(), heard: Arc::default() };
        site.file("/in", text);
        site
    }

    fn file(&self, name: &str, text: impl AsRef<[u8]>) {
        self.disk.path(name).write(text.as_ref()).unwrap();
        self.disk.path("/").sync_dir().unwrap();
    }

    fn open(&self) -> howdah_store::Result<Embedded> {
        Embedded::open(&self.disk.path("/tables"), Options { works_in_background: false, ..Options::default() })
    }

    fn store(&self) -> Embedded {
        self.open().unwrap()
    }

    /// Creates the table `t`.
    fn with_table(self, families: impl IntoIterator<Item = Family>, splits: &[&str]) -> Self {
        let splits = splits.iter().map(|split| split.as_bytes().into()).collect();
        self.store().create_table(Schema::new("t".parse().unwrap(), families), splits).unwrap();
        self
    }

    fn drive(&self, conf: Configuration, run: impl FnOnce(&Driver, &dyn Store) -> Result<()>) -> Result<()> {
        let program = howdah_load::register(Program::new());
        let mut driver = Driver::in_memory(&program, conf, &self.disk);
        *self.heard.lock().unwrap() = Default::default();
        driver.observe(Listener(self.heard.clone()));
        run(&driver, &self.open()?)
    }

    /// Imports `/in` into `t`. The options lack their `importtsv.`, and `KEY` is short for the row key.
    fn importtsv(&self, options: &str) -> Result<()> {
        let mut conf = self.conf.clone();
        conf.set("importtsv.rejects", "/rejects");
        for (key, value) in options.split_whitespace().map(|option| option.split_once('=').unwrap()) {
            conf.set(
                &format!("importtsv.{key}"),
                value.replace("KEY,", "HBASE_ROW_KEY,").replace("TS,", "HBASE_TS_KEY,"),
            );
        }
        self.drive(conf, |driver, store| importtsv::run(driver, store, "t", &["/in".into()]))
    }

    /// Loads `/in` into `t`.
    fn load(&self, options: &str) -> Result<()> {
        let arguments = files::Arguments::try_parse_from(["t", "/in"].into_iter().chain(options.split_whitespace()));
        self.drive(self.conf.clone(), |driver, store| arguments.unwrap().run(driver, store))
    }

    fn counter(&self, name: &str) -> i64 {
        self.heard.lock().unwrap().1.iter().filter(|counter| counter.1 == name).map(|counter| counter.2).sum()
    }

    fn log(&self) -> String {
        self.heard.lock().unwrap().0.clone()
    }

    /// Every version in `t`, as `row family:qualifier=value`, with `@timestamp` unless that is recent. `None` if there
    /// is no such table.
    fn cells(&self) -> Option<Vec<String>> {
        let store = self.store();
        let scan = Scan { selection: Selection { versions: u32::MAX, ..Selection::default() }, ..Scan::default() };
        let mut scanner = store.table(&"t".parse().unwrap()).ok()?.scan(&scan).unwrap();
        let (mut row, mut cells) = (Row::new(), Vec::new());
        while scanner.next(&mut row).unwrap() {
            cells.extend(row.cells().map(|cell| {
                let [row, family, qualifier, value] =
                    [cell.key.row, cell.key.family, cell.key.qualifier, cell.value].map(Escaped);
                let time =
                    if cell.key.timestamp < 1 << 40 { format!("@{}", cell.key.timestamp) } else { String::new() };
                format!("{row} {family}:{qualifier}={value}{time}")
            }));
        }
        Some(cells)
    }

    fn table(&self) -> String {
        self.cells().unwrap().join(" | ")
    }
}

fn versions(name: &str) -> Family {
    Family { max_versions: 1000, ..Family::new(name) }
}
