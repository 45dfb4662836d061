//! Errors as HBase sends them. Its clients decide by the Java class whether to try again.

use std::borrow::Cow;
use std::fmt;

use howdah_store::{Error, TableName};

use super::{ExceptionResponse, NameBytes};

/// The Java classes that either side acts on.
pub mod class {
    macro_rules! classes {
        ($($name:ident = $class:literal,)*) => {
            $(pub const $name: &str = concat!("org.apache.hadoop.hbase.", $class);)*
        };
    }

    pub const IO: &str = "java.io.IOException";

    classes! {
        DO_NOT_RETRY = "DoNotRetryIOException",
        TABLE_NOT_FOUND = "TableNotFoundException",
        TABLE_EXISTS = "TableExistsException",
        TABLE_NOT_ENABLED = "TableNotEnabledException",
        TABLE_NOT_DISABLED = "TableNotDisabledException",
        NO_SUCH_FAMILY = "regionserver.NoSuchColumnFamilyException",
        NAMESPACE_NOT_FOUND = "NamespaceNotFoundException",
        NAMESPACE_EXISTS = "NamespaceExistException",
        SNAPSHOT_NOT_FOUND = "snapshot.SnapshotDoesNotExistException",
        SNAPSHOT_EXISTS = "snapshot.SnapshotExistsException",
        UNKNOWN_PROTOCOL = "exceptions.UnknownProtocolException",
        REQUEST_TOO_BIG = "exceptions.RequestTooBigException",
        FAILED_SANITY_CHECK = "exceptions.FailedSanityCheckException",
        WRONG_REGION = "regionserver.WrongRegionException",
        NOT_SERVING_REGION = "NotServingRegionException",
        REGION_MOVED = "exceptions.RegionMovedException",
        REGION_OPENING = "exceptions.RegionOpeningException",
        REGION_TOO_BUSY = "RegionTooBusyException",
        CALL_QUEUE_TOO_BIG = "CallQueueTooBigException",
        CALL_DROPPED = "CallDroppedException",
        THROTTLED = "quotas.RpcThrottlingException",
        PLEASE_HOLD = "PleaseHoldException",
        MASTER_NOT_RUNNING = "MasterNotRunningException",
        SERVER_NOT_RUNNING_YET = "ipc.ServerNotRunningYetException",
        SERVER_STOPPED = "regionserver.RegionServerStoppedException",
        SERVER_ABORTED = "regionserver.RegionServerAbortedException",
        CONSTRAINT = "constraint.ConstraintException",
        SPACE_LIMIT = "quotas.SpaceLimitingException",
        MULTI_RESULT_TOO_LARGE = "MultiActionResultTooLarge",
        UNKNOWN_SCANNER = "UnknownScannerException",
        OUT_OF_ORDER_SCANNER = "exceptions.OutOfOrderScannerNextException",
        SCANNER_RESET = "exceptions.ScannerResetException",
        LEASE = "regionserver.LeaseException",
        ACCESS_DENIED = "security.AccessDeniedException",
        BAD_AUTH = "ipc.BadAuthException",
        UNSUPPORTED_CELL_CODEC = "ipc.UnsupportedCellCodecException",
        SECURITY_NOT_ENABLED = "ipc.SecurityNotEnabledException",
    }
}

/// Why a call, or an action in one, failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    pub class: Cow<'static, str>,
    /// One line, without the stack trace.
    pub message: String,
    /// Whether it is a `DoNotRetryIOException`. For an action in a batch, only the class can tell.
    pub is_final: bool,
}

/// What a call was about, for the errors that name it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subject<'a> {
    pub table: Option<&'a TableName>,
    /// The namespace or the snapshot.
    pub name: Option<&'a str>,
}

impl Exception {
    /// One of a class that extends `DoNotRetryIOException`.
    pub fn refusal(class: &'static str, message: impl Into<String>) -> Self {
        Self { class: class.into(), message: message.into(), is_final: true }
    }

    /// One after which a client tries again.
    pub fn passing(class: &'static str, message: impl Into<String>) -> Self {
        Self { class: class.into(), message: message.into(), is_final: false }
    }

    /// From a class and what Java prints for it.
    pub fn from_trace(class: &str, trace: &str, is_final: bool) -> Self {
        let mut message = trace.lines().next().unwrap_or_default();
        while let Some(rest) = message.strip_prefix(class) {
            message = rest.trim_start_matches([':', ' ']);
        }
        Self { class: class.to_owned().into(), message: message.into(), is_final }
    }

