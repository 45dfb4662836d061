use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::MetadataExt;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;

/// Entries are a type, a name, and the content or a link's target. Names go in unchecked.
fn tar_of(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(kind, name, text) in entries {
        let mut header = tar::Header::new_gnu();
        let (content, target) = if kind.is_file() { (text, "") } else { ("", text) };
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_link_name_literal(target).unwrap();
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_mode(0o400);
        header.set_mtime(86_400);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip_of(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let (mut writer, options) = (zip::ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for &(kind, name, text) in entries {
        match kind {
            EntryType::Directory => writer.add_directory(name, options).unwrap(),
            EntryType::Symlink => writer.add_symlink(name, text, options).unwrap(),
            _ => writer.start_file(name, options).map(|()| writer.write_all(text.as_bytes()).unwrap()).unwrap(),
        }
    }
    writer.finish().unwrap().into_inner()
}

/// Unpacks into `in` of a new folder, and checks that nothing appeared beside it.
fn unpacked(limits: Limits, name: &str, bytes: &[u8]) -> Result<TempDir> {
    let dir = TempDir::new().unwrap();
    let file = dir.path().join("packed");
    fs::write(&file, bytes).unwrap();
    let result = unpack_within(limits, &file, name, &dir.path().join("in"));
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 2);
    assert_eq!(fs::read(file).unwrap(), bytes);
    result.map(|()| dir)
}

const ENVIRONMENT: [(EntryType, &str, &str); 4] = [
    (EntryType::Directory, "./empty/", ""),
    (EntryType::Regular, "bin/tool", "echo"),
    (EntryType::Symlink, "bin/alias", "tool"),
    (EntryType::Symlink, "bin/shell", "/bin/sh"),
];

#[test]
fn the_extension_decides() {
    assert!(["a.zip", "a.JAR", "a.tar", "a.Tar.gz", "a.tgz"].into_iter().all(is_archive));
    assert!(!["a", "tar", "a.gz", "a.tar.bz2", "a.zip.txt"].into_iter().any(is_archive));
}

#[test]
fn programs_and_links_work() {
    for (name, bytes) in [("a.tar", tar_of(&ENVIRONMENT)), ("a.zip", zip_of(&ENVIRONMENT))] {
        let dir = unpacked(LIMITS, name, &bytes).unwrap();
        let path = |name| dir.path().join("in").join(name);
        assert!(path("empty").is_dir());
        assert_eq!(fs::read(path("bin/alias")).unwrap(), b"echo");
        assert_eq!(fs::read_link(path("bin/shell")).unwrap(), Path::new("/bin/sh"));
        assert_eq!(path("bin/tool").metadata().unwrap().mode() & 0o700, 0o700);
    }
}

#[test]
fn a_tar_file_keeps_times_and_hard_links() {
    let dir = unpacked(LIMITS, "a.tar", &tar_of(&[(EntryType::Regular, "/a", "x"), (EntryType::Link, "b", "a")]));
    let link = dir.unwrap().path().join("in/b").metadata().unwrap();
    assert_eq!((link.mtime(), link.nlink()), (86_400, 2));
}

#[test]
fn nothing_is_written_outside() {
    use EntryType::{Link, Regular, Symlink};
    for entries in [
        &[(Regular, "../out", "x")][..],
        &[(Symlink, "up", ".."), (Regular, "up/out", "x")],
        &[(Symlink, "up", ".."), (Symlink, "up/out", "x")],
    ] {
        for (name, bytes) in [("a.tar", tar_of(entries)), ("a.zip", zip_of(entries))] {
            assert!(unpacked(LIMITS, name, &bytes).unwrap_err().to_string().contains("could lead out"));
        }
    }
    assert!(unpacked(LIMITS, "a.tar", &tar_of(&[(Link, "a", "../packed")])).is_err());
    unpacked(LIMITS, "a.tar", &tar_of(&[(Symlink, "a", "../packed"), (Regular, "a", "x")])).unwrap();
}

#[test]
fn stops_at_the_limits() {
    let bytes = zip_of(&ENVIRONMENT);
    unpacked(Limits { entries: 4, bytes: 4 }, "a.zip", &bytes).unwrap();
    for limits in [Limits { entries: 3, bytes: 4 }, Limits { entries: 4, bytes: 3 }] {
        assert!(unpacked(limits, "a.zip", &bytes).unwrap_err().to_string().contains("more than"));
    }
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let entries = [(EntryType::Regular, "a", "some text")];
    assert!(unpacked(LIMITS, "a.tar", &tar_of(&entries)[..515]).is_err());
    assert!(unpacked(LIMITS, "a.zip", &zip_of(&entries)[..40]).is_err());
    assert!(unpacked(LIMITS, "a.tgz", &tar_of(&entries)).is_err());
}
