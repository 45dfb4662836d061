//! A kill, a power loss, a failing call or a full disk at every point of a long piece of work.
//!
//! The work is a list of steps through two handles. Whatever happens, the store must afterwards be as it was after the
//! last step that was acknowledged, or after the one that was under way.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use howdah_fs::MemoryFs;
use howdah_hfile::{Writer, WriterOptions};
use howdah_store::*;

use crate::{contents, files, name, open};

const ROOT: &str = "/home/tables";

/// Each table's cells, or `None` for a disabled one; and each snapshot.
type State = (BTreeMap<TableName, Option<Vec<String>>>, Vec<Snapshot>);

const STEPS: usize = 36;

fn step(disk: &MemoryFs, stores: &[Embedded], n: usize) -> Result<()> {
    let (store, t) = (&stores[n % 2], &name("t"));
    let schema = |families: &[&str]| Schema::new(name("t"), families.iter().map(|&family| Family::new(family)));
    match n {
        0 => store.create_table(schema(&["f", "g"]), Vec::new()),
        7 => store
            .table(t)?
            .change(b"counter", &[Change::Increment { family: b"f".into(), qualifier: b"n".into(), amount: 3 }])
            .map(drop),
        9 => store.take_snapshot(t, "early"),
        12 => store.table(t)?.write(Batch::new().delete(b"row 3", Deletion::Row, Some(100))),
        14 => store.table(t)?.adopt(&[("g".into(), disk.path("/bulk"))], howdah_store::Custody::Lent),
        18 => store.table(t)?.major_compact(),
        20 => store.alter_table(schema(&["f", "g", "h"])),
        22 => store.clone_snapshot("early", &name("copy")),
        24 | 29 => store.set_enabled(t, false),
        25 => store.restore_snapshot("early"),
        26 => store.set_enabled(t, true),
        30 => store.truncate_table(t, false),
        32 => store.delete_snapshot("early"),
        33 => store.set_enabled(&name("copy"), false),
        34 => store.drop_table(&name("copy")),
        // A row in both families, and a cell that each such step replaces.
        _ => {
            let (row, value) = (format!("row {}", n * 5 % 11), [b'a' + n as u8 % 26; 200]);
            let mut batch = Batch::new();
            for (row, family) in [(row.as_bytes(), b"f"), (row.as_bytes(), b"g"), (b"last", b"f")] {
                batch.put(row, family, b"q", Some(n as i64), &value);
            }
            store.table(t)?.write(&batch)
        }
    }
}

fn disk() -> MemoryFs {
    let (disk, mut writer) = (MemoryFs::new(), Writer::new(Vec::new(), &WriterOptions::default()).unwrap());
    let key = Key { row: b"bulk", family: b"g", qualifier: b"", timestamp: 1, kind: CellKind::Put };
    writer.append(&Cell { key, value: b"loaded", tags: &[] }).unwrap();
    disk.path("/bulk").write(&writer.finish().unwrap().0).unwrap();
    disk.path("/").sync_dir().unwrap();
    disk
}

fn two_handles(disk: &MemoryFs) -> Result<[Embedded; 2]> {
    Ok([open(&disk.path(ROOT))?, open(&disk.path(ROOT))?])
}

fn state_in(store: &Embedded) -> Result<State> {
    let cells =
        |table: &TableName| store.describe(table)?.is_enabled.then(|| contents(&*store.table(table)?)).transpose();
    Ok((
        store.tables()?.into_iter().map(|table| Ok((table.clone(), cells(&table)?))).collect::<Result<_>>()?,
        store.snapshots()?,
    ))
}

fn state(disk: &MemoryFs) -> Result<State> {
    state_in(&open(&disk.path(ROOT))?)
}

/// The state before each step, and after the last.
fn states() -> Vec<State> {
    let disk = disk();
    let stores = two_handles(&disk).unwrap();
    let after = (0..STEPS).map(|n| step(&disk, &stores, n).and_then(|()| state(&disk)).unwrap());
    [State::default()].into_iter().chain(after).collect()
}

/// Does the steps until one fails. Returns how many were acknowledged, and the error.
fn work(disk: &MemoryFs, from: usize) -> (usize, Option<Error>) {
    let stores = match two_handles(disk) {
        Ok(stores) => stores,
        Err(error) => return (from, Some(error)),
    };
    (from..STEPS).find_map(|n| Some((n, Some(step(disk, &stores, n).err()?)))).unwrap_or((STEPS, None))
}

fn calls() -> std::ops::Range<u64> {
    let disk = disk();
    let first = disk.calls();
    assert_eq!(work(&disk, 0).0, STEPS);
    first..disk.calls()
}

/// The number of steps that the store shows as done, which must be `acknowledged` or one more.
#[track_caller]
fn check(disk: &MemoryFs, states: &[State], acknowledged: usize, what: &str) -> usize {
    let found = state(disk).unwrap_or_else(|error| panic!("{what}: {error}"));
    let done = (acknowledged..=STEPS.min(acknowledged + 1)).find(|&done| states[done] == found);
    done.unwrap_or_else(|| panic!("{what}: after {acknowledged} steps the store is\n{found:#?}"))
}

