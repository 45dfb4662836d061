//! The bytes of a row, which are those of HBase's `Result` message. `Export`'s files hold the same, so a row passes
//! between a table, the shuffle and such a file unchanged.
//!
//! ```text
//! row  = (1: cell)*, and any other fields
//! cell = 1: row, 2: family, 3: qualifier, 4: timestamp, 5: kind, 6: value, 7: tags
//! ```
//!
//! The protocol's `RowResult` is the same message, and the tests hold this to it. It owns its cells, and these are
//! borrowed.

use howdah_store::{Cell, CellKind, Key};

const NUMBER: u64 = 0;
const BYTES: u64 = 2;

/// The first byte of a field.
const fn head(field: u64, kind: u64) -> u8 {
    (field << 3 | kind) as u8
}

/// What HBase writes after a row's cells: it is neither stale nor partial.
pub const ENDING: [u8; 4] = [head(4, NUMBER), 0, head(5, NUMBER), 0];

/// The bytes are not a row.
#[derive(Debug, PartialEq)]
pub struct Malformed;

enum Field<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

#[inline(always)]
pub fn number_len(number: u64) -> usize {
    (number | 1).ilog2() as usize / 7 + 1
}

#[inline(always)]
pub fn push_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline(always)]
pub fn push_cell(out: &mut Vec<u8>, Cell { key, value, tags }: &Cell) {
    let framed = |bytes: &[u8]| 1 + number_len(bytes.len() as u64) + bytes.len();
    let (timestamp, kind) = (key.timestamp as u64, key.kind as u64);
    let len = framed(key.row) + framed(key.family) + framed(key.qualifier) + framed(value) + framed(tags);
    out.push(head(1, BYTES));
    push_number(out, (len + 2 + number_len(timestamp) + number_len(kind)) as u64);
    push_field(out, 1, key.row);
    push_field(out, 2, key.family);
    push_field(out, 3, key.qualifier);
    out.push(head(4, NUMBER));
    push_number(out, timestamp);
    out.push(head(5, NUMBER));
    push_number(out, kind);
    push_field(out, 6, value);
    push_field(out, 7, tags);
}

#[inline(always)]
fn push_field(out: &mut Vec<u8>, field: u64, bytes: &[u8]) {
    out.push(head(field, BYTES));
    push_number(out, bytes.len() as u64);
    match bytes {
        [] => {}
        [only] => out.push(*only),
        _ => out.extend_from_slice(bytes),
    }
}

#[inline(always)]
fn take_number(input: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *input.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Takes a length, and so many bytes.
#[inline(always)]
pub fn take_bytes<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = usize::try_from(take_number(input)?).ok()?;
    input.split_off(..len)
}

#[inline(always)]
fn take_field<'a>(input: &mut &'a [u8]) -> Option<(u64, Field<'a>)> {
    let head = take_number(input)?;
    match head & 7 {
        NUMBER => Some((head >> 3, Field::Number(take_number(input)?))),
        BYTES => Some((head >> 3, Field::Bytes(take_bytes(input)?))),
        _ => None,
    }
}

/// Takes a row's next cell, if it has one.
#[inline(always)]
pub fn take_cell<'a>(row: &mut &'a [u8]) -> Result<Option<Cell<'a>>, Malformed> {
    while !row.is_empty() {
        match take_field(row).ok_or(Malformed)? {
            (1, Field::Bytes(cell)) => return usual_cell(cell).or_else(|| any_cell(cell)).map(Some).ok_or(Malformed),
            (0 | 1, _) => return Err(Malformed),
            _ => {}
        }
    }
    Ok(None)
}

/// A cell that has each field once and in order.
#[inline(always)]
fn usual_cell(mut input: &[u8]) -> Option<Cell<'_>> {
    #[inline(always)]
    fn after<'i, 'a>(input: &'i mut &'a [u8], head: u8) -> Option<&'i mut &'a [u8]> {
        (*input.split_off_first()? == head).then_some(input)
    }
    let input = &mut input;
    let row = take_bytes(after(input, head(1, BYTES))?)?;
    let family = take_bytes(after(input, head(2, BYTES))?)?;
    let qualifier = take_bytes(after(input, head(3, BYTES))?)?;
    let timestamp = take_number(after(input, head(4, NUMBER))?)? as i64;
    let kind = kind_of(take_number(after(input, head(5, NUMBER))?)?)?;
    let value = take_bytes(after(input, head(6, BYTES))?)?;
    let tags = if input.is_empty() { &[] } else { take_bytes(after(input, head(7, BYTES))?)? };
    input.is_empty().then_some(Cell { key: Key { row, family, qualifier, timestamp, kind }, value, tags })
}

#[cold]
fn any_cell(mut input: &[u8]) -> Option<Cell<'_>> {
    let (mut parts, mut numbers) = ([&[][..]; 8], [0; 8]);
    while !input.is_empty() {
        match take_field(&mut input)? {
            (field @ (1..=3 | 6 | 7), Field::Bytes(bytes)) => parts[field as usize] = bytes,
            (field @ (4 | 5), Field::Number(number)) => numbers[field as usize] = number,
            (..=7, _) => return None,
            _ => {}
        }
    }
    let [_, row, family, qualifier, _, _, value, tags] = parts;
    let key = Key { row, family, qualifier, timestamp: numbers[4] as i64, kind: kind_of(numbers[5])? };
    Some(Cell { key, value, tags })
}

#[inline(always)]
fn kind_of(code: u64) -> Option<CellKind> {
    CellKind::from_code(code.try_into().ok()?)
}

#[cfg(test)]
mod tests {
    use howdah_client::protocol::{Message, RowResult};

    use super::*;

    fn cells(mut row: &[u8]) -> Result<Vec<Cell<'_>>, Malformed> {
        std::iter::from_fn(|| take_cell(&mut row).transpose()).collect()
    }

    #[test]
    fn rows_are_the_protocol_s_results_even_when_damaged() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let parts: [Vec<u8>; 5] = std::array::from_fn(|_| {
                let len = rng.choice([0, 1, 1, 5, 127, 128, 300]).unwrap();
                (0..len).map(|_| rng.u8(..)).collect()
            });
            let [row, family, qualifier, value, tags] = &parts;
            let kind = rng.choice([CellKind::Put, CellKind::DeleteFamily, CellKind::Maximum]).unwrap();
            let key = Key { row, family, qualifier, timestamp: rng.i64(..) >> rng.u32(..64), kind };
            let (cell, mut bytes) = (Cell { key, value, tags }, Vec::new());
            push_cell(&mut bytes, &cell);
            bytes.extend(ENDING);
            let message = RowResult::decode(&bytes[..]).unwrap();
            assert_eq!(message.cells[0].to_cell().unwrap(), cell);
            assert_eq!(cells(&bytes), Ok(vec![cell]));
            assert_eq!(cells(&message.encode_to_vec()), Ok(vec![cell]));

            let at = rng.usize(..bytes.len());
            bytes[at] = rng.u8(..);
            if let (Ok(own), Ok(message)) = (cells(&bytes), RowResult::decode(&bytes[..])) {
                assert_eq!(own, message.cells.iter().map(|cell| cell.to_cell().unwrap()).collect::<Vec<_>>());
            }
        }
    }
}
