//! Reads a pattern's characters, flags and escapes.

use super::line::LINE_ENDS;

/// The flags in force, named after their letters in `(?idmsuxU)`.
#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub(super) ignore_case: bool,
    pub(super) unix_lines: bool,
    pub(super) multiline: bool,
    pub(super) dot_all: bool,
    pub(super) unicode_case: bool,
    pub(super) comments: bool,
    pub(super) unicode_classes: bool,
}

/// How deep groups and classes may nest.
const MAX_DEPTH: usize = 25;

pub(super) struct Cursor {
    chars: Vec<char>,
    pub(super) position: usize,
    pub(super) flags: Flags,
    depth: usize,
}

impl Cursor {
    /// As Java does, this first turns `\Q..\E` into escapes.
    pub(super) fn new(pattern: &str) -> Self {
        let mut chars = Vec::new();
        let mut rest = pattern.chars();
        while let Some(c) = rest.next() {
            if let ('\\', Some(quote)) = (c, rest.as_str().strip_prefix('Q')) {
                let (quoted, after) = quote.split_once(r"\E").unwrap_or((quote, ""));
                chars.extend(quoted.chars().map(hex_escape).collect::<String>().chars());
                rest = after.chars();
            } else {
                chars.push(c);
                chars.extend(if c == '\\' { rest.next() } else { None });
            }
        }
        Self { chars, position: 0, flags: Flags::default(), depth: 0 }
    }

    /// The next character that is not a comment, or white space under `(?x)`.
    pub(super) fn peek(&mut self) -> Option<char> {
        let mut in_comment = false;
        loop {
            let c = *self.chars.get(self.position)?;
            let ends_line = c == '\n' || (!self.flags.unix_lines && LINE_ENDS.contains(&c));
            in_comment = c == '#' || (in_comment && !ends_line);
            if !self.flags.comments || !(in_comment || matches!(c, ' ' | '\t'..='\r')) {
                return Some(c);
            }
            self.position += 1;
        }
    }

    pub(super) fn next(&mut self) -> Option<char> {
        self.peek().inspect(|_| self.position += 1)
    }

    /// The character after a backslash, which may be white space.
    pub(super) fn escaped(&mut self) -> Result<char, String> {
        self.position += 1;
        self.chars.get(self.position - 1).copied().ok_or_else(|| "it ends with a backslash".into())
    }

    /// Takes `text` if it is next.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let start = self.position;
        let found = text.chars().all(|c| self.next() == Some(c));
        if !found {
            self.position = start;
        }
        found
    }

    /// Takes the text up to `close`, and `close` too.
    pub(super) fn until(&mut self, close: char) -> Result<String, String> {
        let mut text = String::new();
        loop {
            match self.next().ok_or_else(|| format!("a `{close}` is missing"))? {
                c if c == close => return Ok(text),
                c => text.push(c),
            }
        }
    }

    /// Takes at least `min` digits and at most `max`, for as long as the number stays within `limit`.
    pub(super) fn number(&mut self, radix: u32, min: usize, max: usize, limit: u32) -> Option<u32> {
        let (mut number, mut count) = (0, 0);
        while let Some(digit) = self.peek().and_then(|c| c.to_digit(radix)) {
            let longer = u64::from(number) * u64::from(radix) + u64::from(digit);
            if count == max || longer > limit.into() {
                break;
            }
            (number, count) = (longer as u32, count + 1);
            self.position += 1;
        }
        (count >= min).then_some(number)
    }

    /// The character that a backslash, `letter` and what follows stand for.
    pub(super) fn literal(&mut self, letter: char) -> Result<char, String> {
        let code = match letter {
            'a' => Some(0x07),
            'e' => Some(0x1b),
            'f' => Some(0x0c),
            'n' => Some(0x0a),
            'r' => Some(0x0d),
            't' => Some(0x09),
            'c' => self.next().map(|c| u32::from(c) ^ 0x40),
            '0' => self.number(8, 1, 3, 0xff),
            'x' if self.eat("{") => self.number(16, 1, usize::MAX, char::MAX.into()).filter(|_| self.eat("}")),
            'x' => self.number(16, 2, 2, 0xff),
            'u' => self.utf16(),
            'N' => return Err(r"`\N{..}` is not supported; write the character or its number".into()),
            _ => (!letter.is_ascii_alphanumeric()).then_some(letter.into()),
        };
        let code = code.ok_or_else(|| format!(r"the escape `\{letter}` is not valid here"))?;
        char::from_u32(code).ok_or_else(|| format!("the lone surrogate U+{code:X} is not supported"))
    }

    fn utf16(&mut self) -> Option<u32> {
        let high = self.number(16, 4, 4, 0xffff)?;
        if !(0xd800..0xdc00).contains(&high) || !self.eat(r"\u") {
            return Some(high);
        }
        let low = self.number(16, 4, 4, 0xffff)?;
        Some(char::decode_utf16([high as u16, low as u16]).next()?.map_or(high, u32::from))
    }

    /// Takes the letters of `(?i-x)` or `(?i-x:`, and applies them.
    pub(super) fn set_flags(&mut self) -> Result<(), String> {
        let mut on = true;
        loop {
            match self.peek() {
                Some('-') if on => on = false,
                Some('i') => self.flags.ignore_case = on,
                Some('d') => self.flags.unix_lines = on,
                Some('m') => self.flags.multiline = on,
                Some('s') => self.flags.dot_all = on,
                Some('u') => self.flags.unicode_case = on,
                Some('x') => self.flags.comments = on,
                Some('U') => (self.flags.unicode_classes, self.flags.unicode_case) = (on, on),
                Some('c') => return Err("canonical equivalence, `(?c)`, is not supported".into()),
                _ => return Ok(()),
            }
            self.position += 1;
        }
    }

    pub(super) fn descend(&mut self) -> Result<(), String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(format!("it nests more than {MAX_DEPTH} deep")) } else { Ok(()) }
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }
}

/// `c` as an escape that Java and Rust both read.
pub(super) fn hex_escape(c: char) -> String {
    format!(r"\x{{{:X}}}", u32::from(c))
}
