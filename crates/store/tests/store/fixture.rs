//! Stores that earlier releases wrote, which every later one must open whole. They are never written again: a new
//! format gets a new fixture.

use howdah_fs::MemoryFs;
use howdah_store::*;

use crate::sharing::local;
use crate::{contents, files, name, open, put};

/// It has a namespace, a split table with two families, a compressed file, a log with markers, and a snapshot.
#[test]
fn version_1_opens() {
    let (fixture, disk) =
        (local(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1").as_ref()), MemoryFs::new());
    for file in files(&fixture) {
        let copy = disk.path(file.to_string().strip_prefix(&fixture.to_string()).unwrap());
        copy.join("..").mkdirs().and_then(|()| copy.write(&file.read()?)).unwrap();
    }
    let (store, orders) = (open(&disk.path("/")).unwrap(), name("shop:orders"));
    let TableInfo { schema, splits, .. } = store.describe(&orders).unwrap();
    let item = Family { max_versions: 3, compression: Compression::Gz, ..Family::new("item") };
    assert_eq!(
        (schema.families, splits),
        (vec![item, Family { ttl: Some(2_000_000_000), ..Family::new("note") }], vec![b"m".to_vec()])
    );

    let table = store.table(&orders).unwrap();
    put(&*table, "zed item:name rake").unwrap();
    let expected = ["ida item:name@3 pot", "ida item:name@2 seeds", "ida item:name@1 spade", "zed item:name@1001 rake"];
    assert_eq!(contents(&*table).unwrap(), expected);

    store.clone_snapshot("monday", &name("then")).unwrap();
    let expected = ["ida item:name@2 seeds", "ida item:name@1 spade", "omar note:@1 \\xff"];
    assert_eq!(contents(&*store.table(&name("then")).unwrap()).unwrap(), expected);
}
