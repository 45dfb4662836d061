//! A parsed statement.

use super::Value;
use crate::stop::Position;

#[derive(Debug)]
pub(crate) struct Expr {
    pub(super) at: Position,
    pub(super) kind: Kind,
}

#[derive(Debug)]
pub(super) enum Kind {
    Literal(Value),
    /// The parts of a string with `#{}`.
    Interpolation(Vec<Expr>),
    Array(Vec<Expr>),
    Hash(Vec<(Expr, Expr)>),
    /// `*list`, among arguments or items.
    Splat(Box<Expr>),
    /// A variable or a constant.
    Name(String),
    /// The target is a name, or an index of one.
    Assign(Box<Expr>, Box<Expr>),
    /// `target OPERATOR= value`.
    Update(&'static str, Box<Expr>, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    /// Indexing is the method `[]`, and a minus sign the method `-@`.
    Call(Box<Call>),
    /// Conditions with their branches, and the `else`.
    If(Vec<(Expr, Expr)>, Option<Box<Expr>>),
    While(Box<Expr>, Box<Expr>),
    For(Box<Expr>, Box<Block>),
    Sequence(Vec<Expr>),
    Break,
    Next,
}

#[derive(Debug)]
pub(super) struct Call {
    pub receiver: Option<Expr>,
    pub name: String,
    pub arguments: Vec<Expr>,
    pub block: Option<Block>,
}

#[derive(Debug)]
pub(super) struct Block {
    pub parameters: Vec<String>,
    pub body: Expr,
}

impl Expr {
    pub(super) fn new(at: Position, kind: Kind) -> Self {
        Self { at, kind }
    }

    pub(super) fn method(at: Position, receiver: Expr, name: &str, arguments: Vec<Expr>) -> Self {
        Self::new(
            at,
            Kind::Call(Box::new(Call { receiver: Some(receiver), name: name.into(), arguments, block: None })),
        )
    }

    pub(super) fn negated(self) -> Self {
        Self::new(self.at, Kind::Not(Box::new(self)))
    }
}
