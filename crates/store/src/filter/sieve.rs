//! A filter at work.
//!
//! HBase's filters have state, so what a combination of them returns depends on which of them is asked what, and when.
//! The questions here, and their order, are therefore HBase's. For each row:
//!
//! ```text
//! begin_row -> rejects_key -> for each cell: judge, transform -> for each cell that passed: keeps -> rejects_row
//! ```

use std::cmp::Ordering;

use crate::{Cell, Result};

/// A [`Filter`](super::Filter) with the state of one get or scan. The defaults let everything through.
pub(crate) trait Sieve: Send + Sync {
    /// Forgets the last row.
    fn begin_row(&mut self, _row: &[u8]) {}

    /// Whether the row need not be read. A list may read it all the same, and `SKIP` never asks.
    fn rejects_key(&mut self, _row: &[u8]) -> Result<bool> {
        Ok(false)
    }

    fn judge(&mut self, _cell: &Cell) -> Result<Verdict> {
        Ok(Verdict::INCLUDE)
    }

    /// After [`Verdict::Seek`], the qualifier to go to. With none, the next cell is judged.
    fn hint(&self) -> Option<&[u8]> {
        None
    }

    /// Changes what is shown of the cell that it has just included.
    fn transform(&self, _value: &mut Shown) {}

    /// Whether an included cell stays, now that the whole row has been judged.
    fn keeps(&self, _cell: &Cell) -> bool {
        true
    }

    /// Whether a row that still has cells is dropped after all.
    fn rejects_row(&mut self) -> bool {
        false
    }

    /// Whether nothing more can pass.
    fn is_done(&self) -> bool {
        false
    }

    /// How far the scan can go from this row without missing one that might pass.
    fn jump(&self, _row: &[u8]) -> Jump {
        Jump::Stay
    }
}

/// What a filter says of a cell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    /// Show it, and pass over the rest of its reach.
    Include(Reach),
    /// Pass over it, and the rest of its reach.
    Exclude(Reach),
    /// Pass over it, and everything before the hint.
    Seek,
}

/// How much a verdict settles. HBase's "next row" reaches only to the end of the family.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Cell,
    Column,
    Family,
}

impl Verdict {
    pub(super) const INCLUDE: Self = Self::Include(Reach::Cell);

    pub(super) fn new(includes: bool, reach: Reach) -> Self {
        if includes { Self::Include(reach) } else { Self::Exclude(reach) }
    }

    /// Includes the cell if it passes, and otherwise excludes so much.
    pub(super) fn unless(passes: bool, reach: Reach) -> Self {
        if passes { Self::INCLUDE } else { Self::Exclude(reach) }
    }

    pub(crate) fn includes(self) -> bool {
        matches!(self, Self::Include(_))
    }

    pub(crate) fn reach(self) -> Reach {
        match self {
            Self::Include(reach) | Self::Exclude(reach) => reach,
            Self::Seek => Reach::Cell,
        }
    }
}

/// What is shown of a value.
#[derive(Clone, Copy)]
pub(crate) enum Shown {
    /// All of its so many bytes.
    Whole(usize),
    Nothing,
    /// This number, in four bytes.
    Length(u32),
}

/// Where a scan can go on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Jump {
    /// At the next row.
    Stay,
    /// At this row, or in a reversed scan below it.
    To(Vec<u8>),
    End,
}

impl Jump {
    /// Which of two goes farther.
    pub(super) fn compare(&self, other: &Self, is_reversed: bool) -> Ordering {
        match (self, other) {
            (Self::To(a), Self::To(b)) if is_reversed => b.cmp(a),
            _ => self.cmp(other),
        }
    }

    /// The shortest of some, or the end if there are none.
    pub(super) fn nearest(jumps: impl Iterator<Item = Self>, is_reversed: bool) -> Self {
        jumps.min_by(|a, b| a.compare(b, is_reversed)).unwrap_or(Self::End)
    }
}
