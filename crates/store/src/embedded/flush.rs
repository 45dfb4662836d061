//! Turning memstores into runs, and taking finished files in as runs.

use std::io;

use howdah_fs::Path;
use howdah_hfile::Reader;

use super::core::Core;
use super::files::describe;
use super::manifest::Run;
use super::run_writer::{Purpose, Staged, write_run};
use crate::{Error, Result};

/// Flushes all that has been written so far.
pub fn flush(core: &Core) -> Result<()> {
    core.lock()?.seal()?;
    flush_sealed(core, true)
}

/// Flushes the memstores whose logs have ended, the oldest first. Unless it `waits`, it leaves that to any other who is
/// at it.
pub fn flush_sealed(core: &Core, waits: bool) -> Result<()> {
    let Some(open_log) = core.latest()?.manifest.logs.last().map(|log| log.number) else { return Ok(()) };
    loop {
        let Some((folder, _claim)) = core.claim("flush", waits)? else { return Ok(()) };
        let view = core.latest()?;
        let Some(log) = view.manifest.logs.first().map(|log| log.number).filter(|&log| log < open_log) else {
            return Ok(());
        };
        let files = write_run(
            core,
            &view.manifest.schema,
            view.cursor(|number| number == log, |_| true, false),
            &folder,
            Purpose::Flush,
        )?;
        core.lock()?.change(|manifest, _| {
            // The table may have been truncated or altered meanwhile.
            if manifest.logs.extract_if(.., |other| other.number == log).count() == 0 {
                return Ok(());
            }
            let files: Vec<_> =
                files.into_iter().filter(|file| manifest.has_family_in(&file.info.family, log)).collect();
            let files = files.into_iter().map(|file| file.install(manifest, &core.folder)).collect::<Result<_>>()?;
            manifest.add_run(Run { number: log, files });
            Ok(())
        })?;
    }
}

/// Adds copies of finished files as the table's newest cells. Of two that have the same key, the later in the list wins.
pub fn adopt(core: &Core, files: &[(String, Path)]) -> Result<()> {
    let Some((folder, _claim)) = core.claim("adoption", true)? else { return Ok(()) };
    let mut runs: Vec<Vec<Staged>> = Vec::new();
    for (n, (family, source)) in files.iter().enumerate() {
        core.latest()?.manifest.schema.family(family.as_bytes())?;
        let Some(file) = stage(family, source, folder.join(&n.to_string()))? else { continue };
        let after = runs
            .iter()
            .rposition(|run| run.iter().any(|other| other.info.overlaps(&file.info)))
            .map_or(0, |run| run + 1);
        runs.resize_with(runs.len().max(after + 1), Vec::new);
        runs[after].push(file);
    }
    let mut locked = core.lock()?;
    locked.view.check_enabled()?;
    runs.iter()
        .flatten()
        .try_for_each(|file| locked.view.manifest.schema.family(file.info.family.as_bytes()).map(drop))?;
    locked.change(|manifest, locked| {
        for run in runs {
            let files = run.into_iter().map(|file| file.install(manifest, &core.folder)).collect::<Result<_>>()?;
            let number = manifest.take_number();
            manifest.add_run(Run { number, files });
        }
        locked.begin_log(manifest)
    })
}

/// Copies a file and checks the copy, which nothing else can change. `None` if it has no cells.
fn stage(family: &str, source: &Path, path: Path) -> Result<Option<Staged>> {
    copy(source, &path)?;
    let check = || -> Result<_> {
        let reader = Reader::open(&path)?;
        reader.verify()?;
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

/// Makes a synced copy.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut file = to.create()?;
    io::copy(&mut io::BufReader::with_capacity(1 << 20, from.open_stream()?), &mut file)?;
    Ok(file.sync()?)
}
