//! Howdah's client on real HBase. It has a daemon of its own, with two region servers, which `conformance/run` stops.

#[path = "../remote/mod.rs"]
mod scenarios;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use howdah_client::{Registry, Remote, Settings};
use howdah_store::{Batch, Change, Row, Scan, Selection, Store};
use tempfile::TempDir;

use crate::rig::{Answer, Howdah, shell};

/// The configuration folder of the running daemon, and its first port, which is ZooKeeper's.
static DAEMON: LazyLock<(PathBuf, u16)> = LazyLock::new(|| {
    let folder = PathBuf::from(env::var_os("CONFORMANCE_HBASE").expect("CONFORMANCE_HBASE; use conformance/run"));
    let base = env::var("PORT_BASE").map_or(20000, |base| base.parse::<u16>().expect("PORT_BASE")) + 200;
    if !folder.join("pair/master.pid").exists() {
        let mut daemons = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/hbase/daemons"));
        daemons.arg("start").arg(folder.join("pair")).env("THRIFT", "no").env("PORT_BASE", base.to_string());
        daemons.env("HBASE_SETTINGS", "hbase.shutdown.hook=false hbase.regionservers=2 hbase.regionserver.port=0");
        let output = daemons.env("HBASE_OPTS", "-XX:TieredStopAtLevel=1").output().unwrap();
        assert!(output.status.success(), "{daemons:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
    // The master goes on starting for a while, which the clients with short pauses would not wait for.
    let master = Settings::new(Registry::Rpc(vec![format!("127.0.0.1:{}", base + 1)]));
    Remote::connect(master).unwrap().namespaces().unwrap();
    (folder.join("pair/conf"), base)
});

fn by_zookeeper() -> Settings {
    Settings::new(Registry::ZooKeeper { servers: vec![format!("127.0.0.1:{}", DAEMON.1)], parent: "/hbase".into() })
}

fn by_registry() -> Settings {
    Settings::new(Registry::Rpc(vec![format!("127.0.0.1:{}", DAEMON.1 + 1)]))
}

fn hbase(state: &Path) -> Command {
    let mut howdah = Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), state);
    howdah.env("HBASE_CONF_DIR", &DAEMON.0).arg("hbase");
    howdah
}

/// Howdah's shell prints on real HBase what it prints on its own tables.
fn check_shell(name: &str, script: &str) {
    let state = TempDir::new().unwrap();
    Answer::named(name).check_howdah(&shell::run(&mut hbase(state.path()), script));
    assert!(!state.path().join("home/tables").exists());
}

#[test]
fn shell_tables() {
    check_shell("shell/tables", include_str!("../cases/shell/tables.rb"));
}

#[test]
fn shell_rows() {
    check_shell("shell/rows", include_str!("../cases/shell/rows.rb"));
}

#[test]
fn shell_differences() {
    check_shell("shell/differences", include_str!("../cases/shell/differences.rb"));
}

#[test]
fn shell_random_scripts() {
    let typed = include_str!("../answers/shell/random.txt").lines().filter_map(|line| line.strip_prefix("> "));
    check_shell("shell/random", &typed.flat_map(|line| [line, "\n"]).collect::<String>());
}

#[test]
fn loaders_and_table_jobs() {
    let (work, store) = (TempDir::new().unwrap(), Remote::connect(by_zookeeper()).unwrap());
    let [loaded, tsv, bulk, imported, copied] = ["load", "tsv", "bulk", "import", "copy"].map(scenarios::fresh);
    let run = |line: String| {
        let output = hbase(work.path()).args(line.split(' ')).current_dir(&work).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    };
    let succeed = |line: String| match run(line.clone()) {
        (true, output) => output,
        (false, output) => panic!("{line}: {output}"),
    };
    let lines: String = (0..3000).map(|number| format!("r{number:04}\t{number}\n")).collect();
    fs::write(work.path().join("in.tsv"), &lines).unwrap();
    for name in [&tsv, &bulk, &imported, &copied] {
        store.create_table(scenarios::schema(&name.parse().unwrap()), vec![scenarios::key(1000)]).unwrap();
    }
    let columns = "-Dimporttsv.columns=HBASE_ROW_KEY,f:n";
    succeed(format!("load {loaded} in.tsv --no-header --columns key,n --family f --regions 3"));
    succeed(format!("importtsv {columns} {tsv} in.tsv"));
    succeed(format!("importtsv {columns} -Dimporttsv.bulk.output=files {bulk} in.tsv"));
    succeed(format!("completebulkload files {bulk}"));
    succeed(format!("export {loaded} exported"));
    succeed(format!("import {imported} exported"));
    succeed(format!("copytable --new.name={copied} {tsv}"));
    for name in [&loaded, &tsv, &bulk, &imported, &copied] {
        let rows = scenarios::rows(&*store.table(&name.parse().unwrap()).unwrap(), &Scan::default());
        let shown =
            |row: &Row| format!("{}\t{}\n", row.key().escape_ascii(), row.value(b"f", b"n").unwrap().escape_ascii());
        assert!(rows.iter().map(shown).collect::<String>() == lines, "{name}");
    }
    assert!(succeed(format!("rowcounter {copied}")).contains("3000"));
    assert!(succeed(format!("dump {copied}")).contains("r2999,2999"));
    assert!(matches!(run("backup copy".into()), (false, output) if output.contains("take a snapshot")));
    assert!(!work.path().join("home/tables").exists());
}

