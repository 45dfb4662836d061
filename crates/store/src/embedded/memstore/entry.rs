//! What the memstore's trees hold.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use howdah_hfile::MAX_ROW;

use crate::batch::{decode, encode};
use crate::embedded::merge::row_prefix;
use crate::{Cell, CellKind, Key};

/// Some cells as the log has them.
pub struct Logged {
    pub position: u64,
    pub bytes: Vec<u8>,
}

/// Where a cell is.
#[derive(Clone)]
pub struct Place {
    pub logged: Arc<Logged>,
    pub offset: usize,
}

/// A column, by one of its cells and the start of its row.
#[derive(Clone)]
pub struct Column {
    pub prefix: [u64; 2],
    pub place: Place,
}

/// A cell among those of its column.
#[derive(Clone)]
pub struct Version {
    order: Reverse<(i64, CellKind)>,
    pub place: Place,
}

impl Place {
    /// One that is later than any in the log, and so comes before all cells with this key.
    pub fn before(key: &Key) -> Self {
        // No row or family is so long, so cutting these changes no comparison.
        let (row, family) = (&key.row[..key.row.len().min(MAX_ROW + 1)], &key.family[..key.family.len().min(255)]);
        let mut bytes = Vec::with_capacity(32 + row.len() + family.len() + key.qualifier.len());
        encode(&Cell { key: Key { row, family, ..*key }, value: &[], tags: &[] }, &mut bytes);
        Self { logged: Arc::new(Logged { position: u64::MAX, bytes }), offset: 0 }
    }

    #[inline(always)]
    pub fn cell(&self) -> Cell<'_> {
        decode(&mut &self.logged.bytes[self.offset..]).expect("it was read there before")
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.logged.position + self.offset as u64
    }
}

impl Column {
    pub fn at(place: Place) -> Self {
        Self { prefix: row_prefix(place.cell().key.row), place }
    }

    #[inline(never)]
    fn cmp_whole(&self, other: &Self) -> Ordering {
        let (a, b) = (self.place.cell().key, other.place.cell().key);
        (a.row, a.family, a.qualifier).cmp(&(b.row, b.family, b.qualifier))
    }
}

impl Version {
    pub fn at(place: Place) -> Self {
        let Key { timestamp, kind, .. } = place.cell().key;
        Self { order: Reverse((timestamp, kind)), place }
    }
}

impl Ord for Column {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let wide = |[high, low]: [u64; 2]| u128::from(high) << 64 | u128::from(low);
        wide(self.prefix).cmp(&wide(other.prefix)).then_with(|| self.cmp_whole(other))
    }
}

impl Ord for Version {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.order.cmp(&other.order).then_with(|| other.place.position().cmp(&self.place.position()))
    }
}

macro_rules! ordered_by_cmp {
    ($($type:ty),*) => {$(
        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $type {}
    )*};
}

ordered_by_cmp!(Column, Version);
