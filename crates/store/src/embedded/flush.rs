//! Turning memstores into runs.

use super::core::Core;
use super::manifest::Run;
use super::run_writer::{Purpose, write_run};
use crate::Result;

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
