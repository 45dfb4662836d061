//! Separators, as people type them.

use howdah_mapreduce::{Error, Result};

/// Those that a file is likely to have.
pub const USUAL: [u8; 5] = [b'\t', b',', b';', b'|', 1];

/// The bytes that `typed` stands for: itself, but for `\t`, `\001`, `\x01`, `\u0001` and `\\`.
pub fn parse(typed: &str) -> Result<Vec<u8>> {
    let (mut rest, mut bytes) = (typed, Vec::new());
    while let Some(first) = rest.chars().next() {
        let number = |from: usize, to: usize, radix: u32| {
            let digits = rest.get(from..to).filter(|digits| digits.chars().all(|digit| digit.is_digit(radix)))?;
            Some((u32::from_str_radix(digits, radix).ok()?, to))
        };
        let byte = |(code, len): (u32, usize)| Some((vec![u8::try_from(code).ok()?], len));
        let character = |(code, len)| Some((char::from_u32(code)?.to_string().into_bytes(), len));
        let escaped = match rest.as_bytes() {
            [b'\\', b't', ..] => Some((vec![b'\t'], 2)),
            [b'\\', b'\\', ..] => Some((vec![b'\\'], 2)),
            [b'\\', b'x', ..] => number(2, 4, 16).and_then(byte),
            [b'\\', b'u', ..] => number(2, 6, 16).and_then(character),
            [b'\\', ..] => [4, 3, 2].into_iter().find_map(|end| number(1, end, 8)).and_then(byte),
            _ => None,
        };
        let (next, len) = escaped.unwrap_or_else(|| (first.to_string().into_bytes(), first.len_utf8()));
        bytes.extend(next);
        rest = &rest[len..];
    }
    if bytes.is_empty() || bytes.iter().any(|byte| b"\r\n".contains(byte)) {
        return Err(Error::usage("a separator must not be empty or have a line end; for a tab, type '\\t'"));
    }
    Ok(bytes)
}

/// A separator as it could be typed in a shell.
pub fn show(separator: &[u8]) -> String {
    format!("'{}'", separator.escape_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_stand_for_their_bytes_and_all_else_for_itself() {
        let cases: [(&str, &[u8]); 10] = [
            (r"\t", b"\t"),
            (r"\001", b"\x01"),
            (r"\1", b"\x01"),
            (r"\x1f", b"\x1f"),
            (r"\u00a7", "§".as_bytes()),
            (r"\", b"\\"),
            (r"\\t", b"\\t"),
            (r"|\t|", b"|\t|"),
            (r"\x+1", b"\\x+1"),
            ("，", "，".as_bytes()),
        ];
        for (typed, bytes) in cases {
            assert_eq!(parse(typed).unwrap(), bytes, "{typed}");
            assert!(!bytes.contains(&b'\\') || typed.contains('\\'));
        }
        assert!(parse("").is_err() && parse(r"\012").is_err());
    }
}
