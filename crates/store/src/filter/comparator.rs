//! Comparing a row key, a name or a value with something given.

use std::cmp::Ordering;
use std::sync::Arc;

use howdah_regex::JavaRegex;
use memchr::memmem;

use crate::{Error, Result};

/// Holds for some bytes if `the bytes COMPARISON the comparator`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Predicate {
    pub comparison: Comparison,
    pub comparator: Comparator,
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
    /// HBase's `NO_OP`, which nothing passes.
    Never,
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
            Self::Never => false,
        }
    }
}

/// What bytes are compared with. To those that only match or not, bytes that do not match are less, as in HBase.
#[derive(Clone, Debug)]
pub enum Comparator {
    /// These bytes.
    Binary(Vec<u8>),
    /// These bytes, with as many from the start of the others.
    BinaryPrefix(Vec<u8>),
    /// Matches UTF-8 text in which it is found.
    Regex(Arc<JavaRegex>),
    /// Matches UTF-8 text that contains this, once that text is in lower case.
    Substring(String),
    /// Matches bytes of the same length that give, combined with these, any bit that is set.
    Bits(BitOperation, Vec<u8>),
    /// This number, with eight bytes, big-endian. Any other length is an error.
    Long(i64),
    /// Matches nothing: a value that is stored is never null.
    Null,
}

/// How [`Comparator::Bits`] combines two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum BitOperation {
    And,
    Or,
    Xor,
}

impl Predicate {
    pub(super) fn holds(&self, bytes: &[u8]) -> Result<bool> {
        Ok(self.comparison != Comparison::Never && self.comparison.holds(self.comparator.order_of(bytes)?))
    }
}

impl Comparator {
    /// A Java regular expression in which `.` also matches the end of a line, unless it begins with `(?-s)`.
    pub fn regex(pattern: &str) -> Result<Self> {
        let regex = JavaRegex::new(&format!("(?s){pattern}")).map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(Self::Regex(Arc::new(regex)))
    }

    /// Matches text that contains this, in any case.
    pub fn substring(text: &str) -> Self {
        Self::Substring(text.to_lowercase())
    }

    fn order_of(&self, bytes: &[u8]) -> Result<Ordering> {
        let matches = match self {
            Self::Binary(operand) => return Ok(bytes.cmp(operand)),
            Self::BinaryPrefix(prefix) => return Ok(bytes[..bytes.len().min(prefix.len())].cmp(prefix)),
            Self::Long(operand) => return Ok(long(bytes)?.cmp(operand)),
            Self::Regex(regex) => regex.is_match(bytes).map_err(|error| Error::Invalid(error.to_string()))?,
            Self::Substring(part) if bytes.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) => {
                memmem::find(bytes, part.as_bytes()).is_some()
            }
            Self::Substring(part) => String::from_utf8_lossy(bytes).to_lowercase().contains(part),
            Self::Bits(operation, operand) => {
                bytes.len() == operand.len() && bytes.iter().zip(operand).any(|(&a, &b)| operation.apply(a, b) != 0)
            }
            Self::Null => false,
        };
        Ok(if matches { Ordering::Equal } else { Ordering::Less })
    }
}

impl BitOperation {
    fn apply(self, a: u8, b: u8) -> u8 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

fn long(bytes: &[u8]) -> Result<i64> {
    let problem = |_| format!("the long comparator needs 8 bytes and met {}; select only counters", bytes.len());
    bytes.try_into().map(i64::from_be_bytes).map_err(problem).map_err(Error::Invalid)
}
