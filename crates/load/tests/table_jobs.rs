//! Jobs in Rust that read and write tables.

use std::env;
use std::process::Command;

use howdah_conf::Configuration;
use howdah_load::table::prelude::*;
use howdah_load::table::{Store, text};
use howdah_store::Batch;

/// Jobs find their store through the environment, so each test runs again in a process with a new home.
fn in_new_home(name: &str, test: impl FnOnce(&Driver, &dyn Store)) {
    if env::var_os("TEST_HAS_NEW_HOME").is_some() {
        let program = table::register(Program::new()).job("move", move_rows).job("version", delete_a_version);
        let driver = Driver::new(&program, Configuration::default()).unwrap();
        return test(&driver, &*table::open(driver.conf()).unwrap());
    }
    let (home, mut again) = (tempfile::tempdir().unwrap(), Command::new(env::current_exe().unwrap()));
    again.args(["--exact", name]).env_clear().env("TEST_HAS_NEW_HOME", "").env("HOWDAH_HOME", home.path());
    let output = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(output.contains("ok. 1 passed"), "{output}");
}

/// Moves each row to the key in its `f:to`, through the shuffle.
fn move_rows(conf: &JobConf) -> Result<Job> {
    Ok(Job::input(TableInputFormat::configured(conf)?)
        .map(|_, row: RowRef, out: &mut Context<RowKey, Row>| match row.value(b"f", b"to") {
            Some(to) => out.write(to, row),
            None => Ok(()),
        })
        .reduce(|to, mut rows, out: &mut TableContext| {
            while let Some(old) = rows.next_ref() {
                out.delete(old.key(), Deletion::Row)?;
                out.row(to, |new| {
                    old.cells().filter(|cell| cell.key.qualifier != b"to").fold(new, |new, cell| new.add(&cell))
                })?;
            }
            Ok(())
        })
        .output(TableOutputFormat))
}

fn delete_a_version(conf: &JobConf) -> Result<Job> {
    Ok(Job::input(TableInputFormat::configured(conf)?)
        .map(|key, _, out: &mut TableContext| out.delete(key, Deletion::Version(b"f", b"q")))
        .output(TableOutputFormat))
}

fn lines(store: &dyn Store, name: &str) -> String {
    let mut scanner = store.table(&name.parse().unwrap()).unwrap().scan(&Scan::default()).unwrap();
    let (mut stored, mut lines) = (howdah_store::Row::new(), Vec::new());
    while scanner.next(&mut stored).unwrap() {
        let mut row = Row::new(stored.key());
        stored.cells().for_each(|cell| _ = row.add(&cell));
        lines.extend([stored.key(), b"\t"].concat());
        text::print(row.view(), &mut lines);
        lines.push(b'\n');
    }
    String::from_utf8(lines).unwrap()
}

#[test]
fn a_job_puts_to_and_deletes_from_the_table_that_it_reads() {
    in_new_home("a_job_puts_to_and_deletes_from_the_table_that_it_reads", |driver, store| {
        let load = Load::new("t".parse().unwrap());
        store
            .create_table(Schema::new(load.schema.name.clone(), ["f", "g"].map(Family::new)), vec![b"b".into()])
            .unwrap();
        let mut batch = Batch::new();
        batch.put(b"a", b"f", b"to", Some(1), b"z").put(b"a", b"g", b"q", Some(1), b"1");
        batch.put(b"b", b"f", b"q", Some(2), b"stays");
        batch.put(b"c", b"f", b"to", Some(3), b"z").put(b"c", b"f", b"q", Some(3), b"3");
        store.table(&load.schema.name).unwrap().write(&batch).unwrap();
        let job = |name| {
            let mut job = driver.job(name);
            job.set(table::scan::TABLE, "t");
            job
        };

        let error = table::run(driver, &job("version"), &load).unwrap_err().to_string();
        assert!(error.contains("only by its timestamp"), "{error}");
        let error = driver.run_into(&job("move"), "", |_, _| Ok(())).unwrap_err().to_string();
        assert!(error.contains("`table::run`"), "{error}");
        assert_eq!(table::run(driver, &job("move"), &load).unwrap().output, "table t");
        assert_eq!(lines(store, "t"), "b\tf:q\tstays\nz\tf:q\t3\tg:q\t1\n");
    });
}

#[test]
fn the_example_counts_words() {
    in_new_home("the_example_counts_words", |_, store| {
        let input = tempfile::NamedTempFile::with_prefix("words").unwrap();
        std::fs::write(&input, "b a b\n").unwrap();
        let example = env::current_exe().unwrap().parent().unwrap().with_file_name("examples/word_count_table");
        let output =
            Command::new(example).arg(input.path()).arg("words").output().expect("`cargo test` builds the examples");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(lines(store, "words"), "a\tcontent:count\t1\nb\tcontent:count\t2\n");
    });
}
