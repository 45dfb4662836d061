//! The call `Scan`, which opens a scanner, fetches from it, renews its lease or closes it.
//!
//! An answer ends with the number of results that was asked for, at a size, or in time for the client not to give up.
//! Clients take only its last result for part of a row, unless they have asked for a number of cells in each.

use std::time::Duration;

use howdah_client::protocol::admin::meta;
use howdah_client::protocol::{
    Bytes, CellWriter, Exception, RowResult, ScanCursor, ScanMessage, ScanMetric, ScanMetrics, ScanRequest,
    ScanResponse, class, decode,
};
use howdah_store::{Row, Scan, Scanner};

use super::regions::Region;
use super::session::Pace;
use super::{Result, Rpc, refusal};

/// The size at which an answer ends, unless the client asks for less.
const ANSWER_SIZE: usize = 4 << 20;

/// What a cell adds to an answer's size besides its bytes: about what it takes in a Java client.
const CELL_OVERHEAD: usize = 48;

/// About what a scanner holds besides its request and its row: a block of each run.
const SCANNER_SIZE: usize = 32 << 10;

/// How many rows are looked at between two looks at the clock.
const ROWS_PER_CHECK: u64 = 64;

/// A scan between two calls.
pub struct OpenScan {
    scanner: Box<dyn Scanner>,
    /// The row that is being given, and how many of its cells have been, unless all have.
    row: Row,
    given: Option<usize>,
    /// The most cells in a result.
    batch: usize,
    answer_size: usize,
    wants_cursor: bool,
    request_size: usize,
    next_sequence: u64,
}

pub fn call(rpc: &Rpc, message: Bytes, timeout: u32, pace: &mut Pace, cells: &mut CellWriter) -> Result<ScanResponse> {
    let request_size = message.len();
    let request: ScanRequest = decode(message)?;
    let rows = request.rows.unwrap_or(u32::from(!request.closes));
    let (id, mut scan) = match (request.scanner_id, &request.region, &request.scan) {
        (Some(id), ..) => match rpc.scanners.take(id) {
            Some(scan) => (id, scan),
            // It has reached its end, or its lease's.
            None if request.closes && rows == 0 => return Ok(ScanResponse::default()),
            None => return Err(Exception::refusal(class::UNKNOWN_SCANNER, format!("the scanner {id} is not open"))),
        },
        (None, Some(region), Some(scan)) => {
            (rpc.scanners.new_id(), OpenScan::new(rpc, &*rpc.region(region)?, scan, &request, request_size)?)
        }
        _ => return Err(refusal("a scan needs a scanner's ID, or a region and a scan")),
    };
    if let Some(sequence) = request.sequence {
        if sequence != scan.next_sequence {
            let message = format!("the scanner {id} expected call {}, and this is {sequence}", scan.next_sequence);
            return Err(Exception::refusal(class::OUT_OF_ORDER_SCANNER, message));
        }
        scan.next_sequence += 1;
    }

    let lease = rpc.scanners.lease;
    let mut response = ScanResponse {
        scanner_id: Some(id),
        has_more: Some(true),
        has_more_in_region: Some(true),
        lease: Some(lease.as_millis() as u32),
        ..ScanResponse::default()
    };
    if rows > 0 && !request.renews {
        let timeout = if timeout == 0 { lease } else { lease.min(Duration::from_millis(timeout.into())) };
        let time = if request.takes_heartbeats { timeout / 2 } else { Duration::MAX };
        scan.fetch(&request, rows, time, pace, cells, &mut response)?;
    }
    if !request.closes && response.has_more == Some(true) && response.has_more_in_region == Some(true) {
        rpc.scanners.keep(id, scan);
    }
    Ok(response)
}

/// Starts a scan of one region.
pub fn start(rpc: &Rpc, region: &Region, mut scan: Scan) -> Result<Box<dyn Scanner>> {
    if region.is_meta {
        return Ok(meta::scan(rpc.context.store.clone(), rpc.identity.region_server.clone(), &scan)?);
    }
    region.confine(&mut scan);
    region.with(rpc, |table| table.scan(&scan))
}

