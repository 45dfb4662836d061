//! Classes: `Bytes`, the filters and their comparators, and a few for the time and the environment.
//!
//! A class is known by the last part of its name. A filter object remembers its constructor's arguments, and is
//! written out in the filter language when it is used, so the store's parser is the only one that builds filters.

use std::os::unix::ffi::OsStringExt;

use howdah_hfile::unescape;

use crate::bytes::Formatter;
use crate::ruby::Value::{self, Array, Bool, Class, Float, Integer, Nil, Object, String, Symbol, Time};
use crate::stop::{Result, fail};
use crate::time::now;

pub(super) const PACKAGES: &[&str] = &["org", "java", "com"];

const CLASSES: &[&str] =
    &["Bytes", "CompareOp", "CompareOperator", "ENV", "FilterList", "HConstants", "Java", "Long", "System", "Time"];

const COMPARISONS: &[(&str, &str)] = &[
    ("LESS", "<"),
    ("LESS_OR_EQUAL", "<="),
    ("EQUAL", "="),
    ("NOT_EQUAL", "!="),
    ("GREATER_OR_EQUAL", ">="),
    ("GREATER", ">"),
];

const COMPARATORS: &[(&str, &str)] = &[
    ("BinaryComparator", "binary:"),
    ("BinaryPrefixComparator", "binaryprefix:"),
    ("RegexStringComparator", "regexstring:"),
    ("SubstringComparator", "substring:"),
];

