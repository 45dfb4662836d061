//! A scan, region by region.
//!
//! It always knows where a new scanner would have to begin: after the last row that it gave, or at the edge of the last
//! region that it finished. So after any failure it drops what it has of the next row and opens another there.

use std::sync::Arc;

use howdah_store::{Error, Result, Row, Scan, Scanner};

use super::regions::{Place, Region, Regions};
use super::retry::{Attempt, Effect, Failure};
use crate::protocol::{Bytes, CellReader, ScanMessage, ScanRequest, ScanResponse};

/// The largest row, as in HBase. A server sends one that is larger than an answer in parts.
const MAX_ROW_SIZE: usize = 1 << 30;

/// The most rows in one answer, which keeps it below the protocol's limits whatever size is asked for.
const MAX_ROWS: u32 = 1 << 18;

pub struct RemoteScanner {
    regions: Arc<Regions>,
    /// Its start is where a new scanner begins, unless there is a `last_row`.
    scan: ScanMessage,
    /// The last row given since that start was set.
    last_row: Vec<u8>,
    remaining: u64,
    state: State,
    answer: Answer,
    /// The failures since it last made progress.
    setbacks: u32,
}

enum State {
    Closed,
    Open {
        region: Arc<Region>,
        id: u64,
        sequence: u64,
    },
    /// The answer in hand is this region's last.
    AtEndOf(Arc<Region>),
    Finished,
    /// Repeated by every later call, so that a scan that failed never looks complete.
    Failed(Error),
}

/// The results of the last call, from the `next` on.
#[derive(Default)]
struct Answer {
    cell_counts: Vec<u32>,
    are_partial: Vec<bool>,
    next: usize,
    cells: Bytes,
    offset: usize,
}

