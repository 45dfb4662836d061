//! Unsigned numbers in seven-bit groups, lowest first, as the shuffle stores lengths and integers.

/// The longest encoding.
pub const MAX_LEN: usize = 10;

#[inline]
pub fn write(mut n: u64, mut put: impl FnMut(u8)) {
    while n >= 0x80 {
        put(n as u8 | 0x80);
        n >>= 7;
    }
    put(n as u8);
}

#[inline]
pub fn read(input: &mut &[u8]) -> Option<u64> {
    let mut n = 0;
    for shift in (0..64).step_by(7) {
        let byte = *input.split_off_first()?;
        n |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(n);
        }
    }
    None
}
