//! Tables at rest: snapshots, new tables made from them, and backups. Files never change, so sharing one is a hard link.

use std::io;

use howdah_fs::{Path, Staging};

use super::catalog::{self, Catalog};
use super::core::Core;
use super::manifest::{LogInfo, Manifest, Run};
use super::{flush, log};
use crate::Result;

/// Fills a new snapshot's folder with all that has been written to the table so far.
pub fn freeze(core: &Core, folder: &Path) -> Result<()> {
    flush::flush(core)?;
    let locked = core.lock()?;
    let mut frozen = Manifest::new(locked.view.manifest.schema.clone(), locked.view.manifest.splits.clone());
    // A run that was adopted after the flush began is newer than writes that are still in a log.
    let runs = super::compaction::settled(&locked.view.manifest);
    share_runs(runs, &core.folder, &mut frozen, folder, Path::link)?;
    frozen.write(folder, 1)
}

/// Adds runs from another folder to a manifest, under new numbers.
pub fn share_runs<E>(
    runs: &[Run],
    from: &Path,
    manifest: &mut Manifest,
    to: &Path,
    share: impl Fn(&Path, &Path) -> Result<(), E>,
) -> Result<()>
where
    crate::Error: From<E>,
{
    for run in runs {
        let mut files = run.files.clone();
        for file in &mut files {
            let source = from.join(&file.name());
            file.number = manifest.take_number();
            share(&source, &to.join(&file.name()))?;
        }
        let number = manifest.take_number();
        manifest.add_run(Run { number, files });
    }
    Ok(())
}

/// Makes a folder that has a manifest's files into a table's.
pub fn start_table(mut manifest: Manifest, folder: &Path) -> Result<()> {
    let log = LogInfo { number: manifest.take_number(), start: 0, clock: Default::default() };
    log::create(folder, &log)?;
    manifest.logs.push(log);
    manifest.write(folder, 1)
}

/// Writes a store with copies of all tables and snapshots at `target`. `open` opens the table with a folder's number.
pub fn back_up(
    catalog: &Catalog,
    target: &Path,
    open: impl Fn(&crate::TableName, u64) -> Result<std::sync::Arc<Core>>,
) -> Result<()> {
    let staging = Staging::begin(target)?;
    // Links keep the files while they are copied, so the catalog's lock is held only to make those.
    let held = catalog.hold()?;
    let (contents, frozen) = (held.clone(), Staging::begin(&catalog.root.join("backup"))?);
    let mut enabled = std::collections::HashMap::new();
    for (name, &number) in &contents.tables {
        let (core, folder) = (open(name, number)?, catalog::folder(frozen.path(), number));
        folder.mkdir()?;
        freeze(&core, &folder)?;
        enabled.insert(number, core.latest()?.manifest.is_enabled);
    }
    for number in contents.snapshots.values().map(|snapshot| snapshot.folder) {
        let (from, to) = (catalog::folder(&catalog.root, number), catalog::folder(frozen.path(), number));
        to.mkdir()?;
        from.list()?.iter().try_for_each(|file| file.path.link(&to.join(file.path.name())))?;
    }
    drop(held);

    for from in frozen.path().list()?.into_iter().map(|folder| folder.path) {
        let (old, to) = (Manifest::read(&from, 1)?, staging.path().join(from.name()));
        let mut manifest = Manifest::new(old.schema, old.splits);
        to.mkdir()?;
        share_runs(&old.runs, &from, &mut manifest, &to, copy)?;
        match from.name().parse().ok().and_then(|number: u64| enabled.get(&number)) {
            Some(&is_enabled) => start_table(Manifest { is_enabled, ..manifest }, &to)?,
            None => manifest.write(&to, 1)?,
        }
    }
    contents.write(staging.path())?;
    Ok(staging.commit()?)
}

/// Makes a synced copy.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut file = to.create()?;
    io::copy(&mut io::BufReader::with_capacity(1 << 20, from.open_stream()?), &mut file)?;
    Ok(file.sync()?)
}
