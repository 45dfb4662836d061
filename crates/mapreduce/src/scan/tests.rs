//! Each splitter and parser against a plain one, on text that ends wherever a page does.

use fastrand::Rng;
use memmap2::MmapMut;

use super::*;

/// Calls `check` with seeded texts over `alphabet`. Many end at or just before a page that cannot be read.
#[allow(unsafe_code)]
fn for_texts(alphabet: &[u8], longest: usize, cases: usize, mut check: impl FnMut(&[u8])) {
    const ROOM: usize = 1 << 16;
    let mut pages = MmapMut::map_anon(2 * ROOM).unwrap();
    // SAFETY: the second half of the mapping is never used.
    assert_eq!(unsafe { libc::mprotect(pages[ROOM..].as_mut_ptr().cast(), ROOM, libc::PROT_NONE) }, 0);
    let mut rng = Rng::with_seed(1);
    for _ in 0..cases {
        let (len, end) = (rng.usize(..=longest), ROOM - rng.usize(..80) * rng.usize(..2));
        let plain = rng.u8(..) | if rng.bool() { 0xfc } else { 0 };
        for byte in &mut pages[end - len - 1..ROOM] {
            *byte = if rng.u8(..) < plain { alphabet[0] } else { alphabet[rng.usize(..alphabet.len())] };
        }
        check(&pages[end - len..end]);
    }
}

#[test]
fn lines_end_at_lf_cr_and_crlf() {
    for_texts(b"a\n\r\0", 9000, 300, |text| {
        let unified = String::from_utf8_lossy(text).replace("\r\n", "\n").replace('\r', "\n");
        assert!(lines(text).eq(unified.split_terminator('\n').map(str::as_bytes)), "{}", text.escape_ascii());
    });
}

#[test]
fn a_key_ends_at_the_first_separator() {
    for_texts(b"a\n\r,", 9000, 300, |text| {
        let (mut finder, mut spans, mut keys) = (LineFinder::new(text, Some(b',')), Vec::new(), Vec::new());
        while {
            finder.find(&mut spans);
            !spans.is_empty()
        } {
            keys.extend(spans.iter().map(|span| &text[span.start..span.key_end]));
        }
        assert!(lines(text).filter_map(|line| line.split(|&byte| byte == b',').next()).eq(keys));
    });
}

#[test]
fn every_instruction_set_finds_the_same_positions() {
    for_texts(b"a\n\r\0\x8a", 5000, 300, |text| {
        let expected: Vec<_> = memchr::memchr3_iter(b'\n', b'\r', 0, text).filter(|&at| at < simd::STRETCH).collect();
        for find in simd::finders() {
            let mut positions = [0; _];
            let found = find(text, *b"\n\r\0", &mut positions);
            assert!(positions[..found].iter().map(|&at| usize::from(at)).eq(expected.iter().copied()));
        }
    });
}

#[test]
fn words_and_fields_equal_split() {
    for_texts(b"a \t\n\r\x0c\x0b\0\xa0,", 300, 10_000, |text| {
        let expected = text.split(|byte| b" \t\n\r\x0c".contains(byte)).filter(|word| !word.is_empty());
        assert!(words(text).eq(expected), "{}", text.escape_ascii());
        for separator in [b',', 0] {
            assert!(fields(text, separator).eq(text.split(|&byte| byte == separator)), "{}", text.escape_ascii());
        }
    });
}

#[test]
fn loads_are_padded_with_zeros() {
    for_texts(b"ab\xff", 20, 5000, |text| {
        let expected = text.iter().take(16).rev().fold(0, |word, &byte| word << 8 | u128::from(byte));
        assert_eq!(simd::load_padded(text), expected);
    });
}

#[test]
fn numbers_equal_the_standard_parser() {
    for_texts(b"10123456789..--+e :/\0\x1e>\xb1", 10, 300_000, |text| {
        let plain = String::from_utf8_lossy(text);
        assert_eq!(integer(text), plain.parse().ok(), "{plain:?}");
        let expected = plain.parse().ok().filter(|n: &f64| n.is_finite());
        assert_eq!(decimal(text).map(f64::to_bits), expected.map(f64::to_bits), "{plain:?}");
    });
}
