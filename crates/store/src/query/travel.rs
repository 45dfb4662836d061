//! Moving a cursor forwards by an unknown distance: most such moves are short, so it steps before it seeks.

use super::Cursor;
use crate::{Key, Result};

const STEPS_BEFORE_SEEK: usize = 12;

/// Moves to the first cell at or after `goal`. The cursor must be on a cell before it.
pub(super) fn skip_to(cursor: &mut impl Cursor, goal: &Key) -> Result<()> {
    for _ in 0..STEPS_BEFORE_SEEK {
        cursor.advance_towards(goal)?;
        match cursor.cell() {
            Some(cell) if cell.key < *goal => {}
            _ => return Ok(()),
        }
    }
    cursor.seek(goal)
}

/// Moves past `row`, which the cursor must be in.
pub(super) fn skip_row(cursor: &mut impl Cursor, row: &[u8], spare: &mut Vec<u8>) -> Result<()> {
    for _ in 0..STEPS_BEFORE_SEEK {
        cursor.advance()?;
        match cursor.cell() {
            Some(cell) if same(cell.key.row, row) => {}
            _ => return Ok(()),
        }
    }
    spare.clear();
    spare.extend(row.iter().chain(&[0]));
    cursor.seek(&Key::first_on_row(spare))
}

/// `a == b`. Sorted neighbours mostly differ at the end, so a look there saves most calls of `memcmp`.
#[inline(always)]
pub(super) fn same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.last() == b.last() && (a.len() <= 1 || a == b)
}
