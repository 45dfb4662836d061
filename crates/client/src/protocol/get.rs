//! The call `Get`.

use bytes::Bytes;
use howdah_store::{Result, Selection};
use prost::Message;

use super::names::copy;
use super::{Columns, FamilyTimeRange, FilterMessage, RegionSpecifier, RowResult, Shape, Shaped, TimeRange, query};

#[derive(Clone, PartialEq, Message)]
pub struct GetRequest {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    #[prost(message, required, tag = 2)]
    pub get: Get,
}

impl Shaped for GetRequest {
    const SHAPE: Shape = Shape(&[(2, Get::SHAPE)]);
}

#[derive(Clone, PartialEq, Message)]
pub struct GetResponse {
    #[prost(message, required, tag = 1)]
    pub result: RowResult,
}

impl Shaped for GetResponse {
    const SHAPE: Shape = Shape(&[(1, Shape::FLAT)]);
}

#[derive(Clone, PartialEq, Message)]
pub struct Get {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
    #[prost(message, repeated, tag = 2)]
    pub columns: Vec<Columns>,
    #[prost(message, optional, boxed, tag = 4)]
    pub filter: Option<Box<FilterMessage>>,
    #[prost(message, optional, tag = 5)]
    pub time: Option<TimeRange>,
    #[prost(uint32, optional, tag = 6)]
    pub versions: Option<u32>,
    /// The most cells of each family.
    #[prost(uint32, optional, tag = 8)]
    pub family_limit: Option<u32>,
    /// How many cells of each family are passed over first.
    #[prost(uint32, tag = 9)]
    pub family_offset: u32,
    #[prost(bool, tag = 10)]
    pub existence_only: bool,
    /// Asks for the last row up to this one. It is how the first clients of HBase 1 read `hbase:meta`.
    #[prost(bool, tag = 11)]
    pub closest_row_before: bool,
    #[prost(message, repeated, tag = 13)]
    pub family_times: Vec<FamilyTimeRange>,
}

impl Shaped for Get {
    const SHAPE: Shape = Shape(&[(2, Shape::FLAT)]);
}

impl Get {
    /// A get cannot be raw, so that part of the selection is ignored.
    pub fn new(row: &[u8], selection: &Selection) -> Self {
        Self {
            row: copy(row),
            columns: Columns::of(selection),
            filter: selection.filter.as_ref().map(|filter| Box::new(filter.into())),
            time: TimeRange::of(&selection.time),
            versions: query::versions(selection),
            family_limit: selection.family_limit,
            family_offset: selection.family_offset,
            family_times: FamilyTimeRange::of(selection),
            ..Self::default()
        }
    }

    /// What it selects.
    pub fn selection(&self) -> Result<Selection> {
        let times = (self.time, &self.family_times[..]);
        let selection = query::selection(&self.columns, times, self.versions, self.filter.as_deref())?;
        Ok(Selection { family_limit: self.family_limit, family_offset: self.family_offset, ..selection })
    }
}