impl OpenScan {
    fn new(
        rpc: &Rpc,
        region: &Region,
        scan: &ScanMessage,
        request: &ScanRequest,
        request_size: usize,
    ) -> Result<Box<Self>> {
        let answer_size = match scan.max_result_size {
            0 => ANSWER_SIZE,
            size => size.min(ANSWER_SIZE as u64) as usize,
        };
        let part_size = (request.takes_partials && !scan.is_small).then_some(answer_size);
        Ok(Box::new(Self {
            scanner: start(rpc, region, Scan { part_size, ..scan.to_scan()? })?,
            row: Row::new(),
            given: None,
            batch: if scan.batch == 0 { usize::MAX } else { scan.batch as usize },
            answer_size,
            wants_cursor: scan.wants_cursor,
            request_size,
            next_sequence: 0,
        }))
    }

    /// About how much memory it holds of its own. A filter is larger decoded than on the wire.
    pub fn size(&self) -> usize {
        SCANNER_SIZE + 32 * self.request_size + self.row.capacity()
    }

    pub fn retired_memory(&self) -> usize {
        self.scanner.retired_memory()
    }

    fn fetch(
        &mut self,
        request: &ScanRequest,
        most: u32,
        time: Duration,
        pace: &mut Pace,
        cells: &mut CellWriter,
        response: &mut ScanResponse,
    ) -> Result<()> {
        let (mut room, mut size, mut whole_rows) = (most, 0, 0);
        let (mut scanned, mut until_check) = (0, ROWS_PER_CHECK);
        // A first answer that fills the cache of Java's asynchronous scanner, and comes very quickly, makes that hang.
        let answer_size = if request.scanner_id.is_none() { self.answer_size.div_ceil(2) } else { self.answer_size };
        while room > 0 && size < answer_size {
            if until_check == 0 {
                (scanned, until_check) = (scanned + ROWS_PER_CHECK, ROWS_PER_CHECK);
                response.is_heartbeat = pace.check() > time;
                if response.is_heartbeat {
                    break;
                }
            }
            let has_more = self.given.is_some() || self.scanner.next_within(&mut self.row, &mut until_check)?;
            size += self.give(&mut room, cells, response);
            let is_whole = self.given.is_none() && !self.row.is_cut();
            whole_rows += u32::from(is_whole && !self.row.is_empty());
            if !has_more || (is_whole && self.scanner.is_stopped_by_filter()) {
                response.has_more_in_region = Some(false);
                // As in HBase, a filter's word counts for later regions only if it comes with no rows.
                response.has_more = Some(room < most || !self.scanner.is_stopped_by_filter());
            }
            if request.limit > 0 && whole_rows >= request.limit {
                response.has_more = Some(false);
            }
            if self.row.is_cut() || response.has_more == Some(false) || response.has_more_in_region == Some(false) {
                break;
            }
        }
        if response.is_heartbeat && self.wants_cursor {
            response.cursor = Some(ScanCursor { row: Bytes::copy_from_slice(self.row.position()) });
        }
        if request.wants_metrics {
            let scanned = (scanned + ROWS_PER_CHECK - until_check) as i64;
            let counts = [("ROWS_SCANNED", scanned), ("ROWS_FILTERED", (scanned - i64::from(whole_rows)).max(0))];
            let metrics = counts.map(|(name, value)| ScanMetric { name: name.into(), value }).into();
            response.metrics = Some(ScanMetrics { metrics });
        }
        Ok(())
    }

    /// Adds what is left of the row, as far as there is room for results. Returns about how many bytes that was.
    #[inline]
    fn give(&mut self, room: &mut u32, cells: &mut CellWriter, response: &mut ScanResponse) -> usize {
        let (first, before) = (self.given.unwrap_or(0), cells.size());
        let mut given = first;
        let mut rest = self.row.cells().skip(given);
        while given < self.row.len() && *room > 0 {
            let len = self.batch.min(self.row.len() - given);
            let result = cells.result(rest.by_ref().take(len));
            (given, *room) = (given + len, *room - 1);
            let is_partial = given < self.row.len() || self.row.is_cut();
            if cells.is_inline() {
                response.results.push(RowResult { is_partial: Some(is_partial), ..result });
            } else {
                response.cell_counts.push(result.cell_count);
                response.are_partial.push(is_partial);
            }
        }
        self.given = (given < self.row.len()).then_some(given);
        if cells.is_inline() {
            self.row.size() + self.row.len() * self.row.key().len()
        } else {
            cells.size() - before + (given - first) * CELL_OVERHEAD
        }
    }
}
