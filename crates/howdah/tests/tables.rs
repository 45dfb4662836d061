//! The store under real processes: killed while they write, running side by side, and backed up meanwhile.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use howdah_fs::Resolver;
use howdah_store::{Embedded, Options, Row, Scan, Store};
use tempfile::TempDir;

/// Adds links to the list named `ARGV[0]`, from the link `ARGV[1]` on, and says so after each.
const WRITER: &str = "
(ARGV[1].to_i..ARGV[2].to_i).each do |n|
  put 't', '%s-%06d' % [ARGV[0], n], 'f:before', '%s-%06d' % [ARGV[0], n - 1]
  puts \"written #{n}\"
  flush 't' if n % 7 == 0
  major_compact 't' if n % 50 == 0
end
exit
";

fn hbase(work: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_howdah"));
    command.arg("hbase").args(args).current_dir(work).stdin(Stdio::null()).stdout(Stdio::piped());
    command.env("HOWDAH_HOME", work.join("home")).env_remove("HADOOP_CONF_DIR").env_remove("HBASE_CONF_DIR");
    command
}

fn with_table() -> TempDir {
    let work = TempDir::new().unwrap();
    fs::write(work.path().join("write.rb"), WRITER).unwrap();
    fs::write(work.path().join("create"), "create 't', 'f'").unwrap();
    let input = File::open(work.path().join("create")).unwrap();
    assert!(hbase(work.path(), &["shell", "-n"]).stdin(input).output().unwrap().status.success());
    work
}

fn writer(work: &Path, list: &str, first: usize, last: usize) -> Child {
    hbase(work, &["shell", "-n", "write.rb", list, &first.to_string(), &last.to_string()]).spawn().unwrap()
}

/// The length of a list, after checking that each link names the one before it and that none is missing.
fn length(tables: &Path, list: &str) -> usize {
    let folder = Resolver::new(&Default::default()).unwrap().resolve(tables.to_str().unwrap()).unwrap();
    let table = Embedded::open(&folder, Options::default()).unwrap().table(&"t".parse().unwrap()).unwrap();
    let (mut scanner, mut row, mut len) = (table.scan(&Scan::default()).unwrap(), Row::new(), 0);
    while scanner.next(&mut row).unwrap() {
        if row.key().starts_with(list.as_bytes()) {
            assert_eq!(row.value(b"f", b"before"), Some(format!("{list}-{len:06}").as_bytes()));
            len += 1;
        }
    }
    len
}

#[test]
fn no_acknowledged_link_is_lost_to_a_kill() {
    let (work, mut rng, mut lengths) = (with_table(), fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..15 {
        let writers =
            [("a", 0), ("b", 1)].map(|(list, n)| (list, n, writer(work.path(), list, lengths[n] + 1, 999_999)));
        for (list, n, mut child) in writers {
            let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            let mut written = lines.filter_map(|line| line.strip_prefix("written ")?.parse::<usize>().ok());
            let seen = written.nth(rng.usize(..20)).unwrap();
            thread::sleep(Duration::from_micros(rng.u64(..5000)));
            child.kill().unwrap();
            child.wait().unwrap();
            let acknowledged = written.last().unwrap_or(seen);
            lengths[n] = length(&work.path().join("home/tables"), list);
            assert!(lengths[n] >= acknowledged, "{} of {acknowledged}", lengths[n]);
        }
    }
}

#[test]
fn writers_readers_and_backups_work_side_by_side() {
    let (work, lists) = (with_table(), ["a", "b", "c"]);
    let tables = work.path().join("home/tables");
    let writers = lists.map(|list| writer(work.path(), list, 1, 120));
    for copy in ["first", "second", "third"] {
        let before = lists.map(|list| length(&tables, list));
        assert!(hbase(work.path(), &["backup", copy]).output().unwrap().status.success());
        for (list, before) in lists.into_iter().zip(before) {
            assert!(length(&work.path().join(copy), list) >= before);
        }
    }
    for writer in writers {
        assert!(writer.wait_with_output().unwrap().status.success());
    }
    assert_eq!(lists.map(|list| length(&tables, list)), [120; 3]);

    let again = hbase(work.path(), &["backup", "first"]).output().unwrap();
    assert!(!again.status.success() && String::from_utf8_lossy(&again.stderr).contains("first"), "{again:?}");
}
