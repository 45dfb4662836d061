//! Merging one key range of many runs with a tree of losers.
//!
//! The tree holds [`sort`] entries, whose place is the run's number, so nearly every comparison is of two integers and
//! the earlier run wins a tie. The bytes that all keys of the range share are left out of the entries.

use std::hint::select_unpredictable;

use super::KeyRange;
use super::cursor::Cursor;
use super::run::{Place, Run};
use super::sort::{self, Entry, agree, has_more, place};
use crate::Result;
use crate::execute::Runtime;

/// Stands for a run that has ended. No key's entry is as great.
const ENDED: Entry = Entry::MAX;

/// A run in memory is read this much at a time.
const MEMORY_WINDOW: usize = 16 << 10;

/// A run on disk is read at most this much at a time.
const DISK_WINDOW: usize = 128 << 10;

pub struct Merge<'a> {
    cursors: Vec<Cursor<'a>>,
    /// `tree[n]` lost the match between the winners below `2n` and `2n + 1`. The runs are the leaves, which are not
    /// stored, from `tree.len()` on.
    tree: Vec<Entry>,
    winner: Entry,
    shared: usize,
}

impl<'a> Merge<'a> {
    /// `runs` are in input order, and all their keys begin with the same `shared` bytes.
    pub(super) fn open(
        runs: &[Run],
        range: &'a KeyRange,
        shared: usize,
        runtime: &'a Runtime,
        shows_progress: bool,
    ) -> Result<Self> {
        let mut cursors = Vec::new();
        for run in runs {
            let most = if matches!(run.place, Place::Memory(_)) { MEMORY_WINDOW } else { DISK_WINDOW };
            let window = (runtime.budget.windows / runs.len()).clamp(64, most);
            cursors.extend(Cursor::open(run, range, window, runtime, shows_progress)?);
        }
        let leaves = cursors.len().next_power_of_two();
        let shared = shared.max(range.shared_len());
        let mut merge = Self { cursors, tree: vec![ENDED; leaves], winner: ENDED, shared };
        merge.winner = merge.play(1);
        Ok(merge)
    }

    /// Fills the tree below `node`, and returns the winner there.
    fn play(&mut self, node: usize) -> Entry {
        if let Some(run) = node.checked_sub(self.tree.len()) {
            return if run < self.cursors.len() { self.entry(run) } else { ENDED };
        }
        let (left, right) = (self.play(2 * node), self.play(2 * node + 1));
        let (winner, loser) = if self.beats(left, right) { (left, right) } else { (right, left) };
        self.tree[node] = loser;
        winner
    }

    #[inline(always)]
    fn entry(&self, run: usize) -> Entry {
        sort::entry(self.cursors[run].key().get(self.shared..).unwrap_or_default(), run as u32)
    }

    #[inline(always)]
    fn beats(&self, a: Entry, b: Entry) -> bool {
        if agree(a, b) && has_more(a) { self.beats_by_whole_key(place(a), place(b)) } else { a < b }
    }

    #[inline(never)]
    fn beats_by_whole_key(&self, a: usize, b: usize) -> bool {
        (self.cursors[a].key(), a) < (self.cursors[b].key(), b)
    }

    /// The cursor that is on the least record, unless all have ended.
    #[inline(always)]
    pub fn current(&self) -> Option<&Cursor<'a>> {
        self.cursors.get(place(self.winner))
    }

    /// Moves to the next record. Returns false if its key is sure to be another.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool> {
        let (before, run) = (self.winner, place(self.winner));
        let mut winner = if self.cursors[run].advance()? { self.entry(run) } else { ENDED };
        let mut node = (self.tree.len() + run) / 2;
        while node > 0 {
            let other = self.tree[node];
            let other_wins = self.beats(other, winner);
            self.tree[node] = select_unpredictable(other_wins, winner, other);
            winner = select_unpredictable(other_wins, other, winner);
            node /= 2;
        }
        self.winner = winner;
        Ok(agree(before, winner))
    }
}
