//! The Java class of a key or a value. In Hadoop Streaming that is known only when the job runs, so records pass
//! through the engine as bytes, and a [`Kind`] says what they stand for.

use howdah_mapreduce::writable::{Key, Writable, printer};
use howdah_mapreduce::{Bytes, Error, Result, Text};

use crate::typed_bytes;

const TYPED_CLASS: &str = "org.apache.hadoop.typedbytes.TypedBytesWritable";

/// A key's and a value's.
pub type Kinds = [Kind; 2];

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// These three are carried without the length that their serialised form begins with.
    Text,
    Bytes,
    Typed,
    /// Any other common Writable, carried in its serialised form.
    Other(String),
}

fn class_of<W: Writable>() -> &'static str {
    W::CLASS.unwrap_or_default()
}

impl Kind {
    pub fn long() -> Self {
        Self::Other(class_of::<i64>().into())
    }

    pub fn null() -> Self {
        Self::Other(class_of::<()>().into())
    }

    pub fn of_class(class: &str) -> Result<Self> {
        let known = [Self::Text, Self::Bytes, Self::Typed].into_iter().find(|kind| kind.class() == class);
        let other = || printer(class).map(|_| Self::Other(class.into()));
        known
            .or_else(other)
            .ok_or_else(|| Error::new(format!("{class} is a Java class that streaming cannot read here")))
    }

    pub fn class(&self) -> &str {
        match self {
            Self::Text => class_of::<Text>(),
            Self::Bytes => class_of::<Bytes>(),
            Self::Typed => TYPED_CLASS,
            Self::Other(class) => class,
        }
    }

    pub fn is_integer(&self) -> bool {
        [class_of::<i32>(), class_of::<i64>()].contains(&self.class())
    }

    /// Java's `hashCode` of a byte string or an integer.
    #[inline]
    pub fn hash_code(&self, carried: &[u8]) -> i32 {
        match self {
            Self::Other(_) => carried.last_chunk().map_or(0, |low| i32::from_be_bytes(*low)),
            _ => Text::hash_code(carried),
        }
    }

    pub fn serialise(&self, carried: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Text => Text::write(carried, out),
            Self::Bytes | Self::Typed => Bytes::write(carried, out),
            Self::Other(_) => out.extend_from_slice(carried),
        }
    }

    /// Undoes [`serialise`](Self::serialise).
    pub fn deserialise<'a>(&self, mut serialised: &'a [u8]) -> Result<&'a [u8]> {
        let carried = match self {
            Self::Text => Text::read(&mut serialised),
            Self::Bytes | Self::Typed => Bytes::read(&mut serialised),
            Self::Other(_) => return Ok(serialised),
        };
        carried.filter(|_| serialised.is_empty()).ok_or_else(|| self.damaged())
    }

    /// Appends what Java's `toString` gives.
    #[inline]
    pub fn print(&self, carried: &[u8], out: &mut Vec<u8>) -> Result<()> {
        match self {
            Self::Text => out.extend_from_slice(carried),
            Self::Bytes => Bytes::print(carried, out),
            Self::Typed => typed_bytes::print(carried, out)?,
            Self::Other(class) => printer(class).and_then(|print| print(carried, out)).ok_or_else(|| self.damaged())?,
        }
        Ok(())
    }

    #[cold]
    pub fn damaged(&self) -> Error {
        Error::new(format!("these bytes are not a {}; the file is damaged", self.class()))
    }
}
