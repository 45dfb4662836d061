//! Methods of numbers, times and strings.

use std::iter::once;

use super::collection::span;
use super::operator::integers;
use crate::ruby::Value::{self, Bool, Float, Integer, Nil, Range, String, Time};
use crate::ruby::value::check_size;
use crate::stop::{Result, fail};

pub(super) fn of_number(receiver: &Value, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    let range = |first, last, is_exclusive| Range((Integer(first), Integer(last), is_exclusive).into());
    Ok(Some(match (receiver, name, arguments) {
        (Nil, "to_i", []) => Integer(0),
        (Integer(_), "to_i" | "round" | "floor" | "ceil", []) | (Float(_), "to_f", []) => receiver.clone(),
        (&Integer(n), "to_f", []) => Float(n as f64),
        (&Integer(n), "-@", []) => Integer(integers("-", 0, n)?),
        (&Integer(n), "abs", []) => Integer(integers("*", n, n.signum())?),
        (&Integer(n), "even?" | "odd?", []) => Bool((n % 2 == 0) == (name == "even?")),
        (&Integer(n), "zero?", []) => Bool(n == 0),
        (&Integer(n @ 0..=255), "chr", []) => Value::string([n as u8]),
        (&Integer(n), "to_s", &[Integer(radix @ 2..=36)]) => Value::string(in_radix(n, radix as u64)),
        (&Integer(n), "times", []) => range(0, n, true),
        (&Integer(n), "upto", &[Integer(last)]) => range(n, last, false),
        (&Integer(n), "downto", &[Integer(last)]) => Value::array((last..=n).rev().map(Integer))?,
        (&Integer(n), "step", &[Integer(last), Integer(step @ 1..)]) => {
            Value::array((n..=last).step_by(step as usize).map(Integer))?
        }
        (&Float(x), "-@", []) => Float(-x),
        (&Float(x), "abs", []) => Float(x.abs()),
        (&Float(x), "to_i", []) => Integer(whole(x)?),
        (&Float(x), "round", []) => Integer(whole(x.round())?),
        (&Float(x), "floor", []) => Integer(whole(x.floor())?),
        (&Float(x), "ceil", []) => Integer(whole(x.ceil())?),
        (&Float(x), "round", &[Integer(places @ 1..=15)]) => {
            let scale = 10f64.powi(places as i32);
            Float((x * scale).round() / scale)
        }
        (&Time(millis), "to_i", []) => Integer(millis.div_euclid(1000)),
        (&Time(millis), "to_f", []) => Float(millis as f64 / 1000.0),
        _ => return Ok(None),
    }))
}

pub(super) fn whole(number: f64) -> Result<i64> {
    if !(i64::MIN as f64..i64::MAX as f64).contains(&number) {
        fail!("{number:e} is not an integer of 64 bits");
    }
    Ok(number as i64)
}

pub(super) fn in_radix(number: i64, radix: u64) -> std::string::String {
    let rests = std::iter::successors(Some(number.unsigned_abs()), |rest| Some(rest / radix).filter(|&rest| rest > 0));
    let digits: Vec<_> = rests.filter_map(|rest| char::from_digit((rest % radix) as u32, radix as u32)).collect();
    (number < 0).then_some('-').into_iter().chain(digits.into_iter().rev()).collect()
}

/// The characters of UTF-8, and each other byte alone.
pub(super) fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.utf8_chunks()
        .flat_map(|chunk| chunk.valid().split_inclusive(|_| true).map(str::as_bytes).chain(chunk.invalid().chunks(1)))
}

pub(super) fn of_string(text: &[u8], name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    let unicode = str::from_utf8(text).ok();
    Ok(Some(match (name, arguments) {
        ("to_java_bytes" | "dup" | "b", []) => Value::string(text),
        ("length" | "size", []) => Integer(characters(text).count() as i64),
        ("bytesize", []) => Integer(text.len() as i64),
        ("empty?", []) => Bool(text.is_empty()),
        ("to_i", []) => Integer(leading_integer(text)?),
        ("upcase", []) if let Some(text) = unicode => Value::string(text.to_uppercase()),
        ("downcase", []) if let Some(text) = unicode => Value::string(text.to_lowercase()),
        ("strip", []) => Value::string(text.trim_ascii()),
        ("reverse", []) => Value::string(characters(text).collect::<Vec<_>>().into_iter().rfold(Vec::new(), join)),
        ("start_with?", [String(part)]) => Bool(text.starts_with(part)),
        ("end_with?", [String(part)]) => Bool(text.ends_with(part)),
        ("include?", [String(part)]) => Bool(memchr::memmem::find(text, part).is_some()),
        ("split", []) => {
            Value::array(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(Value::string))?
        }
        ("split", [String(blank)]) if blank[..] == *b" " => return of_string(text, name, &[]),
        ("split", [String(separator)]) if !separator.is_empty() => split(text, separator)?,
        ("rjust" | "ljust", [Integer(width)]) => Value::string(pad(text, *width, b" ", name == "ljust")?),
        ("rjust" | "ljust", [Integer(width), String(filler)]) if !filler.is_empty() => {
            Value::string(pad(text, *width, filler, name == "ljust")?)
        }
        ("[]", _) if let Some(span) = span(characters(text).count(), arguments) => span
            .map_or(Nil, |span| Value::string(characters(text).take(span.end).skip(span.start).fold(Vec::new(), join))),
        _ => return Ok(None),
    }))
}

fn join(mut text: Vec<u8>, more: &[u8]) -> Vec<u8> {
    text.extend(more);
    text
}

fn leading_integer(text: &[u8]) -> Result<i64> {
    let (sign, rest) = match text.trim_ascii_start() {
        [b'-', rest @ ..] => ("-", rest),
        [b'+', rest @ ..] | rest => ("+", rest),
    };
    let mut digits = rest.iter().map_while(|&byte| char::from(byte).to_digit(10));
    digits.try_fold(0, |number, digit| integers(sign, integers("*", number, 10)?, digit.into()))
}

/// Empty fields at the end are dropped, as in Ruby.
fn split(text: &[u8], separator: &[u8]) -> Result<Value> {
    let (mut start, mut fields) = (0, Vec::new());
    for end in memchr::memmem::find_iter(text, separator).chain(once(text.len())) {
        check_size(fields.len() * size_of::<Value>())?;
        fields.push(&text[start..end]);
        start = end + separator.len();
    }
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    Value::array(fields.into_iter().map(Value::string))
}

pub(super) fn pad(text: &[u8], width: i64, filler: &[u8], is_left: bool) -> Result<Vec<u8>> {
    let missing = (width.max(0) as usize).saturating_sub(characters(text).count());
    check_size(missing.saturating_add(text.len()))?;
    let padding = characters(filler).cycle().take(missing).fold(Vec::new(), join);
    Ok(if is_left { [text, &padding].concat() } else { [&padding, text].concat() })
}
