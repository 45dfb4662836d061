//! A table as one manifest has it, with its files open. A read works on one view from start to end.

use std::sync::Arc;

use howdah_hfile::RowProbe;
use smallvec::SmallVec;

use super::files::StoreFile;
use super::manifest::Manifest;
use super::memstore::{MemoryCursor, Memstore};
use super::merge::{Merge, Source};
use super::run_cursor::{Files, RunCursor, file_for};
use crate::query::{self, RowScanner};
use crate::{Error, Result, Row, Scan, Scanner, Selection};

pub struct View {
    /// The manifest's.
    pub number: u64,
    pub manifest: Manifest,
    /// The newest first, each with the number of its log or run.
    pub layers: Vec<(u64, Layer)>,
}

#[derive(Clone)]
pub enum Layer {
    /// With the table's families, if the memstore may have others.
    Memory(Arc<Memstore>, Option<Arc<[String]>>),
    /// One family's files of a run.
    Files(Files),
}

/// How much of the memstores a read sees.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Durable,
    /// Also the writes of the group that is being committed.
    All,
}

impl View {
    pub fn check_enabled(&self) -> Result<()> {
        if self.manifest.is_enabled { Ok(()) } else { Err(Error::Disabled(self.manifest.schema.name.clone())) }
    }

    pub fn memstore(&self, log: u64) -> Option<&Arc<Memstore>> {
        self.layers.iter().find_map(|(number, layer)| match layer {
            Layer::Memory(memstore, _) if *number == log => Some(memstore),
            _ => None,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<StoreFile>> {
        self.layers.iter().flat_map(|(_, layer)| if let Layer::Files(files) = layer { &files[..] } else { &[] })
    }

    pub fn get(
        &self,
        row: &[u8],
        selection: &Selection,
        sight: Sight,
        now: impl FnOnce() -> i64,
        into: &mut Row,
    ) -> Result<()> {
        let (probe, schema, mut sources) = (RowProbe::new(row), &self.manifest.schema, SmallVec::<[_; 2]>::new());
        for layers in self.layers.chunks(16) {
            // The filters are asked one right after another, so that their cache misses overlap.
            let mut answers = [(false, 0); 16];
            for ((_, layer), answer) in layers.iter().zip(&mut answers) {
                *answer = match layer {
                    Layer::Memory(memstore, _) => {
                        // Read before the filter, and the newest first: all that is before it is then there to be found.
                        let limit = if sight == Sight::All { u64::MAX } else { memstore.visible() };
                        (limit > 0 && memstore.may_contain(row), limit)
                    }
                    Layer::Files(files) => match file_for(files, row) {
                        at if at < files.len() && selection.wants_family(files[at].info.family.as_bytes()) => {
                            (files[at].reader.may_contain_row(&probe)?, at as u64)
                        }
                        _ => (false, 0),
                    },
                };
            }
            for ((_, layer), (may_contain, at)) in layers.iter().zip(answers) {
                match layer {
                    _ if !may_contain => {}
                    Layer::Memory(memstore, families) => {
                        sources.push(Source::Memory(MemoryCursor::new(memstore.clone(), at, families.clone())));
                    }
                    Layer::Files(files) => sources.push(Source::Run(RunCursor::new(&files[at as usize..][..1], true))),
                }
            }
        }
        match &mut sources[..] {
            [] => {
                into.clear();
                selection.check(schema)
            }
            [Source::Run(only)] => query::get(only, row, selection, schema, now(), into),
            _ => query::get(&mut Merge::new(sources.into_vec()), row, selection, schema, now(), into),
        }
    }

    pub fn scan(&self, scan: &Scan, now: i64) -> Result<Box<dyn Scanner>> {
        let cursor = self.cursor(|_| true, |family| scan.selection.wants_family(family.as_bytes()), scan.fills_cache);
        Ok(Box::new(RowScanner::new(cursor, scan, &self.manifest.schema, now)?))
    }

    /// The durable cells of some logs and runs. Those from logs may be of any family.
    pub fn cursor(
        &self,
        has_number: impl Fn(u64) -> bool,
        has_family: impl Fn(&str) -> bool,
        fills_cache: bool,
    ) -> Merge<Files> {
        let sources =
            self.layers.iter().filter(|(number, _)| has_number(*number)).filter_map(|(_, layer)| match layer {
                Layer::Memory(memstore, families) => {
                    Some(Source::Memory(MemoryCursor::new(memstore.clone(), memstore.visible(), families.clone())))
                }
                Layer::Files(files) => {
                    has_family(&files[0].info.family).then(|| Source::Run(RunCursor::new(files.clone(), fills_cache)))
                }
            });
        Merge::new(sources.collect())
    }
}