#[test]
fn the_power_may_fail_at_any_call_and_again_during_recovery() {
    let states = states();
    for call in calls() {
        let disk = disk();
        disk.crash_at(call);
        let (acknowledged, _) = work(&disk, 0);
        // Losing all that was not synced, or a random part of it.
        disk.restart(if call % 3 == 0 { 0 } else { call });
        disk.crash_at(disk.calls() + call % 29);
        let _ = state(&disk);
        disk.restart(call / 2);
        let done = check(&disk, &states, acknowledged, &format!("power lost at call {call}"));
        if call % 7 == 0 {
            assert_eq!(work(&disk, done).0, STEPS, "call {call}");
            check(&disk, &states, STEPS, &format!("going on after call {call}"));
        }
    }
}

/// Few calls lie between a folder's creation and its listing, so one loss for each would seldom reorder the two.
#[test]
fn a_table_is_never_listed_before_its_folder_exists() {
    let states = states();
    for (call, seed) in (0..).flat_map(|call| (1..12).map(move |seed| (call, seed))) {
        let disk = disk();
        let stores = two_handles(&disk).unwrap();
        disk.crash_at(disk.calls() + call);
        if step(&disk, &stores, 0).is_ok() {
            break;
        }
        disk.restart(seed);
        check(&disk, &states, 0, &format!("power lost at call {call}, with seed {seed}"));
    }
}

/// What a killed process wrote is not durable, so whoever shows it to a reader must sync it first.
#[test]
fn what_is_read_after_a_kill_survives_a_power_loss() {
    let states = states();
    for call in calls() {
        let disk = disk();
        disk.crash_at(call);
        let (acknowledged, _) = work(&disk, 0);
        disk.restart_process();
        let seen = check(&disk, &states, acknowledged, &format!("killed at call {call}"));
        disk.restart(0);
        assert!(state(&disk).unwrap() == states[seen], "killed at call {call}");
    }
}

#[test]
fn any_call_may_fail() {
    let states = states();
    for call in calls() {
        let (disk, what) = (disk(), format!("call {call} failed"));
        disk.fail_at(call, ErrorKind::Other);
        let Ok(stores) = two_handles(&disk) else { continue };
        let Some((failed, error)) = (0..STEPS).find_map(|n| Some((n, step(&disk, &stores, n).err()?))) else {
            drop(stores);
            disk.restart(0);
            check(&disk, &states, STEPS, &what);
            continue;
        };
        assert!(
            matches!(error, Error::Io(_) | Error::Stopped(_)) && error.to_string().contains('/'),
            "{what}: {error}"
        );

        // The handles that saw it still read rightly, and still write unless a sync has failed.
        let done = check(&disk, &states, failed, &what);
        assert!(stores.iter().all(|store| state_in(store).unwrap() == states[done]), "{what}");
        match (done..STEPS.min(done + 4)).find_map(|n| Some((n, step(&disk, &stores, n).err()?))) {
            Some((n, stop)) => {
                assert!(
                    matches!((&error, &stop), (Error::Stopped(_), Error::Stopped(_))),
                    "{what}: {error}; then {stop}"
                );
                disk.restart(call);
                check(&disk, &states, n, &what);
            }
            None => {
                disk.restart(call);
                assert!(state(&disk).unwrap() == states[STEPS.min(done + 4)], "{what}");
            }
        }
    }
}

#[test]
fn the_disk_may_fill_up_at_any_point() {
    let states = states();
    for room in (0..).step_by(97) {
        let (disk, what) = (disk(), format!("room for {room} bytes"));
        disk.set_capacity(disk.used_bytes() + room);
        let (acknowledged, Some(error)) = work(&disk, 0) else { break };
        assert!(matches!(error, Error::Io(_)), "{what}: {error}");
        if acknowledged > 0 {
            check(&disk, &states, acknowledged, &format!("{what}, and still full"));
        }
        disk.set_capacity(u64::MAX);
        let done = check(&disk, &states, acknowledged, &what);
        assert_eq!(work(&disk, done).0, STEPS, "{what}");
        check(&disk, &states, STEPS, &what);
    }
}

#[test]
fn nothing_is_left_over() {
    let disk = disk();
    work(&disk, 0);
    let store = open(&disk.path(ROOT)).unwrap();
    let kinds =
        Vec::from_iter(files(&disk.path(ROOT)).iter().map(|file| file.name().rsplit('.').next().unwrap().to_owned()));
    let count = |kind: &str| kinds.iter().filter(|its| *its == kind).count();
    let hfiles = store.describe(&name("t")).unwrap().files.len();
    assert_eq!(["catalog", "head", "manifest", "log", "hfile"].map(count), [1, 2, 1, 1, hfiles]);
    assert_eq!(kinds.len(), 5 + hfiles);
}
