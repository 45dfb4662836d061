//! Rewrites a Java pattern in Rust's syntax. The result uses no flags or named classes of Java's: each class is spelt
//! out, so the two languages' defaults do not matter.

use regex_syntax::hir::ClassUnicode;

use super::cursor::{Cursor, hex_escape};
use super::line::Lines;
use super::{anchor, class, property};

/// The longest pattern, in bytes.
const MAX_PATTERN: usize = 128 << 10;

#[derive(Default)]
pub(super) struct Translation {
    pub(super) pattern: String,
    pub(super) groups: usize,
    /// Whether it is beyond an automaton.
    pub(super) backtracks: bool,
    /// Whether it has `\G`.
    pub(super) continues: bool,
    /// Whether back-references that ignore case do so beyond ASCII.
    pub(super) unicode_references: bool,
}

impl Translation {
    pub(super) fn new(pattern: &str, lines: Lines) -> Result<Self, String> {
        if pattern.len() > MAX_PATTERN {
            return Err(format!("it is longer than {MAX_PATTERN} bytes"));
        }
        let mut parser = Parser { cursor: Cursor::new(pattern), lines, groups: Vec::new(), result: Self::default() };
        let pattern = parser.alternatives()?.text;
        if parser.cursor.peek().is_some() {
            return Err("a `)` has no `(`".into());
        }
        Ok(Self { pattern, groups: parser.groups.len(), ..parser.result })
    }
}

/// A translated part of the pattern.
struct Part {
    text: String,
    may_be_empty: bool,
}

impl Part {
    fn solid(text: String) -> Self {
        Self { text, may_be_empty: false }
    }

    fn hollow(text: impl Into<String>) -> Self {
        Self { text: text.into(), may_be_empty: true }
    }
}

struct Group {
    name: Option<String>,
    closed: bool,
}

struct Parser {
    cursor: Cursor,
    lines: Lines,
    groups: Vec<Group>,
    result: Translation,
}

impl Parser {
    fn alternatives(&mut self) -> Result<Part, String> {
        let mut all = Part::solid(String::new());
        loop {
            let mut may_be_empty = true;
            while let Some(c) = self.cursor.peek().filter(|c| !matches!(c, '|' | ')')) {
                let Some(atom) = self.atom(c)? else { continue };
                let part = self.repetition(atom)?;
                all.text.push_str(&part.text);
                may_be_empty &= part.may_be_empty;
            }
            all.may_be_empty |= may_be_empty;
            if !self.cursor.eat("|") {
                return Ok(all);
            }
            all.text.push('|');
        }
    }

    /// Parses what begins with `c`. Returns `None` if that only sets flags.
    fn atom(&mut self, c: char) -> Result<Option<Part>, String> {
        if c == '{' {
            // Java reads a count with nothing before it as repeating the empty string.
            return Ok(Some(Part::hollow("")));
        }
        self.cursor.next();
        let flags = self.cursor.flags;
        Ok(Some(match c {
            '(' => return self.group(),
            '\\' => self.escape()?,
            '[' => class::parse(&mut self.cursor).map(|set| self.set(set))?,
            '.' if flags.dot_all || self.lines != Lines::Any => self.set(class::span('\0', char::MAX)),
            '.' => Part::solid(format!("[^{}]", anchor::line_ends(flags))),
            '^' if flags.multiline => self.anchor(Lines::Unicode, r"\A", anchor::line_start(flags)),
            '^' => Part::hollow(r"\A"),
            '$' if flags.multiline => self.anchor(Lines::Unicode, r"\z", anchor::line_end(flags)),
            '$' => self.anchor(Lines::Unicode, r"\z", anchor::last_line_end(flags)),
            '*' | '+' | '?' => return Err(format!("a `{c}` has nothing to repeat")),
            _ => self.set(class::range(c, c, flags)),
        }))
    }

    fn repetition(&mut self, atom: Part) -> Result<Part, String> {
        let Some((min, max)) = self.counts()? else { return Ok(atom) };
        let lazy = if self.cursor.eat("?") { "?" } else { "" };
        let possessive = lazy.is_empty() && self.cursor.eat("+");
        let mut body = atom.text;
        if atom.may_be_empty {
            // Java ends a loop after an empty round. So does the backtracker, but an automaton does not, and the
            // idle look-ahead keeps the loop away from one. The idle alternative lets a bare assertion be repeated.
            let loops = max != Some(1);
            self.result.backtracks |= loops;
            body = if loops { format!("(?:{body}(?!{NOTHING})|{NOTHING})") } else { format!("(?:{body}|{NOTHING})") };
        }
        if possessive && body.starts_with('(') {
            // Java does not go back into a round even to reach the least count.
            body = format!("(?>{body})");
        }
        let mut text = format!("{body}{{{min},{}}}{lazy}", max.map_or(String::new(), |max| max.to_string()));
        if possessive {
            self.result.backtracks = true;
            text = format!("(?>{text})");
        }
        Ok(Part { text, may_be_empty: atom.may_be_empty || min == 0 })
    }

