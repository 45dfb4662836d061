//! Ruby's values.
//!
//! Each list and hash knows its depth and its size, counting a shared part each time that it appears. Both are
//! limited, so printing, comparing or dropping a value takes bounded stack and time.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use howdah_store::TableName;
use indexmap::IndexMap;

use crate::stop::{Result, fail};

const MAX_DEPTH: usize = 64;
const MAX_SIZE: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Nil,
    Bool(bool),
    Integer(i64),
    Float(f64),
    /// Any bytes. It stands for a Java `byte[]` too.
    String(Rc<Vec<u8>>),
    /// It stands for a constant of a Java enum too.
    Symbol(Rc<str>),
    Array(Rc<Measured<Vec<Value>>>),
    Hash(Rc<Measured<IndexMap<Value, Value>>>),
    /// Its ends, and whether the last is left out.
    Range(Rc<(Value, Value, bool)>),
    /// Milliseconds since 1970.
    Time(i64),
    Table(Rc<TableName>),
    /// A class or a package, by the last part of its name.
    Class(Rc<str>),
    /// A Java filter or comparator: its class, and what it was made from.
    Object(Rc<str>, Rc<Measured<Vec<Value>>>),
}

/// A collection with its extent.
#[derive(Debug, Default)]
pub(crate) struct Measured<T> {
    pub items: T,
    depth: usize,
    size: usize,
}

impl<T> Measured<T> {
    fn admit(&mut self, value: &Value) -> Result<()> {
        let (depth, size) = value.extent();
        if depth >= MAX_DEPTH {
            fail!("arrays and hashes may be nested {MAX_DEPTH} deep");
        }
        check_size(self.size + size)?;
        (self.depth, self.size) = (self.depth.max(depth + 1), self.size + size);
        Ok(())
    }
}

impl Measured<Vec<Value>> {
    pub fn push(&mut self, value: Value) -> Result<()> {
        self.admit(&value)?;
        self.items.push(value);
        Ok(())
    }
}

impl Measured<IndexMap<Value, Value>> {
    pub fn insert(&mut self, key: Value, value: Value) -> Result<()> {
        self.admit(&key)?;
        self.admit(&value)?;
        let key_size = key.extent().1;
        self.size -= self.items.insert(key, value).map_or(0, |old| key_size + old.extent().1);
        Ok(())
    }
}

impl<T: PartialEq> PartialEq for Measured<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

pub(super) fn check_size(size: usize) -> Result<()> {
    if size > MAX_SIZE {
        fail!("a string, array or hash may take {} MiB", MAX_SIZE >> 20);
    }
    Ok(())
}

impl Value {
    pub fn string(bytes: impl Into<Vec<u8>>) -> Self {
        Self::String(Rc::new(bytes.into()))
    }

    pub fn array(items: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut list = Measured::<Vec<_>>::default();
        items.into_iter().try_for_each(|item| list.push(item))?;
        Ok(Self::Array(list.into()))
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// The values with each array among them, at any depth, replaced by its items.
    pub fn flatten(values: &[Value]) -> Vec<&Value> {
        let mut flat = Vec::new();
        for value in values {
            match value {
                Self::Array(list) => flat.extend(Self::flatten(&list.items)),
                _ => flat.push(value),
            }
        }
        flat
    }

    /// What kind it is, for a message.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Integer(_) => "an integer",
            Self::Float(_) => "a float",
            Self::String(_) => "a string",
            Self::Symbol(_) => "a symbol",
            Self::Array(_) => "an array",
            Self::Hash(_) => "a hash",
            Self::Range(_) => "a range",
            Self::Time(_) => "a time",
            Self::Table(_) => "a table",
            Self::Class(_) => "a class",
            Self::Object(..) => "a Java object",
        }
    }

    fn extent(&self) -> (usize, usize) {
        let (depth, size) = match self {
            Self::String(bytes) => (0, bytes.len()),
            Self::Symbol(name) | Self::Class(name) => (0, name.len()),
            Self::Array(list) | Self::Object(_, list) => (list.depth, list.size),
            Self::Hash(hash) => (hash.depth, hash.size),
            Self::Range(range) => (0, range.0.extent().1 + range.1.extent().1),
            _ => (0, 0),
        };
        (depth, size + size_of::<Self>())
    }

    /// Ruby's `to_s`.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Nil => Vec::new(),
            Self::String(bytes) => bytes.to_vec(),
            Self::Symbol(name) => name.as_bytes().into(),
            Self::Range(range) => [range.0.to_bytes(), dots(range.2).into(), range.1.to_bytes()].concat(),
            _ => self.inspect().into(),
        }
    }

    /// Ruby's `inspect`.
    pub fn inspect(&self) -> String {
        match self {
            Self::Nil => "nil".into(),
            Self::Bool(truth) => truth.to_string(),
            Self::Integer(number) => number.to_string(),
            Self::Float(number) => float(*number),
            Self::String(bytes) => quoted(bytes),
            Self::Symbol(name) => format!(":{name}"),
            Self::Array(list) => format!("[{}]", list.items.iter().map(Self::inspect).collect::<Vec<_>>().join(", ")),
            Self::Hash(hash) => {
                let pairs = hash.items.iter().map(|(key, value)| format!("{}=>{}", key.inspect(), value.inspect()));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
            }
            Self::Range(range) => format!("{}{}{}", range.0.inspect(), dots(range.2), range.1.inspect()),
            Self::Time(millis) => crate::time::with_zone(*millis),
            Self::Table(name) => format!("Hbase::Table - {name}"),
            Self::Class(name) => name.to_string(),
            Self::Object(class, _) => format!("#<{class}>"),
        }
    }
}

/// As in Ruby, a NaN can be a key that is never found.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::String(bytes) => bytes.hash(state),
            Self::Integer(number) => number.hash(state),
            Self::Float(number) => (number + 0.0).to_bits().hash(state),
            Self::Array(list) => list.items.hash(state),
            Self::Hash(hash) => hash.items.len().hash(state),
            other => other.inspect().hash(state),
        }
    }
}

fn dots(is_exclusive: bool) -> &'static str {
    if is_exclusive { "..." } else { ".." }
}

fn float(number: f64) -> String {
    // JRuby keeps to plain digits for longer than Rust does.
    let shortest = if (1e16..1e19).contains(&number.abs()) { format!("{number}.0") } else { format!("{number:?}") };
    let Some((digits, exponent)) = shortest.split_once('e') else { return shortest.replace("inf", "Infinity") };
    let point = if digits.contains('.') { "" } else { ".0" };
    let (sign, exponent) = exponent.strip_prefix('-').map_or(('+', exponent), |exponent| ('-', exponent));
    format!("{digits}{point}e{sign}{exponent:0>2}")
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in bytes.utf8_chunks() {
        let mut characters = chunk.valid().chars().peekable();
        while let Some(c) = characters.next() {
            match super::parser::ESCAPES.iter().find(|escape| char::from(escape.1) == c && c != ' ') {
                Some(&(letter, _)) => text.extend(['\\', letter.into()]),
                None if "\"\\".contains(c) => text.extend(['\\', c]),
                None if c == '#' && matches!(characters.peek(), Some('{' | '$' | '@')) => text += "\\#",
                None if c.is_control() => text += &format!("\\u{:04X}", u32::from(c)),
                None => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text + "\""
}
