//! Tables, namespaces and snapshots, and the error for each mistake.

use std::collections::BTreeMap;

use howdah_client::{Remote, Settings};
use howdah_store::{Batch, Compression, Deletion, Error, Family, Row, Scan, Selection, Store, TableName};

use super::{create, fill, fresh, rows, schema};

macro_rules! assert_fails {
    ($outcome:expr, $error:pat $(if $guard:expr)?) => {
        match $outcome.map(drop) {
            Err($error) $(if $guard)? => {}
            other => panic!("{other:?}"),
        }
    };
}

pub fn a_table_s_life(settings: &Settings) {
    let (store, namespace, snapshot) = (Remote::connect(settings.clone()).unwrap(), fresh("space"), fresh("snap"));
    let [name, copy] = ["t", "copy"].map(|table| format!("{namespace}:{table}").parse::<TableName>().unwrap());
    assert_fails!(store.create_table(schema(&name), Vec::new()), Error::NoNamespace(_));
    let properties = BTreeMap::from([("owner".into(), "ada".into())]);
    store.create_namespace(&namespace, properties.clone()).unwrap();
    assert_fails!(store.create_namespace(&namespace, BTreeMap::new()), Error::NamespaceExists(_));
    assert_eq!(store.namespaces().unwrap()[&namespace], properties);
    assert_fails!(store.table(&name), Error::NoTable(_));
    assert_fails!(store.describe(&name), Error::NoTable(_));

    let mut schema = schema(&name);
    schema.families[1] = Family { ttl: Some(60), compression: Compression::Gz, ..Family::new("g") };
    store.create_table(schema.clone(), vec![b"r0002".into()]).unwrap();
    assert_fails!(store.create_table(schema.clone(), Vec::new()), Error::TableExists(_));
    let info = store.describe(&name).unwrap();
    assert_eq!((info.schema.families, info.splits, info.is_enabled), (schema.families, vec![b"r0002".into()], true));
    assert!(store.tables().unwrap().contains(&name));

    // Another client's, so that it does not hear of the changes.
    let table = Remote::connect(settings.clone()).unwrap().table(&name).unwrap();
    let get = |family| table.get(b"r0001", &Selection::column(family, b""), &mut Row::new());
    fill(&*table, 4, 1);
    table.flush().and_then(|()| table.major_compact()).unwrap();
    assert_fails!(get(b"x"), Error::NoFamily(_, family) if family == "x");
    assert_fails!(table.write(Batch::new().put(b"r", b"x", b"", None, b"")), Error::NoFamily(..));

    store.take_snapshot(&name, &snapshot).unwrap();
    assert_fails!(store.take_snapshot(&name, &snapshot), Error::SnapshotExists(_));
    assert_fails!(store.restore_snapshot(&snapshot), Error::Enabled(_));
    assert_fails!(store.drop_table(&name), Error::Enabled(_));
    store.set_enabled(&name, false).unwrap();
    assert_fails!(get(b"f"), Error::Disabled(_));
    assert_fails!(store.clone_snapshot(&snapshot, &name), Error::TableExists(_));
    store.drop_table(&name).unwrap();
    assert_fails!(get(b"f"), Error::NoTable(_));

    store.clone_snapshot(&snapshot, &copy).unwrap();
    assert_eq!(rows(&*store.table(&copy).unwrap(), &Scan::default()).len(), 4);
    store.delete_snapshot(&snapshot).unwrap();
    assert_fails!(store.delete_snapshot(&snapshot), Error::NoSnapshot(_));
    assert_fails!(store.drop_namespace(&namespace), Error::Invalid(_));
}

pub fn writes_keep_their_order(settings: &Settings) {
    let store = Remote::connect(Settings { keeps_every_version: true, ..settings.clone() }).unwrap();
    let ((_, table), mut row) = (create(&store, "order", &["m"]), Row::new());
    for round in 0..100 {
        table.write(Batch::new().delete(b"r", Deletion::Row, None)).unwrap();
        (0..2).for_each(|_| table.write(Batch::new().put(b"r", b"f", b"", None, &[round])).unwrap());
        table.get(b"r", &Selection { versions: 9, ..Selection::default() }, &mut row).unwrap();
        assert!(row.cells().map(|cell| cell.value).eq([[round]; 2].iter()), "{row:?}");
    }
    for timestamp in [Some(9), None] {
        table.write(Batch::new().put(b"s", b"f", b"", timestamp, b"b").put(b"s", b"f", b"", timestamp, b"a")).unwrap();
        table.get(b"s", &Selection::default(), &mut row).unwrap();
        assert_eq!(row.value(b"f", b""), Some(&b"a"[..]));
    }
    table
        .write(Batch::new().delete(b"a", Deletion::Row, None).delete(b"s", Deletion::Version(b"f", b""), None))
        .unwrap();
    table.get(b"s", &Selection::default(), &mut row).unwrap();
    assert!(!row.is_empty(), "the delete took one version");

    let hidden = table.write(Batch::new().delete(b"r", Deletion::Family(b"f"), None).put(b"r", b"f", b"q", None, b""));
    assert_fails!(hidden, Error::Invalid(text) if text.contains("in two batches"));

    let edit = |(row, family): (&[u8], &[u8])| Batch::new().put(row, family, b"", None, b"").clone().into();
    let outcomes = table.apply([(&b"b"[..], &b"f"[..]), (b"c", b"x"), (b"y", b"g")].map(edit).into());
    assert!(matches!(outcomes[..], [Ok(_), Err(Error::NoFamily(..)), Ok(_)]), "{outcomes:?}");

    let partly = table.write(Batch::new().put(b"a", b"f", b"", None, b"").put(b"z", b"x", b"", None, b""));
    assert_fails!(partly, Error::Io(text) if text.ends_with("2 rows, 1 were written; the least of the others is z"));

    table
        .write(Batch::new().put_expiring(b"t", b"f", b"", Some(1), b"", 1).put(b"t", b"g", b"", Some(1), b""))
        .unwrap();
    table.get(b"t", &Selection::default(), &mut row).unwrap();
    assert!(row.cells().map(|cell| cell.key.family).eq([b"g"]), "{row:?}");
}
