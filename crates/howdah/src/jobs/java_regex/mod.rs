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

use howdah_mapreduce::Error;
use thread_local::ThreadLocal;

use self::engine::Engine;
use self::line::{Decoder, Lines};
use self::translate::Translation;

/// A compiled `java.util.regex.Pattern`.
pub struct JavaRegex {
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

impl JavaRegex {
    /// Compiles `pattern`. The error says what is wrong with it, or what in it is not supported.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let translate = |lines| {
            let translation = Translation::new(pattern, lines)?;
            Engine::new(&translation).map(|_| translation)
        };
        match Lines::ALL.into_iter().map(translate).collect() {
            Ok(translations) => Ok(Self { translations, matchers: ThreadLocal::new() }),
            Err(cause) => Err(format!("the regular expression `{pattern}` cannot be used: {cause}")),
        }
    }

    /// The number of capturing groups, without group 0.
    pub fn group_count(&self) -> usize {
        self.translations[0].groups
    }

    /// Calls `each` with `group` of every match that a `Matcher.find()` loop finds in `line`, or with `None` if the
    /// group took no part in it. Bytes that are not UTF-8 match as U+FFFD, and are reported as they are.
    ///
    /// `each` must not use this same expression.
    pub fn for_each_match(
        &self,
        line: &[u8],
        group: usize,
        mut each: impl FnMut(Option<&[u8]>) -> howdah_mapreduce::Result<()>,
    ) -> howdah_mapreduce::Result<()> {
        let matcher = &mut *self.matchers.get_or_default().borrow_mut();
        let decoded = matcher.decoder.decode(line);
        let kind = Lines::of(decoded.text) as usize;
        let engine = match &mut matcher.engines[kind] {
            Some(engine) => engine,
            vacant => vacant.insert(Engine::new(&self.translations[kind]).map_err(Error::new)?),
        };
        let (mut from, mut last_end) = (0, 0);
        while let Some(found) = engine.find(decoded.text, from, from == last_end, group).map_err(Error::new)? {
            if group > self.group_count() {
                return Err(Error::new(format!("the regular expression has no group {group}")));
            }
            each(found.group.map(|range| &line[decoded.original(range)]))?;
            (from, last_end) = (found.whole.end, found.whole.end);
            if found.whole.is_empty() {
                let Some(next) = decoded.text[from..].chars().next() else { break };
                from += next.len_utf8();
            }
        }
        Ok(())
    }
}
