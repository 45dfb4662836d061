//! Merging runs, so that a read has few to look at.
//!
//! Compaction is tiered: neighbours in age of about one size become one run. So a cell is written again about once for
//! each fourfold growth of the table. Only neighbours are merged, since the age of a run decides between equal keys.

use super::core::Core;
use super::flush;
use super::manifest::{Manifest, Run};
use super::run_writer::{Purpose, write_run};
use crate::Result;

/// How many runs of a size are merged, and the most that are merged at once.
const TIER: usize = 4;
const MOST_MERGED: usize = 16;

/// With this many runs, some are merged whatever their sizes.
const MANY_RUNS: usize = 12;

/// With this many, writers wait.
pub const TOO_MANY_RUNS: usize = 24;

/// The runs that no memstore is older than.
pub fn settled(manifest: &Manifest) -> &[Run] {
    let oldest_log = manifest.logs.first().map_or(u64::MAX, |log| log.number);
    &manifest.runs[..manifest.runs.partition_point(|run| run.number < oldest_log)]
}

/// The runs to merge next, if any.
pub fn choose(manifest: &Manifest) -> Option<&[Run]> {
    let runs = settled(manifest);
    let size = |runs: &[Run]| runs.iter().map(Run::len).sum::<u64>();
    let is_even = |runs: &&[Run]| runs.iter().all(|run| 5 * run.len() <= 2 * size(runs));
    let tier = (TIER..=MOST_MERGED).rev().find_map(|len| runs.windows(len).rfind(is_even));
    tier.or_else(|| runs.windows(TIER).min_by_key(|runs| size(runs)).filter(|_| runs.len() >= MANY_RUNS))
}

/// Does one compaction, and tells whether there was one to do.
pub fn compact(core: &Core, purpose: Purpose) -> Result<bool> {
    let Some((folder, _claim)) =
        core.claim("compaction", matches!(purpose, Purpose::Compaction | Purpose::MajorCompaction))?
    else {
        return Ok(false);
    };
    let view = core.latest()?;
    let is_major = purpose == Purpose::MajorCompaction;
    let inputs = if is_major { Some(settled(&view.manifest)) } else { choose(&view.manifest) };
    let Some(inputs @ [.., newest]) = inputs else { return Ok(false) };

    let (mut kept, mut staged) = (Vec::new(), Vec::new());
    if !is_major && are_apart(inputs, core.options.file_size) {
        kept.extend(inputs.iter().flat_map(|run| run.files.clone()));
    } else {
        let cursor = view.cursor(|number| inputs.iter().any(|run| run.number == number), |_| true, false);
        staged = write_run(core, &view.manifest.schema, cursor, &folder, purpose)?;
    }
    core.lock()?.change(|manifest, _| {
        // The table may have been truncated or altered meanwhile.
        let Some(at) = manifest.runs.windows(inputs.len()).position(|runs| runs == inputs) else { return Ok(()) };
        manifest.runs.drain(at..at + inputs.len());
        for file in staged {
            kept.push(file.install(manifest, &core.folder)?);
        }
        manifest.add_run(Run { number: newest.number, files: kept });
        Ok(())
    })?;
    Ok(true)
}

pub fn compact_all(core: &Core) -> Result<()> {
    flush::flush(core)?;
    compact(core, Purpose::MajorCompaction).map(drop)
}

/// Whether the runs are one already but in name, as after rows were written in order, and their files are not tiny.
fn are_apart(runs: &[Run], file_size: u64) -> bool {
    let mut files: Vec<_> = runs.iter().flat_map(|run| &run.files).collect();
    files.sort_by_key(|file| (&file.family, &file.first_row));
    let are_large = files.iter().map(|file| file.len).sum::<u64>() >= files.len() as u64 * file_size / 16;
    are_large && !files.windows(2).any(|pair| pair[0].overlaps(pair[1]))
}
