//! What one map task reads.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

use howdah_fs::Path;
use howdah_fs::codec::Codec;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Where records come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A file, which can be read anywhere and more than once.
    File(Path),
    /// A named pipe or a device, which can be read once.
    Pipe(Path),
    /// Standard input, which an input of `-` stands for.
    Stdin,
    /// The format makes the records up.
    Generated,
    /// Something that only the format understands, such as a range of a table's rows.
    Custom(Arc<CustomOrigin>),
}

/// See [`Origin::Custom`]. It reaches a task in another process as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CustomOrigin {
    /// What errors and reports call it.
    pub name: String,
    /// What the format needs to find it.
    pub details: Vec<Vec<u8>>,
}

/// What one map task reads: the records that start within a range of a file.
#[derive(Clone, Debug)]
pub struct Split {
    /// The file.
    pub origin: Origin,
    /// The start of the range.
    pub start: u64,
    /// The length of the range. It is 0 for a stream, which is read to its end.
    pub len: u64,
    /// Whether any part of the range can be cheaply read as a split of its own, for a sample.
    pub is_divisible: bool,
}

impl Origin {
    /// The path of a file or pipe.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Pipe(path) => Some(path),
            Self::Stdin | Self::Generated | Self::Custom(_) => None,
        }
    }

    /// The path of a file that can be read anywhere.
    pub fn file(&self) -> Result<&Path> {
        match self {
            Self::File(path) => Ok(path),
            _ => Err(Error::new("this format reads only files")),
        }
    }

    /// The codec that the name's extension stands for.
    pub fn codec(&self) -> Option<Codec> {
        Codec::from_file_name(self.path()?.name())
    }

    /// Reads from the start, without decompressing.
    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        match self {
            Self::Stdin => Ok(Box::new(io::stdin())),
            Self::Pipe(path) => Ok(path.open_stream()?),
            _ => Ok(self.file()?.open_stream()?),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) | Self::Pipe(path) => path.fmt(f),
            Self::Stdin => f.write_str("standard input"),
            Self::Generated => f.write_str("generated input"),
            Self::Custom(custom) => f.write_str(&custom.name),
        }
    }
}

impl Split {
    /// The end of the range.
    pub fn end(&self) -> u64 {
        self.start + self.len
    }
}

/// As Hadoop shows a split: `path:start+length`.
impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.origin {
            Origin::Custom(_) => self.origin.fmt(f),
            _ => write!(f, "{}:{}+{}", self.origin, self.start, self.len),
        }
    }
}
