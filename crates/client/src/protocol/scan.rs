//! The call `Scan`, which opens a scanner on one region, fetches from it, and closes it.

use std::ops::Bound;

use bytes::Bytes;
use howdah_store::{Result, Scan, Selection};
use prost::Message;

use super::names::copy;
use super::{
    Columns, FamilyTimeRange, FilterMessage, NameBytes, RegionSpecifier, RowResult, Shape, Shaped, TimeRange, query,
};

const RAW: &str = "_raw_";

/// The first has a region and a scan, and the others a scanner's ID.
#[derive(Clone, PartialEq, Message)]
pub struct ScanRequest {
    #[prost(message, optional, tag = 1)]
    pub region: Option<RegionSpecifier>,
    #[prost(message, optional, tag = 2)]
    pub scan: Option<ScanMessage>,
    #[prost(uint64, optional, tag = 3)]
    pub scanner_id: Option<u64>,
    /// The most results in this answer.
    #[prost(uint32, optional, tag = 4)]
    pub rows: Option<u32>,
    #[prost(bool, tag = 5)]
    pub closes: bool,
    /// Counts the calls on a scanner from 0, so that a lost answer is noticed.
    #[prost(uint64, optional, tag = 6)]
    pub sequence: Option<u64>,
    #[prost(bool, tag = 7)]
    pub takes_partials: bool,
    #[prost(bool, tag = 8)]
    pub takes_heartbeats: bool,
    #[prost(bool, tag = 9)]
    pub wants_metrics: bool,
    /// Only keeps the scanner's lease.
    #[prost(bool, tag = 10)]
    pub renews: bool,
    /// The rows after which the scan is over, counted from this call on, or 0.
    #[prost(uint32, tag = 11)]
    pub limit: u32,
}

impl Shaped for ScanRequest {
    const SHAPE: Shape = Shape(&[(2, ScanMessage::SHAPE)]);
}

#[derive(Clone, PartialEq, Message)]
pub struct ScanResponse {
    /// How many cells of the block are in each result.
    #[prost(uint32, repeated, packed = "false", tag = 1)]
    pub cell_counts: Vec<u32>,
    #[prost(uint64, optional, tag = 2)]
    pub scanner_id: Option<u64>,
    /// False if the whole scan is over, in later regions too.
    #[prost(bool, optional, tag = 3)]
    pub has_more: Option<bool>,
    /// The scanner's lease, in milliseconds.
    #[prost(uint32, optional, tag = 4)]
    pub lease: Option<u32>,
    /// In place of `cell_counts`, on a connection without cell blocks.
    #[prost(message, repeated, tag = 5)]
    pub results: Vec<RowResult>,
    /// For each of `cell_counts`, whether the next result may have more of its row.
    #[prost(bool, repeated, packed = "false", tag = 7)]
    pub are_partial: Vec<bool>,
    /// If false, the server has closed the scanner.
    #[prost(bool, optional, tag = 8)]
    pub has_more_in_region: Option<bool>,
    /// Whether the answer was cut short by the time.
    #[prost(bool, tag = 9)]
    pub is_heartbeat: bool,
    #[prost(message, optional, tag = 10)]
    pub metrics: Option<ScanMetrics>,
    #[prost(message, optional, tag = 12)]
    pub cursor: Option<ScanCursor>,
}

impl Shaped for ScanResponse {
    const SHAPE: Shape = Shape(&[(5, Shape::FLAT), (10, Shape::FLAT)]);
}

