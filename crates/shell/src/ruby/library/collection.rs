//! Methods of arrays, hashes and ranges. A range is walked without being stored.

use std::cmp::Ordering;
use std::ops;

use indexmap::{IndexMap, IndexSet};

use super::operator::{apply, compare};
use super::{scalar, unsupported};
use crate::ruby::Value::{self, Array, Bool, Hash, Integer, Nil, Range, String};
use crate::ruby::value::{Measured, check_size};
use crate::stop::{Result, fail};

type Items<'a> = Box<dyn Iterator<Item = Value> + 'a>;

/// What `each` gives.
pub(in crate::ruby) fn items(value: &Value) -> Result<Items<'_>> {
    Ok(match value {
        Array(list) => Box::new(list.items.iter().cloned()),
        // A pair is never larger or deeper than its hash.
        Hash(hash) => Box::new(hash.items.iter().flat_map(|(key, value)| Value::array([key.clone(), value.clone()]))),
        Range(range) => match &**range {
            (Integer(first), Integer(last), is_exclusive) => Box::new(count(*first, *last, *is_exclusive).map(Integer)),
            (String(first), String(last), is_exclusive) => strings(first, last, *is_exclusive)?,
            _ => fail!("a range must be of integers or of strings"),
        },
        _ => fail!("{} has no items to go through", value.kind()),
    })
}

fn count(first: i64, last: i64, is_exclusive: bool) -> impl Iterator<Item = i64> {
    (first..last).chain((!is_exclusive && first <= last).then_some(last))
}

fn strings(first: &[u8], last: &[u8], is_exclusive: bool) -> Result<Items<'static>> {
    let number = |text: &[u8]| {
        str::from_utf8(text).ok().filter(|text| !text.starts_with(['+', '-'])).and_then(|text| text.parse().ok())
    };
    Ok(match (first, last, number(first).zip(number(last))) {
        (&[first @ ..0x80], &[last @ ..0x80], _) => {
            Box::new(count(first.into(), last.into(), is_exclusive).map(|byte| Value::string([byte as u8])))
        }
        (_, _, Some((from, to))) if first.len() <= last.len().min(19) => {
            let width = first.len();
            Box::new(count(from, to, is_exclusive).map(move |number| Value::string(format!("{number:0width$}"))))
        }
        _ => fail!("a range of strings must be of single characters, as 'a'..'z', or of digits, as '00'..'99'"),
    })
}

/// What `[index]`, `[start, length]` or `[range]` picks, which is `None` where Ruby gives nil.
pub(super) fn span(len: usize, arguments: &[Value]) -> Option<Option<ops::Range<usize>>> {
    let len = len as i64;
    let place = |index: i64| if index < 0 { index + len } else { index };
    let (start, end) = match *arguments {
        [Integer(index)] if place(index) == len => return Some(None),
        [Integer(index)] => (place(index), place(index).saturating_add(1)),
        [Integer(start), Integer(length @ 0..)] => (place(start), place(start).saturating_add(length)),
        [Range(ref range)] if let (Integer(first), Integer(last), is_exclusive) = **range => {
            (place(first), place(last).saturating_add((!is_exclusive).into()))
        }
        _ => return None,
    };
    Some((0..=len).contains(&start).then(|| start as usize..end.clamp(start, len) as usize))
}

pub(super) fn method(receiver: &Value, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    Ok(Some(match (receiver, name, arguments) {
        (Hash(hash), "[]", [key]) => hash.items.get(key).cloned().unwrap_or(Nil),
        (Hash(hash), "key?" | "has_key?" | "include?", [key]) => Bool(hash.items.contains_key(key)),
        (Hash(hash), "keys", []) => Value::array(hash.items.keys().cloned())?,
        (Hash(hash), "values", []) => Value::array(hash.items.values().cloned())?,
        (Hash(hash), "size" | "length", []) => Integer(hash.items.len() as i64),
        (Hash(hash), "merge", [Hash(other)]) => {
            let mut merged = Measured::<IndexMap<_, _>>::default();
            hash.items
                .iter()
                .chain(&other.items)
                .try_for_each(|(key, value)| merged.insert(key.clone(), value.clone()))?;
            Hash(merged.into())
        }
        (_, "each", []) => receiver.clone(),
        (_, "empty?", []) => Bool(items(receiver)?.next().is_none()),
        (_, "first", []) => items(receiver)?.next().unwrap_or(Nil),
        (_, "first" | "take", &[Integer(count @ 0..)]) => Value::array(items(receiver)?.take(count as usize))?,
        (Range(_), "step", &[Integer(step @ 1..)]) => Value::array(items(receiver)?.step_by(step as usize))?,
        (Range(range), "last", []) => range.1.clone(),
        (Array(list), ..) => return of_array(&list.items, name, arguments),
        (_, "[]", _) => return Ok(None),
        _ => return method(&Value::array(items(receiver)?)?, name, arguments),
    }))
}

