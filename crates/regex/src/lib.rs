//! Java's regular expressions, with the meaning that JDK 17 gives them.
//!
//! A pattern is translated once for each kind of line, because on most lines `\b` and `$` need no look-around. A
//! translation runs on an automaton, in linear time, unless it needs backtracking. That has limits, past which a line
//! is an error: a million open choices, and some seconds' worth of steps.
//!
//! Refused by name: `\X`, `\b{g}`, `\N{..}`, `(?c)`, Unicode blocks, lone surrogates, `\G` in a look-behind, and a
//! back-reference to a group that has not closed.
//!
//! Known differences from Java:
//!
//! - A character is never taken for its two UTF-16 halves. Java can begin a match between them after an empty match,
//!   and counts them apart when it looks behind.
//! - A group is unset after an attempt that failed, and set by an empty round of a loop. Java sometimes keeps the first
//!   and drops the second.
//! - A look-behind may be of any length. Java refuses most that have no limit, and gets some others wrong.
//! - `(?iu)` follows Unicode's simple case folding, a repeated `\R` can take a CRLF apart, and the Unicode
//!   tables are newer.

mod anchor;
mod class;
mod cursor;
mod engine;
mod line;
mod property;
#[cfg(test)]
mod tests;
mod translate;

use std::cell::RefCell;
use std::fmt;

use thread_local::ThreadLocal;

use self::engine::Engine;
use self::line::{Decoder, Lines};
use self::translate::Translation;

/// Why a pattern cannot be used, or why a search was given up.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A compiled `java.util.regex.Pattern`.
pub struct JavaRegex {
    pattern: String,
    /// One for each of [`Lines::ALL`].
    translations: Vec<Translation>,
    /// Threads share nothing that they write to.
    matchers: ThreadLocal<RefCell<Matcher>>,
}

/// One thread's working state. Its engines are compiled when it first needs them.
#[derive(Default)]
#[repr(align(128))]
struct Matcher {
    engines: [Option<Engine>; Lines::ALL.len()],
    decoder: Decoder,
}

impl fmt::Debug for JavaRegex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("JavaRegex").field(&self.pattern).finish()
    }
}

impl JavaRegex {
    /// Compiles `pattern`. The error says what is wrong with it, or what in it is not supported.
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let translate = |lines| {
            let translation = Translation::new(pattern, lines)?;
            Engine::new(&translation).map(|_| translation)
        };
        match Lines::ALL.into_iter().map(translate).collect() {
            Ok(translations) => Ok(Self { pattern: pattern.into(), translations, matchers: ThreadLocal::new() }),
            Err(cause) => Err(Error(format!("the regular expression `{pattern}` cannot be used: {cause}"))),
        }
    }

    /// What it was compiled from.
    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    /// Whether `Matcher.find()` finds a match in `line`.
    pub fn is_match(&self, line: &[u8]) -> Result<bool, Error> {
        let Matcher { engines, decoder } = &mut *self.matchers.get_or_default().borrow_mut();
        let text = decoder.decode(line).text;
        Ok(self.engine(engines, text)?.find(text, 0, true, 0).map_err(Error)?.is_some())
    }

    /// The number of capturing groups, without group 0.
    pub fn group_count(&self) -> usize {
        self.translations[0].groups
    }

    /// Calls `each` with `group` of every match that a `Matcher.find()` loop finds in `line`, or with `None` if the
    /// group took no part in it. Bytes that are not UTF-8 match as U+FFFD, and are reported as they are.
    ///
    /// `each` must not use this same expression. Its first error ends the loop, and is the inner result.
    pub fn for_each_match<E>(
        &self,
        line: &[u8],
        group: usize,
        mut each: impl FnMut(Option<&[u8]>) -> Result<(), E>,
    ) -> Result<Result<(), E>, Error> {
        let Matcher { engines, decoder } = &mut *self.matchers.get_or_default().borrow_mut();
        let decoded = decoder.decode(line);
        let engine = self.engine(engines, decoded.text)?;
        let (mut from, mut last_end) = (0, 0);
        while let Some(found) = engine.find(decoded.text, from, from == last_end, group).map_err(Error)? {
            if group > self.group_count() {
                return Err(Error(format!("the regular expression has no group {group}")));
            }
            if let Err(error) = each(found.group.map(|range| &line[decoded.original(range)])) {
                return Ok(Err(error));
            }
            (from, last_end) = (found.whole.end, found.whole.end);
            if found.whole.is_empty() {
                let Some(next) = decoded.text[from..].chars().next() else { break };
                from += next.len_utf8();
            }
        }
        Ok(Ok(()))
    }

    #[inline]
    fn engine<'a>(&self, engines: &'a mut [Option<Engine>], text: &str) -> Result<&'a mut Engine, Error> {
        let kind = Lines::of(text) as usize;
        Ok(match &mut engines[kind] {
            Some(engine) => engine,
            vacant => vacant.insert(Engine::new(&self.translations[kind]).map_err(Error)?),
        })
    }
}
