//! Java's `^`, `$` and `\b` in Rust's syntax, for lines that may hold line ends and any character.

use super::cursor::Flags;

/// The characters that end a line.
pub(super) fn line_ends(flags: Flags) -> &'static str {
    if flags.unix_lines { r"\n" } else { r"\n\r\x85\u2028\u2029" }
}

/// `^` under `(?m)`, which never matches at the very end.
pub(super) fn line_start(flags: Flags) -> String {
    format!(r"(?:\A|(?<=[{}]){})(?!\z)", line_ends(flags), not_within_crlf(flags))
}

/// `$` under `(?m)`.
pub(super) fn line_end(flags: Flags) -> String {
    format!(r"(?:\z|(?=[{}]){})", line_ends(flags), not_within_crlf(flags))
}

/// `$` and `\Z`, which also match before a final line end.
pub(super) fn last_line_end(flags: Flags) -> String {
    let crlf = if flags.unix_lines { "" } else { r"|\r\n" };
    format!(r"(?:\z|(?=(?:[{}]{crlf})\z){})", line_ends(flags), not_within_crlf(flags))
}

fn not_within_crlf(flags: Flags) -> &'static str {
    if flags.unix_lines { "" } else { r"(?!(?<=\r)\n)" }
}

/// `\b`. Unlike `\w`, it takes letters and digits of any script for word characters, with the accents that follow them.
pub(super) fn word_boundary(flags: Flags) -> &'static str {
    if flags.unicode_classes {
        return r"\b";
    }
    r"(?:(?<=[\pL\d]\p{Mn}*)(?![\pL\d_\p{Mn}])|(?<=_)(?![\pL\d_])|(?=[\pL\d_])(?<![\pL\d]\p{Mn}*|_))"
}
