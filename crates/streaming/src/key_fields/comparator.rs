//! Turns a key into bytes that sort as Hadoop's `KeyFieldBasedComparator` sorts the key.
//!
//! Each selection appends one of these, with every bit flipped for `-r`. None is the start of another.
//!
//! ```text
//! MISSING                                          the key ends before the selection starts
//! BACKWARDS  length (i64, below 0)                 the selection ends before it starts
//! TEXT       the bytes, as a Text key
//! NEGATIVE   magnitude, with every bit flipped     -n
//! POSITIVE   magnitude                             -n; also zero, and whatever is not a number
//!
//! magnitude: count of whole digits, whole digits, fraction digits, 0, tie-break byte
//! ```
//!
//! Hadoop's comparison is not a consistent order in two places, so its own result there depends on the input's order:
//!
//! - Of two keys that both lack a selection, it calls each the lower. Here they tie, and later selections decide.
//! - It has `03` below `3` and `3a` below `3b`, yet all of them equal to `3.0`. Here `3.0` equals only `3`.
//!   Likewise it orders words by their first byte, yet has them all equal to `-0` and `0.0`, which here equal only `0`.

use howdah_mapreduce::conf::Configuration;
use howdah_mapreduce::writable::Key;
use howdah_mapreduce::{Result, Text};

use super::options::{Selection, Separator};

const OPTIONS: &str = "mapreduce.partition.keycomparator.options";

const MISSING: u8 = 0;
const BACKWARDS: u8 = 1;
const TEXT: u8 = 2;
const NEGATIVE: u8 = 3;
const POSITIVE: u8 = 4;

/// Hadoop's `KeyFieldBasedComparator`.
#[derive(Clone)]
pub struct Comparator {
    separator: Separator,
    selections: Vec<Selection>,
}

impl Comparator {
    pub fn new(conf: &Configuration) -> Result<Self> {
        Ok(Self { separator: Separator::configured(conf)?, selections: Selection::configured(conf, OPTIONS)? })
    }

    /// Appends bytes whose order is the keys' order. Keys that tie get the same, and none is the start of another.
    pub fn encode(&self, key: &[u8], out: &mut Vec<u8>) {
        if self.selections.is_empty() {
            Text::encode(key, out);
        }
        for selection in &self.selections {
            let mark = out.len();
            match self.separator.locate(key, selection) {
                None => out.push(MISSING),
                Some((start, end)) if selection.flags.is_numeric => {
                    encode_number(&key[start..end.max(start)], key[start], out);
                }
                Some((start, end)) if end < start => {
                    out.push(BACKWARDS);
                    i64::encode(end as i64 - start as i64, out);
                }
                Some((start, end)) => {
                    out.push(TEXT);
                    Text::encode(&key[start..end], out);
                }
            }
            if selection.flags.is_reversed {
                flip(&mut out[mark..]);
            }
        }
    }
}

/// A number is `[-]DIGITS[.DIGITS]`, with no spaces, plus sign or exponent. `first` is the key's byte where `text`
/// starts, which Hadoop looks at even if `text` is empty.
fn encode_number(text: &[u8], first: u8, out: &mut Vec<u8>) {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let (whole, rest) = split_digits(&unsigned[unsigned.iter().take_while(|&&byte| byte == b'0').count()..]);
    let mut fraction = rest.strip_prefix(b".").map_or(&[][..], |rest| split_digits(rest).0);
    while let [digits @ .., b'0'] = fraction {
        fraction = digits;
    }
    let is_zero = whole.is_empty() && fraction.is_empty();
    let is_negative = first == b'-' && !is_zero;

    // Equal whole numbers are ordered by the byte after them, or if there is none by their first byte.
    let tie_break = match rest.first().unwrap_or(&first) {
        _ if is_zero && first == b'-' => b'0',
        b'.' if is_negative => b'-',
        b'.' => *whole.first().unwrap_or(&b'0'),
        &byte => byte,
    };

    out.push(if is_negative { NEGATIVE } else { POSITIVE });
    let mark = out.len();
    out.push(whole.len().min(255) as u8);
    if whole.len() >= 255 {
        i64::encode(whole.len() as i64, out);
    }
    out.extend_from_slice(whole);
    out.extend_from_slice(fraction);
    out.push(0);
    i8::encode(tie_break as i8, out);
    if is_negative {
        flip(&mut out[mark..]);
    }
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn flip(bytes: &mut [u8]) {
    bytes.iter_mut().for_each(|byte| *byte = !*byte);
}
