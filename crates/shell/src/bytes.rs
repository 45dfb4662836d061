//! The conversions of HBase's `Bytes` class.

use std::fmt::Write;

use howdah_hfile::Escaped;

use crate::ruby::Value;
use crate::stop::{Result, Stop, fail};

/// How stored bytes are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Formatter {
    #[default]
    Binary,
    Text,
    Hex,
    Long,
    Int,
    Short,
    Double,
    Float,
    Boolean,
}

const NAMES: &[(&str, Formatter)] = &[
    ("toStringBinary", Formatter::Binary),
    ("toString", Formatter::Text),
    ("toHex", Formatter::Hex),
    ("toLong", Formatter::Long),
    ("toInt", Formatter::Int),
    ("toShort", Formatter::Short),
    ("toDouble", Formatter::Double),
    ("toFloat", Formatter::Float),
    ("toBoolean", Formatter::Boolean),
];

impl Formatter {
    pub const CLASS: &str = "org.apache.hadoop.hbase.util.Bytes";

    pub fn named(name: &[u8]) -> Option<Self> {
        let name = name.strip_prefix(format!("c({}).", Self::CLASS).as_bytes()).unwrap_or(name);
        NAMES.iter().find(|entry| entry.0.as_bytes() == name).map(|entry| entry.1)
    }

    pub fn parse(name: &[u8]) -> Result<Self> {
        Self::named(name).ok_or_else(|| {
            let names: Vec<_> = NAMES.iter().map(|entry| entry.0).collect();
            Stop::new(format!("the formatter {} is not supported; use one of {}", Escaped(name), names.join(", ")))
        })
    }

    /// The one for rows, families and qualifiers, which are not read as numbers.
    pub fn for_keys(self) -> Self {
        if matches!(self, Self::Text | Self::Hex) { self } else { Self::Binary }
    }

    pub fn value(self, bytes: &[u8]) -> Result<Value> {
        Ok(match self {
            Self::Long => Value::Integer(i64::from_be_bytes(first(bytes)?)),
            Self::Int => Value::Integer(i32::from_be_bytes(first(bytes)?).into()),
            Self::Short => Value::Integer(i16::from_be_bytes(first(bytes)?).into()),
            Self::Double => Value::Float(f64::from_be_bytes(first(bytes)?)),
            Self::Float => Value::Float(f32::from_be_bytes(first(bytes)?).into()),
            Self::Boolean if bytes.len() != 1 => fail!("a boolean has 1 byte, and this value has {}", bytes.len()),
            Self::Boolean => Value::Bool(bytes != [0]),
            Self::Binary | Self::Text | Self::Hex => {
                let mut text = String::new();
                self.append(bytes, &mut text)?;
                Value::string(text)
            }
        })
    }

    pub fn append(self, bytes: &[u8], text: &mut String) -> Result<()> {
        match self {
            Self::Binary if is_plain(bytes) => *text += &String::from_utf8_lossy(bytes),
            Self::Binary => _ = write!(text, "{}", Escaped(bytes)),
            Self::Text => *text += &String::from_utf8_lossy(bytes),
            Self::Hex => bytes.iter().for_each(|byte| _ = write!(text, "{byte:02x}")),
            _ => *text += &self.value(bytes)?.inspect(),
        }
        Ok(())
    }
}

/// Whether nothing needs escaping. It has no early exit, so that it is vectorised.
fn is_plain(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |is_plain, &byte| is_plain & matches!(byte, b' '..=b'~') & (byte != b'\\'))
}

/// As in HBase, a number is read from the start of a longer value.
fn first<const N: usize>(bytes: &[u8]) -> Result<[u8; N]> {
    let Some(number) = bytes.first_chunk() else {
        fail!("the value {} has {} bytes, and this kind of number needs {N}", Escaped(bytes), bytes.len());
    };
    Ok(*number)
}

/// Text without the mark that some editors put before it.
pub(crate) fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}
