//! Hadoop's glob language.
//!
//! | Pattern | Matches |
//! |---|---|
//! | `?`, `*` | one character, or any number, within a name; a leading dot too |
//! | `[abc]`, `[a-c]`, `[^abc]`, `[!abc]` | one character in a set, or not in it |
//! | `{ab,c{d,e}}` | any of the alternatives, which may hold `/` |
//! | `\c` | the character `c` |
//!
//! Braces that hold a `/` are multiplied out first. Then each name in a pattern becomes a regular expression, whose
//! matching takes linear time.

use std::io::ErrorKind;
use std::mem;

use howdah_conf::redact_url;
use regex_lite::Regex;

use crate::Error;

/// The most bytes in a pattern.
const MAX_BYTES: usize = 64 << 10;
/// The most patterns that braces with a `/` may multiply into.
const MAX_ALTERNATIVES: usize = 4096;

/// What is wrong with a pattern.
pub(crate) type Problem = String;

/// What one name in a path must be.
pub(crate) enum Step {
    Name(String),
    Wildcard(Regex),
}

/// A pattern for one name, such as `part-*`.
pub struct NamePattern(Step);

impl NamePattern {
    /// Reads `pattern`, in which `/` is a character like any other.
    pub fn new(pattern: &str) -> crate::Result<Self> {
        step(pattern).map(Self).map_err(|problem| illegal(pattern, problem))
    }

    /// Whether it matches the whole of `name`.
    pub fn matches(&self, name: &str) -> bool {
        match &self.0 {
            Step::Name(literal) => literal == name,
            Step::Wildcard(regex) => regex.is_match(name),
        }
    }
}

pub(crate) fn illegal(pattern: &str, problem: Problem) -> Error {
    let hint = "put a backslash before a character that is part of a name";
    Error::plain(ErrorKind::InvalidInput, format!("Illegal file pattern: {}: {problem}; {hint}", redact_url(pattern)))
}

/// The characters of `text` with their offsets, without backslashes and the characters that they escape.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        let was_escaped = mem::take(&mut escaped);
        escaped = !was_escaped && c == '\\';
        !was_escaped && !escaped
    })
}

/// Splits a comma list of paths or patterns. A comma inside braces or after a backslash does not split.
pub fn split_list(list: &str) -> Vec<String> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (offset, c) in unescaped(list) {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => items.push(list[mem::replace(&mut start, offset + 1)..offset].to_owned()),
            _ => {}
        }
    }
    items.push(list[start..].to_owned());
    items
}

/// The pattern that matches `path` and nothing else, and that [`split_list`] leaves whole.
pub fn escape_glob(path: &str) -> String {
    path.chars().flat_map(|c| r"\*?[]{},".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Multiplies out the braces that hold a `/`.
pub(crate) fn expand(pattern: &str) -> Result<Vec<String>, Problem> {
    if pattern.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    let (mut done, mut pending) = (Vec::new(), vec![pattern.to_owned()]);
    let mut groups = 0;
    while let Some(pattern) = pending.pop() {
        let Some((open, close)) = group_with_slash(&pattern) else {
            done.push(pattern);
            continue;
        };
        let choices = split_list(&pattern[open + 1..close]);
        groups += 1;
        if groups.max(done.len() + pending.len() + choices.len()) > MAX_ALTERNATIVES {
            return Err(format!("its braces give more than {MAX_ALTERNATIVES} alternatives"));
        }
        pending.extend(choices.iter().rev().map(|choice| [&pattern[..open], choice, &pattern[close + 1..]].concat()));
    }
    Ok(done)
}

/// The offsets of the first outermost pair of braces with a `/` between them.
fn group_with_slash(pattern: &str) -> Option<(usize, usize)> {
    let (mut open, mut depth, mut has_slash) = (0, 0, false);
    for (offset, c) in unescaped(pattern) {
        match (c, depth) {
            ('{', 0) => (open, depth, has_slash) = (offset, 1, false),
            ('{', _) => depth += 1,
            ('}', 1) if has_slash => return Some((open, offset)),
            ('}', 1..) => depth -= 1,
            ('/', _) => has_slash = true,
            _ => {}
        }
    }
    None
}

/// The steps of an expanded pattern. As in a plain path, `..` cancels the step before it.
pub(crate) fn steps(pattern: &str) -> Result<Vec<Step>, Problem> {
    let mut names = Vec::new();
    for name in pattern.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name != ".." || names.pop_if(|last| *last != "..").is_none() {
            names.push(name);
        }
    }
    names.into_iter().map(step).collect()
}

fn step(pattern: &str) -> Result<Step, Problem> {
    let (mut regex, mut name) = (String::new(), String::new());
    let (mut depth, mut in_set, mut is_wild) = (0, false, false);
    // Where the members of the open set start in `regex`. A `]` there is a member.
    let mut set_start = 0;
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        let syntax = match c {
            '[' if in_set => return Err("a [ is not closed".into()),
            ']' if in_set && regex.len() > set_start => {
                in_set = false;
                "]"
            }
            '-' if in_set => "-",
            '[' => {
                let opening = if chars.next_if(|c| matches!(c, '!' | '^')).is_some() { "[^" } else { "[" };
                (in_set, set_start) = (true, regex.len() + opening.len());
                opening
            }
            '*' if !in_set => ".*",
            '?' if !in_set => ".",
            '{' if !in_set => {
                depth += 1;
                "(?:"
            }
            ',' if !in_set && depth > 0 => "|",
            '}' if !in_set && depth > 0 => {
                depth -= 1;
                ")"
            }
            _ => {
                let c = if c == '\\' { chars.next().ok_or("a name ends with a backslash")? } else { c };
                name.push(c);
                regex.push_str(&regex_lite::escape(c.encode_utf8(&mut [0; 4])));
                continue;
            }
        };
        is_wild = true;
        regex.push_str(syntax);
    }
    if in_set || depth > 0 {
        return Err(format!("a {} is not closed", if in_set { '[' } else { '{' }));
    } else if !is_wild {
        return Ok(Step::Name(name));
    }
    Regex::new(&format!("(?s)^{regex}$")).map(Step::Wildcard).map_err(|e| e.to_string())
}
