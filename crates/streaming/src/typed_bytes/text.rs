//! A value's text form, as Java's `TypedBytesWritable.toString`.

use std::cmp::Ordering;

use howdah_mapreduce::writable::Writable;
use howdah_mapreduce::{Error, Result};

use super::read::{Head, Items, Stop, frame_len, head, take};
use crate::aggregate::compare_strings;

/// Appends the text form of one whole value: bytes as `00ff`, a vector or list as `[1, 2]`, a map as `{a=1, b=2}`.
pub fn print(value: &[u8], out: &mut Vec<u8>) -> Result<()> {
    if frame_len(value)? == Some(value.len()) && print_next(&mut { value }, out).is_ok() {
        return Ok(());
    }
    Err(Error::new("these are not the typed bytes of one value").showing("bytes", value))
}

fn print_next(input: &mut &[u8], out: &mut Vec<u8>) -> Result<(), Stop> {
    match head(input)? {
        Head::Bytes(bytes) => {
            let digit = |n: u8| b"0123456789abcdef"[usize::from(n)];
            out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
        }
        Head::Bool(value) => bool::print(value, out),
        Head::Integer(value) => i64::print(value, out),
        Head::Float(value) => f32::print(value, out),
        Head::Double(value) => f64::print(value, out),
        Head::String(text) => out.extend_from_slice(text),
        Head::Sequence(mut items) => {
            out.push(b'[');
            let mut separator = &b""[..];
            while items.advance(input) {
                out.extend_from_slice(std::mem::replace(&mut separator, b", "));
                print_next(input, out)?;
            }
            out.push(b']');
        }
        Head::Map(items) => print_map(items, input, out)?,
    }
    Ok(())
}

/// Java reads a map into a `TreeMap`: the keys are sorted, and a repeated key has its last value.
fn print_map(mut items: Items, input: &mut &[u8], out: &mut Vec<u8>) -> Result<(), Stop> {
    let mut entries = Vec::new();
    while items.advance(input) && items.advance(input) {
        entries.push((take(input, 0)?, take(input, 0)?));
    }
    entries.reverse();
    entries.sort_by(|a, b| compare(a.0, b.0));
    entries.dedup_by(|a, b| compare(a.0, b.0).is_eq());

    out.push(b'{');
    for (place, (mut key, mut value)) in entries.into_iter().enumerate() {
        if place > 0 {
            out.extend_from_slice(b", ");
        }
        print_next(&mut key, out)?;
        out.push(b'=');
        print_next(&mut value, out)?;
    }
    out.push(b'}');
    Ok(())
}

/// Java fails on keys that are containers or of several types. Here those go by type code, then by their bytes.
fn compare(a: &[u8], b: &[u8]) -> Ordering {
    a.first().cmp(&b.first()).then_with(|| match (head(&mut { a }), head(&mut { b })) {
        (Ok(Head::Bytes(a)), Ok(Head::Bytes(b))) => a.cmp(b),
        (Ok(Head::Integer(a)), Ok(Head::Integer(b))) => a.cmp(&b),
        (Ok(Head::Float(a)), Ok(Head::Float(b))) => a.total_cmp(&b),
        (Ok(Head::Double(a)), Ok(Head::Double(b))) => a.total_cmp(&b),
        (Ok(Head::String(a)), Ok(Head::String(b))) => compare_strings(a, b),
        _ => a.cmp(b),
    })
}
