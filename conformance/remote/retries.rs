//! The rules for sending a call again, through a proxy that loses calls and answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use howdah_client::Settings;
use howdah_client::protocol::{Exception, class};
use howdah_store::{Batch, Change, Condition, Deletion, Error, Result, Row, Scan, Selection, Table};

use super::proxy::{Fault, Proxy};
use super::{create, fill, key, rows};

fn behind_proxy(settings: &Settings, splits: &[&str]) -> (Proxy, Arc<dyn Table>) {
    let proxy = Proxy::default();
    let (_, table) = create(&proxy.client(settings), "retries", splits);
    (proxy, table)
}

/// A third of all calls fail, in one way or another.
fn unreliable(seed: u64) -> impl FnMut(&str, &[u8]) -> Fault {
    let mut random = fastrand::Rng::with_seed(seed);
    move |_, _| match random.u8(..12) {
        0 | 1 => Fault::LoseAnswer,
        2 => Fault::LoseCall,
        3 => Fault::Throw(Exception::passing(class::REGION_TOO_BUSY, "busy")),
        _ => Fault::None,
    }
}

fn increment(table: &dyn Table) -> Result<Row> {
    table.change(b"r", &[Change::Increment { family: b"f".into(), qualifier: b"n".into(), amount: 1 }])
}

fn versions(table: &dyn Table, qualifier: &[u8]) -> Vec<Vec<u8>> {
    let mut row = Row::new();
    table.get(b"r", &Selection { versions: 1000, ..Selection::column(b"f", qualifier) }, &mut row).unwrap();
    row.cells().map(|cell| cell.value.to_vec()).collect()
}

#[track_caller]
fn assert_uncertain<T: std::fmt::Debug>(outcome: Result<T>) {
    assert!(matches!(&outcome, Err(Error::Io(text)) if text.contains("may or may not")), "{outcome:?}");
}

pub fn changes_apply_once(settings: &Settings) {
    let (proxy, table) = behind_proxy(settings, &[]);
    proxy.plan(unreliable(1));
    let mut text = Vec::new();
    for count in 1..=40i64 {
        assert_eq!(increment(&*table).unwrap().value(b"f", b"n"), Some(&count.to_be_bytes()[..]));
        text.push(count as u8);
        let append = Change::Append { family: b"f".into(), qualifier: b"s".into(), bytes: vec![count as u8] };
        assert_eq!(table.change(b"r", &[append]).unwrap().value(b"f", b"s"), Some(&text[..]));
    }
    // The next server would not know the nonce.
    proxy.once(Fault::LoseServer);
    assert_uncertain(increment(&*table));
    assert_eq!(versions(&*table, b"n")[0], 41i64.to_be_bytes());
}

pub fn what_cannot_be_repeated_is_not(settings: &Settings) {
    let (proxy, table) = behind_proxy(settings, &[]);
    let claim = |qualifier: &[u8]| {
        let condition = Condition::Absent { row: b"r".into(), family: b"f".into(), qualifier: qualifier.into() };
        table.check_and_write(&condition, Batch::new().put(b"r", b"f", qualifier, None, b"mine"))
    };
    proxy.once(Fault::LoseAnswer);
    assert_uncertain(claim(b"a"));
    assert_eq!(versions(&*table, b"a"), [b"mine"]);
    proxy.once(Fault::Throw(Exception::passing(class::NOT_SERVING_REGION, "moved")));
    assert!(claim(b"b").unwrap());

    table.write(Batch::new().put(b"r", b"f", b"v", Some(1), b"old").put(b"r", b"f", b"v", Some(2), b"new")).unwrap();
    proxy.once(Fault::LoseAnswer);
    assert_uncertain(table.write(Batch::new().delete(b"r", Deletion::Version(b"f", b"v"), None)));
    assert_eq!(versions(&*table, b"v"), [b"old"]);
}

/// The answers are smaller than a row, so many of the failures come in the middle of one.
pub fn scans_resume(settings: &Settings) {
    let (proxy, table) = behind_proxy(&Settings { scan_size: 700, ..settings.clone() }, &["r0010", "r0025"]);
    proxy.plan(unreliable(2));
    fill(&*table, 40, 7);
    for (is_reversed, limit) in [(false, None), (true, None), (false, Some(17)), (true, Some(17))] {
        let found = rows(&*table, &Scan { is_reversed, limit, ..Scan::default() });
        let keys = (0..limit.unwrap_or(40) as usize).map(|number| key(if is_reversed { 39 - number } else { number }));
        assert_eq!(found.iter().map(Row::key).collect::<Vec<_>>(), keys.collect::<Vec<_>>());
        assert!(found.iter().all(|row| row.cells().map(|cell| cell.key.qualifier[0]).eq(0..7)));
    }

    proxy.once(Fault::None);
    let (mut scanner, mut row) = (table.scan(&Scan::default()).unwrap(), Row::new());
    proxy.plan(|_, _| Fault::LoseCall);
    while let Ok(true) = scanner.next(&mut row) {}
    proxy.once(Fault::None);
    assert!(matches!(scanner.next(&mut row), Err(Error::Unavailable(_))), "a failed scan must not look complete");
}

pub fn retries_are_bounded(settings: &Settings) {
    let (proxy, table) = behind_proxy(&Settings { retries: 4, ..settings.clone() }, &[]);
    let calls = Arc::new(AtomicU32::new(0));
    let always = |fault: Fault| {
        let calls = calls.clone();
        proxy.plan(move |_, _| {
            calls.fetch_add(1, Ordering::Relaxed);
            fault.clone()
        });
    };
    let put = || table.write(Batch::new().put(b"r", b"f", b"q", None, b"v"));
    always(Fault::Throw(Exception::passing(class::REGION_TOO_BUSY, "busy")));
    assert!(matches!(put(), Err(Error::Unavailable(text)) if text.ends_with("busy; gave up after 5 attempts")));
    assert_eq!(calls.swap(0, Ordering::Relaxed), 5);
    always(Fault::LoseAnswer);
    assert_uncertain(put());
    assert_eq!(calls.swap(0, Ordering::Relaxed), 5);
    always(Fault::Throw(Exception::refusal(class::ACCESS_DENIED, "not yours")));
    assert!(matches!(put(), Err(Error::Invalid(text)) if text == "AccessDeniedException: not yours"));
    assert_eq!(calls.swap(0, Ordering::Relaxed), 1);
}

/// The protocol has no checksum, so an answer may be wrong. But the client must neither panic nor hang.
pub fn damaged_answers_end(settings: &Settings) {
    let (proxy, table) = behind_proxy(&Settings { retries: 0, scan_size: 500, ..settings.clone() }, &["r0003"]);
    fill(&*table, 6, 2);
    let (mut random, mut row, mut errors) = (fastrand::Rng::with_seed(3), Row::new(), 0);
    proxy.plan(move |_, _| if random.bool() { Fault::Damage(random.u64(..)) } else { Fault::None });
    for _ in 0..60 {
        let mut batch = Batch::new();
        batch.put(&key(0), b"g", b"", Some(1), b"").put(&key(5), b"g", b"", Some(1), b"");
        let scan = table.scan(&Scan::default()).and_then(|mut scanner| {
            while scanner.next(&mut row)? {}
            Ok(())
        });
        let get = table.get(&key(1), &Selection::default(), &mut row);
        errors += [scan, get, table.write(&batch), increment(&*table).map(drop)].iter().filter(|o| o.is_err()).count();
    }
    assert!(errors > 20, "{errors}");
    proxy.once(Fault::None);
    assert_eq!(rows(&*table, &Scan::default()).len(), 7);
}
