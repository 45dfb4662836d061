//! Seeded damage to whole conversations. `HOWDAH_FUZZ_ROUNDS` sets how many.

use std::io::{self, ErrorKind, Write};
use std::net::Shutdown;

use fastrand::Rng;
use howdah_client::protocol::admin::master::{FindTables, OfSnapshot, SetFamily, SnapshotDescription};
use howdah_client::protocol::admin::{FamilySchema, META_REGION};
use howdah_client::protocol::*;
use howdah_server::Service;
use howdah_store::{Batch, Deletion, Family, Scan, Selection, TableName};

use super::{Caller, frame, get, increment, multi, put, region, zookeeper};
use crate::served::Served;

fn calls() -> Vec<Vec<u8>> {
    let filter = "SKIP ValueFilter(!=, 'regexstring:a+') OR ColumnRangeFilter('a', true, 'r', false) AND PageFilter(3)";
    let selection =
        Selection { filter: Some(filter.parse().unwrap()), versions: 2, time: 1..1 << 60, ..Selection::default() };
    let scan = |region, is_reversed| {
        let scan = ScanMessage {
            batch: 2,
            ..(&Scan { selection: selection.clone(), is_reversed, ..Scan::with_prefix("t,") }).into()
        };
        frame(
            1,
            "Scan",
            &ScanRequest { region: Some(region), scan: Some(scan), rows: Some(3), limit: 2, ..Default::default() },
            &[],
        )
    };
    let mut batch = Batch::new();
    batch.put(b"a", b"f", b"q", Some(5), b"v").put_expiring(b"b", b"f", b"", None, b"v", 9).delete(
        b"a",
        Deletion::Row,
        None,
    );
    let table = (&"t".parse::<TableName>().unwrap()).into();
    let snapshot = SnapshotDescription { name: "s".into(), table: Some("t".into()), ..Default::default() };
    vec![
        get(1, "a"),
        put(1, "a", b"value"),
        increment(1, "c", 5),
        multi(&batch, false),
        multi(&batch, true),
        scan(region(), false),
        scan(RegionSpecifier::named(META_REGION.into()), true),
        frame(1, "GetTableNames", &FindTables { regex: Some("(t|u)+.*".into()), ..Default::default() }, &[]),
        frame(1, "ModifyColumn", &SetFamily { table, family: FamilySchema::from(&Family::new("f")) }, &[]),
        frame(1, "IsSnapshotDone", &OfSnapshot { snapshot }, &[]),
    ]
}

fn damage(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len());
        bytes[at] = [rng.u8(..), bytes[at] ^ 1 << rng.u8(..8), 0, 0xff][rng.usize(..4)];
    }
}

/// Whatever the server answers, it must then close the connection.
fn say(served: &Served, service: Service, bytes: &[u8]) {
    let mut stream = served.connect(service);
    let said = stream.write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write));
    let heard = said.and_then(|()| io::copy(&mut stream, &mut io::sink()));
    assert!(!heard.is_err_and(|error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)));
}

#[test]
fn no_bytes_make_the_server_panic_or_hang() {
    let served = Served::new(|_| {});
    let (mut rng, calls, mut hello) = (Rng::with_seed(7), calls(), Vec::new());
    write_connection_header(&mut hello, &CellCodec::default().header());
    let reads = [zookeeper::GET_DATA, zookeeper::GET_CHILDREN].map(|kind| zookeeper::request(kind, "/hbase/table/t"));
    let mut caller = Caller::new(&served);
    for round in 0..std::env::var("HOWDAH_FUZZ_ROUNDS").map_or(5000, |rounds| rounds.parse().unwrap()) {
        let mut call = calls[round % calls.len()].clone();
        if round % 23 == 0 {
            let conversations = [
                (Service::Master, [&hello[..], &call].concat()),
                (Service::ZooKeeper, [zookeeper::hello(), reads.concat()].concat()),
            ];
            for (service, mut bytes) in conversations {
                damage(&mut bytes, &mut rng);
                say(&served, service, &bytes);
            }
        }
        // Within a whole frame, every call is answered. A panic would close the connection.
        let header = 5 + usize::from(call[4]);
        let message = header + 1 + usize::from(call[header] >> 7);
        damage(&mut call[message..], &mut rng);
        caller.stream.write_all(&call).unwrap();
        assert!(caller.receive().call_id <= 1, "round {round}");
    }
    caller.call::<()>(&put(0, "last", b"v")).unwrap();
}
