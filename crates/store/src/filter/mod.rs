//! HBase's filters, and the language that describes them.

mod range;
mod sieve;

use std::cmp::Ordering;
use std::str::FromStr;

pub use range::RowRange;
pub(crate) use sieve::{Jump, Reach, Shown, Sieve, Verdict};

use crate::Error;

/// Chooses among the rows and cells of a get or a scan.
#[derive(Clone, Debug)]
pub enum Filter {}

impl Filter {
    pub(crate) fn check(&self) -> Result<(), Error> {
        match *self {}
    }

    pub(crate) fn sieve(&self, _: bool) -> Box<dyn Sieve> {
        match *self {}
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(_: &str) -> Result<Self, Error> {
        Err(Error::Invalid("filters are not supported".into()))
    }
}

/// `<`, `<=`, `=`, `!=`, `>=` or `>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

impl Comparison {
    /// Whether it holds between two things that compare so.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}
