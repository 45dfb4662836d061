//! The output folders of the jobs that are running. The JVM writes in their staging folders: see `JobOutput.java`.

use std::collections::HashMap;
use std::io;

use howdah_fs::{Path, Staging};

use super::wire::malformed;

/// By the URI of the target. Those that are dropped are discarded.
#[derive(Default)]
pub(super) struct Outputs(HashMap<String, Staging>);

impl Outputs {
    pub(super) fn begin(&mut self, target: &Path) -> io::Result<Path> {
        let staging = Staging::begin(target)?;
        let folder = staging.path().clone();
        self.0.insert(target.uri(), staging);
        Ok(folder)
    }

    pub(super) fn commit(&mut self, target: &Path) -> io::Result<()> {
        let staging = self.0.remove(&target.uri()).ok_or_else(malformed)?;
        staging.sync_files()?;
        // A task may have made the folder behind Hadoop's back, as a script can. What it put there is kept.
        if target.exists()? { Ok(merge(staging.path(), target)?) } else { Ok(staging.commit()?) }
    }

    pub(super) fn abort(&mut self, target: &Path) {
        self.0.remove(&target.uri());
    }
}

/// Moves each entry of `staging` into `target`, and `_SUCCESS` only once the others are on disk. It replaces nothing.
fn merge(staging: &Path, target: &Path) -> howdah_fs::Result<()> {
    let (marker, others): (Vec<_>, Vec<_>) =
        staging.list()?.into_iter().partition(|entry| entry.path.name() == "_SUCCESS");
    for entries in [others, marker] {
        entries.iter().try_for_each(|entry| entry.path.rename(&target.join(entry.path.name())))?;
        target.sync_dir()?;
    }
    Ok(())
}
