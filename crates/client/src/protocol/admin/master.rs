//! The calls of `MasterService` on tables, namespaces and snapshots. A request or a response with no fields is `()`.
#![allow(missing_docs)]

use prost::Message;

use super::{FamilySchema, NamespaceDescriptor, TableNameMessage, TableSchema};

/// The response of `IsMasterRunning`, `IsProcedureDone`, `IsSnapshotDone` and the other questions of yes or no.
#[derive(Clone, PartialEq, Message)]
pub struct Flag {
    #[prost(bool, required, tag = 1)]
    pub value: bool,
}

/// The response of each call that starts a procedure, which `getProcedureResult` takes as its request.
#[derive(Clone, PartialEq, Message)]
pub struct Started {
    #[prost(uint64, optional, tag = 1)]
    pub procedure: Option<u64>,
}

/// The response of `getProcedureResult`.
#[derive(Clone, PartialEq, Message)]
pub struct ProcedureResult {
    #[prost(int32, required, tag = 1)]
    pub state: i32,
    #[prost(message, optional, tag = 5)]
    pub failure: Option<ForeignException>,
}

impl ProcedureResult {
    pub const NOT_FOUND: i32 = 0;
    pub const RUNNING: i32 = 1;
    pub const FINISHED: i32 = 2;
}

/// Why a procedure failed.
#[derive(Clone, PartialEq, Message)]
pub struct ForeignException {
    #[prost(message, optional, tag = 2)]
    pub cause: Option<Throwable>,
}

/// A Java exception.
#[derive(Clone, PartialEq, Message)]
pub struct Throwable {
    #[prost(string, optional, tag = 1)]
    pub class: Option<String>,
    #[prost(string, optional, tag = 2)]
    pub message: Option<String>,
}

/// The request of `DeleteTable`, `EnableTable`, `DisableTable`, `FlushTable`, `GetTableState` and
/// `GetSchemaAlterStatus`.
#[derive(Clone, PartialEq, Message)]
pub struct OfTable {
    #[prost(message, required, tag = 1)]
    pub table: TableNameMessage,
}

/// The request of `CreateTable`.
#[derive(Clone, PartialEq, Message)]
pub struct CreateTable {
    #[prost(message, required, tag = 1)]
    pub schema: TableSchema,
    #[prost(bytes, repeated, tag = 2)]
    pub splits: Vec<Vec<u8>>,
}

/// The request of `ModifyTable`.
#[derive(Clone, PartialEq, Message)]
pub struct ModifyTable {
    #[prost(message, required, tag = 1)]
    pub table: TableNameMessage,
    #[prost(message, required, tag = 2)]
    pub schema: TableSchema,
}

/// The request of `truncateTable`.
#[derive(Clone, PartialEq, Message)]
pub struct TruncateTable {
    #[prost(message, required, tag = 1)]
    pub table: TableNameMessage,
    #[prost(bool, required, tag = 2)]
    pub keeps_splits: bool,
}

/// The request of `AddColumn` and `ModifyColumn`.
#[derive(Clone, PartialEq, Message)]
pub struct SetFamily {
    #[prost(message, required, tag = 1)]
    pub table: TableNameMessage,
    #[prost(message, required, tag = 2)]
    pub family: FamilySchema,
}

/// The request of `DeleteColumn`.
#[derive(Clone, PartialEq, Message)]
pub struct DeleteFamily {
    #[prost(message, required, tag = 1)]
    pub table: TableNameMessage,
    #[prost(bytes, required, tag = 2)]
    pub family: Vec<u8>,
}

/// The response of `GetSchemaAlterStatus`.
#[derive(Clone, PartialEq, Message)]
pub struct AlterStatus {
    #[prost(uint32, required, tag = 1)]
    pub regions_left: u32,
    #[prost(uint32, required, tag = 2)]
    pub regions: u32,
}

/// The request of `GetTableDescriptors`: these tables, or else all that match.
#[derive(Clone, PartialEq, Message)]
pub struct FindSchemas {
    #[prost(message, repeated, tag = 1)]
    pub tables: Vec<TableNameMessage>,
    #[prost(string, optional, tag = 2)]
    pub regex: Option<String>,
    #[prost(bool, required, tag = 3)]
    pub includes_system: bool,
    #[prost(string, optional, tag = 4)]
    pub namespace: Option<String>,
}

/// The request of `GetTableNames`.
#[derive(Clone, PartialEq, Message)]
pub struct FindTables {
    #[prost(string, optional, tag = 1)]
    pub regex: Option<String>,
    #[prost(bool, required, tag = 2)]
    pub includes_system: bool,
    #[prost(string, optional, tag = 3)]
    pub namespace: Option<String>,
}

