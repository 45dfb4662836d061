//! The owner, permissions and times of local files.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::time::{SystemTime, UNIX_EPOCH};

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_OMIT, statvfs, utimensat};
use uzers::{Groups, Users, UsersCache};

use crate::{Attributes, Change, Space};

/// The bits that Hadoop knows.
const MODE_BITS: u32 = 0o1777;
const SET_ID_BITS: u32 = 0o6000;

thread_local! {
    /// A look-up may ask a directory server, and a listing needs two for each line.
    static NAMES: UsersCache = UsersCache::new();
}

pub(super) fn read(path: &str) -> io::Result<Attributes> {
    let metadata = fs::metadata(path)?;
    let (uid, gid) = (metadata.uid(), metadata.gid());
    let (owner, group) = NAMES.with(|names| (names.get_user_by_uid(uid), names.get_group_by_gid(gid)));
    Ok(Attributes {
        owner: owner.map_or_else(|| uid.to_string(), |user| user.name().to_string_lossy().into_owned()),
        group: group.map_or_else(|| gid.to_string(), |group| group.name().to_string_lossy().into_owned()),
        mode: metadata.mode() & MODE_BITS,
        replication: (!metadata.is_dir()).into(),
        accessed: metadata.accessed()?,
    })
}

/// Replication means nothing here, and is ignored as it is by Hadoop.
pub(super) fn change(path: &str, change: &Change) -> io::Result<()> {
    let uid = id("user", &change.owner, |names, name| Some(names.get_user_by_name(name)?.uid()))?;
    let gid = id("group", &change.group, |names, name| Some(names.get_group_by_name(name)?.gid()))?;
    if uid.or(gid).is_some() {
        chown(path, uid, gid)?;
    }
    if let Some(mode) = change.mode {
        // As with chmod(1), a shared folder goes on passing its group to new files.
        let old = fs::metadata(path)?;
        let kept = if old.is_dir() { old.mode() & SET_ID_BITS } else { 0 };
        fs::set_permissions(path, Permissions::from_mode(mode & MODE_BITS | kept))?;
    }
    if change.modified.or(change.accessed).is_some() {
        let times =
            Timestamps { last_access: timespec(change.accessed)?, last_modification: timespec(change.modified)? };
        utimensat(CWD, path, &times, AtFlags::empty())?;
    }
    Ok(())
}

fn id(kind: &str, name: &Option<String>, find: fn(&UsersCache, &str) -> Option<u32>) -> io::Result<Option<u32>> {
    let Some(name) = name else { return Ok(None) };
    let unknown = || io::Error::new(ErrorKind::InvalidInput, format!("this machine has no {kind} named {name}"));
    NAMES.with(|names| find(names, name)).or_else(|| name.parse().ok()).ok_or_else(unknown).map(Some)
}

fn timespec(time: Option<SystemTime>) -> io::Result<Timespec> {
    let Some(time) = time else { return Ok(Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT }) };
    let converted = match time.duration_since(UNIX_EPOCH) {
        Ok(after) => Timespec::try_from(after),
        Err(before) => Timespec::try_from(before.duration()).map(|span| -span),
    };
    converted.map_err(io::Error::other)
}

pub(super) fn space(path: &str) -> io::Result<Space> {
    let disk = statvfs(path)?;
    let bytes = |blocks: u64| blocks.saturating_mul(disk.f_frsize);
    let used = bytes(disk.f_blocks.saturating_sub(disk.f_bfree));
    Ok(Space { capacity: bytes(disk.f_blocks), used, available: bytes(disk.f_bavail) })
}
