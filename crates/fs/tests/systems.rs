//! One suite for every file system, and what only the local one has: links, pipes and odd names.

use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::symlink;
use std::sync::Arc;

use howdah_fs::{Kind, LocalFs, MemoryFs, Path, Reader, Result};

fn local() -> (tempfile::TempDir, Path) {
    let dir = tempfile::tempdir().unwrap();
    let path = Path::root(Arc::new(LocalFs::default())).join(dir.path().to_str().unwrap());
    (dir, path)
}

fn on_each(test: impl Fn(&Path) -> Result<()>) {
    let (_guard, dir) = local();
    test(&dir).unwrap();
    test(&MemoryFs::new().path("/")).unwrap();
}

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|e| e.kind())
}

/// Every path below `dir`, with the bytes of each file.
fn tree(dir: &Path) -> Vec<(String, Option<Vec<u8>>)> {
    let mut all = Vec::new();
    for status in dir.list().unwrap() {
        let name = status.path.name();
        all.push((name.to_owned(), status.path.read().ok()));
        if status.kind == Kind::Dir {
            all.extend(tree(&status.path).into_iter().map(|(below, bytes)| (format!("{name}/{below}"), bytes)));
        }
    }
    all
}

#[test]
fn files_are_written_once_and_read_anywhere() {
    on_each(|dir| {
        let file = dir.join("at-12:00 é");
        file.write(b"hello world")?;
        assert_eq!(kind(file.create()), Some(ErrorKind::AlreadyExists));
        let status = file.status()?;
        assert_eq!((status.len, status.kind, status.block_size), (11, Kind::File, 32 << 20));

        let opened = file.open()?;
        file.delete()?;
        let mut rest = String::new();
        Reader::new(opened.clone(), 6).read_to_string(&mut rest).unwrap();
        assert_eq!((opened.size(), rest.as_str()), (11, "world"));
        assert_eq!(opened.read_at(&mut [0; 4], 99).unwrap(), 0);
        let short = opened.read_exact_at(&mut [0; 4], 9).unwrap_err();
        assert_eq!(short.kind(), ErrorKind::UnexpectedEof);
        assert!(short.to_string().starts_with(&format!("cannot read {file}: ")), "{short}");
        assert!(file.open().err().unwrap().to_string().starts_with(&format!("cannot open {file}: ")));
        Ok(())
    });
}

#[test]
fn a_long_file_is_whole() {
    on_each(|dir| {
        let block: Vec<u8> = (0..=250).cycle().take(3_000_001).collect();
        let mut file = dir.join("long").create()?;
        (0..3).for_each(|_| file.write_all(&block).unwrap());
        file.sync().unwrap();
        assert!(dir.join("long").read()? == block.repeat(3));
        Ok(())
    });
}

#[test]
fn rename_never_replaces() {
    on_each(|dir| {
        let [a, b, x, y] = ["a", "b", "x", "y"].map(|name| dir.join(name));
        a.mkdirs()?;
        b.mkdirs()?;
        x.write(b"x")?;
        y.write(b"y")?;
        assert_eq!(kind(a.rename(&b)), Some(ErrorKind::AlreadyExists));
        assert_eq!(kind(x.rename(&y)), Some(ErrorKind::AlreadyExists));
        x.replace(&y)?;
        y.rename(&a.join("z"))?;
        assert_eq!(tree(dir), [("a".into(), None), ("a/z".into(), Some(b"x".into())), ("b".into(), None)]);
        Ok(())
    });
}

#[test]
fn a_lock_has_one_holder_and_follows_a_rename() {
    on_each(|dir| {
        dir.join("folder").mkdir()?;
        for name in ["folder", "absent"] {
            let (path, moved) = (dir.join(name), dir.join(&format!("{name}2")));
            let lock = path.try_lock()?.unwrap();
            assert!(path.try_lock()?.is_none());
            path.rename(&moved)?;
            assert!(moved.try_lock()?.is_none());
            drop(lock);
            assert!(moved.try_lock()?.is_some());
        }
        Ok(())
    });
}

