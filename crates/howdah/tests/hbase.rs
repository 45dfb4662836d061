//! `howdah hbase`: its names, its configuration and the `hfile` tool.

use std::fs;
use std::process::Command;

use howdah_hfile::{Cell, CellKind, Key, Writer, WriterOptions};
use tempfile::TempDir;

/// A folder with a linked installation, and an HFile at `f/file`.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let options = WriterOptions { has_tags: true, block_size: 0, ..WriterOptions::default() };
    let mut writer = Writer::new(Vec::new(), &options).unwrap();
    for (row, kind, value, tags) in [
        (&b"a"[..], CellKind::Put, &b"first\\"[..], &b"\0\x03\x46hi"[..]),
        (b"b\xff", CellKind::DeleteColumn, b"", b""),
        (b"b\xff", CellKind::Put, b"second", b""),
        (b"c", CellKind::Put, b"third", b""),
    ] {
        let key = Key { row, family: b"f", qualifier: b"q", timestamp: 7, kind };
        writer.append(&Cell { key, value, tags }).unwrap();
    }
    fs::create_dir(folder.path().join("f")).unwrap();
    fs::write(folder.path().join("f/file"), writer.finish().unwrap().0).unwrap();
    ok(&folder, "$HOWDAH link linked");
    folder
}

fn run(folder: &TempDir, script: &str) -> (bool, String) {
    let mut shell = Command::new("sh");
    let setup =
        "exec 2>&1; unset HADOOP_CONF_DIR HBASE_CONF_DIR; export HOWDAH_HOME=$PWD/home PATH=$PWD/linked/bin:$PATH";
    shell.args(["-ec", &format!("{setup}\n{script}")]).current_dir(folder);
    let output = shell.env("HOWDAH", env!("CARGO_BIN_EXE_howdah")).output().unwrap();
    (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
}

fn ok(folder: &TempDir, script: &str) -> String {
    let (has_succeeded, text) = run(folder, script);
    assert!(has_succeeded, "{script}: {text}");
    text
}

fn refuses(folder: &TempDir, script: &str, phrase: &str) {
    let (has_succeeded, text) = run(folder, script);
    assert!(!has_succeeded && text.contains(phrase), "{script}: {text}");
}

#[test]
fn hfile_prints_cells_under_each_of_its_names() {
    let folder = folder();
    let (first, last) = (
        "K: a/f:q/7/Put/vlen=6/seqid=0 V: first\\x5C T[0]: [Tag type : 70, value : hi]\n",
        "K: c/f:q/7/Put/vlen=5/seqid=0 V: third\n",
    );
    let row = "K: b\\xFF/f:q/7/DeleteColumn/vlen=0/seqid=0 V: \nK: b\\xFF/f:q/7/Put/vlen=6/seqid=0 V: second\n";
    for command in ["$HOWDAH hbase hfile", "hbase hfile", "hbase org.apache.hadoop.hbase.io.hfile.HFilePrettyPrinter"] {
        let printed = ok(&folder, &format!("{command} -p -f file://$PWD/f/file"));
        assert_eq!(printed, format!("{first}{row}{last}Scanned kv count -> 4\n"));
    }
    assert_eq!(ok(&folder, r"$HOWDAH hbase hfile -w 'b\xFF' f/file"), format!("{row}Scanned kv count -> 2\n"));
    assert_eq!(ok(&folder, "$HOWDAH hbase hfile -w b f/file"), "Scanned kv count -> 0\n");
}

#[test]
fn hfile_summarises() {
    let printed = ok(&folder(), "$HOWDAH hbase hfile -mbs f/file");
    for line in ["entryCount=4,", "TIMERANGE = 0....7", "size=4", "median = 5.50", "Key of biggest row: b\\xFF"] {
        assert!(printed.lines().any(|found| found.trim() == line), "{line} in {printed}");
    }
}

#[test]
fn hfile_fails_on_a_bad_file_and_goes_on_to_the_next() {
    let folder = folder();
    assert_eq!(ok(&folder, "$HOWDAH hbase hfile -k -a f/file"), "");
    let mut bytes = fs::read(folder.path().join("f/file")).unwrap();
    fs::write(folder.path().join("moved"), &bytes).unwrap();
    bytes[40] ^= 1;
    fs::write(folder.path().join("bad"), bytes).unwrap();
    refuses(
        &folder,
        "$HOWDAH hbase hfile -k bad",
        "/bad is damaged or is not an HFile: the block at byte 0: its checksum",
    );
    refuses(&folder, "$HOWDAH hbase hfile -e missing f/file", "Scanned kv count -> 4");
    refuses(&folder, "$HOWDAH hbase hfile -a moved", "has the family f");
    refuses(&folder, "$HOWDAH hbase hfile -r region", "-r (--region) is not supported");
    refuses(&folder, "hbase hbck", "`hbase hbck` is not supported");
    assert!(ok(&folder, "hbase version").starts_with("HBase 2.6.1\n"));
}

#[test]
fn the_configuration_comes_from_the_option_the_variable_or_the_link() {
    let folder = folder();
    let site = |name: &str, key: &str, value: &str| {
        fs::create_dir_all(folder.path().join(name)).unwrap();
        let xml = format!("<configuration><property name='{key}' value='{value}'/></configuration>");
        fs::write(folder.path().join(name).join("hbase-site.xml"), xml).unwrap();
    };
    // A linked command looks in the embedded namespace, unless a site file says otherwise.
    refuses(&folder, "hbase hfile -k f/file", "f/file");
    site("local", "fs.defaultFS", "file:///");
    ok(&folder, "HBASE_CONF_DIR=local hbase hfile -k f/file");
    ok(&folder, "HBASE_CONF_DIR=missing hbase --config local hfile -k f/file");
    ok(&folder, "cp local/* linked/conf; hbase hfile -k f/file");
    refuses(&folder, "$HOWDAH hbase --config missing hfile -k f/file", "configuration folder missing");

    site("linked/conf", "hbase.zookeeper.quorum", "127.0.0.1");
    site("linked/etc/hadoop", "hbase.zookeeper.quorum", "localhost");
    refuses(&folder, "hbase hfile -k f/file", "hbase.zookeeper.quorum is localhost in");
}
