//! The home's record of recent jobs.
//!
//! Each job has a file in `jobs/`, named by its start and id, that holds its [`Report`] as JSON. While the job runs the
//! name ends in `.running`, and the job holds a lock on the file. One that is not locked is therefore of a job that was
//! killed, and whoever finds it removes what that job left beside its output.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use howdah_conf::{Configuration, Home};
use howdah_fs::{Resolver, Staging};

use super::{Observer, Report, State};
use crate::{Error, Result};

/// How many finished jobs are remembered.
const KEPT: usize = 100;

const RUNNING: &str = "running";
const FINISHED: &str = "json";

/// The jobs that the home remembers, the latest first.
pub fn recent(home: &Home) -> Result<Vec<Report>> {
    Ok(tidy(&home.folder("jobs")?)?.iter().rev().filter_map(|path| read(path)).collect())
}

/// `None` for a record that power loss cut short, that a later version wrote, or that has just been removed.
fn read(path: &Path) -> Option<Report> {
    serde_json::from_slice(&fs::read(path).ok()?).ok().filter(|report: &Report| report.version == Report::VERSION)
}

/// Writes a record under its final name in one step. The file is locked for as long as it is held.
fn write(folder: &Path, report: &Report) -> Result<(PathBuf, File)> {
    let extension = if report.state == State::Running { RUNNING } else { FINISHED };
    let path = folder.join(format!("{}-{}.{extension}", report.started.strftime("%Y%m%dT%H%M%S%6f"), report.id));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.as_file().lock()?;
    file.write_all(&serde_json::to_vec(report)?)?;
    let file = file.persist(&path)?;
    Ok((path, file))
}

/// Settles the records of killed jobs and removes the oldest. Returns the others, the oldest first.
fn tidy(folder: &Path) -> Result<Vec<PathBuf>> {
    let has = |path: &Path, extension: &str| path.extension().is_some_and(|its| its == extension);
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    for path in paths.iter_mut().filter(|path| has(path, RUNNING)) {
        if let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
        {
            settle(folder, path)?;
            path.set_extension(FINISHED);
        }
    }
    paths.retain(|path| has(path, RUNNING) || has(path, FINISHED));
    paths.sort();
    paths.dedup();
    let excess = paths.len().saturating_sub(KEPT);
    for path in paths.extract_if(..excess, |path| has(path, FINISHED)) {
        // Another job may have removed it first.
        let _ = fs::remove_file(path);
    }
    Ok(paths)
}

fn settle(folder: &Path, running: &Path) -> Result<()> {
    if let Some(mut report) = read(running).filter(|_| !running.with_extension(FINISHED).exists()) {
        // If its disk is not there now, the next job with that output reclaims it.
        let _ = Resolver::new(&Configuration::default())
            .and_then(|files| Staging::reclaim(&files.resolve(&report.output)?));
        (report.state, report.error) = (State::Killed, Some("its process ended before the job did".into()));
        write(folder, &report)?;
    }
    let _ = fs::remove_file(running);
    Ok(())
}

/// Records each job in the home. A job runs even if it cannot be recorded.
#[derive(Default)]
pub(crate) struct Recorder {
    running: Option<(PathBuf, File)>,
    has_warned: bool,
}

impl Recorder {
    fn record(&mut self, report: &Report) {
        let mut record = || -> Result<()> {
            let folder = Home::locate()?.folder("jobs")?;
            let written = write(&folder, report)?;
            if report.state == State::Running {
                self.running = Some(written);
                tidy(&folder)?;
            } else if let Some((path, _lock)) = self.running.take() {
                fs::remove_file(path)?;
            }
            Ok::<_, Error>(())
        };
        if let Err(error) = record()
            && !std::mem::replace(&mut self.has_warned, true)
        {
            let _ = writeln!(
                io::stderr(),
                "warning: the job is not recorded: {error}; set HOWDAH_HOME to a folder of yours"
            );
        }
    }
}

impl Observer for Recorder {
    fn started(&mut self, report: &Report) {
        self.record(report);
    }

    fn finished(&mut self, report: &Report) {
        self.record(report);
    }
}