impl Answer {
    /// Adds results to `row` until it is whole, which it tells.
    #[inline]
    fn fill(&mut self, row: &mut Row) -> Result<bool> {
        while let Some(&count) = self.cell_counts.get(self.next) {
            let mut cells = CellReader(&self.cells[self.offset..]);
            // A row's last part may be marked as partial too.
            if !row.is_empty() && count > 0 && { cells }.cell()?.key.row != row.key() {
                return Ok(true);
            }
            (0..count).try_for_each(|_| cells.cell().map(|cell| row.push(&cell)))?;
            self.offset = self.cells.len() - cells.0.len();
            self.next += 1;
            if !row.is_empty() && self.are_partial.get(self.next - 1) != Some(&true) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl RemoteScanner {
    /// Makes the first call, so that a wrong request fails here.
    pub fn start(regions: Arc<Regions>, scan: &Scan) -> Result<Self> {
        let mut scanner = Self {
            scan: ScanMessage { max_result_size: regions.cluster.settings.scan_size, ..scan.into() },
            regions,
            last_row: Vec::new(),
            remaining: scan.limit.unwrap_or(u64::MAX),
            state: State::Closed,
            answer: Answer::default(),
            setbacks: 0,
        };
        if scanner.remaining > 0 {
            scanner.fetch(&mut Row::new())?;
        }
        Ok(scanner)
    }

    #[inline]
    fn find(&mut self, row: &mut Row) -> Result<bool> {
        while self.remaining > 0 {
            let is_whole = self.answer.fill(row).map_err(|error| Error::Io(format!("a scan failed: {error}")))?;
            if is_whole || !row.is_empty() && !matches!(self.state, State::Open { .. }) {
                self.last_row.clear();
                self.last_row.extend_from_slice(row.key());
                (self.remaining, self.setbacks) = (self.remaining - 1, 0);
                return Ok(true);
            }
            match &self.state {
                State::Finished => break,
                State::AtEndOf(region) => self.leave(&region.clone()),
                _ if row.size() > MAX_ROW_SIZE => {
                    return Err(Error::Invalid(format!("a row may have {MAX_ROW_SIZE} bytes; select fewer columns")));
                }
                _ => self.fetch(row)?,
            }
        }
        if let State::Failed(error) = &self.state { Err(error.clone()) } else { Ok(false) }
    }

    /// Goes on to the next region, if the scan reaches it.
    fn leave(&mut self, region: &Region) {
        let ScanMessage { stop, is_reversed, includes_stop, .. } = &self.scan;
        let edge = if *is_reversed { &region.info.start } else { &region.info.end };
        let ends_here = match is_reversed {
            true => edge[..] <= stop[..],
            false => !stop.is_empty() && (stop[..] < edge[..] || stop == edge && *includes_stop != Some(true)),
        };
        self.state = if edge.is_empty() || ends_here { State::Finished } else { State::Closed };
        (self.scan.start, self.scan.includes_start) = (edge.clone().into(), Some(!is_reversed));
        self.last_row.clear();
        self.setbacks = 0;
    }

    /// Gets the next answer. If that takes a new scanner, the `row` that was begun is emptied.
    fn fetch(&mut self, row: &mut Row) -> Result<()> {
        self.answer = Answer::default();
        let regions = self.regions.clone();
        regions.cluster.retry(Effect::None).run(|| {
            let State::Open { region, id, sequence } = std::mem::replace(&mut self.state, State::Closed) else {
                row.clear();
                return self.open(&regions);
            };
            let request = ScanRequest { scanner_id: Some(id), sequence: Some(sequence), ..self.request() };
            self.call(&region, &request).map_err(|failure| {
                self.setbacks += 1;
                match regions.failed(&region, failure) {
                    Failure::NotRun(cause) | Failure::Unknown(cause)
                        if self.setbacks > regions.cluster.settings.retries =>
                    {
                        Error::Unavailable(format!("{cause}; gave up after {} attempts", self.setbacks)).into()
                    }
                    failure => failure,
                }
            })
        })
    }

    fn open(&mut self, regions: &Regions) -> Attempt<()> {
        if !self.last_row.is_empty() {
            (self.scan.start, self.scan.includes_start) = (std::mem::take(&mut self.last_row).into(), Some(false));
        }
        let start = self.scan.start.clone();
        let is_before = self.scan.is_reversed && (start.is_empty() || self.scan.includes_start == Some(false));
        regions.attempt(if is_before { Place::Before(&start) } else { Place::At(&start) }, |region| {
            let (name, scan) = (Some(region.name.clone()), Some(self.scan.clone()));
            self.call(region, &ScanRequest { region: name, scan, ..self.request() })
        })
    }

    fn request(&self) -> ScanRequest {
        let limit = i32::try_from(self.remaining).map_or(0, i32::unsigned_abs);
        let rows = Some(if limit == 0 { MAX_ROWS } else { limit.min(MAX_ROWS) });
        ScanRequest { rows, limit, takes_partials: true, takes_heartbeats: true, ..ScanRequest::default() }
    }

    fn call(&mut self, region: &Arc<Region>, request: &ScanRequest) -> Attempt<()> {
        let call = self.regions.call("Scan", Effect::None);
        let (response, cells): (ScanResponse, _) = self.regions.cluster.call(&region.server, call, request, &[])?;
        let ScanResponse { cell_counts, are_partial, has_more, has_more_in_region, scanner_id, .. } = response;
        self.state = match scanner_id.or(request.scanner_id) {
            _ if !response.results.is_empty() => return Err(region.server.garbled("it has no cell block")),
            _ if has_more == Some(false) => State::Finished,
            _ if has_more_in_region == Some(false) => State::AtEndOf(region.clone()),
            Some(id) => {
                State::Open { region: region.clone(), id, sequence: request.sequence.map_or(0, |last| last + 1) }
            }
            None => return Err(region.server.garbled("it names no scanner")),
        };
        self.answer = Answer { cell_counts, are_partial, cells, next: 0, offset: 0 };
        Ok(())
    }

    /// If this fails, the scanner's lease runs out.
    fn close(&mut self, next: State) {
        if let State::Open { region, id, .. } = std::mem::replace(&mut self.state, next) {
            let request = ScanRequest { scanner_id: Some(id), rows: Some(0), closes: true, ..ScanRequest::default() };
            let _ = self.regions.cluster.ask::<()>(&region.server, self.regions.call("Scan", Effect::None), &request);
        }
    }
}

impl Scanner for RemoteScanner {
    fn next(&mut self, into: &mut Row) -> Result<bool> {
        into.clear();
        self.find(into).inspect_err(|error| {
            into.clear();
            self.remaining = 0;
            self.close(State::Failed(error.clone()));
        })
    }
}

impl Drop for RemoteScanner {
    fn drop(&mut self) {
        self.close(State::Finished);
    }
}
