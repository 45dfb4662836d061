//! Turns lines into a statement, by recursive descent straight over the bytes.
//!
//! This file has the cursor. It holds one line, and asks for the next only where Ruby's grammar demands more.

mod expression;
mod literal;
mod statement;

use std::collections::HashSet;

pub(super) use literal::ESCAPES;

use super::syntax::{Expr, Kind};
use crate::stop::{Position, Result, Stop, fail};

/// The most bytes in a statement, over all its lines.
pub(crate) const MAX_STATEMENT: usize = 16 << 20;

/// The greatest height of a statement's tree, which bounds the stack of everything that walks it.
const MAX_HEIGHT: usize = 128;

/// Where statements come from.
pub(crate) trait Lines {
    /// The next line, without its end, and its number. `mark` is the last sign of the prompt: `>` for a new
    /// statement, `*` within one, or the quote that is open.
    fn next(&mut self, mark: char) -> Result<Option<(Vec<u8>, u32)>>;
}

/// Reads the statements that begin on the next line. `variables` has each name that was ever assigned, since Ruby
/// reads `a -1` and `a [0]` by whether `a` is one.
pub(crate) fn parse(lines: &mut dyn Lines, variables: &mut HashSet<String>) -> Result<Option<Expr>> {
    let at = Position { line: 0, column: 1 };
    let (line, offset, size, depth, height) = Default::default();
    let mut parser = Parser { lines, variables, line, offset, at, size, depth, height, leaves_do: false };
    if !parser.pull('>')? {
        return Ok(None);
    }
    parser.line_of_statements().map(Some).map_err(|stop| stop.at(parser.at))
}

/// Whether the statement on a line that could not be parsed might go on in the next. It errs towards yes.
pub(crate) fn may_go_on(line: &[u8]) -> bool {
    let (mut code, mut quote, mut bytes) = (String::new(), None, line.iter().copied());
    while let Some(byte) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) => quote = Some(open).filter(|&open| open != byte),
            (None, b'#') => break,
            (None, b'\'' | b'"') => (quote, code) = (Some(byte), code + "()"),
            (None, _) => code.push(byte.into()),
        }
    }
    let openers = ["begin", "case", "class", "def", "do", "for", "if", "module", "unless", "until", "while"];
    quote.is_some()
        || code.matches(['(', '[', '{']).count() > code.matches([')', ']', '}']).count()
        || code.split(|c: char| !is_word_byte(c as u8)).any(|word| openers.contains(&word))
        || code.trim_end().ends_with(|c| ",.\\+-*/%&|=<>?:".contains(c))
        || code.contains("<<")
}

struct Parser<'a> {
    lines: &'a mut dyn Lines,
    variables: &'a mut HashSet<String>,
    line: Vec<u8>,
    offset: usize,
    at: Position,
    size: usize,
    depth: usize,
    /// The greatest depth of any node in the tree that is being built.
    height: usize,
    /// Whether a `do` here belongs to something further out, as in `while ready? do`.
    leaves_do: bool,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl Parser<'_> {
    fn pull(&mut self, mark: char) -> Result<bool> {
        let Some((line, number)) = self.lines.next(mark)? else { return Ok(false) };
        self.size += line.len() + 1;
        (self.line, self.offset, self.at) = (line, 0, Position { line: number, column: 1 });
        if self.size > MAX_STATEMENT {
            return Err(Stop::new(format!("a statement may have {} MiB", MAX_STATEMENT >> 20)).at(self.at));
        }
        Ok(true)
    }

    fn rest(&self) -> &[u8] {
        &self.line[self.offset..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn advance(&mut self, count: usize) {
        let is_first_of_character = |byte: &&u8| **byte & 0xC0 != 0x80;
        self.at.column += self.rest()[..count].iter().filter(is_first_of_character).count() as u32;
        self.offset += count;
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> String {
        let text: String = self.rest().iter().take_while(|&&byte| wanted(byte)).map(|&byte| char::from(byte)).collect();
        self.advance(text.len());
        text
    }

    /// Passes blanks, a comment, and a line end that follows a backslash.
    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            match self.rest() {
                [b'#', ..] => self.offset = self.line.len(),
                [b'\\'] => self.go_on('*')?,
                _ => return Ok(()),
            }
        }
    }

    /// Passes line ends too, where something must follow.
    fn skip_lines(&mut self) -> Result<()> {
        self.skip_blanks()?;
        while self.peek().is_none() {
            self.go_on('*')?;
            self.skip_blanks()?;
        }
        Ok(())
    }

    fn go_on(&mut self, mark: char) -> Result<()> {
        match self.pull(mark)? {
            true => Ok(()),
            false if mark == '*' => fail!("the input ends within a statement"),
            false => fail!("the input ends before the closing {mark}"),
        }
    }

    fn follows_blank(&self) -> bool {
        self.line[..self.offset].last().is_none_or(u8::is_ascii_whitespace)
    }

    /// Whether a sign, or a whole word, is next.
    fn sees(&self, token: &str) -> bool {
        let is_word = token.bytes().all(is_word_byte);
        self.rest()
            .strip_prefix(token.as_bytes())
            .is_some_and(|after| !(is_word && after.first().is_some_and(|&byte| is_word_byte(byte))))
    }

    /// Takes a token if it is next on this line.
    fn eat(&mut self, token: &str) -> Result<bool> {
        self.skip_blanks()?;
        let is_next = self.sees(token);
        if is_next {
            self.advance(token.len());
        }
        Ok(is_next)
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        self.skip_lines()?;
        if self.eat(token)? { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Stop {
        let found = String::from_utf8_lossy(self.rest());
        let found: String = found.chars().take_while(|&c| c != ' ').take(20).collect();
        Stop::new(match found.chars().next() {
            None => format!("expected {wanted} before the end of the line"),
            Some(c @ ('‘' | '’' | '“' | '”')) => format!("{c} is a typographic quote; use ' or \""),
            Some(_) => format!("expected {wanted}, and found `{found}`"),
        })
    }

    /// Parses a part that is one level down in the tree.
    fn nested<T>(&mut self, leaves_do: bool, part: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (self.height, self.leaves_do);
        (self.height, self.leaves_do) = (self.depth, leaves_do);
        self.depth += 1;
        self.grow()?;
        let parsed = part(self)?;
        self.depth -= 1;
        (self.height, self.leaves_do) = (self.height.max(outer.0), outer.1);
        Ok(parsed)
    }

    /// Notes that what was just parsed goes under a new node, as each step of `a + b + c` does.
    fn grow(&mut self) -> Result<()> {
        self.height += 1;
        if self.height > MAX_HEIGHT {
            fail!("a statement may have {MAX_HEIGHT} levels of brackets, blocks and operators");
        }
        Ok(())
    }

    fn line_of_statements(&mut self) -> Result<Expr> {
        let (at, mut statements) = (self.at, Vec::new());
        if self.sees("=begin") {
            while !self.sees("=end") {
                self.go_on('*')?;
            }
            self.offset = self.line.len();
        }
        loop {
            while self.eat(";")? {}
            if self.peek().is_none() {
                return Ok(Expr::new(at, Kind::Sequence(statements)));
            }
            statements.push(self.statement()?);
            self.end_of_statement(&[])?;
        }
    }
}
