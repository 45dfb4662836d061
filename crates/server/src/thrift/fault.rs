//! Why a call failed, as the exception that HBase would throw.

use howdah_client::protocol::{Exception, class};
use howdah_store::Error;

use super::wire::{Kind, Writer};

pub type Result<T = ()> = std::result::Result<T, Fault>;

/// The types of Thrift's own `TApplicationException`.
const UNKNOWN_METHOD: i32 = 1;
const INTERNAL_ERROR: i32 = 6;

#[derive(Debug)]
pub enum Fault {
    /// `IOError`. Its message begins with the Java class, which is all that applications can tell these apart by.
    Io(Exception),
    /// `IllegalArgument`.
    Illegal(String),
    /// `AlreadyExists`.
    Exists,
    UnknownMethod(String),
}

impl Fault {
    /// An `IOError` that it is no use trying again after.
    pub fn refusal(message: impl Into<String>) -> Self {
        Self::Io(Exception::refusal(class::DO_NOT_RETRY, message))
    }

    pub fn read_only() -> Self {
        Self::refusal("Thrift Server is in Read-only mode.")
    }

    /// For what HBase's client checks before it sends anything. What its servers refuse is an `IOError`.
    pub fn illegal(cause: impl ToString) -> Self {
        Self::Illegal(cause.to_string())
    }

    /// Its field in the result of a method that declares it.
    pub fn field(&self) -> Option<u8> {
        match self {
            Self::Io(_) => Some(1),
            Self::Illegal(_) => Some(2),
            Self::Exists => Some(3),
            Self::UnknownMethod(_) => None,
        }
    }

    /// Writes it as that field, or else as a `TApplicationException`.
    pub fn write(&self, field: Option<u8>, out: &mut Writer) {
        let message = match self {
            Self::Io(Exception { class, message, .. }) => format!("{class}: {message}"),
            Self::Illegal(message) => message.clone(),
            Self::Exists => "table name already in use".into(),
            Self::UnknownMethod(name) => format!("Invalid method name: '{name}'; Howdah serves HBase's Thrift 1"),
        };
        let Some(field) = field else {
            let kind = if matches!(self, Self::UnknownMethod(_)) { UNKNOWN_METHOD } else { INTERNAL_ERROR };
            out.field(1, Kind::Bytes).bytes(message.as_bytes()).field(2, Kind::I32).i32(kind);
            return;
        };
        out.field(field, Kind::Struct).structure(|out| {
            out.field(1, Kind::Bytes).bytes(message.as_bytes());
            if let Self::Io(exception) = self {
                out.flag(2, !exception.is_final);
            }
        });
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Io(error.into())
    }
}
