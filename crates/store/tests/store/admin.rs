//! Namespaces, schemas, snapshots, backups, and requests that are refused.

use howdah_store::*;

use crate::{Time, contents, name, open, put, store_with};

#[test]
fn a_family_that_is_removed_and_added_again_is_empty() {
    let (_, store, table) = store_with(["f", "g"].map(Family::new), Time::default().tiny());
    put(&*table, "flushed g:q old").and_then(|()| table.flush()).unwrap();
    put(&*table, "logged f:q kept").and_then(|()| put(&*table, "logged g:q old")).unwrap();
    store.alter_table(Schema::new(name("t"), [Family::new("f")])).unwrap();
    assert!(matches!(put(&*table, "r g:q x"), Err(Error::NoFamily(..))));
    store.alter_table(Schema::new(name("t"), ["g", "f"].map(Family::new))).unwrap();
    put(&*table, "new g:q new").unwrap();
    for _ in 0..2 {
        assert_eq!(contents(&*table).unwrap(), ["logged f:q@0 kept", "new g:q@0 new"]);
        table.major_compact().unwrap();
    }
}

#[test]
fn snapshots_clones_and_backups_are_independent() {
    let (disk, store, table) = store_with([Family::new("f")], Time::default().tiny());
    put(&*table, "r f:q first").and_then(|()| store.take_snapshot(&name("t"), "s")).unwrap();
    put(&*table, "r f:q second").and_then(|()| table.major_compact()).unwrap();
    store.create_namespace("ns", [("owner".into(), "ida".into())].into()).unwrap();
    store.clone_snapshot("s", &name("ns:copy")).and_then(|()| store.set_enabled(&name("ns:copy"), false)).unwrap();
    put(&*table, "unflushed f:q third").and_then(|()| store.back_up(&disk.path("/backup"))).unwrap();
    assert!(store.back_up(&disk.path("/backup")).is_err());
    disk.path("/home").delete_all().and_then(|()| disk.path("/").sync_dir()).unwrap();
    disk.restart(0);

    let store = open(&disk.path("/backup")).unwrap();
    let cells = |table| contents(&*store.table(&name(table)).unwrap());
    assert_eq!(cells("t").unwrap(), ["r f:q@0 second", "unflushed f:q@0 third"]);
    assert!(matches!(cells("ns:copy"), Err(Error::Disabled(_))));
    assert_eq!(store.namespaces().unwrap()["ns"]["owner"], "ida");
    assert!(matches!(store.restore_snapshot("s"), Err(Error::Enabled(_))));
    store.set_enabled(&name("t"), false).and_then(|()| store.drop_table(&name("t"))).unwrap();
    store.restore_snapshot("s").and_then(|()| store.delete_snapshot("s")).unwrap();
    assert_eq!(cells("t").unwrap(), ["r f:q@0 first"]);
}

#[test]
fn a_bad_request_changes_nothing() {
    let (disk, store, table) = store_with([Family::new("f")], Time::default().tiny());
    disk.path("/junk").write(b"not an HFile").unwrap();
    let write = |row: &[u8], family: &[u8], timestamp| {
        table.write(Batch::new().put(b"good", b"f", b"", None, b"").put(row, family, b"", timestamp, b""))
    };
    let create = |table: &str, family: Family, splits: &[&str]| {
        store.create_table(Schema::new(table.parse()?, [family]), splits.iter().map(|&split| split.into()).collect())
    };
    for (result, expected) in [
        (write(b"", b"f", None), "a row key must have 1 to 32767 bytes"),
        (write(&[0; 32768], b"f", None), "this has 32768"),
        (table.write(Batch::new().put(b"r", b"f", &vec![0; 5 << 20], None, b"")), "a qualifier has at most"),
        (write(b"r", b"g", None), "no family g"),
        (write(b"r", b"f", Some(-1)), "cannot be negative"),
        (table.adopt(&[("f".into(), disk.path("/junk"))], howdah_store::Custody::Lent), "/junk"),
        (create("t", Family::new("f"), &[]), "exists already"),
        (create("../up", Family::new("f"), &[]), "not a legal table name"),
        (create("none:u", Family::new("f"), &[]), "no namespace none"),
        (create("u", Family::new("../f"), &[]), "its name must be"),
        (create("u", Family { min_versions: 2, ..Family::new("f") }, &[]), "MIN_VERSIONS"),
        (create("u", Family::new("f"), &["m", "a", "m"]), "given twice"),
        (store.drop_table(&name("t")), "disable it first"),
        (store.drop_namespace("default"), "built in"),
        (store.take_snapshot(&name("t"), "a/b"), "not a legal snapshot name"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!((store.tables().unwrap(), contents(&*table).unwrap()), (vec![name("t")], vec![]));
}
