//! Comparing rows by their first bytes.

use std::cmp::Ordering;

/// How many bytes `a` and `b` have in common at their start.
#[inline]
pub(crate) fn common_len(a: &[u8], b: &[u8]) -> usize {
    let mut len = 0;
    for (x, y) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        match u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y) {
            0 => len += 8,
            difference => return len + difference.trailing_zeros() as usize / 8,
        }
    }
    len + a[len..].iter().zip(&b[len..]).take_while(|(x, y)| x == y).count()
}

/// The order of `a` and `b`, and their [`common_len`].
#[inline]
pub(crate) fn compare(a: &[u8], b: &[u8]) -> (Ordering, usize) {
    let common = common_len(a, b);
    (a.get(common).cmp(&b.get(common)), common)
}

/// The eight bytes of `row` after the first `skip`, padded with zeros. Of two rows that agree in those first bytes, the
/// one with the lower hint is the lower.
#[inline]
pub(crate) fn hint(row: &[u8], skip: usize) -> u64 {
    let rest = row.get(skip..).unwrap_or_default();
    match (rest.first_chunk(), row.last_chunk()) {
        (Some(bytes), _) => u64::from_be_bytes(*bytes),
        (None, Some(bytes)) => u64::from_be_bytes(*bytes).unbounded_shl(64 - 8 * rest.len() as u32),
        (None, None) => rest.iter().zip((0..8).rev()).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum(),
    }
}

/// The [`hint`] of a row that begins with `shared`. Any other row is `Less` or `Greater` than all that do.
#[inline]
pub(crate) fn hint_after(row: &[u8], shared: &[u8]) -> Result<u64, Ordering> {
    match compare(row, shared) {
        (_, common) if common == shared.len() => Ok(hint(row, common)),
        (order, _) => Err(order),
    }
}

/// The first position from `start` to `end` that is not `before`, where those that are come first. It probes at
/// doubling distances, as the answer is usually `start` or the next.
#[inline]
pub(crate) fn gallop(mut start: usize, mut end: usize, before: impl Fn(usize) -> bool) -> usize {
    let mut reach = 0;
    while start < end {
        let probe = start + reach.min((end - start) / 2);
        if before(probe) {
            start = probe + 1;
            reach = 2 * reach + 1;
        } else {
            end = probe;
        }
    }
    start
}
