//! HDFS's attributes, kept as extended attributes of the plain file or folder.
//!
//! | Name | Text | If it is absent |
//! |---|---|---|
//! | `user.howdah.owner` | a name | the user who runs Howdah |
//! | `user.howdah.group` | a name | `supergroup` |
//! | `user.howdah.mode` | octal | 644, or 755 for a folder |
//! | `user.howdah.replication` | decimal | 1 |
//! | `user.howdah.blocksize` | decimal | 134217728 |
//!
//! So they move and vanish with their file in one step, need no privilege, and cannot lock Howdah out. Each is written
//! alone, so two commands cannot undo each other. Most files have none, and cost one system call to ask.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::str::FromStr;

use rustix::fs::{XattrFlags, lgetxattr, llistxattr, lsetxattr};
use rustix::io::Errno;

const PREFIX: &str = "user.howdah.";
/// The most bytes in a value.
const MAX_VALUE: usize = 255;
/// The most bytes in the names of all of a file's extended attributes, other programs' too.
const MAX_NAMES: usize = 4096;

/// The attributes that one file has.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    pub(super) owner: Option<String>,
    pub(super) group: Option<String>,
    pub(super) mode: Option<u32>,
    pub(super) replication: Option<u16>,
    pub(super) block_size: Option<u64>,
}

impl Record {
    pub(super) fn read(file: &str) -> io::Result<Record> {
        let (mut record, mut names) = (Record::default(), [0; MAX_NAMES]);
        let len = match llistxattr(file, &mut names) {
            Err(Errno::NOTSUP) => 0,
            len => len?,
        };
        for name in names[..len].split(|&byte| byte == 0).filter_map(|name| str::from_utf8(name).ok()) {
            match name.strip_prefix(PREFIX) {
                Some("owner") => record.owner = Some(value(file, name, parsed)?),
                Some("group") => record.group = Some(value(file, name, parsed)?),
                Some("mode") => record.mode = Some(value(file, name, |text| u32::from_str_radix(text, 8).ok())?),
                Some("replication") => record.replication = Some(value(file, name, parsed)?),
                Some("blocksize") => {
                    record.block_size = Some(value(file, name, |text| parsed(text).filter(|&n| n > 0))?)
                }
                _ => {}
            }
        }
        Ok(record)
    }

    /// Stores the attributes that are present, and leaves the file's others alone.
    pub(super) fn write(&self, file: &str) -> io::Result<()> {
        store(file, "owner", self.owner.as_ref())?;
        store(file, "group", self.group.as_ref())?;
        store(file, "mode", self.mode.map(|mode| format!("{mode:o}")))?;
        store(file, "replication", self.replication)?;
        store(file, "blocksize", self.block_size)
    }
}

fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

fn value<T>(file: &str, name: &str, parse: impl Fn(&str) -> Option<T>) -> io::Result<T> {
    let mut bytes = [0; MAX_VALUE];
    let len = lgetxattr(file, name, &mut bytes)?;
    let damaged = || io::Error::new(ErrorKind::InvalidData, format!("the attribute {name} of {file} is damaged"));
    str::from_utf8(&bytes[..len]).ok().and_then(parse).ok_or_else(damaged)
}

fn store(file: &str, name: &str, value: Option<impl Display>) -> io::Result<()> {
    let Some(text) = value.map(|value| value.to_string()) else { return Ok(()) };
    if text.len() > MAX_VALUE {
        return Err(io::Error::new(ErrorKind::InvalidInput, format!("the {name} is longer than {MAX_VALUE} bytes")));
    }
    lsetxattr(file, format!("{PREFIX}{name}"), text.as_bytes(), XattrFlags::empty()).map_err(|errno| match errno {
        Errno::NOTSUP => io::Error::new(
            ErrorKind::Unsupported,
            format!("its {name} is kept in an extended attribute, which this disk lacks; move HOWDAH_HOME to another"),
        ),
        _ => errno.into(),
    })
}
