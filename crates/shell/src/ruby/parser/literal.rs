//! Numbers, strings, symbols and word lists.

use std::mem::take;

use super::{Parser, is_word_byte};
use crate::ruby::Value;
use crate::ruby::syntax::{Expr, Kind};
use crate::stop::{Result, Stop, fail};

/// The letters that stand for a byte after a backslash.
pub(in crate::ruby) const ESCAPES: &[(u8, u8)] =
    &[(b'n', 10), (b't', 9), (b'r', 13), (b's', 32), (b'e', 27), (b'a', 7), (b'b', 8), (b'f', 12), (b'v', 11)];

impl Parser<'_> {
    pub(super) fn literal(&mut self) -> Result<Option<Kind>> {
        let at = self.at;
        let value = match *self.rest() {
            [b'\'' | b'"', ..] => return self.strings().map(Some),
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => self.number().map_err(|stop| stop.at(at))?,
            [b':', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.advance(1);
                Value::Symbol(self.name()?.into())
            }
            [b'%', b'w', open @ (b'(' | b'[' | b'{'), ..] => self.words(if open == b'(' { b')' } else { open + 2 })?,
            _ => return Ok(None),
        };
        Ok(Some(Kind::Literal(value)))
    }

    /// The sign of `-2.abs` is part of the number, and that of `-2 ** 2` is not.
    pub(super) fn sees_negative_number(&self) -> bool {
        let [b'-', rest @ ..] = self.rest() else { return false };
        let length = rest.iter().take_while(|&&byte| byte.is_ascii_digit() || b"._".contains(&byte)).count();
        length > 0 && rest[0].is_ascii_digit() && !rest[length..].trim_ascii_start().starts_with(b"**")
    }

    fn number(&mut self) -> Result<Value> {
        let sign = if self.eat("-")? { "-" } else { "" };
        let mut text = self.take_while(is_word_byte);
        let is_hex = text.starts_with("0x") || text.starts_with("0X");
        while !is_hex && self.rest().get(1).is_some_and(u8::is_ascii_digit) {
            match self.rest()[0] {
                byte @ b'.' => text.push(byte.into()),
                byte @ (b'+' | b'-') if text.ends_with(['e', 'E']) => text.push(byte.into()),
                _ => break,
            }
            self.advance(1);
            text += &self.take_while(is_word_byte);
        }
        let digits = text.replace('_', "").to_ascii_lowercase();
        let integer = |digits, radix| i64::from_str_radix(&format!("{sign}{digits}"), radix).ok().map(Value::Integer);
        let value = match digits.as_bytes() {
            _ if text.ends_with('_') || text.contains("__") => None,
            [b'0', b'x', ..] => integer(&digits[2..], 16),
            [b'0', b'b', ..] => integer(&digits[2..], 2),
            [b'0', b'0'..=b'9', ..] => integer(&digits, 8),
            _ if digits.contains(['.', 'e']) => format!("{sign}{digits}").parse().ok().map(Value::Float),
            _ => integer(&digits, 10),
        };
        value.ok_or_else(|| Stop::new(format!("{text:.40} is not a number of 64 bits; put it in quotes if it is text")))
    }

    /// One string, or several side by side.
    fn strings(&mut self) -> Result<Kind> {
        let (at, mut parts, mut text) = (self.at, Vec::new(), Vec::new());
        let literal = |text| Expr::new(at, Kind::Literal(Value::string(text)));
        while let Some(quote @ (b'\'' | b'"')) = self.peek() {
            self.advance(1);
            loop {
                match *self.rest() {
                    [] => {
                        self.go_on(quote.into()).map_err(|stop| stop.at(at))?;
                        text.push(b'\n');
                    }
                    [byte, ..] if byte == quote => break,
                    [b'\\', ..] if quote == b'"' => self.escape(&mut text)?,
                    [b'\\', byte @ (b'\\' | b'\''), ..] => {
                        text.push(byte);
                        self.advance(2);
                    }
                    [b'#', b'{', ..] if quote == b'"' => {
                        self.advance(2);
                        parts.extend([literal(take(&mut text)), self.body(&["}"])?.0]);
                    }
                    [b'#', b'@' | b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] if quote == b'"' => {
                        fail!("Ruby puts a variable here; write #{{...}} for that, or \\# for the sign itself");
                    }
                    [byte, ..] => {
                        text.push(byte);
                        self.advance(1);
                    }
                }
            }
            self.advance(1);
            self.skip_blanks()?;
        }
        let is_plain = parts.is_empty();
        parts.push(literal(text));
        Ok(if is_plain { parts.remove(0).kind } else { Kind::Interpolation(parts) })
    }

    fn escape(&mut self, text: &mut Vec<u8>) -> Result<()> {
        self.advance(1);
        let Some(letter) = self.peek() else { return self.go_on('"') };
        if let b'0'..=b'7' = letter {
            text.push(self.digits(8, 1, 3)? as u8);
            return Ok(());
        }
        self.advance(1);
        match letter {
            b'x' => text.push(self.digits(16, 1, 2)? as u8),
            b'u' => {
                let is_braced = self.peek() == Some(b'{') && self.eat("{")?;
                let code = if is_braced { self.digits(16, 1, 6)? } else { self.digits(16, 4, 4)? };
                let Some(character) = char::from_u32(code) else { fail!("U+{code:X} is not a character") };
                text.extend(character.to_string().bytes());
                if is_braced {
                    self.expect("}")?;
                }
            }
            b'c' | b'C' | b'M' => fail!("the escape \\{} is not supported; use \\xNN", char::from(letter)),
            _ => text.push(ESCAPES.iter().find(|escape| escape.0 == letter).map_or(letter, |escape| escape.1)),
        }
        Ok(())
    }

    fn digits(&mut self, radix: u32, fewest: usize, most: usize) -> Result<u32> {
        let digits = self.rest().iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let (count, number) = digits.fold((0, 0), |(count, number), digit| (count + 1, number * radix + digit));
        self.advance(count);
        if count < fewest { Err(self.unexpected("a hexadecimal digit")) } else { Ok(number) }
    }

    fn words(&mut self, closer: u8) -> Result<Value> {
        self.advance(3);
        let mut text = Vec::new();
        while self.peek() != Some(closer) {
            text.push(self.peek().unwrap_or(b' '));
            match self.peek() {
                None => self.go_on(closer.into())?,
                Some(b'\\') => fail!("a backslash in %w is not supported"),
                Some(_) => self.advance(1),
            }
        }
        self.advance(1);
        Value::array(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(Value::string))
    }
}
