//! The call `Multi`: gets and mutations for any regions of one server.

use bytes::Bytes;
use prost::Message;

use super::{ConditionMessage, Get, Mutation, NameBytes, RegionSpecifier, RowResult, Shape, Shaped};

#[derive(Clone, PartialEq, Message)]
pub struct MultiRequest {
    /// Their cells are in one block, in this order.
    #[prost(message, repeated, tag = 1)]
    pub regions: Vec<RegionAction>,
    #[prost(uint64, tag = 2)]
    pub nonce_group: u64,
    /// Before HBase 2.4, the condition of the only region's actions.
    #[prost(message, optional, boxed, tag = 3)]
    pub condition: Option<Box<ConditionMessage>>,
}

impl Shaped for MultiRequest {
    const SHAPE: Shape = Shape(&[(1, Shape(&[(3, Shape(&[(2, Mutation::SHAPE), (3, Get::SHAPE)]))]))]);
}

#[derive(Clone, PartialEq, Message)]
pub struct RegionAction {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    /// Whether the actions are mutations of one row, which take effect together.
    #[prost(bool, tag = 2)]
    pub is_atomic: bool,
    #[prost(message, repeated, tag = 3)]
    pub actions: Vec<Action>,
    #[prost(message, optional, boxed, tag = 4)]
    pub condition: Option<Box<ConditionMessage>>,
}

/// Has one of a mutation, a get and a coprocessor's call.
#[derive(Clone, PartialEq, Message)]
pub struct Action {
    /// Comes back with its result.
    #[prost(uint32, required, tag = 1)]
    pub index: u32,
    #[prost(message, optional, tag = 2)]
    pub mutation: Option<Mutation>,
    #[prost(message, optional, boxed, tag = 3)]
    pub get: Option<Box<Get>>,
    #[prost(message, optional, boxed, tag = 4)]
    pub coprocessor: Option<Box<CoprocessorCall>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct MultiResponse {
    /// One for each of the request's.
    #[prost(message, repeated, tag = 1)]
    pub regions: Vec<RegionActionResult>,
    /// Whether the request's condition held.
    #[prost(bool, optional, tag = 2)]
    pub processed: Option<bool>,
}

impl Shaped for MultiResponse {
    const SHAPE: Shape = Shape(&[(1, Shape(&[(1, Shape(&[(2, Shape::FLAT)]))]))]);
}

#[derive(Clone, PartialEq, Message)]
pub struct RegionActionResult {
    /// Their cells are in the block in this order, which need not be that of the actions.
    #[prost(message, repeated, tag = 1)]
    pub results: Vec<ActionResult>,
    /// In place of the results, if all failed.
    #[prost(message, optional, boxed, tag = 2)]
    pub exception: Option<Box<NameBytes>>,
    /// Whether the region's condition held.
    #[prost(bool, optional, tag = 3)]
    pub processed: Option<bool>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ActionResult {
    #[prost(uint32, required, tag = 1)]
    pub index: u32,
    /// A put or a delete that succeeds has an empty one.
    #[prost(message, optional, tag = 2)]
    pub result: Option<RowResult>,
    #[prost(message, optional, boxed, tag = 3)]
    pub exception: Option<Box<NameBytes>>,
}

/// Enough of the calls `ExecService` and `ExecRegionServerService` to refuse them by name.
#[derive(Clone, PartialEq, Message)]
pub struct CoprocessorRequest {
    #[prost(message, required, tag = 2)]
    pub call: CoprocessorCall,
}

impl Shaped for CoprocessorRequest {}

#[derive(Clone, PartialEq, Message)]
pub struct CoprocessorCall {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
    #[prost(string, required, tag = 2)]
    pub service: String,
    #[prost(string, required, tag = 3)]
    pub method: String,
}