fn of_array(items: &[Value], name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    let all = || items.iter().cloned();
    Ok(Some(match (name, arguments) {
        ("to_a" | "dup", []) => Value::array(all())?,
        ("size" | "length" | "count", []) => Integer(items.len() as i64),
        ("last", []) => all().next_back().unwrap_or(Nil),
        ("sample", []) => fastrand::choice(items).cloned().unwrap_or(Nil),
        ("include?", [wanted]) => Bool(items.contains(wanted)),
        ("reverse", []) => Value::array(all().rev())?,
        ("flatten", []) => Value::array(Value::flatten(items).into_iter().cloned())?,
        ("uniq", []) => Value::array(all().collect::<IndexSet<_>>())?,
        ("sum", []) => items.iter().try_fold(Integer(0), |sum, item| apply("+", &sum, item))?,
        ("sort", []) => Value::array(sorted(items)?)?,
        ("min", []) => sorted(items)?.into_iter().next().unwrap_or(Nil),
        ("max", []) => sorted(items)?.pop().unwrap_or(Nil),
        ("join", []) => join(items, b"")?,
        ("join", [String(separator)]) => join(items, separator)?,
        ("pack", [String(template)]) => pack(items, template)?,
        ("[]", _) if let Some(span) = span(items.len(), arguments) => match (span, arguments) {
            (None, _) => Nil,
            (Some(span), [Integer(_)]) => items[span.start].clone(),
            (Some(span), _) => Value::array(items[span].iter().cloned())?,
        },
        _ => return Ok(None),
    }))
}

fn sorted(items: &[Value]) -> Result<Vec<Value>> {
    if items.iter().any(|item| item.kind() != items[0].kind() || compare(item, item).is_none()) {
        fail!("only integers, floats or strings, all of one kind, can be put in order");
    }
    let mut items = items.to_vec();
    items.sort_by(|a, b| compare(a, b).unwrap_or(Ordering::Equal));
    Ok(items)
}

fn join(items: &[Value], separator: &[u8]) -> Result<Value> {
    let parts: Vec<_> = Value::flatten(items).into_iter().map(Value::to_bytes).collect();
    check_size(parts.iter().map(|part| part.len() + separator.len()).sum())?;
    Ok(Value::string(parts.join(separator)))
}

/// The big-endian forms, which are those of HBase's `Bytes`.
fn pack(items: &[Value], template: &[u8]) -> Result<Value> {
    let (form, count) = template.strip_suffix(b"*").map_or((template, 1), |form| (form, items.len()));
    let width = match form {
        b"C" | b"c" => 1,
        b"n" | b"s>" | b"S>" => 2,
        b"N" | b"l>" | b"L>" => 4,
        b"q>" | b"Q>" => 8,
        _ => fail!("`pack` supports one of C, n, N, s>, l> and q>, with or without *"),
    };
    let mut bytes = Vec::new();
    for index in 0..count {
        let Some(Integer(number)) = items.get(index) else { fail!("`pack` needs integers") };
        bytes.extend(&number.to_be_bytes()[8 - width..]);
    }
    Ok(Value::string(bytes))
}

/// Calls a method that has a block.
pub(in crate::ruby) fn with_block(
    receiver: &Value,
    name: &str,
    arguments: &[Value],
    block: &mut dyn FnMut(Vec<Value>) -> Result<Value>,
) -> Result<Value> {
    let source = match (receiver, name, arguments) {
        (Integer(_), "times" | "upto" | "downto" | "step", _) => scalar::of_number(receiver, name, arguments)?,
        (Range(_), "step", _) => method(receiver, name, arguments)?,
        (Array(_) | Hash(_) | Range(_), "each" | "each_with_index" | "map" | "collect", [])
        | (Array(_) | Range(_), "select" | "reject", []) => Some(receiver.clone()),
        _ => None,
    };
    let source = source.ok_or_else(|| unsupported(receiver, &format!("{name} {{ }}"), arguments))?;
    let mut results = Measured::<Vec<_>>::default();
    for (index, item) in (0..).zip(items(&source)?) {
        let mut values = vec![item.clone()];
        values.extend((name == "each_with_index").then_some(Integer(index)));
        let result = block(values)?;
        match name {
            "map" | "collect" => results.push(result)?,
            "select" | "reject" if result.is_true() == (name == "select") => results.push(item)?,
            _ => {}
        }
    }
    Ok(if matches!(name, "map" | "collect" | "select" | "reject") { Array(results.into()) } else { receiver.clone() })
}
