//! Statements, and the constructs that hold them.

use super::{Parser, is_word_byte};
use crate::ruby::syntax::{Block, Expr, Kind};
use crate::stop::Result;

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Result<Expr> {
        self.nested(false, |parser| {
            let mut body = parser.condition()?;
            while let Some(keyword) = parser.eat_any(&["if", "unless", "while", "until"])? {
                parser.grow()?;
                let (at, condition) = (body.at, parser.condition_of(keyword)?);
                body = match keyword {
                    "if" | "unless" => Expr::new(at, Kind::If(vec![(condition, body)], None)),
                    _ => Expr::new(at, Kind::While(condition.into(), body.into())),
                };
            }
            Ok(body)
        })
    }

    pub(super) fn eat_any(&mut self, tokens: &[&'static str]) -> Result<Option<&'static str>> {
        for token in tokens {
            if self.eat(token)? {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    pub(super) fn end_of_statement(&mut self, closers: &[&str]) -> Result<()> {
        self.skip_blanks()?;
        if matches!(self.peek(), None | Some(b';')) || closers.iter().any(|closer| self.sees(closer)) {
            return Ok(());
        }
        Err(self.unexpected("a comma or the end of the statement"))
    }

    /// Statements up to one of `closers`, which is taken and returned.
    pub(super) fn body(&mut self, closers: &[&'static str]) -> Result<(Expr, &'static str)> {
        let (at, mut statements) = (self.at, Vec::new());
        loop {
            self.skip_lines()?;
            if let Some(closer) = self.eat_any(closers)? {
                return Ok((Expr::new(at, Kind::Sequence(statements)), closer));
            }
            if !self.eat(";")? {
                statements.push(self.statement()?);
                self.end_of_statement(closers)?;
            }
        }
    }

    /// Expressions joined by `and`, `or` and `not`.
    fn condition(&mut self) -> Result<Expr> {
        let mut left = self.negation()?;
        while let Some(word) = self.eat_any(&["and", "or"])? {
            self.grow()?;
            let operator = if word == "and" { "&&" } else { "||" };
            left = Expr::new(left.at, Kind::Binary(operator, left.into(), self.negation()?.into()));
        }
        Ok(left)
    }

    fn negation(&mut self) -> Result<Expr> {
        if self.eat("not")? { Ok(self.expression()?.negated()) } else { self.expression() }
    }

    fn condition_of(&mut self, keyword: &str) -> Result<Expr> {
        let condition = self.nested(true, Self::condition)?;
        Ok(if matches!(keyword, "unless" | "until") { condition.negated() } else { condition })
    }

    /// What follows `if` or `unless`.
    pub(super) fn branches(&mut self, mut keyword: &str) -> Result<Kind> {
        let mut branches = Vec::new();
        loop {
            let condition = self.condition_of(keyword)?;
            self.eat("then")?;
            let (branch, closer) = self.body(&["elsif", "else", "end"])?;
            branches.push((condition, branch));
            match closer {
                "elsif" => keyword = "if",
                "else" => return Ok(Kind::If(branches, Some(self.body(&["end"])?.0.into()))),
                _ => return Ok(Kind::If(branches, None)),
            }
        }
    }

    /// What follows `while` or `until`.
    pub(super) fn while_loop(&mut self, keyword: &str) -> Result<Kind> {
        let condition = self.condition_of(keyword)?;
        self.eat("do")?;
        Ok(Kind::While(condition.into(), self.body(&["end"])?.0.into()))
    }

    /// What follows `for`.
    pub(super) fn for_loop(&mut self) -> Result<Kind> {
        let parameters = self.parameters("in")?;
        let items = self.nested(true, Self::expression)?;
        self.eat("do")?;
        Ok(Kind::For(items.into(), Block { parameters, body: self.body(&["end"])?.0 }.into()))
    }

    /// The block after a call, if there is one.
    pub(super) fn block(&mut self) -> Result<Option<Block>> {
        let closer = match () {
            _ if self.eat("{")? => "}",
            _ if !self.leaves_do && self.eat("do")? => "end",
            _ => return Ok(None),
        };
        let parameters = if self.eat("|")? { self.parameters("|")? } else { Vec::new() };
        Ok(Some(Block { parameters, body: self.body(&[closer])?.0 }))
    }

    fn parameters(&mut self, closer: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat(",")? {
            self.skip_blanks()?;
            if !self.peek().is_some_and(|byte| byte.is_ascii_lowercase() || byte == b'_') {
                return Err(self.unexpected("a variable's name"));
            }
            names.push(self.take_while(is_word_byte));
        }
        self.variables.extend(names.iter().cloned());
        self.expect(closer)?;
        Ok(names)
    }
}