fn find(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

pub(in crate::ruby) fn constant(name: &str) -> Result<Value> {
    if CLASSES.contains(&name) || name.ends_with("Filter") || find(COMPARATORS, name).is_some() {
        return Ok(Class(name.into()));
    }
    fail!("there is no constant or supported class {name}; if it is text, put it in quotes")
}

pub(super) fn member(class: &str, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    let is_package = class.starts_with(|c: char| c.is_ascii_lowercase());
    let is_enum = matches!(class, "CompareOp" | "CompareOperator" | "Operator");
    let is_choice = |name| find(COMPARISONS, name).is_some() || matches!(name, "MUST_PASS_ALL" | "MUST_PASS_ONE");
    Ok(Some(match (class, name, arguments) {
        (_, _, []) if is_package => Class(name.into()),
        ("CompareFilter", "CompareOp", []) | ("FilterList", "Operator", []) => Class(name.into()),
        (_, _, []) if is_enum && is_choice(name) => Symbol(name.into()),
        (_, "valueOf", [String(choice)]) if let (true, Ok(choice)) = (is_enum, str::from_utf8(choice)) => {
            return member(class, choice, &[]);
        }
        ("Bytes", "toBytes", [String(text)]) => Value::string(&text[..]),
        ("Bytes", "toBytes", [Integer(number)]) => Value::string(number.to_be_bytes()),
        ("Bytes", "toBytes", [Float(number)]) => Value::string(number.to_be_bytes()),
        ("Bytes", "toBytes", &[Bool(truth)]) => Value::string([if truth { 0xFF } else { 0 }]),
        ("Bytes", "toBytesBinary", [String(text)]) => Value::string(unescape(text)),
        ("Bytes", _, [String(bytes)]) if let Some(formatter) = Formatter::named(name.as_bytes()) => {
            formatter.value(bytes)?
        }
        ("ENV", "[]", [String(name)]) if let Ok(name) = str::from_utf8(name) => {
            std::env::var_os(name).map_or(Nil, |value| Value::string(value.into_vec()))
        }
        ("HConstants", "FOREVER" | "ALL_VERSIONS", []) => Integer(i32::MAX.into()),
        ("Long", "MAX_VALUE", []) | ("HConstants", "LATEST_TIMESTAMP", []) => Integer(i64::MAX),
        ("System", "currentTimeMillis", []) => Integer(now()),
        ("Time", "now", []) => Time(now()),
        ("Time", "at", &[Integer(seconds)]) => Time(super::operator::integers("*", seconds, 1000)?),
        (_, "new", [String(_)]) if find(COMPARATORS, class).is_some() => object(class, arguments)?,
        (_, "new", _) if class.ends_with("Filter") || class == "FilterList" => object(class, arguments)?,
        _ => return Ok(None),
    }))
}

fn object(class: &str, parts: &[Value]) -> Result<Value> {
    let mut list = crate::ruby::value::Measured::<Vec<_>>::default();
    Value::flatten(parts).into_iter().try_for_each(|part| list.push(part.clone()))?;
    Ok(Object(class.into(), list.into()))
}

pub(super) fn is_setter(class: &str, name: &str, argument: &Value) -> bool {
    match (name, argument) {
        ("addFilter", Object(..)) => class == "FilterList",
        ("setFilterIfMissing" | "setLatestVersionOnly", Bool(_)) => class.starts_with("SingleColumnValue"),
        _ => false,
    }
}

/// What a setter adds to an object's parts: a filter, or the pair `[:setter, flag]`.
pub(super) fn setting(name: &str, argument: &Value) -> Result<Value> {
    if name == "addFilter" { Ok(argument.clone()) } else { Value::array([Symbol(name.into()), argument.clone()]) }
}

/// A filter, given as a string or an object, in the filter language.
pub(crate) fn filter_text(filter: &Value) -> Result<Vec<u8>> {
    let (class, parts) = match filter {
        String(text) => return Ok(text.to_vec()),
        Object(class, parts) => (&**class, &parts.items[..]),
        _ => fail!("FILTER must be a string or a filter, and this is {}", filter.kind()),
    };
    let (opening, separator, words) = match (class, parts) {
        ("FilterList", [Symbol(all), filters @ ..]) if &**all == "MUST_PASS_ALL" => ("", " AND ", nested(filters)?),
        ("FilterList", [Symbol(_), filters @ ..]) => ("", " OR ", nested(filters)?),
        ("FilterList", filters) => ("", " AND ", nested(filters)?),
        ("SkipFilter", [_]) => ("SKIP ", "", nested(parts)?),
        ("WhileMatchFilter", [_]) => ("WHILE ", "", nested(parts)?),
        _ => (class, ", ", filter_arguments(class, parts)?),
    };
    Ok([opening.as_bytes(), b"(", &words.join(separator.as_bytes()), b")"].concat())
}

fn nested(filters: &[Value]) -> Result<Vec<Vec<u8>>> {
    filters.iter().map(filter_text).collect()
}

fn filter_arguments(class: &str, parts: &[Value]) -> Result<Vec<Vec<u8>>> {
    let (mut words, mut if_missing, mut latest_only) = (Vec::new(), false, true);
    let mut follows_comparison = false;
    for part in parts {
        match part {
            String(bytes) => words.push(quoted(if follows_comparison { "binary:" } else { "" }, bytes)),
            Symbol(name) if let Some(sign) = find(COMPARISONS, name) => words.push(sign.into()),
            Object(class, operand) if let Some(prefix) = find(COMPARATORS, class) => {
                words.push(quoted(prefix, &operand.items[0].to_bytes()));
            }
            Array(setting) if let [Symbol(setter), Bool(flag)] = &setting.items[..] => {
                *(if &**setter == "setFilterIfMissing" { &mut if_missing } else { &mut latest_only }) = *flag;
            }
            Integer(_) | Bool(_) => words.push(part.to_bytes()),
            _ => fail!("{class} cannot be made from {}", part.kind()),
        }
        follows_comparison = matches!(part, Symbol(_));
    }
    if class.starts_with("SingleColumnValue") {
        words.extend([if_missing, latest_only].map(|flag| flag.to_string().into()));
    }
    Ok(words)
}

fn quoted(prefix: &str, bytes: &[u8]) -> Vec<u8> {
    let doubled = bytes.split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&b"''"[..]);
    [b"'", prefix.as_bytes(), &doubled, b"'"].concat()
}