    /// Parses a quantifier's least and greatest count, if one is next.
    fn counts(&mut self) -> Result<Option<(u32, Option<u32>)>, String> {
        let cursor = &mut self.cursor;
        for (sign, min, max) in [("*", 0, None), ("+", 1, None), ("?", 0, Some(1))] {
            if cursor.eat(sign) {
                return Ok(Some((min, max)));
            }
        }
        if !cursor.eat("{") {
            return Ok(None);
        }
        let count = |cursor: &mut Cursor| cursor.number(10, 1, usize::MAX, i32::MAX as u32);
        let min = count(cursor);
        let max = if cursor.eat(",") { count(cursor) } else { min };
        match min {
            Some(min) if cursor.eat("}") && max.is_none_or(|max| min <= max) => Ok(Some((min, max))),
            _ => Err(r"a `{` does not begin a valid count; write `\{` for the character".into()),
        }
    }

    fn group(&mut self) -> Result<Option<Part>, String> {
        let outer_flags = self.cursor.flags;
        let special = ["(?=", "(?!", "(?<=", "(?<!", "(?>"].into_iter().find(|open| self.cursor.eat(&open[1..]));
        let index = self.groups.len();
        let open = if let Some(open) = special {
            self.result.backtracks = true;
            open
        } else if self.cursor.eat("?<") {
            let name = self.cursor.until('>')?;
            let valid = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric());
            if !valid || self.group_named(&name).is_some() {
                return Err(format!("the group name `{name}` is not valid, or is used twice"));
            }
            self.groups.push(Group { name: Some(name), closed: false });
            "("
        } else if self.cursor.eat("?") {
            self.cursor.set_flags()?;
            match self.cursor.next() {
                Some(')') => return Ok(None),
                Some(':') => "(?:",
                _ => return Err("a `(?` is followed by an unknown flag".into()),
            }
        } else {
            self.groups.push(Group { name: None, closed: false });
            "("
        };
        self.cursor.descend()?;
        let inner = self.alternatives()?;
        if !self.cursor.eat(")") {
            return Err("a `)` is missing".into());
        }
        if open.starts_with("(?<") && inner.text.contains(r"\G") {
            return Err(r"`\G` in a look-behind is not supported".into());
        }
        self.cursor.ascend();
        self.cursor.flags = outer_flags;
        if open == "(" {
            self.groups[index].closed = true;
        }
        let looks_around = special.is_some_and(|open| open != "(?>");
        Ok(Some(Part { text: format!("{open}{})", inner.text), may_be_empty: inner.may_be_empty || looks_around }))
    }

    fn escape(&mut self) -> Result<Part, String> {
        let flags = self.cursor.flags;
        let letter = self.cursor.escaped()?;
        Ok(match letter {
            'A' => Part::hollow(r"\A"),
            'z' => Part::hollow(r"\z"),
            'Z' => self.anchor(Lines::Unicode, r"\z", anchor::last_line_end(flags)),
            'b' if self.cursor.eat("{g}") => return Err(r"`\b{g}` is not supported".into()),
            'b' => self.anchor(Lines::Ascii, r"\b", anchor::word_boundary(flags).into()),
            'B' => self.anchor(Lines::Ascii, r"\B", format!("(?!{})", anchor::word_boundary(flags))),
            'G' => {
                (self.result.backtracks, self.result.continues) = (true, true);
                Part::hollow(r"\G")
            }
            'R' => Part::solid(r"(?:\r\n|[\n-\r\x85\u2028\u2029])".into()),
            'X' => return Err(r"`\X` is not supported".into()),
            'k' if self.cursor.eat("<") => {
                let name = self.cursor.until('>')?;
                self.reference(self.group_named(&name).ok_or_else(|| format!("no earlier group is named `{name}`"))?)?
            }
            '1'..='9' => {
                // Further digits belong to the number for as long as it names a group.
                self.cursor.position -= 1;
                let number = self.cursor.number(10, 1, usize::MAX, self.groups.len().max(9) as u32);
                self.reference(number.unwrap_or_default() as usize)?
            }
            _ => match property::escape(letter, &mut self.cursor)? {
                Some(set) => self.set(set),
                None => self.cursor.literal(letter).map(|c| self.set(class::range(c, c, flags)))?,
            },
        })
    }

    fn group_named(&self, name: &str) -> Option<usize> {
        self.groups.iter().position(|group| group.name.as_deref() == Some(name)).map(|index| index + 1)
    }

    fn reference(&mut self, number: usize) -> Result<Part, String> {
        if !self.groups.get(number.wrapping_sub(1)).is_some_and(|group| group.closed) {
            return Err(format!("a back-reference to group {number} before that has closed is not supported"));
        }
        let flags = self.cursor.flags;
        self.result.backtracks = true;
        self.result.unicode_references |= flags.ignore_case && flags.unicode_case;
        Ok(Part::hollow(format!(r"(?{}:\{number})", if flags.ignore_case { "i" } else { "" })))
    }

    /// `simple` is right for lines up to the kind `up_to`. `general` is always right, but looks around.
    fn anchor(&mut self, up_to: Lines, simple: &str, general: String) -> Part {
        self.result.backtracks |= self.lines > up_to;
        Part::hollow(if self.lines > up_to { &general } else { simple })
    }

    fn set(&self, mut set: ClassUnicode) -> Part {
        if self.lines == Lines::Ascii {
            set.intersect(&class::span('\0', '\x7f'));
        }
        Part::solid(match set.ranges() {
            [] => NOTHING.into(),
            [only] if only.start() == only.end() => hex_escape(only.start()),
            ranges => {
                let ranges = ranges.iter().map(|range| hex_escape(range.start()) + "-" + &hex_escape(range.end()));
                format!("[{}]", ranges.collect::<String>())
            }
        })
    }
}

/// A class with no members.
const NOTHING: &str = r"[^\x00-\x{10FFFF}]";
