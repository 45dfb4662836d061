//! The trash: `.Trash` in the user's folder. Deleted paths go under `Current`, which `-expunge` turns into a
//! checkpoint named by the time.

use std::io::ErrorKind;
use std::time::Duration;

use howdah_conf::Configuration;
use howdah_fs::{Change, Kind, Path};
use jiff::civil::DateTime;
use jiff::{Timestamp, Zoned};

use crate::fault::{Fault, Outcome};
use crate::item::qualified;

const INTERVAL_KEY: &str = "fs.trash.interval";
const CHECKPOINT_NAME: &str = "%y%m%d%H%M%S";

/// How long the trash keeps things. Zero means that there is no trash.
pub(crate) fn interval(conf: &Configuration) -> Outcome<Duration> {
    let seconds = conf.get_f64(INTERVAL_KEY, 0.0)? * 60.0;
    Ok(Duration::try_from_secs_f64(seconds).map_err(|_| conf.invalid(INTERVAL_KEY, "zero or more minutes"))?)
}

pub(crate) struct Trash {
    root: Path,
}

impl Trash {
    /// The user's trash in the file system of `path`.
    pub(crate) fn beside(path: &Path) -> Outcome<Self> {
        let none = || Fault::at(path, "This file system has no trash. Consider using -skipTrash option");
        Ok(Self { root: path.user_folder().ok_or_else(none)?.join(".Trash") })
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
    }

    /// Moves `path` in, and returns its new place. Nothing that is there already is replaced.
    pub(crate) fn put(&self, path: &Path) -> Outcome<Path> {
        let advice = "Consider using -skipTrash option";
        if self.root.starts_with(path) {
            let path = qualified(path);
            return Err(Fault::Path(format!(
                "Cannot move \"{path}\" to the trash, as it contains the trash. {advice}"
            )));
        }
        let attempt = || {
            self.root.join("..").mkdirs_synced()?;
            let folders = [".Trash", "Current"].into_iter().chain(path.as_str().split('/').filter(|n| !n.is_empty()));
            let mut folders: Vec<_> = folders.collect();
            folders.pop();
            let folder = folders.into_iter().try_fold(self.root.join(".."), |above, name| enter(&above, name))?;
            move_in(path, &folder, path.name())
        };
        attempt().map_err(|e| Fault::Path(format!("Failed to move to trash: {}: {e}. {advice}", qualified(path))))
    }

    /// Deletes the checkpoints that are older than `interval`, and makes a new one of what was deleted since the last.
    pub(crate) fn expunge(&self, interval: Duration, is_immediate: bool) -> Outcome {
        if !self.root.exists()? {
            return Ok(());
        }
        let (now, current) = (Zoned::now(), self.root.join("Current"));
        let age = |name: &str| {
            let made = DateTime::strptime(CHECKPOINT_NAME, name.get(..12)?).ok()?;
            Duration::try_from(now.datetime().duration_since(made)).ok()
        };
        for old in self.root.list_where(|name| age(name).is_some_and(|age| is_immediate || age > interval))? {
            old.path.delete_all()?;
        }
        if is_immediate {
            current.delete_all()?;
        } else if current.exists()? {
            move_in(&current, &self.root, &now.strftime(CHECKPOINT_NAME).to_string())?;
        }
        Ok(self.root.sync_dir()?)
    }
}

/// The subfolder `name`, made for this user alone if it is missing. A file of that name is stepped around.
fn enter(above: &Path, name: &str) -> howdah_fs::Result<Path> {
    first_free(above, name, |folder| match folder.mkdir() {
        Ok(()) => folder.change(&Change { mode: Some(0o700), ..Change::default() }).and_then(|()| above.sync_dir()),
        Err(e) if e.kind() == ErrorKind::AlreadyExists && folder.status()?.kind == Kind::Dir => Ok(()),
        taken => taken,
    })
}

fn move_in(path: &Path, folder: &Path, name: &str) -> howdah_fs::Result<Path> {
    first_free(folder, name, |place| path.rename(place))
}

/// Tries `name`, and then `name` followed by the time in milliseconds, until one is not taken.
fn first_free(folder: &Path, name: &str, take: impl Fn(&Path) -> howdah_fs::Result<()>) -> howdah_fs::Result<Path> {
    let (mut place, mut stamp) = (folder.join(name), Timestamp::now().as_millisecond());
    loop {
        match take(&place) {
            Err(e) if e.kind() == ErrorKind::AlreadyExists => place = folder.join(&format!("{name}{stamp}")),
            result => return result.map(|()| place),
        }
        stamp += 1;
    }
}
