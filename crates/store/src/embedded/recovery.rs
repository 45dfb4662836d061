//! Making a table's head agree with its disk, after a crash, a power loss or a failed write.

use std::collections::HashSet;

use howdah_fs::Path;

use super::document::DRAFT;
use super::head::{Head, Tip};
use super::log::{self, LogReader};
use super::manifest::Manifest;
use crate::{Error, Result};

/// Takes the last manifest and every whole record as committed, cuts off a torn one, and removes what no manifest
/// lists. The caller holds the lock.
pub fn recover(folder: &Path, head: &Head) -> Result<()> {
    let names = list(folder)?;
    let published = head.lower_bound().unwrap_or_default();
    let Some(number) =
        names.iter().filter_map(|name| Manifest::number_in(name)).max().filter(|&last| last >= published.manifest)
    else {
        return Err(Error::damaged(&folder.join(&Manifest::name(published.manifest.max(1))), "it is missing"));
    };
    let manifest = Manifest::read(folder, number)?;
    let last =
        manifest.logs.last().ok_or_else(|| Error::damaged(&folder.join(&Manifest::name(number)), "it lists no log"))?;
    let mut reader = LogReader::open(folder, last, published.position.max(last.start))?;
    let is_torn = reader.find_end()?;

    // What a killed process wrote can be read, but may not be on the disk yet.
    let tip = Tip { manifest: number, position: reader.position };
    if is_torn {
        folder.join(&last.name()).truncate(log::offset(last, tip.position))?;
    } else if tip.position != published.position {
        folder.join(&last.name()).append()?.sync().map_err(Error::failed_sync)?;
    }
    if tip.manifest != published.manifest {
        folder.sync_dir().map_err(Error::failed_sync)?;
    }
    head.publish(tip);
    head.set_dropped(false);
    sweep(folder, &names, &manifest, number).inspect_err(|_| head.begin_change())
}

pub fn list(folder: &Path) -> Result<Vec<String>> {
    Ok(folder.list()?.iter().map(|entry| entry.path.name().into()).collect())
}

/// Removes the manifests, logs and files among `names` that the published manifest does not need.
pub fn sweep(folder: &Path, names: &[String], manifest: &Manifest, number: u64) -> Result<()> {
    let logs = manifest.logs.iter().map(|log| log.name());
    let needed: HashSet<_> =
        manifest.files().map(|file| file.name()).chain(logs).chain([Manifest::name(number)]).collect();
    let is_ours = |name: &str| name == DRAFT || [".manifest", ".log", ".hfile"].iter().any(|end| name.ends_with(end));
    for name in names.iter().filter(|name| is_ours(name) && !needed.contains(*name)) {
        folder.join(name).delete_all()?;
    }
    Ok(())
}
