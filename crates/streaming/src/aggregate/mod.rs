//! `-reducer aggregate`: a key `FUNCTION:NAME` gives one record, `NAME` and the function of the key's values.
//!
//! `UniqValueCount` and `ValueHistogram` hold one key's distinct values in memory, as Hadoop's do.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use howdah_mapreduce::writable::Writable;
use howdah_mapreduce::{Error, Result, Text, Values};

/// Writes the result for some values and a `max_unique` into an empty buffer.
type Function = fn(Values<Text, Text>, u64, &mut Vec<u8>) -> Result<()>;

/// The names match in any case.
const FUNCTIONS: [(&str, Function); 8] = [
    ("LongValueSum", |values, _, out| fold(values, 0, long, i64::wrapping_add, out)),
    ("LongValueMax", |values, _, out| fold(values, i64::MIN, long, i64::max, out)),
    ("LongValueMin", |values, _, out| fold(values, i64::MAX, long, i64::min, out)),
    ("DoubleValueSum", |values, _, out| fold(values, 0.0, double, |sum, value| sum + value, out)),
    ("StringValueMax", |values, _, out| extreme(values, Ordering::Greater, out)),
    ("StringValueMin", |values, _, out| extreme(values, Ordering::Less, out)),
    ("UniqValueCount", count_distinct),
    ("ValueHistogram", |values, _, out| histogram(values, out)),
];

thread_local! {
    static RESULT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Folds one key's values, and passes the record to `emit`. `UniqValueCount` stops counting one past `max_unique`.
pub fn reduce(
    key: &[u8],
    max_unique: u64,
    values: Values<Text, Text>,
    mut emit: impl FnMut(&[u8], &[u8]) -> Result<()>,
) -> Result<()> {
    let found = memchr::memchr(b':', key).and_then(|colon| {
        let (_, function) = FUNCTIONS.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(&key[..colon]))?;
        Some((function, &key[colon + 1..]))
    });
    let Some((function, name)) = found else {
        let names = FUNCTIONS.map(|(name, _)| name).join(", ");
        let message = format!("`-reducer aggregate` needs keys like `LongValueSum:NAME`; the functions are {names}");
        return Err(Error::new(message));
    };
    RESULT.with_borrow_mut(|result| {
        result.clear();
        function(values, max_unique, result)?;
        emit(name, result)
    })
}

fn fold<T: for<'a> Writable<Ref<'a> = T>>(
    mut values: Values<Text, Text>,
    mut total: T,
    parse: impl Fn(&[u8]) -> Result<T>,
    step: impl Fn(T, T) -> T,
    out: &mut Vec<u8>,
) -> Result<()> {
    while let Some(value) = values.next_ref() {
        total = step(total, parse(value)?);
    }
    T::print(total, out);
    Ok(())
}

fn extreme(mut values: Values<Text, Text>, better: Ordering, best: &mut Vec<u8>) -> Result<()> {
    best.extend_from_slice(values.next_ref().unwrap_or_default());
    while let Some(value) = values.next_ref() {
        if compare_strings(value, best) == better {
            value.clone_into(best);
        }
    }
    Ok(())
}

fn count_distinct(mut values: Values<Text, Text>, max_unique: u64, out: &mut Vec<u8>) -> Result<()> {
    let mut seen = HashSet::<Box<[u8]>>::new();
    while let Some(value) = values.next_ref() {
        if seen.len() as u64 <= max_unique && !seen.contains(value) {
            seen.insert(value.into());
        }
    }
    i64::print(seen.len() as i64, out);
    Ok(())
}

/// A value is `ITEM` or `ITEM<tab>COUNT`. The result describes the items' total counts: how many there are, the
/// least, the median, the greatest, the mean and the standard deviation.
fn histogram(mut values: Values<Text, Text>, out: &mut Vec<u8>) -> Result<()> {
    let mut totals = HashMap::<Box<[u8]>, i64>::new();
    while let Some(value) = values.next_ref() {
        let (item, count) = match memchr::memrchr(b'\t', value) {
            Some(tab) => (&value[..tab], long(&value[tab + 1..])?),
            None => (value, 1),
        };
        if let Some(total) = totals.get_mut(item) {
            *total = total.wrapping_add(count);
        } else {
            totals.insert(item.into(), count);
        }
    }
    let mut counts: Vec<_> = totals.into_values().collect();
    counts.sort_unstable();
    i64::print(counts.len() as i64, out);
    let (Some(&least), Some(&greatest)) = (counts.first(), counts.last()) else { return Ok(()) };
    for count in [least, counts[counts.len() / 2], greatest] {
        out.push(b'\t');
        i64::print(count, out);
    }
    let mean = counts.iter().copied().fold(0, i64::wrapping_add) as f64 / counts.len() as f64;
    let squares: f64 = counts.iter().map(|&count| count as f64 - mean).map(|gap| gap * gap).sum();
    for figure in [mean, (squares / counts.len() as f64).sqrt()] {
        out.push(b'\t');
        f64::print(figure, out);
    }
    Ok(())
}

/// Java's `Long.parseLong`.
fn long(text: &[u8]) -> Result<i64> {
    let number = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
    number.ok_or_else(|| not_a("whole number of 64 bits, with no spaces", text))
}

/// Java's `Double.parseDouble`, without its hexadecimal form.
fn double(text: &[u8]) -> Result<f64> {
    let number = str::from_utf8(text).ok().and_then(|text| {
        let text = text.trim_matches(|c| c <= ' ');
        if matches!(text.trim_start_matches(['+', '-']), "NaN" | "Infinity") {
            return text.parse().ok();
        }
        let digits = text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text);
        digits.parse().ok().filter(|_| digits.ends_with(|c: char| c.is_ascii_digit() || c == '.'))
    });
    number.ok_or_else(|| not_a("decimal number, `NaN` or `Infinity`", text))
}

#[cold]
fn not_a(kind: &str, text: &[u8]) -> Error {
    Error::new(format!("`-reducer aggregate` needs a {kind}; correct what the mapper prints")).showing("value", text)
}

/// Java's order of strings, on their UTF-8. It compares UTF-16, where U+E000 to U+FFFF follow all higher characters.
pub fn compare_strings(a: &[u8], b: &[u8]) -> Ordering {
    let rank = |&byte: &u8| (matches!(byte, 0xee | 0xef), byte);
    a.iter().map(rank).cmp(b.iter().map(rank))
}
