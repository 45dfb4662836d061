//! Hadoop's variable-length integers (`WritableUtils.writeVLong`).
//!
//! A number from -112 to 127 is one signed byte. Any other is a tag and then 1 to 8 big-endian bytes. Tags from -113
//! down to -120 count the bytes of a positive number; those from -121 down count the bytes of a negative one's
//! complement.

/// Appends `value` to `out`.
#[inline]
pub fn write(out: &mut Vec<u8>, value: i64) {
    let count = size(value) - 1;
    if count == 0 {
        return out.push(value as u8);
    }
    let (base, magnitude) = if value < 0 { (-120, !value) } else { (-112, value) };
    out.push((base - count as i8) as u8);
    out.extend_from_slice(&magnitude.to_be_bytes()[8 - count..]);
}

/// Takes a number from the front of `input`. If that ends too soon, it is left as it was.
#[inline]
pub fn read(input: &mut &[u8]) -> Option<i64> {
    let (&tag, rest) = input.split_first()?;
    let tag = tag as i8;
    if tag >= -112 {
        *input = rest;
        return Some(tag.into());
    }
    let negative = tag < -120;
    let count = if negative { -120 - tag } else { -112 - tag };
    let (bytes, rest) = rest.split_at_checked(count as usize)?;
    *input = rest;
    let magnitude = bytes.iter().fold(0, |high, &byte| high << 8 | i64::from(byte));
    Some(if negative { !magnitude } else { magnitude })
}

/// How many bytes `value` takes.
#[inline]
pub fn size(value: i64) -> usize {
    if (-112..=127).contains(&value) {
        return 1;
    }
    let magnitude = if value < 0 { !value } else { value };
    9 - magnitude.leading_zeros() as usize / 8
}

/// Appends `bytes` with their size before them.
pub(super) fn write_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    write(out, bytes.len() as i64);
    out.extend_from_slice(bytes);
}