#[test]
fn a_table_s_life() {
    scenarios::admin::a_table_s_life(&by_zookeeper());
}

#[test]
fn reads_and_writes() {
    scenarios::model::agrees_with_embedded(&by_zookeeper());
    scenarios::admin::writes_keep_their_order(&by_zookeeper());
}

#[test]
fn lost_answers() {
    scenarios::retries::changes_apply_once(&by_registry());
    scenarios::retries::what_cannot_be_repeated_is_not(&by_registry());
    scenarios::retries::scans_resume(&by_registry());
    scenarios::retries::retries_are_bounded(&by_registry());
    scenarios::retries::damaged_answers_end(&by_registry());
}

#[test]
fn adoption() {
    scenarios::loading::files_or_puts(&by_registry());
    scenarios::loading::replacing(&by_zookeeper());
}

/// Increments, batches and scans in both directions go on while regions are split and moved, and `hbase:meta` is moved.
#[test]
fn moves_and_splits_under_load() {
    const ROWS: usize = 600;
    let admin = Remote::connect(by_zookeeper()).unwrap();
    let (name, table) = scenarios::create(&admin, "moving", &[]);
    scenarios::fill(&*table, ROWS, 3);
    let settings = Settings { scan_size: 10_000, pause: Duration::from_millis(20), ..by_zookeeper() };
    let (table, is_over) = (Remote::connect(settings).unwrap().table(&name).unwrap(), AtomicBool::new(false));
    let repeat = |work: &dyn Fn(i64)| {
        let rounds = (1..).take_while(|_| !is_over.load(Ordering::Relaxed));
        rounds.inspect(|round| work(*round)).inspect(|_| thread::sleep(Duration::from_millis(5))).count()
    };
    let count = |round: i64| {
        let change = Change::Increment { family: b"g".into(), qualifier: b"n".into(), amount: 1 };
        assert_eq!(
            table.change(&scenarios::key(300), &[change]).unwrap().value(b"g", b"n"),
            Some(&round.to_be_bytes()[..])
        );
    };
    let write = |round: i64| {
        let (mut batch, mut row, keys) = (Batch::new(), Row::new(), (0..ROWS).step_by(50).map(scenarios::key));
        keys.clone().for_each(|key| _ = batch.put(&key, b"g", b"q", Some(round), &round.to_be_bytes()));
        table.write(&batch).unwrap();
        for key in keys {
            table.get(&key, &Selection::column(b"g", b"q"), &mut row).unwrap();
            assert_eq!(row.value(b"g", b"q"), Some(&round.to_be_bytes()[..]));
        }
    };
    let scan = |round: i64| {
        let selection = Selection { columns: vec![(b"f".into(), None)], ..Selection::default() };
        let mut rows = scenarios::rows(&*table, &Scan { is_reversed: round % 2 == 0, selection, ..Scan::default() });
        if round % 2 == 0 {
            rows.reverse();
        }
        assert!(rows.iter().map(Row::key).eq((0..ROWS).map(scenarios::key)));
        assert!(rows.iter().all(|row| row.cells().count() == 3));
    };
    let rearrange = || -> howdah_store::Result<()> {
        let servers = admin.summary()?.live;
        assert_eq!(servers.len(), 2);
        admin.split(&name, &scenarios::key(250))?;
        for (server, _) in servers.iter().cycle().take(3) {
            admin.move_region(&name, &scenarios::key(300), server)?;
            admin.move_region(&name, &scenarios::key(0), server)?;
        }
        servers.iter().try_for_each(|(server, _)| admin.move_region(&"hbase:meta".parse()?, b"", server))?;
        admin.move_region(&name, &scenarios::key(300), &servers[1].0)
    };
    thread::scope(|scope| {
        let workers = [scope.spawn(|| repeat(&count)), scope.spawn(|| repeat(&write)), scope.spawn(|| repeat(&scan))];
        let outcome = scope.spawn(rearrange).join();
        is_over.store(true, Ordering::Relaxed);
        outcome.unwrap().unwrap();
        assert!(workers.into_iter().all(|worker| worker.join().unwrap() > 1));
    });
    assert_eq!(admin.describe(&name).unwrap().splits, [scenarios::key(250)]);
}