    /// The store's error for it.
    pub fn to_error(&self, Subject { table, name }: Subject) -> Error {
        match (&*self.class, table.cloned(), name.map(String::from)) {
            (class::TABLE_NOT_FOUND, Some(table), _) => Error::NoTable(table),
            (class::TABLE_EXISTS, Some(table), _) => Error::TableExists(table),
            (class::TABLE_NOT_ENABLED, Some(table), _) => Error::Disabled(table),
            (class::TABLE_NOT_DISABLED, Some(table), _) => Error::Enabled(table),
            (class::NO_SUCH_FAMILY, Some(table), _) if let Some(family) = self.missing_family() => {
                Error::NoFamily(table, family.into())
            }
            (class::NAMESPACE_NOT_FOUND, Some(table), _) => Error::NoNamespace(table.namespace().into()),
            (class::NAMESPACE_NOT_FOUND, _, Some(name)) => Error::NoNamespace(name),
            (class::NAMESPACE_EXISTS, _, Some(name)) => Error::NamespaceExists(name),
            (class::SNAPSHOT_NOT_FOUND, _, Some(name)) => Error::NoSnapshot(name),
            (class::SNAPSHOT_EXISTS, _, Some(name)) => Error::SnapshotExists(name),
            (class::DO_NOT_RETRY, ..) => Error::Invalid(self.message.clone()),
            _ if self.is_final => Error::Invalid(self.to_string()),
            _ => Error::Io(self.to_string()),
        }
    }

    fn missing_family(&self) -> Option<&str> {
        Some(self.message.split_once("Column family ")?.1.split_once(" does not exist")?.0)
    }
}

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        let (class, message) = match error {
            Error::NoTable(table) => (class::TABLE_NOT_FOUND, table.to_string()),
            Error::TableExists(table) => (class::TABLE_EXISTS, table.to_string()),
            Error::Disabled(table) => (class::TABLE_NOT_ENABLED, format!("{table} is disabled.")),
            Error::Enabled(table) => (class::TABLE_NOT_DISABLED, table.to_string()),
            Error::NoFamily(table, family) => {
                (class::NO_SUCH_FAMILY, format!("Column family {family} does not exist in table {table}"))
            }
            Error::NoNamespace(name) => (class::NAMESPACE_NOT_FOUND, name),
            Error::NamespaceExists(_) => (class::NAMESPACE_EXISTS, error.to_string()),
            Error::NoSnapshot(_) => (class::SNAPSHOT_NOT_FOUND, error.to_string()),
            Error::SnapshotExists(_) => (class::SNAPSHOT_EXISTS, error.to_string()),
            Error::Invalid(cause) | Error::Damaged(cause) | Error::Stopped(cause) => (class::DO_NOT_RETRY, cause),
            Error::Unavailable(cause) | Error::Io(cause) => return Self::passing(class::IO, cause),
        };
        Self::refusal(class, message)
    }
}

impl From<ExceptionResponse> for Exception {
    fn from(response: ExceptionResponse) -> Self {
        Self::from_trace(&response.class, &response.stack_trace, response.do_not_retry)
    }
}

impl From<&Exception> for ExceptionResponse {
    fn from(Exception { class, message, is_final }: &Exception) -> Self {
        Self { class: class.to_string(), stack_trace: format!("{class}: {message}"), do_not_retry: *is_final }
    }
}

impl From<&NameBytes> for Exception {
    fn from(NameBytes { name, value }: &NameBytes) -> Self {
        use class::*;
        let class = String::from_utf8_lossy(name);
        let of_request = [DO_NOT_RETRY, NO_SUCH_FAMILY, FAILED_SANITY_CHECK, CONSTRAINT];
        let of_table = [TABLE_NOT_FOUND, TABLE_NOT_ENABLED, ACCESS_DENIED, SPACE_LIMIT];
        let is_final = of_request.contains(&&*class) || of_table.contains(&&*class);
        Self::from_trace(&class, &String::from_utf8_lossy(value), is_final)
    }
}

impl From<&Exception> for NameBytes {
    fn from(Exception { class, message, .. }: &Exception) -> Self {
        Self { name: class.to_string().into(), value: format!("{class}: {message}").into() }
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.class.rsplit('.').next().unwrap_or_default(), self.message)
    }
}

impl std::error::Error for Exception {}
