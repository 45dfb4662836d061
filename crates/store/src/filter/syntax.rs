//! The grammar of the filter language.
//!
//! ```text
//! any      = all { "OR" all }
//! all      = unary { "AND" unary }
//! unary    = "SKIP" unary | "WHILE" unary | "(" any ")" | NAME "(" [ argument { "," argument } ] ")"
//! argument = 'bytes, with '' for a quote' | a number, a boolean or a comparison
//! ```

use std::fmt::Display;

use super::{Filter, MAX_DEPTH, language};
use crate::{Error, Result};

/// A filter's name and arguments.
pub(super) struct Call<'a> {
    pub(super) at: usize,
    pub(super) name: &'a [u8],
    pub(super) arguments: Vec<Argument>,
}

pub(super) struct Argument {
    pub(super) at: usize,
    pub(super) bytes: Vec<u8>,
    pub(super) is_quoted: bool,
}

pub(super) fn problem(at: usize, cause: impl Display) -> Error {
    Error::Invalid(format!("the filter, at position {}: {cause}", at + 1))
}

pub(super) fn parse(text: &[u8]) -> Result<Filter> {
    let mut parser = Parser { text, at: 0 };
    let filter = parser.any(0)?;
    if parser.at < text.len() {
        return Err(problem(parser.at, "expected AND, OR or the end"));
    }
    filter.check().map(|()| filter)
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Parser<'a> {
    fn any(&mut self, depth: usize) -> Result<Filter> {
        self.list(b"OR", Filter::Any, |parser| parser.list(b"AND", Filter::All, |parser| parser.unary(depth)))
    }

    fn list(
        &mut self,
        operator: &[u8],
        join: fn(Vec<Filter>) -> Filter,
        member: impl Fn(&mut Self) -> Result<Filter>,
    ) -> Result<Filter> {
        let mut members = vec![member(self)?];
        while self.takes_word(operator) {
            members.push(member(self)?);
        }
        Ok(if members.len() == 1 { members.remove(0) } else { join(members) })
    }

    fn unary(&mut self, depth: usize) -> Result<Filter> {
        if depth > MAX_DEPTH {
            return Err(problem(self.at, format_args!("a filter may nest {MAX_DEPTH} deep, and this nests deeper")));
        }
        if self.takes(b'(') {
            let filter = self.any(depth + 1)?;
            return self.expect(b')', "AND, OR or `)`").map(|()| filter);
        }
        match (self.at, self.word()) {
            (_, b"SKIP") => Ok(Filter::Skip(self.unary(depth + 1)?.into())),
            (_, b"WHILE") => Ok(Filter::While(self.unary(depth + 1)?.into())),
            (at, b"" | b"AND" | b"OR") => Err(problem(at, "expected a filter, such as PrefixFilter('a')")),
            (at, name) => language::filter(&Call { at, name, arguments: self.arguments()? }),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Argument>> {
        self.expect(b'(', "`(` after the filter's name")?;
        let mut arguments = Vec::new();
        while !self.takes(b')') {
            arguments.push(self.argument()?);
            if !self.takes(b',') {
                self.expect(b')', "`,` or `)`")?;
                break;
            }
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Result<Argument> {
        let at = self.at;
        if self.text.get(at) != Some(&b'\'') {
            return match self.run(|byte| !byte.is_ascii_whitespace() && !b",()'".contains(byte)) {
                [] => Err(problem(at, "expected an argument or `)`")),
                bytes => Ok(Argument { at, bytes: bytes.to_vec(), is_quoted: false }),
            };
        }
        let mut bytes = Vec::new();
        loop {
            self.at += 1;
            bytes.extend(self.run(|&byte| byte != b'\''));
            if self.at == self.text.len() {
                return Err(problem(at, "this quote is not closed; inside quotes, write a quote as ''"));
            }
            self.at += 1;
            if self.text.get(self.at) != Some(&b'\'') {
                return Ok(Argument { at, bytes, is_quoted: true });
            }
            bytes.push(b'\'');
        }
    }

    fn run(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a [u8] {
        let start = self.at;
        self.at += self.text[start..].iter().take_while(|byte| belongs(byte)).count();
        &self.text[start..self.at]
    }

    fn word(&mut self) -> &'a [u8] {
        self.run(u8::is_ascii_alphanumeric)
    }

    /// Passes white space, and then the word if it is next.
    fn takes_word(&mut self, word: &[u8]) -> bool {
        self.run(u8::is_ascii_whitespace);
        let start = self.at;
        let is_next = self.word() == word;
        if !is_next {
            self.at = start;
        }
        is_next
    }

    /// Passes white space, and then the sign if it is next.
    fn takes(&mut self, sign: u8) -> bool {
        self.run(u8::is_ascii_whitespace);
        let is_next = self.text.get(self.at) == Some(&sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, sign: u8, what: &str) -> Result<()> {
        if self.takes(sign) { Ok(()) } else { Err(problem(self.at, format_args!("expected {what}"))) }
    }
}
