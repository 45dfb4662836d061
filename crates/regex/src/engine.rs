//! Runs a translated pattern.

use std::ops::Range;

use fancy_regex::{RegexBuilder, RegexInput};
use regex_automata::util::captures::Captures;
use regex_automata::{Input, meta};

use super::translate::Translation;

/// How often one search may backtrack: some seconds' worth.
const MAX_BACKTRACKS: usize = 200_000_000;

pub(super) enum Engine {
    Automaton { regex: meta::Regex, cache: Box<meta::Cache>, captures: Captures },
    Backtracker(fancy_regex::Regex),
}

pub(super) struct Found {
    pub(super) whole: Range<usize>,
    pub(super) group: Option<Range<usize>>,
}

impl Engine {
    pub(super) fn new(translation: &Translation) -> Result<Self, String> {
        if !translation.backtracks {
            let regex = meta::Regex::new(&translation.pattern).map_err(|error| match error.size_limit() {
                Some(limit) => format!("it compiles to more than {limit} bytes; use smaller repetition counts"),
                None => error.to_string(),
            })?;
            return Ok(Self::Automaton {
                cache: regex.create_cache().into(),
                captures: regex.create_captures(),
                regex,
            });
        }
        let fold = if translation.unicode_references { fold_unicode } else { |c: char| c.to_ascii_lowercase() };
        RegexBuilder::new(&translation.pattern)
            .backtrack_limit(MAX_BACKTRACKS)
            .backref_fold(Some(fold))
            .allow_input_assertion_overrides(translation.continues)
            .seek(true)
            .build()
            .map(Self::Backtracker)
            .map_err(|error| format!("it is not supported: {error}"))
    }

    /// The first match at or after `from`. `adjoins` says whether the last match ended just there.
    pub(super) fn find(
        &mut self,
        text: &str,
        from: usize,
        adjoins: bool,
        group: usize,
    ) -> Result<Option<Found>, String> {
        let whole = |whole: Range<usize>| Found { group: Some(whole.clone()), whole };
        match self {
            Self::Automaton { regex, cache, captures } => {
                let input = Input::new(text).range(from..);
                if group == 0 {
                    return Ok(regex.search_with(cache, &input).map(|found| whole(found.range())));
                }
                regex.search_captures_with(cache, &input, captures);
                let group = captures.get_group(group).map(|span| span.range());
                Ok(captures.get_match().map(|found| Found { whole: found.range(), group }))
            }
            Self::Backtracker(regex) => {
                let input = RegexInput::new(text).from_pos(from).continue_from_previous_match_end(adjoins);
                let found = if group == 0 {
                    regex.find_input(input).map(|found| found.map(|found| whole(found.range())))
                } else {
                    regex.captures_input(input).map(|captures| {
                        let range = |group| Some(captures.as_ref()?.get(group)?.range());
                        range(0).map(|whole| Found { whole, group: range(group) })
                    })
                };
                found.map_err(|_| {
                    "the regular expression backtracks too much on this line, or the line is too long for it".to_owned()
                })
            }
        }
    }
}

fn fold_unicode(c: char) -> char {
    let mut upper = c.to_uppercase();
    let upper = if upper.len() == 1 { upper.next().unwrap_or(c) } else { c };
    upper.to_lowercase().next().unwrap_or(upper)
}
