//! New files on their way into one folder. They are synced together, and only then get their names.

use std::io::ErrorKind;
use std::mem;

use howdah_conf::user_name;
use howdah_fs::{Path, Staging, Status, Writer};

use crate::Shell;
use crate::fault::{Fault, Outcome};
use crate::item::Item;

/// How many files stay open until they are synced. macOS allows a process 256.
pub(super) const MAX_OPEN: usize = 128;
/// How many commands of one user may write into one folder at once.
const MAX_WRITERS: usize = 1024;

/// A file that is written, but neither synced nor named.
pub(super) struct Draft {
    pub(super) file: Box<dyn Writer>,
    pub(super) path: Path,
    pub(super) target: Item,
    pub(super) source: Option<Status>,
}

pub(super) struct Batch {
    pub(super) folder: Path,
    /// Holds the drafts. It is never committed.
    staging: Staging,
    /// The number of drafts so far, which names the next.
    count: usize,
    pub(super) drafts: Vec<Draft>,
}

impl Batch {
    /// Takes the first staging folder that no live command has, and so reclaims what a killed one left.
    pub(super) fn begin(folder: Path) -> Outcome<Self> {
        let (user, mut slot) = (user_name(), 0);
        loop {
            match Staging::begin(&folder.join(&format!("_COPYING_.{user}.{slot}"))) {
                Err(e) if e.kind() == ErrorKind::ResourceBusy && slot < MAX_WRITERS => slot += 1,
                staging => return Ok(Self { staging: staging?, folder, count: 0, drafts: Vec::new() }),
            }
        }
    }

    pub(super) fn next_path(&mut self) -> Path {
        self.count += 1;
        self.staging.path().join(&self.count.to_string())
    }

    /// Syncs and names the drafts, and reports those that fail. Returns the sources whose copies are now durable.
    pub(super) fn publish(&mut self, shell: &mut Shell, may_overwrite: bool) -> Outcome<Vec<Status>> {
        let (mut drafts, mut sources) = (mem::take(&mut self.drafts), Vec::new());
        if drafts.is_empty() {
            return Ok(sources);
        }
        for (synced, draft) in howdah_fs::in_parallel(&mut drafts, |draft| draft.file.sync()).into_iter().zip(drafts) {
            let Draft { path, target, source, .. } = draft;
            let name = || match if may_overwrite { path.replace(&target.path) } else { path.rename(&target.path) } {
                Err(e) if e.kind() == ErrorKind::AlreadyExists => Err(Fault::exists(&target)),
                result => Ok(result?),
            };
            shell.absorb(synced.map_err(Fault::from).and_then(|()| name()).map(|()| sources.extend(source)))?;
        }
        self.folder.sync_dir()?;
        Ok(sources)
    }
}
