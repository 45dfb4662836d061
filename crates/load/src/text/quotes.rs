//! Where CSV's quotes are open, without reading from the start.
//!
//! A quote opens a field only at its start; elsewhere in an unquoted field it is text. Within quotes, two stand for
//! one. So a run of quotes of even length changes nothing. One of odd length that follows a separator or a line end
//! opens quotes if they are closed and closes them if they are open. Any other leaves them closed, whatever they were.
//! The state at any place thus follows from the last few quotes before it, which are found by searching backwards.

use memchr::memrchr;

use super::BYTE_ORDER_MARK;

/// What some whole lines do to the state of quotes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    /// Whether the state before them no longer matters.
    pub resets: bool,
    flips: bool,
}

impl Effect {
    #[inline]
    pub fn of(mut text: &[u8], separator: u8) -> Self {
        let mut flips = false;
        while let Some(last) = memrchr(b'"', text) {
            let run = text[..=last].iter().rev().take_while(|&&byte| byte == b'"').count();
            text = &text[..=last][..last + 1 - run];
            if run % 2 == 1 {
                let starts_field = text.last().is_none_or(|&byte| byte == separator || byte == b'\n' || byte == b'\r');
                if !starts_field && !text.ends_with(BYTE_ORDER_MARK) {
                    return Self { resets: true, flips };
                }
                flips = !flips;
            }
        }
        Self { resets: false, flips }
    }

    /// Whether quotes are open afterwards.
    #[inline]
    pub fn leaves_open(self, was_open: bool) -> bool {
        (was_open && !self.resets) != self.flips
    }

    /// This and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self { resets: self.resets || next.resets, flips: next.leaves_open(self.flips) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads forwards, as a parser does.
    fn is_open_after(text: &[u8]) -> bool {
        let (mut is_open, mut may_open) = (false, true);
        for &byte in text {
            (is_open, may_open) = match byte {
                b'"' if is_open => (false, true),
                b'"' => (may_open, false),
                _ => (is_open, !is_open && b",\n".contains(&byte)),
            };
        }
        is_open
    }

    #[test]
    fn looking_back_agrees_with_reading_forwards() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut part = || Vec::from_iter((0..random.usize(..12)).map(|_| b"\"\"a,\n"[random.usize(..5)]));
            let (first, second) = ([part(), b"\n".into()].concat(), part());
            let (whole, effect) = ([&first[..], &second].concat(), Effect::of(&first, b','));
            let expected = is_open_after(&whole);
            assert_eq!(Effect::of(&whole, b',').leaves_open(false), expected, "{}", whole.escape_ascii());
            assert_eq!(effect.then(Effect::of(&second, b',')).leaves_open(false), expected);
        }
    }
}
