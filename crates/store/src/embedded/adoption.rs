//! Taking finished HFiles into a table.
//!
//! Each file is first copied or linked into a folder of the store's and checked there, outside any lock. One new
//! manifest then lists them all. The originals are never changed, so a load that failed can be run again.

use std::io::ErrorKind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use howdah_fs::{Path, Staging};
use howdah_hfile::Reader;

use super::backup::copy;
use super::core::Core;
use super::files::describe;
use super::manifest::{Manifest, Run};
use super::run_writer::Staged;
use crate::{Custody, Error, Result, Schema};

/// Checked files, in as few runs as keep their order. Of two that have the same key, the later in the list wins.
pub struct Arrivals(Vec<Vec<Staged>>);

/// Adds files as the table's newest cells.
pub fn adopt(core: &Core, files: &[(String, Path)], custody: Custody) -> Result<()> {
    let view = core.latest()?;
    view.check_enabled()?;
    let staging = Staging::temporary(&core.folder.join("../adoption"))?;
    let arrivals = Arrivals::stage(&view.manifest.schema, files, custody, staging.path())?;
    let mut locked = core.lock()?;
    locked.view.check_enabled()?;
    locked.change(|manifest, locked| {
        arrivals.install(manifest, &core.folder)?;
        locked.begin_log(manifest)
    })
}

impl Arrivals {
    /// Brings the files into `folder`, on all cores.
    pub fn stage(schema: &Schema, files: &[(String, Path)], custody: Custody, folder: &Path) -> Result<Self> {
        files.iter().try_for_each(|(family, _)| schema.family(family.as_bytes()).map(drop))?;
        let next = AtomicUsize::new(0);
        let work = || {
            let mut results = Vec::new();
            while let number = next.fetch_add(1, Relaxed)
                && let Some((family, source)) = files.get(number)
            {
                let result = stage(family, source, custody, folder.join(&number.to_string()));
                if result.is_err() {
                    next.store(files.len(), Relaxed);
                }
                results.push((number, result));
            }
            results
        };
        let threads = thread::available_parallelism().map_or(1, usize::from).min(files.len());
        let mut results = thread::scope(|scope| {
            // A thread that cannot be started leaves its share to the others.
            let others: Vec<_> = (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
            let mut results = work();
            for other in others {
                results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_by_key(|(number, _)| *number);

        let mut runs: Vec<Vec<Staged>> = Vec::new();
        for (_, result) in results {
            let Some(file) = result? else { continue };
            let overlaps = |run: &Vec<Staged>| run.iter().any(|other| other.info.overlaps(&file.info));
            let after = runs.iter().rposition(overlaps).map_or(0, |run| run + 1);
            runs.resize_with(runs.len().max(after + 1), Vec::new);
            runs[after].push(file);
        }
        Ok(Self(runs))
    }

    /// Moves them into a table's folder, and lists them in its next manifest.
    pub fn install(self, manifest: &mut Manifest, folder: &Path) -> Result<()> {
        // The table may have been altered meanwhile.
        self.0.iter().flatten().try_for_each(|file| manifest.schema.family(file.info.family.as_bytes()).map(drop))?;
        for run in self.0 {
            let files = run.into_iter().map(|file| file.install(manifest, folder)).collect::<Result<_>>()?;
            let number = manifest.take_number();
            manifest.add_run(Run { number, files });
        }
        Ok(())
    }
}

/// `None` if the file has no cells.
fn stage(family: &str, source: &Path, custody: Custody, path: Path) -> Result<Option<Staged>> {
    if custody == Custody::Lent || !link(source, &path)? {
        copy(source, &path)?;
    } else if custody == Custody::Given {
        path.append()?.sync()?;
    }
    let check = || -> Result<_> {
        let reader = Reader::open(&path)?;
        if custody != Custody::Fresh {
            reader.verify_unless_own()?;
        }
        match reader.family() {
            Some(its) if its != family.as_bytes() => {
                Err(Error::Invalid(format!("{source} has cells of the family {}, not of {family}", its.escape_ascii())))
            }
            _ => Ok(Some(describe(0, family, reader.summary())).filter(|_| reader.summary().cells > 0)),
        }
    };
    let info = check().map_err(|error| match error {
        Error::Damaged(message) => Error::Damaged(message.replace(&path.to_string(), &source.to_string())),
        error => error,
    })?;
    Ok(info.map(|info| Staged { path, info }))
}

/// Whether the file could be given a second name. One on another disk cannot, and a symbolic link must not be.
fn link(source: &Path, path: &Path) -> Result<bool> {
    let source = source.local().map_or(Ok(source.clone()), |local| Path::on_disk(&local))?;
    if source.prefix() != path.prefix() || source.is_link() {
        return Ok(false);
    }
    match source.link(path) {
        Err(error) if matches!(error.kind(), ErrorKind::CrossesDevices | ErrorKind::PermissionDenied) => Ok(false),
        linked => Ok(linked.map(|()| true)?),
    }
}
