//! A fault at every call of every copy: no half copy appears, and no source is lost.

use std::io::ErrorKind;

use howdah_conf::Configuration;
use howdah_fs::{MemoryFs, Resolver};
use howdah_fsshell::{Shell, Streams};

const SOURCES: [(&str, &str); 4] = [("/a", "first"), ("/b", "second"), ("/d/x", "third"), ("/d/e/y", "fourth")];
const OLD: &str = "old";

/// A command, and the files that it makes with their content.
const CASES: [(&str, &[(&str, &str)]); 6] = [
    ("-put /a /b /out", &[("/out/a", "first"), ("/out/b", "second")]),
    ("-get -f /a /out/old", &[("/out/old", "first")]),
    ("-cp /d /out", &[("/out/d/x", "third"), ("/out/d/e/y", "fourth")]),
    ("-getmerge /a /d /out/old", &[("/out/old", "firstthird")]),
    ("-moveFromLocal /a /b /out", &[("/out/a", "first"), ("/out/b", "second")]),
    ("-moveFromLocal /d /out", &[("/out/d/x", "third"), ("/out/d/e/y", "fourth")]),
];

fn disk() -> MemoryFs {
    let disk = MemoryFs::new();
    for (path, content) in SOURCES.into_iter().chain([("/out/old", OLD)]) {
        let (file, folder) = (disk.path(path), disk.path(path).join(".."));
        folder.mkdirs_synced().and_then(|()| file.write(content.as_bytes())).and_then(|()| folder.sync_dir()).unwrap();
    }
    disk
}

fn run(disk: &MemoryFs, line: &str) -> u8 {
    let streams = Streams { input: &mut &b""[..], output: &mut Vec::new(), errors: &mut Vec::new() };
    let args: Vec<_> = line.split(' ').map(String::from).collect();
    Shell::new(Configuration::default(), Resolver::in_memory(disk), streams).run(&args)
}

fn content(disk: &MemoryFs, path: &str) -> Option<String> {
    disk.path(path).read().ok().map(|bytes| String::from_utf8(bytes).unwrap())
}

fn check(disk: &MemoryFs, line: &str, copies: &[(&str, &str)], status: u8) {
    for (path, whole) in copies {
        let (found, before) = (content(disk, path), (*path == "/out/old").then_some(OLD));
        let is_untouched = found.as_deref() == before && !disk.path("/out/d").exists().unwrap();
        assert!(found.as_deref() == Some(whole) || status != 0 && is_untouched, "{line}: {path} holds {found:?}");
    }
    for (path, whole) in SOURCES {
        let has_moved = line.starts_with("-move") && content(disk, &format!("/out{path}")).as_deref() == Some(whole);
        assert!(has_moved || content(disk, path).as_deref() == Some(whole), "{line}: {path} is lost");
    }
}

#[test]
fn every_fault_and_power_loss_leaves_whole_files() {
    for (line, copies) in CASES {
        let clean = disk();
        let first = clean.calls();
        assert_eq!(run(&clean, line), 0, "{line}");
        for call in first..=clean.calls() {
            for seed in 0..6 {
                let disk = disk();
                if seed % 2 == 0 {
                    disk.crash_at(call)
                } else {
                    disk.fail_at(call, ErrorKind::Other)
                }
                let status = run(&disk, line);
                disk.restart(seed / 2 * call);
                check(&disk, line, copies, status);
            }
        }
    }
}

#[test]
fn a_full_disk_gets_its_space_back() {
    for (line, copies) in CASES {
        let disk = disk();
        let used = disk.used_bytes();
        disk.set_capacity(used + 3);
        assert_eq!((run(&disk, line), disk.used_bytes()), (1, used), "{line}");
        check(&disk, line, copies, 1);
    }
}

#[test]
fn the_next_copy_reclaims_what_a_killed_one_left() {
    let first = disk().calls();
    for call in first..first + 30 {
        let disk = disk();
        disk.crash_at(call);
        run(&disk, "-put /a /out");
        disk.restart_process();
        assert_eq!(run(&disk, "-put /b /out"), 0);
        assert_eq!(disk.path("/out").list_where(|name| name.starts_with('.')).unwrap(), []);
    }
}

#[test]
fn more_files_than_one_batch_are_all_durable() {
    let disk = disk();
    (0..300).for_each(|n| disk.path(&format!("/d/e/{n}")).write(n.to_string().as_bytes()).unwrap());
    assert_eq!([run(&disk, "-cp /d/e/* /out"), run(&disk, "-cp /d/e /out")], [0, 0]);
    disk.restart(0);
    for (n, folder) in (0..300).flat_map(|n| [(n, "/out"), (n, "/out/e")]) {
        assert_eq!(content(&disk, &format!("{folder}/{n}")), Some(n.to_string()));
    }
}

#[test]
fn any_arguments_give_one_of_three_statuses() {
    let commands = "-ls -put -get -cp -mv -rm -rmdir -mkdir -find -stat -chmod -chown -text -tail -du -touch -truncate";
    let words = r"/a /d /out / . - -- -R -r -p -pé -t -name %é % u+é 777 [ {a,d} * \ é :  0 -1 file:/a x://y/";
    let (mut rng, disk) = (fastrand::Rng::with_seed(1), disk());
    for _ in 0..3000 {
        let count = rng.usize(..5);
        let mut pick = |list: &'static str| rng.choice(list.split(' ').collect::<Vec<_>>()).unwrap();
        let line = [pick(commands)].into_iter().chain((0..count).map(|_| pick(words))).collect::<Vec<_>>().join(" ");
        assert!(matches!(run(&disk, &line), 0 | 1 | 255), "{line}");
    }
}
