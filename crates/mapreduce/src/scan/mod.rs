//! Cutting bytes into lines, words and fields with vector instructions, and reading numbers from them.
//!
//! ```
//! use howdah_mapreduce::scan::{decimal, fields, lines, words};
//!
//! assert!(lines(b"one\r\ntwo\n").eq([b"one", b"two"]));
//! assert!(words(b" to\tbe ").eq([b"to", b"be"]));
//! assert_eq!(fields(b"1950,-2.5", b',').nth(1).and_then(decimal), Some(-2.5));
//! ```

mod fields;
mod lines;
mod numbers;
#[allow(unsafe_code)]
pub(crate) mod simd;
#[cfg(test)]
mod tests;
mod words;

pub use fields::{Fields, fields};
pub(crate) use lines::{LineFinder, Span};
pub use lines::{Lines, lines};
pub use numbers::{decimal, integer};
pub use words::{Words, words};
