//! Cutting a table's rows into ranges of about equal size, without reading them.
//!
//! The indexes of its HFiles say how many bytes lie before each row. That is only an estimate, since it leaves out the
//! cells in memory, but the ranges cover all rows whatever it says.

use std::ops::Bound;

use howdah_fs::Path;
use howdah_hfile::{Escaped, Reader};
use howdah_store::Scan;
use howdah_store::filter::RowRange;

/// So many samples of each range even out the error of each.
const SAMPLES_PER_RANGE: u64 = 16;

/// Rows in order, each with the bytes of a stretch of some file that begins there.
#[derive(Default)]
pub struct Sizes(Vec<(Vec<u8>, u64)>);

impl Sizes {
    /// Samples files finely enough for ranges of `size` bytes.
    pub fn of<'a>(files: impl IntoIterator<Item = &'a Path>, size: u64) -> Self {
        let mut sizes = Self::default();
        for file in files {
            // A compaction may have removed it. If it is damaged, the scan that meets it says so.
            let _ = sizes.add(file, size / SAMPLES_PER_RANGE);
        }
        sizes.0.sort();
        sizes
    }

    fn add(&mut self, file: &Path, step: u64) -> howdah_hfile::Result<()> {
        let reader = Reader::open(file)?;
        let (mut next, first) = (reader.first_block()?, self.0.len());
        while let Some(block) = next {
            match self.0[first..].last_mut() {
                Some((_, bytes)) if *bytes < step => *bytes += block.size() as u64,
                _ => self.0.push((reader.index_key(block)?.row.into(), block.size() as u64)),
            }
            next = reader.next_block(block)?;
        }
        Ok(())
    }

    /// The bytes in these rows.
    pub fn within(&self, rows: &RowRange) -> u64 {
        self.samples(rows).iter().map(|(_, bytes)| bytes).sum()
    }

    /// Cuts the rows into so many ranges, or fewer.
    pub fn cut(&self, rows: &RowRange, ranges: u64) -> Vec<RowRange> {
        let (size, mut before, mut cuts) = (self.within(rows).div_ceil(ranges.max(1)), 0, Vec::new());
        for (row, bytes) in self.samples(rows) {
            if before >= size * (cuts.len() as u64 + 1) {
                cuts.push(row.clone());
            }
            before += bytes;
        }
        cut_at(rows, &cuts)
    }

    fn samples(&self, rows: &RowRange) -> &[(Vec<u8>, u64)] {
        let rest = &self.0[self.0.partition_point(|(row, _)| *row < rows.start)..];
        &rest[..rest.partition_point(|(row, _)| rows.end.as_ref().is_none_or(|end| row < end))]
    }
}

/// The rows that a forward scan asks for.
pub fn rows_of(scan: &Scan) -> RowRange {
    RowRange::new(scan.start.as_ref().map(Vec::as_slice), scan.stop.as_ref().map(Vec::as_slice))
}

/// The same scan of other rows.
pub fn scan_of(scan: &Scan, rows: &RowRange) -> Scan {
    let stop = rows.end.clone().map_or(Bound::Unbounded, Bound::Excluded);
    Scan { start: Bound::Included(rows.start.clone()), stop, ..scan.clone() }
}

/// The rows that are in both.
pub fn overlap(a: &RowRange, b: &RowRange) -> RowRange {
    RowRange { start: (&a.start).max(&b.start).clone(), end: a.end.iter().chain(&b.end).min().cloned() }
}

/// Cuts the rows before each of `cuts`, which are in order. No range is empty.
pub fn cut_at(rows: &RowRange, cuts: &[Vec<u8>]) -> Vec<RowRange> {
    let (mut ranges, mut start) = (Vec::new(), &rows.start);
    let is_before_end = |row: &Vec<u8>| rows.end.as_ref().is_none_or(|end| row < end);
    for cut in cuts {
        if cut > start && is_before_end(cut) {
            ranges.push(RowRange { start: start.clone(), end: Some(cut.clone()) });
            start = cut;
        }
    }
    ranges.extend(is_before_end(start).then(|| RowRange { start: start.clone(), end: rows.end.clone() }));
    ranges
}

/// The rows that cut the keys from `first` to `last` into so many equal steps, as if they were numbers.
pub fn evenly_between(first: &[u8], last: &[u8], steps: u64) -> Vec<Vec<u8>> {
    let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
    let number = |row: &[u8]| u64::from_be_bytes(std::array::from_fn(|n| row.get(shared + n).copied().unwrap_or(0)));
    let step = number(last).saturating_sub(number(first)) / steps;
    (1..steps).map(|n| [&first[..shared], &(number(first) + n * step).to_be_bytes()].concat()).collect()
}

/// For a message.
pub fn describe(RowRange { start, end }: &RowRange) -> String {
    let start = (!start.is_empty()).then(|| format!(" from '{}'", Escaped(start)));
    let end = end.as_ref().map(|end| format!(" before '{}'", Escaped(end)));
    start.into_iter().chain(end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_in_one_range() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let row = |rng: &mut fastrand::Rng| -> Vec<u8> { (0..rng.usize(..4)).map(|_| rng.u8(..3) * 127).collect() };
        let holds =
            |rows: &RowRange, row: &Vec<u8>| rows.start <= *row && rows.end.as_ref().is_none_or(|end| row < end);
        for _ in 0..3000 {
            let mut sizes = Sizes((0..rng.usize(..20)).map(|_| (row(rng), rng.u64(1..100))).collect());
            sizes.0.sort();
            let (rows, wanted) = (RowRange { start: row(rng), end: rng.bool().then(|| row(rng)) }, rng.u64(1..6));
            for ranges in [sizes.cut(&rows, wanted), cut_at(&rows, &evenly_between(&row(rng), &row(rng), wanted))] {
                assert!(ranges.len() as u64 <= wanted);
                let probe = row(rng);
                assert_eq!(
                    ranges.iter().filter(|range| holds(range, &probe)).count(),
                    usize::from(holds(&rows, &probe))
                );
            }
        }
    }
}
