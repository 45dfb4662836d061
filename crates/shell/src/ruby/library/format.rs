//! `sprintf`, for `%d`, `%s`, `%f`, `%x`, `%o` and `%b` with the flags `0`, `-` and `+`, a width and a precision.

use super::operator::float;
use super::scalar::{characters, in_radix, pad, whole};
use crate::ruby::Value;
use crate::ruby::value::check_size;
use crate::stop::{Result, fail};

const MAX_PRECISION: usize = 1000;

pub(super) fn format(mut template: &[u8], values: &[Value]) -> Result<Value> {
    let (mut text, mut values) = (Vec::new(), values.iter());
    loop {
        text.extend(take(&mut template, |byte| byte != b'%'));
        check_size(text.len())?;
        if template.split_off_first().is_none() {
            return Ok(Value::string(text));
        }
        let flags = take(&mut template, |byte| b"0-+".contains(&byte));
        let width = number(&mut template);
        let precision = (take(&mut template, |byte| byte == b'.') == b".").then(|| number(&mut template) as usize);
        let letter = match template.split_off_first() {
            Some(b'%') => {
                text.push(b'%');
                continue;
            }
            Some(&letter) => letter,
            None => fail!("the format ends within a %"),
        };
        let Some(value) = values.next() else { fail!("the format needs more values") };
        let mut field = convert(letter, precision, value)?;
        let is_left = flags.contains(&b'-');
        if letter != b's' {
            if flags.contains(&b'+') && !field.starts_with(b"-") {
                field.insert(0, b'+');
            }
            if flags.contains(&b'0') && !is_left {
                let (sign, digits) = field.split_at(matches!(field[0], b'-' | b'+').into());
                field = [sign, &pad(digits, width - sign.len() as i64, b"0", false)?].concat();
            }
        }
        text.extend(pad(&field, width, b" ", is_left)?);
    }
}

fn convert(letter: u8, precision: Option<usize>, value: &Value) -> Result<Vec<u8>> {
    let text = match (letter, precision, value) {
        (b's', ..) => {
            return Ok(characters(&value.to_bytes())
                .take(precision.unwrap_or(usize::MAX))
                .flatten()
                .copied()
                .collect());
        }
        (b'd' | b'i', None, Value::Integer(number)) => number.to_string(),
        (b'd' | b'i', None, Value::Float(number)) => whole(number.floor())?.to_string(),
        (b'x', None, &Value::Integer(number @ 0..)) => in_radix(number, 16),
        (b'X', None, &Value::Integer(number @ 0..)) => in_radix(number, 16).to_uppercase(),
        (b'o', None, &Value::Integer(number @ 0..)) => in_radix(number, 8),
        (b'b', None, &Value::Integer(number @ 0..)) => in_radix(number, 2),
        (b'f', None | Some(..=MAX_PRECISION), _) if let Some(number) = float(value) => {
            format!("{number:.*}", precision.unwrap_or(6))
        }
        _ => fail!("this %{} is not supported with {}", letter.escape_ascii(), value.kind()),
    };
    Ok(text.into())
}

fn take<'a>(text: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|&&byte| wanted(byte)).count());
    taken
}

fn number(text: &mut &[u8]) -> i64 {
    let digits = take(text, |byte| byte.is_ascii_digit());
    digits.iter().fold(0, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()))
}
