//! Numbers in text. One of up to eight bytes is read within a register, with no branch on its sign or length.

use std::hint::select_unpredictable;
use std::str::FromStr;

use super::simd::load_start;

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// The integer that `text` spells, with an optional sign and no spaces.
#[inline(always)]
pub fn integer(text: &[u8]) -> Option<i64> {
    if let Some((negative, values)) = digit_values(text)
        && text.len() > usize::from(negative)
        && let Some(n) = value_of(values)
    {
        return Some(if negative { -n } else { n });
    }
    parse(text)
}

/// The nearest `f64` to the number that `text` spells, such as `-12.5` or `1e3`, with no spaces. `None` also for
/// `NaN`, `inf` and what is too large.
#[inline(always)]
pub fn decimal(text: &[u8]) -> Option<f64> {
    const POINT: u8 = b'.' ^ b'0';
    if let Some((negative, values)) = digit_values(text) {
        // A column tends to have the same number of decimals in each row, so these branches are well predicted.
        let read = match values.to_le_bytes() {
            [.., POINT, _] => with_decimals(values, 1, negative),
            [.., POINT, _, _] => with_decimals(values, 2, negative),
            bytes => match bytes.iter().rev().position(|&byte| byte == POINT) {
                Some(0) => None,
                Some(decimals) => with_decimals(values, decimals, negative),
                None if text.len() > usize::from(negative) => value_of(values).map(|n| n as f64 * divisor(0, negative)),
                None => None,
            },
        };
        if read.is_some() {
            return read;
        }
    }
    parse(text).filter(|n: &f64| n.is_finite())
}

/// The number whose point is that many bytes from the top of `values`.
#[inline(always)]
fn with_decimals(values: u64, decimals: usize, negative: bool) -> Option<f64> {
    let after_point = !(u64::MAX >> (8 * decimals));
    let n = value_of(values & after_point | values << 8 & !after_point)?;
    // Both operands are exact, so the quotient is correctly rounded.
    Some(n as f64 / divisor(decimals, negative))
}

#[inline(always)]
fn divisor(decimals: usize, negative: bool) -> f64 {
    let power: f64 = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7][decimals];
    f64::from_bits(power.to_bits() | u64::from(negative) << 63)
}

/// For one to eight bytes: whether the first is a minus sign, and the others' values as digits, the last one highest.
#[inline(always)]
fn digit_values(text: &[u8]) -> Option<(bool, u64)> {
    if !(1..=8).contains(&text.len()) {
        return None;
    }
    let values = load_start(text) as u64 ^ (0x30 * ONES);
    let negative = values as u8 == b'-' ^ b'0';
    Some((negative, select_unpredictable(negative, values & !0xff, values) << (64 - 8 * text.len())))
}

/// The number whose digits are these bytes, the lowest first, if each is one.
#[inline(always)]
fn value_of(values: u64) -> Option<i64> {
    if (values.wrapping_add(0x76 * ONES) | values) & (0x80 * ONES) != 0 {
        return None;
    }
    // Every second byte becomes a pair of digits. The two products then add the four pairs up in their high halves.
    let pairs = values * 10 + (values >> 8);
    let scale = |pairs: u64, by: u64| (pairs & 0xff_0000_00ff).wrapping_mul(by);
    Some((scale(pairs, 1_000_000 << 32 | 100).wrapping_add(scale(pairs >> 16, 10_000 << 32 | 1)) >> 32) as i64)
}

#[cold]
fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}
