//! An output folder appears whole or not at all, whichever call fails and whenever the machine stops.

use std::io::ErrorKind;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;
use std::thread;

use howdah_fs::{LocalFs, MemoryFs, Path, Result, Staging};

const FILES: [&str; 3] = ["part-0", "family/part-1", "_SUCCESS"];
const TARGET: &str = "new/parent/out";

fn publish(target: &Path) -> Result<()> {
    let staging = Staging::begin(target)?;
    staging.path().join("family").mkdir()?;
    FILES.iter().try_for_each(|name| staging.path().join(name).write(name.as_bytes()))?;
    staging.commit()
}

fn names(folder: &Path) -> Vec<String> {
    folder.list().unwrap_or_default().iter().map(|status| status.path.name().to_owned()).collect()
}

/// Whether the target is there. If it is, it must be whole.
fn is_published(target: &Path) -> bool {
    let exists = target.exists().unwrap();
    if exists {
        assert_eq!(names(target), ["_SUCCESS", "family", "part-0"]);
        FILES.iter().for_each(|name| assert_eq!(target.join(name).read().unwrap(), name.as_bytes()));
    }
    exists
}

fn assert_rerun_succeeds(target: &Path) {
    if !is_published(target) {
        publish(target).unwrap();
    }
    assert!(is_published(target));
    assert_eq!(names(&target.parent().unwrap()), [target.name()]);
}

fn calls_to_publish() -> u64 {
    let fs = MemoryFs::new();
    publish(&fs.path(TARGET)).unwrap();
    fs.calls()
}

#[test]
fn a_fault_at_any_call_leaves_nothing() {
    for call in 0..calls_to_publish() {
        let fs = MemoryFs::new();
        let target = fs.path(TARGET);
        fs.fail_at(call, ErrorKind::StorageFull);
        assert_eq!(publish(&target).unwrap_err().kind(), ErrorKind::StorageFull, "call {call}");
        assert_eq!((names(&target.parent().unwrap()), fs.used_bytes()), (vec![], 0), "call {call}");
        assert_rerun_succeeds(&target);
        fs.restart(0);
        assert!(is_published(&target), "call {call}");
    }
}

#[test]
fn a_crash_at_any_call_leaves_all_or_nothing() {
    for call in 0..=calls_to_publish() {
        for seed in 0..30 {
            let fs = MemoryFs::new();
            let target = fs.path(TARGET);
            fs.crash_at(call);
            let acknowledged = publish(&target).is_ok();
            if seed == 1 {
                fs.restart_process()
            } else {
                fs.restart(seed)
            }
            assert!(is_published(&target) || !acknowledged, "call {call}, seed {seed}");
            assert_rerun_succeeds(&target);
        }
    }
}

/// The last sync fails, the process dies while undoing the commit, and the power goes during the next run.
#[test]
fn an_undone_commit_cannot_come_back_in_part() {
    let calls = calls_to_publish();
    for (first, second) in (0..14).flat_map(|first| (0..25).map(move |second| (first, second))) {
        for seed in 0..12 {
            let fs = MemoryFs::new();
            let target = fs.path(TARGET);
            fs.fail_at(calls - 1, ErrorKind::Other);
            fs.crash_at(calls + first);
            assert!(publish(&target).is_err());
            fs.restart_process();
            fs.crash_at(fs.calls() + second);
            let _ = publish(&target);
            fs.restart(seed);
            assert_rerun_succeeds(&target);
        }
    }
}

#[test]
fn a_live_owner_is_left_alone_and_a_dead_one_is_reclaimed() -> Result<()> {
    let fs = MemoryFs::new();
    let target = fs.path("out");
    let live = Staging::begin(&target)?;
    live.path().join("part").write(b"work")?;
    assert!(Staging::begin(&target).unwrap_err().to_string().contains("being written by another job"));
    Staging::reclaim(&target)?;
    assert_eq!(fs.used_bytes(), 4);

    std::mem::forget(live);
    fs.restart_process();
    Staging::reclaim(&target)?;
    assert_eq!(fs.path("/").list()?, []);
    Ok(())
}

#[test]
fn an_existing_target_is_refused_even_if_it_appears_late() -> Result<()> {
    let fs = MemoryFs::new();
    let staging = Staging::begin(&fs.path("out"))?;
    fs.path("out").mkdir()?;
    for error in [staging.commit().unwrap_err(), Staging::begin(&fs.path("out")).unwrap_err()] {
        assert!(error.to_string().starts_with("Output directory /out already exists"), "{error}");
    }
    assert_eq!(names(&fs.path("/")), ["out"]);
    Ok(())
}

fn local(dir: &tempfile::TempDir) -> Path {
    Path::root(Arc::new(LocalFs::default())).join(dir.path().to_str().unwrap())
}

#[test]
fn long_names_stay_apart_and_the_folder_is_an_ordinary_one() -> Result<()> {
    let guard = tempfile::tempdir().unwrap();
    let [first, second] = ["1", "2"].map(|end| local(&guard).join(&("日".repeat(84) + end)));
    let _busy = Staging::begin(&first)?;
    publish(&second)?;
    assert!(is_published(&second));
    let mode = |path: &Path| path.local().unwrap().metadata().unwrap().permissions().mode();
    assert_eq!(mode(&second), mode(&second.join("family")));
    Ok(())
}

#[test]
fn a_link_in_place_of_the_staging_folder_is_not_followed() -> Result<()> {
    let guard = tempfile::tempdir().unwrap();
    let (precious, target) = (local(&guard).join("precious"), local(&guard).join("out"));
    publish(&precious)?;
    let staging = Staging::begin(&target)?.path().clone();
    symlink("precious", staging.local().unwrap()).unwrap();
    publish(&target)?;
    assert!(is_published(&precious) && is_published(&target));
    Ok(())
}

#[test]
fn of_many_rivals_at_most_one_publishes() {
    for _ in 0..30 {
        let guard = tempfile::tempdir().unwrap();
        let target = local(&guard).join(TARGET);
        let results = thread::scope(|s| [(); 6].map(|()| s.spawn(|| publish(&target))).map(|t| t.join().unwrap()));
        assert_eq!(results.iter().flatten().count(), usize::from(is_published(&target)));
        for error in results.into_iter().filter_map(Result::err) {
            assert!(matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::ResourceBusy), "{error}");
        }
        assert_rerun_succeeds(&target);
    }
}
