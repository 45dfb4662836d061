//! Comparators and comparisons, as filters and conditions carry them.

use bytes::Bytes;
use howdah_store::filter::{BitOperation, Comparator, Comparison, Predicate};
use howdah_store::{Error, Result};
use prost::Message;

use super::decoding::malformed;
use super::names::copy;

/// Where HBase's filters and comparators are, in Java.
pub(super) const PACKAGE: &str = "org.apache.hadoop.hbase.filter.";

/// In the order of their numbers.
const COMPARISONS: [Comparison; 7] = {
    use Comparison::*;
    [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater, Never]
};

/// The number of the comparison that never holds.
pub(super) const NO_OP: u32 = 6;

/// The bits of `java.util.regex.Pattern`'s flags that have a letter.
const FLAGS: [(u32, char); 7] = [(1, 'd'), (2, 'i'), (4, 'x'), (8, 'm'), (32, 's'), (64, 'u'), (256, 'U')];

/// A Java class, and a message that depends on it.
#[derive(Clone, PartialEq, Message)]
pub struct ComparatorMessage {
    #[prost(string, required, tag = 1)]
    pub class: String,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub body: Bytes,
}

#[derive(Message)]
struct WithOperand {
    #[prost(message, required, tag = 1)]
    operand: Operand,
    /// Only in a `BitComparator`.
    #[prost(uint32, tag = 2)]
    operation: u32,
}

/// Also the whole of a `SubstringComparator`.
#[derive(Message)]
struct Operand {
    #[prost(bytes = "bytes", required, tag = 1)]
    bytes: Bytes,
}

#[derive(Message)]
struct Regex {
    #[prost(string, required, tag = 1)]
    pattern: String,
    #[prost(uint32, required, tag = 2)]
    flags: u32,
    #[prost(string, required, tag = 3)]
    charset: String,
}

impl ComparatorMessage {
    pub fn to_comparator(&self) -> Result<Comparator> {
        let with_operand = || WithOperand::decode(self.body.clone()).map_err(malformed);
        let operand = || with_operand().map(|message| message.operand.bytes.to_vec());
        Ok(match self.class.strip_prefix(PACKAGE).unwrap_or_default() {
            "BinaryComparator" => Comparator::Binary(operand()?),
            "BinaryPrefixComparator" => Comparator::BinaryPrefix(operand()?),
            "NullComparator" => Comparator::Null,
            "LongComparator" => {
                let bytes = operand()?.try_into().map_err(|_| malformed("a LongComparator must have 8 bytes"))?;
                Comparator::Long(i64::from_be_bytes(bytes))
            }
            "BitComparator" => match with_operand()?.operation {
                1 => Comparator::Bits(BitOperation::And, operand()?),
                2 => Comparator::Bits(BitOperation::Or, operand()?),
                3 => Comparator::Bits(BitOperation::Xor, operand()?),
                other => return Err(malformed(format_args!("{other} is not an operation on bits"))),
            },
            "SubstringComparator" => {
                let Operand { bytes } = Operand::decode(self.body.clone()).map_err(malformed)?;
                Comparator::substring(&String::from_utf8_lossy(&bytes))
            }
            "RegexStringComparator" => Regex::decode(self.body.clone()).map_err(malformed)?.to_comparator()?,
            _ => return Err(Error::Invalid(format!("the comparator {} is not supported", self.class))),
        })
    }
}

impl Regex {
    fn to_comparator(&self) -> Result<Comparator> {
        let Self { pattern, flags, charset } = self;
        let refuse = |what| Err(Error::Invalid(format!("a RegexStringComparator with {what} is not supported")));
        if !charset.is_empty() && !charset.eq_ignore_ascii_case("UTF-8") {
            return refuse(format!("the charset {charset}"));
        }
        if FLAGS.iter().fold(*flags, |rest, (bit, _)| rest & !bit) != 0 {
            return refuse("the flag LITERAL or CANON_EQ".into());
        }
        let letters = FLAGS.iter().filter(|(bit, _)| flags & bit != 0).map(|(_, letter)| format!("(?{letter})"));
        Comparator::regex(&format!("(?-s){}{pattern}", letters.collect::<String>()))
    }
}

impl From<&Comparator> for ComparatorMessage {
    fn from(comparator: &Comparator) -> Self {
        let with =
            |bytes, operation| WithOperand { operand: Operand { bytes: copy(bytes) }, operation }.encode_to_vec();
        let (class, body) = match comparator {
            Comparator::Binary(bytes) => ("Binary", with(bytes, 0)),
            Comparator::BinaryPrefix(bytes) => ("BinaryPrefix", with(bytes, 0)),
            Comparator::Long(number) => ("Long", with(&number.to_be_bytes(), 0)),
            Comparator::Bits(BitOperation::And, bytes) => ("Bit", with(bytes, 1)),
            Comparator::Bits(BitOperation::Or, bytes) => ("Bit", with(bytes, 2)),
            Comparator::Bits(BitOperation::Xor, bytes) => ("Bit", with(bytes, 3)),
            Comparator::Null => ("Null", Vec::new()),
            Comparator::Substring(text) => ("Substring", Operand { bytes: text.clone().into() }.encode_to_vec()),
            Comparator::Regex(regex) => {
                let regex = Regex { pattern: regex.pattern().into(), flags: 0, charset: "UTF-8".into() };
                ("RegexString", regex.encode_to_vec())
            }
        };
        Self { class: format!("{PACKAGE}{class}Comparator"), body: body.into() }
    }
}

/// Holds for nothing.
pub(super) const NEVER: Predicate = Predicate { comparison: Comparison::Never, comparator: Comparator::Null };

pub(super) fn number(comparison: Comparison) -> u32 {
    COMPARISONS.iter().take_while(|other| **other != comparison).count() as u32
}

pub(super) fn predicate(comparison: u32, comparator: Option<&ComparatorMessage>) -> Result<Predicate> {
    match (COMPARISONS.get(comparison as usize), comparator) {
        (Some(&comparison), Some(comparator)) => Ok(Predicate { comparison, comparator: comparator.to_comparator()? }),
        _ if comparison == NO_OP => Ok(NEVER),
        _ => Err(malformed("a comparison needs an operator and a comparator")),
    }
}
