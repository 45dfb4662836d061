//! The part of Ruby that people type into HBase's shell.
//!
//! [`parse`] pulls lines until it has a whole statement, so no line is read twice. The [`Interpreter`] runs that, and
//! hands each call that it does not know to its [`Host`]. Anything outside the subset is refused at its position.

mod interpreter;
mod library;
mod parser;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use interpreter::{Host, Interpreter};
pub(crate) use library::java::filter_text;
pub(crate) use parser::{Lines, MAX_STATEMENT, may_go_on, parse};
pub(crate) use value::Value;