#[test]
fn scratch_files_have_no_name() {
    on_each(|dir| {
        let scratch = dir.scratch()?;
        scratch.write_all_at(b"end", 4).unwrap();
        scratch.write_all_at(b"a", 0).unwrap();
        let mut bytes = [9; 7];
        scratch.read_exact_at(&mut bytes, 0).unwrap();
        assert_eq!((&bytes, scratch.size()), (b"a\0\0\0end", 7));
        assert_eq!(dir.list()?, []);
        Ok(())
    });
}

#[test]
fn random_operations_agree() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (_guard, real) = local();
        let model = MemoryFs::new().path("/");
        for step in 0..80u8 {
            let mut name = || (0..rng.usize(1..4)).map(|_| rng.choice(["a/", "b/", "c/"]).unwrap()).collect::<String>();
            let (from, to, operation) = (name(), name(), rng.u8(..9));
            let run = |root: &Path| {
                let (from, to) = (root.join(&from), root.join(&to));
                match operation {
                    0 => from.create().map(|mut file| file.write_all(&[step]).unwrap()),
                    1 => from.mkdirs(),
                    2 => from.mkdir(),
                    3 => from.rename(&to),
                    4 => from.replace(&to),
                    5 => from.delete(),
                    6 => from.delete_all(),
                    7 => from.list().map(drop),
                    _ => from.open().map(drop),
                }
            };
            let (expected, got) = (kind(run(&real)), kind(run(&model)));
            // Where a rename is wrong in two ways, systems differ in which they report.
            let agree = if matches!(operation, 3 | 4) { expected.is_some() == got.is_some() } else { expected == got };
            assert!(agree, "seed {seed}: operation {operation} on {from} and {to}: {expected:?}, {got:?}");
        }
        assert_eq!(tree(&real), tree(&model), "seed {seed}");
    }
}

#[test]
fn links_are_followed_except_by_deletion() -> Result<()> {
    let (guard, dir) = local();
    dir.join("data").mkdir()?;
    dir.join("data/file").write(b"abc")?;
    dir.join("links").mkdir()?;
    symlink("../data", guard.path().join("links/folder")).unwrap();
    symlink("../data/file", guard.path().join("links/file")).unwrap();
    let listed: Vec<_> = dir.join("links").list()?.iter().map(|status| (status.kind, status.len)).collect();
    assert_eq!(listed, [(Kind::File, 3), (Kind::Dir, 0)]);

    symlink("nowhere", guard.path().join("links/broken")).unwrap();
    assert!(dir.join("links").list().unwrap_err().to_string().contains("links/broken: it is a broken link to nowhere"));
    dir.join("links/folder").delete_all()?;
    dir.join("links").delete_all()?;
    assert_eq!(tree(&dir), [("data".into(), None), ("data/file".into(), Some(b"abc".into()))]);
    Ok(())
}

#[test]
fn a_pipe_is_a_stream() -> Result<()> {
    use std::os::fd::AsRawFd;

    let (reader, mut writer) = std::io::pipe().unwrap();
    let path = Path::root(Arc::new(LocalFs::default())).join(&format!("dev/fd/{}", reader.as_raw_fd()));
    assert_eq!(path.status()?.kind, Kind::Stream);
    assert_eq!(kind(path.open()), Some(ErrorKind::NotSeekable));
    let mut stream = path.open_stream()?;
    writer.write_all(b"piped").unwrap();
    drop(writer);
    assert_eq!(std::io::read_to_string(&mut stream).unwrap(), "piped");
    Ok(())
}

/// macOS does not let such a name be made.
#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_text_is_an_error_when_wanted() {
    use std::os::unix::ffi::OsStrExt;

    let (guard, dir) = local();
    std::fs::write(guard.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9")), "").unwrap();
    assert!(dir.list().unwrap_err().to_string().contains(r#""caf\xE9", is not UTF-8"#));
    assert_eq!(dir.list_where(|name| name.ends_with(".txt")).unwrap(), []);
}
