//! Java's named sets of characters: `\w`, `\p{Alpha}`, `\p{IsGreek}` and the like.

use regex_syntax::hir::{Class, ClassUnicode, HirKind};

use super::class::span;
use super::cursor::{Cursor, Flags};

/// Each POSIX name with its members in Rust's syntax: by default, and under `(?U)`.
const POSIX: [(&str, &str, &str); 12] = [
    ("Alnum", "[:alnum:]", r"\p{Alphabetic}\d"),
    ("Alpha", "[:alpha:]", r"\p{Alphabetic}"),
    ("Blank", "[:blank:]", r"\t\p{Zs}"),
    ("Cntrl", "[:cntrl:]", r"\p{Cc}"),
    ("Digit", "[:digit:]", r"\d"),
    ("Graph", "[:graph:]", r"^\pZ\p{Cc}\p{Cn}"),
    ("Lower", "[:lower:]", r"\p{Lowercase}"),
    ("Print", "[:print:]", r"^\p{Zl}\p{Zp}\p{Cc}\p{Cn}"),
    ("Punct", "[:punct:]", r"\pP"),
    ("Space", "[:space:]", r"\s"),
    ("Upper", "[:upper:]", r"\p{Uppercase}"),
    ("XDigit", "[:xdigit:]", r"\d\p{Hex_Digit}"),
];

/// The set that a backslash, `letter` and what follows stand for, if they stand for a set.
pub(super) fn escape(letter: char, cursor: &mut Cursor) -> Result<Option<ClassUnicode>, String> {
    let flags = cursor.flags;
    let mut set = match letter.to_ascii_lowercase() {
        'd' | 's' | 'w' if flags.unicode_classes => members(&format!(r"\{}", letter.to_ascii_lowercase())),
        'd' => members("[:digit:]"),
        's' => members("[:space:]"),
        'w' => members("[:word:]"),
        'h' => members(r"\t\p{Zs}\u180e"),
        'v' => members(r"\n-\r\x85\u2028\u2029"),
        'p' => {
            let name = if cursor.eat("{") { cursor.until('}')? } else { cursor.next().into_iter().collect() };
            let set = named(&name, flags).and_then(|text| members(&with_case(&text, flags)));
            Some(set.ok_or_else(|| format!(r"the property `\{letter}{{{name}}}` is unknown or not supported"))?)
        }
        _ => None,
    };
    if let (Some(set), true) = (&mut set, letter.is_ascii_uppercase()) {
        set.negate();
    }
    Ok(set)
}

/// The set that Rust reads from `text` between brackets.
pub(super) fn members(text: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(&format!("[{text}]")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(set)) => Some(set),
        HirKind::Literal(only) => str::from_utf8(&only.0).ok()?.chars().next().map(|c| span(c, c)),
        _ => None,
    }
}

/// Under `(?i)`, the set of one case stands for all cases.
fn with_case(text: &str, flags: Flags) -> String {
    let widened = match text {
        "[:lower:]" | "[:upper:]" => "[:alpha:]",
        r"\p{gc=Ll}" | r"\p{gc=Lu}" | r"\p{gc=Lt}" => r"\p{LC}",
        r"\p{Lowercase}" | r"\p{Uppercase}" | r"\p{Lt}" => r"\p{Cased}",
        _ => text,
    };
    if flags.ignore_case { widened } else { text }.to_owned()
}

fn named(name: &str, flags: Flags) -> Option<String> {
    if let Some((key, value)) = name.split_once('=') {
        return match key.to_ascii_lowercase().as_str() {
            "sc" | "script" => script(value),
            "gc" | "general_category" => category(value),
            _ => None,
        };
    }
    if let Some(name) = name.strip_prefix("Is") {
        return binary(name).or_else(|| unicode_posix(name)).or_else(|| category(name)).or_else(|| script(name));
    }
    unicode_posix(name).filter(|_| flags.unicode_classes).or_else(|| category(name))
}

fn script(name: &str) -> Option<String> {
    name.chars().all(|c| c.is_ascii_alphabetic() || c == '_').then(|| format!(r"\p{{sc={name}}}"))
}

fn unicode_posix(name: &str) -> Option<String> {
    POSIX.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)).map(|entry| entry.2.to_owned())
}

fn binary(name: &str) -> Option<String> {
    let text = match name.to_ascii_lowercase().as_str() {
        "alphabetic" => r"\p{Alphabetic}",
        "assigned" => r"\P{Cn}",
        "control" => r"\p{Cc}",
        "hexdigit" | "hex_digit" => r"\d\p{Hex_Digit}",
        "ideographic" => r"\p{Ideographic}",
        "joincontrol" | "join_control" => r"\p{Join_Control}",
        "letter" => r"\pL",
        "lowercase" => r"\p{Lowercase}",
        "noncharactercodepoint" | "noncharacter_code_point" => r"\p{Noncharacter_Code_Point}",
        "punctuation" => r"\pP",
        "titlecase" => r"\p{Lt}",
        "uppercase" => r"\p{Uppercase}",
        "whitespace" | "white_space" => r"\s",
        "word" => r"\w",
        _ => return None,
    };
    Some(text.to_owned())
}

/// A general category, a POSIX class of ASCII, or a test in `java.lang.Character`.
fn category(name: &str) -> Option<String> {
    let text = match name {
        "all" => r"\p{Any}",
        "ASCII" => "[:ascii:]",
        "L1" => r"\x00-\xff",
        "LD" | "javaLetterOrDigit" => r"\pL\d",
        "javaAlphabetic" | "javaIdeographic" | "javaLetter" | "javaLowerCase" | "javaTitleCase" | "javaUpperCase" => {
            return binary(name.strip_prefix("java")?);
        }
        "javaDefined" => r"\P{Cn}",
        "javaDigit" => r"\d",
        "javaISOControl" => r"\p{Cc}",
        "javaSpaceChar" => r"\pZ",
        "javaWhitespace" => r"\t-\r\x1c-\x1f[\pZ--\xa0\u2007\u202f]",
        _ if name == "LC" || matches!(name.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'a'..=b'z']) => {
            return Some(format!(r"\p{{gc={name}}}"));
        }
        _ => POSIX.iter().find(|entry| entry.0 == name)?.1,
    };
    Some(text.to_owned())
}
