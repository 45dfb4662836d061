//! The faults that `MemoryFs` simulates. Other crash tests are only as strict as these.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};

use howdah_fs::{MemoryFs, Result};

/// Every state in which a power loss after `work` leaves the files at `paths`.
fn outcomes<const N: usize>(paths: [&str; N], work: impl Fn(&MemoryFs) -> Result<()>) -> BTreeSet<[Option<String>; N]> {
    let outcome = |seed| {
        let fs = MemoryFs::new();
        work(&fs).unwrap();
        fs.restart(seed);
        paths.map(|path| fs.path(path).read().ok().map(|bytes| String::from_utf8(bytes).unwrap()))
    };
    (0..300).map(outcome).collect()
}

fn text(text: &str) -> Option<String> {
    Some(text.to_owned())
}

#[test]
fn a_synced_file_needs_its_folder_synced_too() {
    assert_eq!(outcomes(["a"], |fs| fs.path("a").write(b"x")), [[None], [text("x")]].into());
    let both = |fs: &MemoryFs| fs.path("a").write(b"x").and_then(|()| fs.path("/").sync_dir());
    assert_eq!(outcomes(["a"], both), [[text("x")]].into());
}

#[test]
fn unsynced_bytes_are_lost_cut_or_zeroed() {
    let seen = outcomes(["a"], |fs| {
        let mut file = fs.path("a").create()?;
        file.write_all(b"x").and_then(|()| file.sync()).and_then(|()| file.write_all(b"y")).unwrap();
        fs.path("/").sync_dir()
    });
    assert_eq!(seen, [[text("x")], [text("x\0")], [text("xy")]].into());
}

#[test]
fn unsynced_names_reach_the_disk_in_any_order() {
    assert_eq!(outcomes(["a", "b"], |fs| fs.path("a").write(b"").and_then(|()| fs.path("b").write(b""))).len(), 4);
}

#[test]
fn a_rename_happens_whole_or_not_at_all() {
    let seen = outcomes(["d/new", "old"], |fs| {
        fs.path("d").mkdirs_synced()?;
        fs.path("d/new").write(b"2")?;
        fs.path("old").write(b"1")?;
        fs.path("d").sync_dir()?;
        fs.path("/").sync_dir()?;
        fs.path("d/new").replace(&fs.path("old"))
    });
    assert_eq!(seen, [[text("2"), text("1")], [None, text("2")]].into());
}

#[test]
fn a_killed_process_keeps_its_writes_and_loses_its_handles() -> Result<()> {
    let fs = MemoryFs::new();
    let mut file = fs.path("a").create()?;
    file.write_all(b"abc").unwrap();
    let (old_lock, scratch) = (fs.path("a").try_lock()?, fs.path("/").scratch()?);
    scratch.write_all_at(b"spill", 0).unwrap();
    assert_eq!(fs.used_bytes(), 8);

    fs.restart_process();
    assert_eq!((fs.path("a").read()?, fs.used_bytes()), (b"abc".into(), 3));
    assert!(file.write_all(b"d").is_err());
    let new_lock = fs.path("a").try_lock()?;
    drop((old_lock, scratch, file));
    assert!(new_lock.is_some() && fs.path("a").try_lock()?.is_none());

    fs.restart(0);
    assert_eq!((fs.path("a").exists()?, fs.used_bytes()), (false, 0));
    Ok(())
}

#[test]
fn a_full_disk_has_room_again_once_a_file_is_deleted_and_closed() -> Result<()> {
    let fs = MemoryFs::new();
    fs.set_capacity(4);
    assert_eq!(fs.path("a").write(b"too long").unwrap_err().kind(), ErrorKind::StorageFull);
    assert_eq!(fs.path("a").read()?, b"too ");
    let open = fs.path("a").open()?;
    fs.path("a").delete()?;
    assert_eq!(fs.path("/").scratch()?.write_all_at(b"x", 0).unwrap_err().kind(), ErrorKind::StorageFull);
    drop(open);
    fs.path("b").write(b"fits")
}

#[test]
fn a_fault_hits_one_call_and_a_crash_all_later_ones() {
    let fs = MemoryFs::new();
    fs.fail_at(1, ErrorKind::PermissionDenied);
    fs.crash_at(3);
    let results = [(); 5].map(|()| fs.path("/").status().err().map(|e| e.kind()));
    assert_eq!(
        results,
        [None, Some(ErrorKind::PermissionDenied), None, Some(ErrorKind::Other), Some(ErrorKind::Other)]
    );
    assert_eq!(fs.calls(), 5);
}
