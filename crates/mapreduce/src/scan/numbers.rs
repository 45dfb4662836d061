//! Numbers in text. One of up to eight bytes is read within a register, with no branch on its sign or length.

use std::str::FromStr;

use super::simd::load_padded;

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// The integer that `text` spells, with an optional sign and no spaces.
#[inline(always)]
pub fn integer(text: &[u8]) -> Option<i64> {
    if text.len() <= 8 {
        let (negative, word, len) = unsigned(text);
        if let Some(n) = digits(word, len) {
            return Some(if negative { -n } else { n });
        }
    }
    parse(text)
}

/// The nearest `f64` to the number that `text` spells, such as `-12.5` or `1e3`, with no spaces. `None` also for
/// `NaN`, `inf` and what is too large.
#[inline(always)]
pub fn decimal(text: &[u8]) -> Option<f64> {
    /// By the number of bytes from the point to the end, and again with a minus sign.
    static DIVISORS: [[f64; 16]; 2] = {
        let mut divisors = [[1.0; 16], [-1.0; 16]];
        let mut n = 2;
        while n < 16 {
            divisors[0][n] = divisors[0][n - 1] * 10.0;
            divisors[1][n] = -divisors[0][n];
            n += 1;
        }
        divisors
    };
    if text.len() < 8 {
        let (negative, word, len) = unsigned(text);
        // Of the bytes that belong here, only digits have bit 4. The padding has not, so there is always a "point".
        let point = (!word & (0x10 * ONES)).trailing_zeros() / 8;
        let before = (1u64 << (8 * (point % 8))) - 1;
        let has_point = (word >> (8 * (point % 8))) as u8 == b'.';
        let joined = word & before | (word >> 8) & !before;
        if let Some(n) = digits(joined, len - u32::from(has_point)) {
            // Both operands are exact, so the quotient is correctly rounded.
            return Some(n as f64 / DIVISORS[usize::from(negative)][(len - point) as usize % 16]);
        }
    }
    parse(text).filter(|n: &f64| n.is_finite())
}

/// Whether there is a minus sign, and the bytes after it with their number.
#[inline(always)]
fn unsigned(text: &[u8]) -> (bool, u64, u32) {
    let word = load_padded(text) as u64;
    let negative = word as u8 == b'-';
    (negative, word >> (8 * u32::from(negative)), text.len() as u32 - u32::from(negative))
}

/// The value of the lowest `len` bytes of `word`, if they are one to eight digits.
#[inline(always)]
fn digits(word: u64, len: u32) -> Option<i64> {
    let values = (word ^ (0x30 * ONES)).checked_shl(64 - 8 * len)?;
    if (values.wrapping_add(0x76 * ONES) | values) & (0x80 * ONES) != 0 {
        return None;
    }
    let pairs = values.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

#[inline(never)]
fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}
