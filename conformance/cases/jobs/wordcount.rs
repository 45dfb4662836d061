//! Lines, words, byte order and partitioning.

use crate::check;
use crate::rig::input::{gzip, layout, prose};

#[test]
fn two_files_with_one_and_three_reducers() {
    check("jobs/wordcount", |s| {
        s.file("in/a.txt", "the tide came in\nthe Tide went out, the end\n\n");
        s.file("in/b.txt", "  gulls\tand  the tide\nÉire 海 10 9");
        s.example("wordcount in one");
        s.show("one");
        s.example("wordcount -D mapreduce.job.reduces=3 in three");
        s.show("three");
        s.example("wordcount -Dmapred.reduce.tasks=2 in old-key");
        s.show("old-key");
    });
}

#[test]
fn several_splits() {
    check("jobs/wordcount-splits", |s| {
        s.file("in/long", prose(1, 12_000));
        s.file("in/short", prose(2, 500));
        for reducers in [1, 3] {
            s.example(&format!("wordcount {} in out{reducers}", layout(reducers, 100_000)));
            s.show(&format!("out{reducers}"));
        }
    });
}

/// Splits of four bytes start at a line's start, inside a CRLF, inside a character, and twice within one line.
#[test]
fn a_line_belongs_to_one_split() {
    check("jobs/wordcount-split-edges", |s| {
        s.file("in", "abc\ndef\r\nab\rlong-long line\n\n\na海海\r\r\nend");
        s.example(&format!("wordcount {} in out", layout(1, 4)));
        s.show("out");
    });
}

/// CR and CRLF end lines. A byte order mark is dropped at the start of each file, compressed or not, and nowhere else.
#[test]
fn line_ends_and_byte_order_marks() {
    check("jobs/wordcount-line-ends", |s| {
        s.file("in/windows", "\u{feff}salt pepper\r\nsalt\r\n");
        s.file("in/mac", "salt\rpepper\r\rclove");
        s.file("in/joined", "clove\n\u{feff}salt\n");
        s.file("in/packed.gz", gzip("\u{feff}pepper\n"));
        s.example("wordcount in out");
        s.show("out");
    });
}

/// Words end at space, tab, CR, LF and form feed only.
///
/// Differs on purpose: Hadoop turns bytes that are not UTF-8 into U+FFFD, and so merges different words. Howdah keeps
/// the bytes.
#[test]
fn odd_bytes() {
    check("jobs/wordcount-odd-bytes", |s| {
        let lines: [&[u8]; 3] = [
            b"form\x0cfeed vertical\x0btab no\xc2\xa0break nul\0byte\n",
            b"caf\xe9 caf\xe8 caf\xef\xbf\xbd caf\xc3\xa9\n",
            b"cut\xe2\x82 overlong\xc0\xaf surrogate\xed\xa0\x80 high\xf5\x80 \xf0\x9f\x90\x98 \xef\xbd\x9a\n",
        ];
        s.file("in", lines.concat());
        s.example("wordcount in out");
        s.show("out");
    });
}
