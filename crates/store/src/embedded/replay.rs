//! Bringing what one handle has in memory up to what is published.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use howdah_fs::Writer;

use super::clock::Clock;
use super::core::Core;
use super::files::StoreFile;
use super::head::Tip;
use super::log::LogReader;
use super::manifest::Manifest;
use super::memstore::{Logged, Memstore};
use super::view::{Layer, View};
use crate::batch::{decode, is_automatic};
use crate::{Result, Schema};

/// How far a handle has come.
#[derive(Default)]
pub struct Replica {
    /// `None` until it is first needed, and after a commit that failed, whose cells its memstore may hold.
    pub view: Option<Arc<View>>,
    pub position: u64,
    pub clock: Clock,
    /// The log that the position is in.
    log: u64,
    /// That log, opened to be written to.
    pub appender: Option<Box<dyn Writer>>,
}

impl Replica {
    /// Reads what has been published since, and makes it the view that readers get.
    pub fn catch_up(&mut self, core: &Core) -> Result<Arc<View>> {
        loop {
            let tip = core.head.tip();
            match self.advance(core, tip) {
                Ok(view) => {
                    core.show(&view, self.position);
                    return Ok(view);
                }
                // A file may have been removed meanwhile, because a later manifest has no use for it.
                Err(_) if core.head.tip().manifest != tip.manifest => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn advance(&mut self, core: &Core, tip: Tip) -> Result<Arc<View>> {
        let view = match &self.view {
            Some(view) if view.number == tip.manifest => view.clone(),
            old => Arc::new(open_view(core, tip.manifest, old.as_deref())?),
        };
        self.view = Some(view.clone());
        let logs = &view.manifest.logs;
        for (n, log) in logs.iter().enumerate() {
            if log.number > self.log {
                (self.log, self.position, self.clock, self.appender) = (log.number, log.start, log.clock.clone(), None);
            }
            let end = logs.get(n + 1).map_or(tip.position, |next| next.start);
            if let Some(memstore) = view.memstore(log.number).filter(|_| log.number == self.log && self.position < end)
            {
                self.replay(LogReader::open(&core.folder, log, self.position)?, end, memstore, &view.manifest.schema)?;
            }
        }
        Ok(view)
    }

    fn replay(&mut self, mut reader: LogReader, end: u64, memstore: &Memstore, schema: &Schema) -> Result<()> {
        while self.position < end {
            let record = reader.next_published()?;
            self.clock.advance(record.clock);
            let mut rest = record.cells;
            while let (is_automatic, Some(cell)) = (is_automatic(rest), decode(&mut rest)) {
                if is_automatic {
                    self.clock
                        .note(&cell.key, schema.family(cell.key.family).is_ok_and(|family| family.max_versions > 1));
                }
            }
            memstore.add(&Arc::new(Logged { position: record.position, bytes: record.cells.into() }));
            self.position = reader.position;
            memstore.reveal(self.position);
        }
        Ok(())
    }
}

/// Reads a manifest. The memstores and files that the old view has too are shared with it.
fn open_view(core: &Core, number: u64, old: Option<&View>) -> Result<View> {
    let manifest = Manifest::read(&core.folder, number)?;
    let mut layers = Vec::new();
    for (n, log) in manifest.logs.iter().enumerate() {
        let memstore = old.and_then(|old| old.memstore(log.number).cloned());
        let memstore = memstore.unwrap_or_else(|| Arc::new(Memstore::new(core.options.memstore_size)));
        // Any change of the families begins a new log, so the last has no others.
        let families = manifest.first_logs.keys().filter(|family| manifest.has_family_in(family, log.number));
        layers.push((
            log.number,
            Layer::Memory(memstore, (n + 1 < manifest.logs.len()).then(|| families.cloned().collect())),
        ));
    }
    let open: HashMap<_, _> = old.into_iter().flat_map(View::files).map(|file| (file.info.number, file)).collect();
    for run in &manifest.runs {
        for files in run.files.chunk_by(|a, b| a.family == b.family) {
            let files = files.iter().map(|info| match open.get(&info.number) {
                Some(&file) => Ok(file.clone()),
                None => StoreFile::open(&core.folder, info, &core.cache).map(Arc::new),
            });
            layers.push((run.number, Layer::Files(files.collect::<Result<_>>()?)));
        }
    }
    layers.sort_by_key(|(number, _)| Reverse(*number));
    for (log, layer) in old.into_iter().flat_map(|old| &old.layers) {
        if let Layer::Memory(memstore, _) = layer {
            memstore.is_retired.store(manifest.logs.iter().all(|kept| kept.number != *log), SeqCst);
        }
    }
    Ok(View { number, manifest, layers })
}
