//! Operators, calls and their arguments.

use super::{Parser, is_word_byte};
use crate::ruby::Value;
use crate::ruby::syntax::{Block, Call, Expr, Kind};
use crate::stop::{Position, Result, Stop};

/// Each with how tightly it binds. A sign comes before any that is a prefix of it.
#[rustfmt::skip]
const OPERATORS: &[(&str, u8)] = &[
    ("...", 1), ("..", 1), ("||", 2), ("&&", 3), ("==", 4), ("!=", 4), ("<<", 8), (">>", 8), ("<=", 5), (">=", 5),
    ("<", 5), (">", 5), ("|", 6), ("^", 6), ("&", 7), ("+", 9), ("-", 9), ("**", POWER), ("*", 10), ("/", 10), ("%", 10),
];
const POWER: u8 = 11;

const UPDATES: &[&str] = &["+=", "-=", "*=", "/=", "%=", "||="];

/// Words that cannot begin an argument.
const JOINERS: &[&str] =
    &["and", "do", "else", "elsif", "end", "if", "in", "or", "rescue", "then", "unless", "until", "while"];

const UNSUPPORTED: &[&str] =
    &["alias", "begin", "case", "class", "def", "ensure", "module", "rescue", "retry", "return", "self", "yield"];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let left = self.operation(0)?;
        let at = left.at;
        if self.eat("?")? {
            let yes = self.nested(self.leaves_do, Self::expression)?;
            self.expect(":")?;
            let no = self.nested(self.leaves_do, Self::expression)?;
            return Ok(Expr::new(at, Kind::If(vec![(left, yes)], Some(no.into()))));
        }
        let update = self.eat_any(UPDATES)?;
        if update.is_none() && (self.sees("=>") || self.sees("=~") || !self.eat("=")?) {
            return Ok(left);
        }
        let target = self.target(left)?.into();
        let value = self.nested(self.leaves_do, Self::expression)?.into();
        Ok(match update {
            Some(sign) => Expr::new(at, Kind::Update(sign.trim_end_matches('='), target, value)),
            None => Expr::new(at, Kind::Assign(target, value)),
        })
    }

    fn target(&mut self, left: Expr) -> Result<Expr> {
        let name = match &left.kind {
            Kind::Name(name) => name.clone(),
            Kind::Call(call) if call.receiver.is_none() && call.arguments.is_empty() => call.name.clone(),
            Kind::Call(call) if call.name == "[]" => return Ok(left),
            _ => {
                return Err(Stop::new("only a variable can be assigned; an option is written KEY => value").at(left.at));
            }
        };
        self.variables.insert(name.clone());
        Ok(Expr::new(left.at, Kind::Name(name)))
    }

    /// Operands joined by operators that bind at least this tightly.
    fn operation(&mut self, least: u8) -> Result<Expr> {
        self.nested(self.leaves_do, |parser| {
            let mut left = parser.operand()?;
            loop {
                parser.skip_blanks()?;
                let next = OPERATORS.iter().find(|(sign, _)| parser.sees(sign));
                let is_update = UPDATES.iter().any(|sign| parser.sees(sign));
                let Some(&(sign, tightness)) = next.filter(|next| next.1 >= least && !is_update) else {
                    return Ok(left);
                };
                let at = parser.at;
                parser.advance(sign.len());
                parser.grow()?;
                let right = parser.operation((tightness + 1).min(POWER))?;
                left = Expr::new(at, Kind::Binary(sign, left.into(), right.into()));
            }
        })
    }

    fn operand(&mut self) -> Result<Expr> {
        self.skip_lines()?;
        let at = self.at;
        if self.eat("!")? {
            return Ok(self.operation(POWER + 1)?.negated());
        }
        if !self.sees_negative_number() && self.eat("-")? {
            return Ok(Expr::method(at, self.operation(POWER)?, "-@", Vec::new()));
        }
        let mut operand = Expr::new(at, self.primary()?);
        loop {
            self.skip_blanks()?;
            let at = self.at;
            operand = if self.eat("[")? {
                Expr::method(at, operand, "[]", self.arguments(Some("]"))?.0)
            } else if !self.sees("..") && self.eat_any(&[".", "::"])?.is_some() {
                self.skip_lines()?;
                let (at, name) = (self.at, self.name()?);
                Expr::new(at, self.call(Some(operand), name)?)
            } else {
                return Ok(operand);
            };
            self.grow()?;
        }
    }

    fn primary(&mut self) -> Result<Kind> {
        if let Some(literal) = self.literal()? {
            return Ok(literal);
        }
        match self.eat_any(&["(", "[", "{"])? {
            Some("(") => Ok(self.body(&[")"])?.0.kind),
            Some("[") => Ok(Kind::Array(self.arguments(Some("]"))?.0)),
            Some(_) => self.hash(),
            None => self.word(),
        }
    }

    fn word(&mut self) -> Result<Kind> {
        if let Some(word) = UNSUPPORTED.iter().find(|word| self.sees(word)) {
            return Err(Stop::new(format!("Ruby's `{word}` is not supported")));
        }
        let sigil = self.eat_any(&["@", "$"])?.unwrap_or_default();
        let (at, name) = (self.at, sigil.to_owned() + &self.name()?);
        Ok(match name.as_str() {
            "nil" => Kind::Literal(Value::Nil),
            "true" | "false" => Kind::Literal(Value::Bool(name == "true")),
            "if" | "unless" => self.branches(&name)?,
            "while" | "until" => self.while_loop(&name)?,
            "for" => self.for_loop()?,
            "break" => Kind::Break,
            "next" => Kind::Next,
            word if JOINERS.contains(&word) => return Err(Stop::new(format!("`{word}` is out of place")).at(at)),
            _ if self.sees("(") => self.call(None, name)?,
            _ if self.variables.contains(&name) && !self.sees_quote() => Kind::Name(name),
            word if word.starts_with(|c: char| c.is_ascii_lowercase() || c == '_') => self.call(None, name)?,
            _ => Kind::Name(name),
        })
    }

    /// A string after a variable makes it a command, so that `count 't'` works after `count = 0`.
    fn sees_quote(&self) -> bool {
        matches!(self.rest().trim_ascii_start(), [b'\'' | b'"', ..])
    }

    pub(super) fn name(&mut self) -> Result<String> {
        match self.rest() {
            [first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {}
            [b'/', ..] => return Err(Stop::new("a /pattern/ is not supported; give the pattern as a string")),
            [b'<', b'<', ..] => return Err(Stop::new("a here-document is not supported")),
            [b'`', ..] => return Err(Stop::new("running a program is not supported")),
            _ => return Err(self.unexpected("a value or a name")),
        }
        let mut name = self.take_while(is_word_byte);
        if let Some(mark @ (b'?' | b'!')) = self.peek().filter(|_| !self.sees("!=")) {
            name.push(mark.into());
            self.advance(1);
        }
        Ok(name)
    }

    fn call(&mut self, receiver: Option<Expr>, name: String) -> Result<Kind> {
        let (arguments, block) = if self.sees("(") {
            self.advance(1);
            self.arguments(Some(")"))?
        } else if self.sees_argument()? {
            self.arguments(None)?
        } else {
            (Vec::new(), None)
        };
        let block = if block.is_some() { block } else { self.block()? };
        Ok(Kind::Call(Call { receiver, name, arguments, block }.into()))
    }

    /// Whether an argument follows a method's name with no parenthesis.
    fn sees_argument(&mut self) -> Result<bool> {
        self.skip_blanks()?;
        Ok(match *self.rest() {
            [b'\'' | b'"' | 0x80.., ..] => true,
            _ if !self.follows_blank() => false,
            [b'(' | b'[' | b'@' | b'$' | b'`', ..] => true,
            [b'-' | b'*' | b'!' | b'%' | b'/' | b'&', next, ..] => !b" =*&".contains(&next),
            [b':', next, ..] => next.is_ascii_alphabetic(),
            [first, ..] => is_word_byte(first) && !JOINERS.iter().any(|word| self.sees(word)),
            [] => false,
        })
    }

    /// Values up to `closer`, or to the first that no comma follows. Pairs at the end make a hash, and `&:name` a block.
    fn arguments(&mut self, closer: Option<&str>) -> Result<(Vec<Expr>, Option<Block>)> {
        self.nested(closer.is_none(), |parser| {
            let (mut values, mut pairs, mut block) = (Vec::new(), Vec::<(Expr, Expr)>::new(), None);
            loop {
                parser.skip_lines()?;
                let at = parser.at;
                if closer.is_some_and(|closer| parser.sees(closer)) {
                    break;
                } else if closer != Some("]") && parser.eat("&:")? {
                    block = Some(method_block(at, &parser.name()?));
                } else if pairs.is_empty() && parser.eat("*")? {
                    values.push(Expr::new(at, Kind::Splat(parser.expression()?.into())));
                } else {
                    match parser.value_or_pair()? {
                        (key, Some(value)) => pairs.push((key, value)),
                        (value, None) if pairs.is_empty() => values.push(value),
                        _ => return Err(Stop::new("a value cannot follow KEY => value; put those in { }").at(at)),
                    }
                }
                if !parser.eat(",")? {
                    break;
                }
            }
            closer.map_or(Ok(()), |closer| parser.expect(closer))?;
            values.extend(pairs.first().map(|pair| pair.0.at).map(|at| Expr::new(at, Kind::Hash(pairs))));
            Ok((values, block))
        })
    }

    fn hash(&mut self) -> Result<Kind> {
        let at = self.at;
        match self.arguments(Some("}"))? {
            (values, None) if values.is_empty() => Ok(Kind::Hash(Vec::new())),
            (mut values, None) if values.len() == 1 && matches!(values[0].kind, Kind::Hash(_)) => {
                Ok(values.remove(0).kind)
            }
            _ => Err(Stop::new("a hash is written {KEY => value, ...}").at(at)),
        }
    }

    fn value_or_pair(&mut self) -> Result<(Expr, Option<Expr>)> {
        let length = self.rest().iter().take_while(|&&byte| is_word_byte(byte)).count();
        if length > 0 && matches!(self.rest()[length..], [b':', ..]) && !self.rest()[length..].starts_with(b"::") {
            let label = Expr::new(self.at, Kind::Literal(Value::Symbol(self.name()?.into())));
            self.expect(":")?;
            return Ok((label, Some(self.expression()?)));
        }
        let key = self.expression()?;
        Ok((key, if self.eat("=>")? { Some(self.expression()?) } else { None }))
    }
}

/// `{ |it| it.name }`
fn method_block(at: Position, name: &str) -> Block {
    let body = Expr::method(at, Expr::new(at, Kind::Name("it".into())), name, Vec::new());
    Block { parameters: vec!["it".into()], body }
}
