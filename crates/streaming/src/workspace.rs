//! Where programs run: a folder for each job, under `streaming/` in Howdah's home.
//!
//! ```text
//! lock         held by the job; a folder whose lock is free is removed by the next job
//! files/       the shipped files and unpacked archives, by alias
//! attempt_../  a task's working folder
//! kept         there if the job failed, so that its task can be run again by hand
//! ```
//!
//! A task's folder is its own, as on a cluster, since tasks run side by side. It has links to the shipped files. It also
//! has links to what is in the folder where the job was started, since Hadoop's local runner runs tasks right there, and
//! jobs that were written on it need not ship anything.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::{env, io};

use howdah_mapreduce::conf::{Home, ShippedFile};
use howdah_mapreduce::fs::Kind;
use howdah_mapreduce::{Error, JobConf, Result};
use tempfile::TempDir;

use crate::archive;

const FOLDER: &str = "howdah.streaming.folder";
const START_FOLDER: &str = "howdah.streaming.start.folder";

/// How many failed jobs keep their folders.
const KEPT: usize = 3;

/// A shipped file is copied, so that it can be made executable and cannot change during the job, unless it is larger.
const LARGEST_COPY: u64 = 16 << 20;

/// If the starting folder has more entries, a task sees only those that its command names.
const MOST_LINKS: usize = 1000;

/// The driver's hold on the job's folder.
pub struct Workspace {
    folder: TempDir,
    _lock: File,
}

impl Workspace {
    /// Lays out the shipped files, and notes the folder in the configuration.
    pub fn create(conf: &mut JobConf) -> Result<Self> {
        let root = Home::locate()?.folder("streaming")?;
        let in_root = |cause: io::Error| Error::new(cause).at(root.display());
        // No other job may see the new folder before it is locked.
        let root_lock = File::open(&root).and_then(|file| file.lock().map(|()| file)).map_err(in_root)?;
        reclaim(&root).map_err(in_root)?;
        let folder = tempfile::Builder::new().prefix("job-").tempdir_in(&root).map_err(in_root)?;
        let lock =
            File::create(folder.path().join("lock")).and_then(|file| file.lock().map(|()| file)).map_err(in_root)?;
        drop(root_lock);

        let files = folder.path().join("files");
        fs::create_dir(&files).map_err(in_root)?;
        let shipped = conf.shipped_files()?.into_iter().map(|file| (file, false));
        for (file, is_archive) in shipped.chain(conf.shipped_archives()?.into_iter().map(|file| (file, true))) {
            lay(&file, is_archive, &files, conf)
                .map_err(|error| error.at(format_args!("cannot ship {}", file.alias)))?;
        }
        conf.set_literal(FOLDER, folder.path().display());
        conf.set_literal(START_FOLDER, env::current_dir()?.display());
        Ok(Self { folder, _lock: lock })
    }

    /// Leaves the folder in place until a few more jobs have failed.
    pub fn keep(self) {
        let _ = File::create(self.folder.keep().join("kept"));
    }
}

fn reclaim(root: &Path) -> io::Result<()> {
    let mut kept = Vec::new();
    for entry in fs::read_dir(root)? {
        let folder = entry?.path();
        if File::open(folder.join("lock")).is_ok_and(|lock| lock.try_lock().is_err()) {
            continue;
        }
        kept.push((fs::metadata(folder.join("kept")).and_then(|marker| marker.modified()).ok(), folder));
    }
    kept.sort_by(|a, b| b.cmp(a));
    for (_, (_, folder)) in kept.iter().enumerate().filter(|(n, (failed, _))| *n >= KEPT || failed.is_none()) {
        // What cannot be removed is no reason to refuse this job.
        let _ = fs::remove_dir_all(folder);
    }
    Ok(())
}

fn lay(file: &ShippedFile, is_archive: bool, files: &Path, conf: &JobConf) -> Result<()> {
    let (path, target) = (conf.files().resolve(&file.uri)?, files.join(&file.alias));
    let (status, source) = (path.status()?, path.local().ok_or_else(|| Error::new("it is not on this machine"))?);
    // An alias such as `env/notes` must not lead through the link or the archive that `env` is.
    if target.ancestors().skip(1).take_while(|folder| *folder != files).any(Path::is_symlink) || target.is_symlink() {
        return Err(Error::new("its name is that of another shipped file, or lies within one"));
    }
    fs::create_dir_all(target.parent().unwrap_or(files))?;
    if is_archive && archive::is_archive(path.name()) {
        fs::create_dir(&target)?;
        archive::unpack(&source, path.name(), &target)
    } else if status.kind == Kind::File && status.len <= LARGEST_COPY {
        io::copy(&mut File::open(source)?, &mut File::create_new(&target)?)?;
        Ok(fs::set_permissions(target, Permissions::from_mode(0o700))?)
    } else {
        Ok(symlink(source, target)?)
    }
}

/// A task's view of the workspace.
pub struct Folders {
    job: PathBuf,
    pub start: PathBuf,
    /// What each task's folder has links to.
    entries: Vec<PathBuf>,
}

impl Folders {
    pub fn of(conf: &JobConf) -> Result<Self> {
        let (job, start) = (PathBuf::from(conf.require(FOLDER)?), PathBuf::from(conf.require(START_FOLDER)?));
        let list = |folder: &Path, most| {
            fs::read_dir(folder)?.take(most).map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()
        };
        let at_start = list(&start, MOST_LINKS + 1).ok().filter(|entries| entries.len() <= MOST_LINKS);
        let entries = [list(&job.join("files"), usize::MAX)?, at_start.unwrap_or_default()].concat();
        Ok(Self { job, start, entries })
    }

    /// A new working folder for a command with these words.
    pub fn for_task(&self, attempt: &str, words: &[String]) -> io::Result<TempDir> {
        let folder = tempfile::Builder::new().prefix(&format!("{attempt}-")).tempdir_in(&self.job)?;
        let first_part = |word| Path::new(word).components().find(|part| *part != Component::CurDir);
        let named = words.iter().filter_map(first_part).filter(|part| matches!(part, Component::Normal(_)));
        let named: Vec<_> = named.map(|name| self.start.join(name)).filter(|path| path.exists()).collect();
        for (entry, name) in self.entries.iter().chain(&named).filter_map(|entry| Some((entry, entry.file_name()?))) {
            match symlink(entry, folder.path().join(name)) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        }
        Ok(folder)
    }
}
