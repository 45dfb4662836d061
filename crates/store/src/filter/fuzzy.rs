//! Row keys with some bytes fixed, and the way to the next of them.

use super::{Jump, RowRange};

/// `None` is any byte. It ends with a fixed one.
pub(super) struct Pattern(Vec<Option<u8>>);

impl Pattern {
    pub(super) fn new(bytes: &[Option<u8>]) -> Self {
        Self(bytes[..bytes.iter().rposition(Option::is_some).map_or(0, |last| last + 1)].to_vec())
    }

    pub(super) fn matches(&self, row: &[u8]) -> bool {
        self.mismatch(row).is_none()
    }

    /// The first fixed byte that the row lacks.
    fn mismatch(&self, row: &[u8]) -> Option<usize> {
        self.0.iter().enumerate().position(|(at, byte)| byte.is_some() && byte.as_ref() != row.get(at))
    }

    /// The free bytes count like an odometer: keep as much of the row as possible, and fill in the rest.
    pub(super) fn jump(&self, row: &[u8], is_reversed: bool) -> Jump {
        let Some(at) = self.mismatch(row) else { return Jump::Stay };
        let (step, filler) = if is_reversed { (-1, u8::MAX) } else { (1, 0) };
        let mut goal = row[..at.min(row.len())].to_vec();
        let has_passed = (row.get(at) > self.0[at].as_ref()) != is_reversed;
        if has_passed {
            let turn = |at: usize| Some((at, goal[at].checked_add_signed(step).filter(|_| self.0[at].is_none())?));
            let Some((at, byte)) = (0..goal.len()).rev().find_map(turn) else { return Jump::End };
            goal.truncate(at);
            goal.push(byte);
        }
        goal.extend(self.0[goal.len()..].iter().map(|byte| byte.unwrap_or(filler)));
        if is_reversed { RowRange::with_prefix(&goal).end.map_or(Jump::Stay, Jump::To) } else { Jump::To(goal) }
    }
}
