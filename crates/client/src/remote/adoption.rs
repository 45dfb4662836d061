//! Loading HFiles into a cluster, a few regions at a time.
//!
//! The rows are cut into *shares* at the table's splits, and threads take the shares in order. After a failure no more
//! are begun, so the error can name the rows that are in.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use howdah_fs::Path;
use howdah_hfile::{Escaped, Reader};
use howdah_store::filter::RowRange;
use howdah_store::{Custody, Error, Result, Schema};
use parking_lot::Mutex;

use super::regions::Regions;
use super::retry::Effect;
use super::share::Share;
use super::staging::Source;

/// The most regions that are loaded at once, on each server and in all.
const AT_ONCE: (usize, usize) = (2, 16);

/// Files that are fit for a table, in the order in which they count as written.
pub struct Adoption(Vec<Source>);

/// A share that failed.
struct Stopped {
    error: Error,
    /// Its rows from the first that is not known to be in.
    rows: RowRange,
    may_have_some: bool,
}

impl Adoption {
    pub fn check(schema: &Schema, files: &[(String, Path)], custody: Custody) -> Result<Self> {
        let mut sources = Vec::new();
        for (name, path) in files {
            let (family, reader) = (schema.family(name.as_bytes())?.clone(), Reader::open(path)?);
            if custody != Custody::Fresh {
                reader.verify_unless_own()?;
            }
            let Some((first, last)) = reader.first_key().zip(reader.last_key()) else { continue };
            if let Some(other) = [first.family, last.family].into_iter().find(|other| *other != name.as_bytes()) {
                return Err(Error::Invalid(format!("{path} has cells of the family {}, not {name}", Escaped(other))));
            }
            sources.push(Source { family, path: path.clone(), first_row: first.row.into(), last_row: last.row.into() });
        }
        Ok(Self(sources))
    }

    pub fn run(&self, regions: &Regions) -> Result<()> {
        if !regions.cluster.retry(Effect::None).run(|| regions.is_enabled())? {
            return Err(Error::Disabled(regions.table.clone()));
        }
        let listed = regions.list()?;
        let servers = listed.iter().map(|(_, server)| server).collect::<HashSet<_>>().len().max(1);
        let shares = self.shares(listed.iter().map(|(region, _)| region.start.clone()));
        let (next, has_failed, stopped) = (AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(Vec::new()));
        let without_files = Mutex::default();
        let work = || {
            while !has_failed.load(Ordering::Relaxed)
                && let Some(rows) = shares.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let mut share = Share::new(regions, &self.0, rows.clone(), &without_files);
                if let Err(error) = share.load() {
                    has_failed.store(true, Ordering::Relaxed);
                    stopped.lock().push(Stopped { error, rows: share.rows, may_have_some: share.may_have_some });
                }
            }
        };
        let threads = (servers * AT_ONCE.0).min(AT_ONCE.1).min(shares.len());
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
        let (begun, rest) = shares.split_at(next.into_inner().min(shares.len()));
        account(stopped.into_inner(), begun, rest.first())
    }

    /// The ranges between the regions' first rows that any file reaches.
    fn shares(&self, starts: impl Iterator<Item = Vec<u8>>) -> Vec<RowRange> {
        let mut starts: Vec<_> = [Vec::new()].into_iter().chain(starts).collect();
        starts.dedup();
        let share =
            |(index, start): (usize, &Vec<u8>)| RowRange { start: start.clone(), end: starts.get(index + 1).cloned() };
        starts.iter().enumerate().map(share).filter(|rows| self.0.iter().any(|source| source.reaches(rows))).collect()
    }
}

/// The first error, with which rows are in the table.
fn account(mut stopped: Vec<Stopped>, begun: &[RowRange], unbegun: Option<&RowRange>) -> Result<()> {
    let Some(error) = stopped.first().map(|first| first.error.clone()) else { return Ok(()) };
    stopped.sort_by(|a, b| a.rows.start.cmp(&b.rows.start));
    if stopped.iter().map(|share| &share.rows).eq(begun) && stopped.iter().all(|share| !share.may_have_some) {
        return Err(error);
    }
    let rest = unbegun.map(|rows| RowRange { start: rows.start.clone(), end: None });
    let missing =
        stopped.iter().map(|share| (&share.rows, share.may_have_some)).chain(rest.iter().map(|rows| (rows, false)));
    let shown = missing.map(|(RowRange { start, end }, may_have_some)| {
        let start = if start.is_empty() { "the first".into() } else { Escaped(start).to_string() };
        let end = end.as_ref().map_or("on".into(), |end| format!("up to {}", Escaped(end)));
        format!("from {start} {end} {}", if may_have_some { "may be loaded in part" } else { "are not loaded" })
    });
    let shown = shown.collect::<Vec<_>>().join("; those ");
    Err(Error::Io(format!("{error}. The rows {shown}; any others are loaded. It is safe to load the same cells again")))
}

#[test]
fn an_error_names_the_rows_that_are_missing() {
    let rows = |start: &str, end: &str| RowRange { start: start.into(), end: Some(end.into()) };
    let stopped = |rows, may_have_some| Stopped { error: Error::Invalid("no".into()), rows, may_have_some };
    let begun = [rows("", "b"), rows("b", "d"), rows("d", "f")];
    let error =
        account(vec![stopped(rows("e", "f"), false), stopped(rows("", "b"), true)], &begun, Some(&rows("k", "m")));
    assert_eq!(
        error.unwrap_err().to_string(),
        "no. The rows from the first up to b may be loaded in part; those from e up to f are not loaded; those from k on \
         are not loaded; any others are loaded. It is safe to load the same cells again"
    );
    assert!(matches!(account(vec![stopped(rows("", "b"), false)], &begun[..1], None), Err(Error::Invalid(_))));
}
