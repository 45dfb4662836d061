//! Writes, their retries, and calls that share a connection.

use std::collections::BTreeSet;
use std::io::Write;
use std::thread;

use howdah_client::protocol::admin::master::OfTable;
use howdah_client::protocol::*;
use howdah_store::{Batch, Family, Schema};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Caller, frame, get, increment, multi, put, row_of};
use crate::served::Served;

#[test]
fn calls_that_are_sent_at_once_are_each_answered_once() {
    let served = Served::new(|_| {});
    let mut caller = Caller::new(&served);
    let list = |id| frame(id, "GetTableNames", &(), &[]);
    let calls = (0..4000).flat_map(|id| match id % 4 {
        0 => increment(id, "count", 0),
        1 => put(id, "large", &[0; 10_000]),
        2 if id % 100 == 2 => list(id),
        _ => get(id, "count"),
    });
    let (calls, mut stream) = (Vec::from_iter(calls), caller.stream.try_clone().unwrap());
    let sender = thread::spawn(move || stream.write_all(&calls).unwrap());
    let answered: BTreeSet<_> = (0..4000)
        .map(|_| caller.receive())
        .filter(|answer| answer.outcome.is_ok())
        .map(|answer| answer.call_id)
        .collect();
    sender.join().unwrap();
    assert_eq!(answered, (0..4000).collect());
    assert_eq!(caller.value("count").unwrap(), 1000i64.to_be_bytes());
}

#[test]
fn a_retried_increment_is_applied_once_unless_it_failed() {
    let served = Served::new(|_| {});
    let count = |nonce| {
        let (response, cells) = Caller::new(&served).call::<MutateResponse>(&increment(0, "a", nonce))?;
        Ok::<_, Exception>(row_of(&response.result.unwrap(), &cells).value(b"f", b"q").unwrap()[7])
    };
    assert_eq!([7, 7, 8, 7].map(count), [Ok(1), Ok(1), Ok(2), Ok(2)]);
    served.store.set_enabled(&"t".parse().unwrap(), false).unwrap();
    assert!(count(9).is_err_and(|exception| exception.class == class::NOT_SERVING_REGION && !exception.is_final));
    served.store.set_enabled(&"t".parse().unwrap(), true).unwrap();
    assert_eq!(count(9), Ok(3));
}

#[test]
fn a_wrong_put_fails_alone_unless_the_batch_is_atomic() {
    let served = Served::new(|_| {});
    let (mut caller, mut batch) = (Caller::new(&served), Batch::new());
    batch.put(b"a", b"f", b"q", None, b"1").put(b"b", b"none", b"q", None, b"2").put(b"c", b"f", b"q", None, b"3");

    let (response, _) = caller.call::<MultiResponse>(&multi(&batch, true)).unwrap();
    assert_eq!(response.regions[0].exception.as_ref().unwrap().name, class::NO_SUCH_FAMILY);
    assert_eq!(caller.value("a"), None);

    let (response, _) = caller.call::<MultiResponse>(&multi(&batch, false)).unwrap();
    let failed: Vec<_> =
        response.regions[0].results.iter().map(|result| (result.index, result.exception.is_some())).collect();
    assert_eq!(failed, [(0, false), (1, true), (2, false)]);
    assert_eq!(["a", "c"].map(|row| caller.value(row)), [Some(b"1".into()), Some(b"3".into())]);
}

#[test]
fn a_table_that_is_made_again_is_served_again() {
    let (served, name) = (Served::new(|_| {}), "t".parse().unwrap());
    let mut caller = Caller::new(&served);
    caller.call::<()>(&put(0, "a", b"old")).unwrap();
    served.store.set_enabled(&name, false).and_then(|()| served.store.drop_table(&name)).unwrap();
    assert_eq!(caller.call::<()>(&put(0, "a", b"lost")).unwrap_err().class, class::NOT_SERVING_REGION);
    let state = frame(0, "GetTableState", &OfTable { table: (&name).into() }, &[]);
    assert_eq!(caller.call::<()>(&state).unwrap_err().class, class::TABLE_NOT_FOUND);

    served.store.create_table(Schema::new(name, [Family::new("f")]), Vec::new()).unwrap();
    assert_eq!(caller.value("a"), None);
    caller.call::<()>(&put(0, "a", b"new")).unwrap();
    assert_eq!(caller.value("a").unwrap(), b"new");
}

#[test]
fn what_is_too_large_or_unknown_is_refused_and_the_connection_goes_on() {
    let served = Served::new(|options| options.limits.request_size = 100_000);
    let mut caller = Caller::new(&served);
    assert_eq!(caller.call::<()>(&put(0, "a", &[0; 5_000_000])).unwrap_err().class, class::REQUEST_TOO_BIG);
    let unknown = caller.call::<()>(&frame(0, "MoveRegion", &(), &[])).unwrap_err();
    assert!(unknown.is_final && unknown.message.contains("MoveRegion"), "{unknown}");
    assert_eq!(caller.value("a"), None);
}

#[test]
fn stalled_clients_do_not_disturb_others() {
    let served = Served::new(|_| {});
    let mut caller = Caller::new(&served);
    caller.call::<()>(&put(0, "large", &[0; 1 << 20])).unwrap();
    let (mut half_sent, mut deaf) = (Caller::new(&served), Caller::new(&served));
    half_sent.stream.write_all(&put(0, "a", &[0; 1 << 20])[..500_000]).unwrap();
    deaf.stream.write_all(&get(0, "large").repeat(500)).unwrap();
    for n in 0..100 {
        caller.call::<()>(&put(0, "a", &[n])).unwrap();
        assert_eq!(caller.value("a").unwrap(), [n]);
    }
}

#[test]
fn a_thousand_connections_write_at_once() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.current.max(Some(8000)), ..limit }).unwrap();
    let served = Served::new(|_| {});
    let mut callers = Vec::from_iter((0..1000).map(|_| Caller::new(&served)));
    callers.iter_mut().for_each(|caller| caller.stream.write_all(&increment(0, "count", 0)).unwrap());
    assert!(callers.iter_mut().all(|caller| caller.receive().outcome.is_ok()));
    assert!(callers.iter_mut().all(|caller| caller.value("count").unwrap() == 1000i64.to_be_bytes()));
}