#[derive(Clone, PartialEq, Message)]
pub struct ScanMetrics {
    #[prost(message, repeated, tag = 1)]
    pub metrics: Vec<ScanMetric>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ScanMetric {
    #[prost(string, required, tag = 1)]
    pub name: String,
    #[prost(int64, required, tag = 2)]
    pub value: i64,
}

/// How far a scan has come, in a heartbeat.
#[derive(Clone, PartialEq, Message)]
pub struct ScanCursor {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
}

#[derive(Clone, PartialEq, Message)]
pub struct ScanMessage {
    #[prost(message, repeated, tag = 1)]
    pub columns: Vec<Columns>,
    #[prost(message, repeated, tag = 2)]
    pub attributes: Vec<NameBytes>,
    #[prost(bytes = "bytes", tag = 3)]
    pub start: Bytes,
    #[prost(bytes = "bytes", tag = 4)]
    pub stop: Bytes,
    #[prost(message, optional, tag = 5)]
    pub filter: Option<FilterMessage>,
    #[prost(message, optional, tag = 6)]
    pub time: Option<TimeRange>,
    #[prost(uint32, optional, tag = 7)]
    pub versions: Option<u32>,
    #[prost(bool, optional, tag = 8)]
    pub fills_cache: Option<bool>,
    /// The most cells in a result, or 0.
    #[prost(uint32, tag = 9)]
    pub batch: u32,
    /// The bytes after which an answer ends, or 0.
    #[prost(uint64, tag = 10)]
    pub max_result_size: u64,
    /// The most cells of each family in a row.
    #[prost(uint32, optional, tag = 11)]
    pub family_limit: Option<u32>,
    /// How many cells of each family in a row are passed over first.
    #[prost(uint32, tag = 12)]
    pub family_offset: u32,
    /// From HBase 1: each call opens, fetches and closes, so no row may be cut.
    #[prost(bool, tag = 14)]
    pub is_small: bool,
    #[prost(bool, tag = 15)]
    pub is_reversed: bool,
    #[prost(message, repeated, tag = 19)]
    pub family_times: Vec<FamilyTimeRange>,
    #[prost(bool, optional, tag = 21)]
    pub includes_start: Option<bool>,
    #[prost(bool, optional, tag = 22)]
    pub includes_stop: Option<bool>,
    #[prost(bool, tag = 24)]
    pub wants_cursor: bool,
}

impl Shaped for ScanMessage {
    const SHAPE: Shape = Shape(&[(1, Shape::FLAT)]);
}

impl ScanMessage {
    /// Its bounds, direction and selection. The limit is in the request.
    pub fn to_scan(&self) -> Result<Scan> {
        let bound = |row: &Bytes, is_included| match is_included {
            _ if row.is_empty() => Bound::Unbounded,
            true => Bound::Included(row.to_vec()),
            false => Bound::Excluded(row.to_vec()),
        };
        let times = (self.time, &self.family_times[..]);
        let selection = Selection {
            is_raw: NameBytes::flag(&self.attributes, RAW) == Some(true),
            family_limit: self.family_limit,
            family_offset: self.family_offset,
            ..query::selection(&self.columns, times, self.versions, self.filter.as_ref())?
        };
        Ok(Scan {
            start: bound(&self.start, self.includes_start.unwrap_or(true)),
            // To clients that cannot say it, a scan from a row to itself is a get.
            stop: bound(&self.stop, self.includes_stop.unwrap_or(self.start == self.stop)),
            is_reversed: self.is_reversed,
            selection,
            fills_cache: self.fills_cache.unwrap_or(true),
            ..Scan::default()
        })
    }
}

impl From<&Scan> for ScanMessage {
    fn from(Scan { start, stop, is_reversed, selection, fills_cache, .. }: &Scan) -> Self {
        let row = |bound: &Bound<Vec<u8>>| match bound {
            Bound::Included(row) | Bound::Excluded(row) => copy(row),
            Bound::Unbounded => Bytes::new(),
        };
        Self {
            columns: Columns::of(selection),
            attributes: selection.is_raw.then(|| NameBytes::new(RAW, &b"\xff"[..])).into_iter().collect(),
            start: row(start),
            stop: row(stop),
            filter: selection.filter.as_ref().map(Into::into),
            time: TimeRange::of(&selection.time),
            versions: query::versions(selection),
            fills_cache: Some(*fills_cache),
            family_limit: selection.family_limit,
            family_offset: selection.family_offset,
            family_times: FamilyTimeRange::of(selection),
            is_reversed: *is_reversed,
            includes_start: Some(!matches!(start, Bound::Excluded(row) if !row.is_empty())),
            includes_stop: Some(matches!(stop, Bound::Included(row) if !row.is_empty())),
            ..Self::default()
        }
    }
}
