//! The name of a region, and the pair that holds an attribute.

use bytes::Bytes;
use prost::Message;

/// The region that a call is for.
#[derive(Clone, PartialEq, Eq, Message)]
pub struct RegionSpecifier {
    /// [`NAME`](Self::NAME) or [`ENCODED_NAME`](Self::ENCODED_NAME).
    #[prost(int32, required, tag = 1)]
    pub kind: i32,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub value: Bytes,
}

impl RegionSpecifier {
    /// The value is `TABLE,START,ID.HASH.`.
    pub const NAME: i32 = 1;
    /// The value is only the hash.
    pub const ENCODED_NAME: i32 = 2;

    /// The region with this full name.
    pub fn named(name: Bytes) -> Self {
        Self { kind: Self::NAME, value: name }
    }
}

/// An attribute of an operation, or the class and text of an exception.
#[derive(Clone, PartialEq, Eq, Message)]
pub struct NameBytes {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub name: Bytes,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub value: Bytes,
}

impl NameBytes {
    pub fn new(name: &'static str, value: impl Into<Bytes>) -> Self {
        Self { name: name.into(), value: value.into() }
    }

    /// The value of the attribute with this name.
    pub fn find<'a>(attributes: &'a [Self], name: &str) -> Option<&'a [u8]> {
        attributes.iter().find(|attribute| attribute.name == name).map(|attribute| &attribute.value[..])
    }

    /// The same, for one that holds a Java boolean.
    pub fn flag(attributes: &[Self], name: &str) -> Option<bool> {
        Self::find(attributes, name).map(|value| value != [0])
    }
}

pub(super) fn copy(bytes: &[u8]) -> Bytes {
    Bytes::copy_from_slice(bytes)
}