/// The response of `GetTableDescriptors` and `ListTableDescriptorsBy..`.
#[derive(Clone, PartialEq, Message)]
pub struct Schemas {
    #[prost(message, repeated, tag = 1)]
    pub schemas: Vec<TableSchema>,
}

/// The response of `GetTableNames` and `ListTableNamesBy..`.
#[derive(Clone, PartialEq, Message)]
pub struct Tables {
    #[prost(message, repeated, tag = 1)]
    pub tables: Vec<TableNameMessage>,
}

/// The response of `GetTableState`.
#[derive(Clone, PartialEq, Message)]
pub struct TableStateResponse {
    #[prost(message, required, tag = 1)]
    pub state: TableState,
}

/// Whether a table is enabled. `hbase:meta` has it, with no prefix, in `table:state` of the row named as the table.
#[derive(Clone, PartialEq, Message)]
pub struct TableState {
    #[prost(int32, required, tag = 1)]
    pub state: i32,
}

impl TableState {
    pub const ENABLED: i32 = 0;
    pub const DISABLED: i32 = 1;

    pub fn new(is_enabled: bool) -> Self {
        Self { state: if is_enabled { Self::ENABLED } else { Self::DISABLED } }
    }
}

/// The request of `DeleteNamespace`, `GetNamespaceDescriptor` and `ListTable..ByNamespace`.
#[derive(Clone, PartialEq, Message)]
pub struct OfNamespace {
    #[prost(string, required, tag = 1)]
    pub name: String,
}

/// The request of `CreateNamespace` and `ModifyNamespace`, and the response of `GetNamespaceDescriptor`.
#[derive(Clone, PartialEq, Message)]
pub struct Namespace {
    #[prost(message, required, tag = 1)]
    pub descriptor: NamespaceDescriptor,
}

/// The response of `ListNamespaceDescriptors`.
#[derive(Clone, PartialEq, Message)]
pub struct Namespaces {
    #[prost(message, repeated, tag = 1)]
    pub descriptors: Vec<NamespaceDescriptor>,
}

/// The response of `ListNamespaces`.
#[derive(Clone, PartialEq, Message)]
pub struct Names {
    #[prost(string, repeated, tag = 1)]
    pub names: Vec<String>,
}

/// A snapshot. To restore it under another `table` is to clone it.
#[derive(Clone, PartialEq, Message)]
pub struct SnapshotDescription {
    #[prost(string, required, tag = 1)]
    pub name: String,
    #[prost(string, optional, tag = 2)]
    pub table: Option<String>,
    #[prost(int64, optional, tag = 3)]
    pub taken: Option<i64>,
    #[prost(int32, optional, tag = 4)]
    pub kind: Option<i32>,
    #[prost(int32, optional, tag = 5)]
    pub version: Option<i32>,
    /// The seconds after which it is deleted, if more than 0.
    #[prost(int64, optional, tag = 8)]
    pub ttl: Option<i64>,
}

impl SnapshotDescription {
    /// The `kind` that has all that was written before it.
    pub const FLUSH: i32 = 1;
}

/// The request of `Snapshot`, `IsSnapshotDone`, `RestoreSnapshot`, `IsRestoreSnapshotDone` and `DeleteSnapshot`.
#[derive(Clone, PartialEq, Message)]
pub struct OfSnapshot {
    #[prost(message, required, tag = 1)]
    pub snapshot: SnapshotDescription,
}

/// The response of `Snapshot` and `ExecProcedure`. Without a `procedure`, the client asks `IsSnapshotDone`.
#[derive(Clone, PartialEq, Message)]
pub struct SnapshotStarted {
    #[prost(int64, required, tag = 1)]
    pub expected_millis: i64,
    #[prost(int64, optional, tag = 2)]
    pub procedure: Option<i64>,
}

/// The response of `GetCompletedSnapshots`.
#[derive(Clone, PartialEq, Message)]
pub struct Snapshots {
    #[prost(message, repeated, tag = 1)]
    pub snapshots: Vec<SnapshotDescription>,
}

/// The request of `ExecProcedure` and `IsProcedureDone`.
#[derive(Clone, PartialEq, Message)]
pub struct OfProcedure {
    #[prost(message, required, tag = 1)]
    pub procedure: ProcedureDescription,
}

/// Work for all region servers.
#[derive(Clone, PartialEq, Message)]
pub struct ProcedureDescription {
    #[prost(string, required, tag = 1)]
    pub signature: String,
    #[prost(string, optional, tag = 2)]
    pub instance: Option<String>,
}

impl ProcedureDescription {
    /// The `signature` that flushes the table named by `instance`.
    pub const FLUSH_TABLE: &str = "flush-table-proc";
}
