//! What HBase must be told about a file's cells. It skips a file, or its markers, on the word of these numbers.

use crate::encoding::Added;
use crate::{Cell, CellKind, FileInfo, info};

pub(crate) struct Statistics {
    pub cells: u64,
    key_bytes: u64,
    value_bytes: u64,
    longest_tags: usize,
    family_markers: u64,
    earliest: i64,
    latest: i64,
    earliest_put: i64,
}

impl Statistics {
    pub fn new() -> Self {
        Self {
            cells: 0,
            key_bytes: 0,
            value_bytes: 0,
            longest_tags: 0,
            family_markers: 0,
            earliest: i64::MAX,
            latest: -1,
            earliest_put: i64::MAX,
        }
    }

    #[inline]
    pub fn add(&mut self, cell: &Cell) {
        self.cells += 1;
        self.key_bytes += cell.key.flat_len() as u64;
        self.value_bytes += cell.value.len() as u64;
        self.longest_tags = self.longest_tags.max(cell.tags.len());
        // HBase cannot open a file whose range of time is negative.
        let (kind, timestamp) = (cell.key.kind, cell.key.timestamp.max(0));
        self.earliest = self.earliest.min(timestamp);
        self.latest = self.latest.max(timestamp);
        if kind == CellKind::Put {
            self.earliest_put = self.earliest_put.min(timestamp);
            return;
        }
        // These hide all that is older, so a read of any earlier time must see them.
        if matches!(kind, CellKind::DeleteColumn | CellKind::DeleteFamily) {
            self.earliest = 0;
        }
        if matches!(kind, CellKind::DeleteFamily | CellKind::DeleteFamilyVersion) {
            self.family_markers += 1;
        }
    }

    /// Counts puts that have no tags.
    #[inline]
    pub fn add_puts(&mut self, &Added { cells, key_bytes, value_bytes, .. }: &Added, timestamp: i64) {
        let timestamp = timestamp.max(0);
        (self.earliest, self.latest) = (self.earliest.min(timestamp), self.latest.max(timestamp));
        self.earliest_put = self.earliest_put.min(timestamp);
        self.cells += cells as u64;
        self.key_bytes += key_bytes as u64;
        self.value_bytes += value_bytes as u64;
    }

    pub fn describe(&self, file: &mut FileInfo, has_tags: bool) {
        let average = |bytes: u64| (bytes.checked_div(self.cells).unwrap_or(0) as u32).to_be_bytes();
        file.add("hfile.AVG_KEY_LEN", average(self.key_bytes));
        file.add("hfile.AVG_VALUE_LEN", average(self.value_bytes));
        file.add("TIMERANGE", [self.earliest.to_be_bytes(), self.latest.to_be_bytes()].concat());
        file.add("EARLIEST_PUT_TS", self.earliest_put.to_be_bytes());
        file.add("DELETE_FAMILY_COUNT", self.family_markers.to_be_bytes());
        if has_tags {
            file.add(info::MAX_TAGS_LEN, (self.longest_tags as u32).to_be_bytes());
            file.add(info::TAGS_COMPRESSED, [0]);
        }
    }
}
