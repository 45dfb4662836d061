//! What `-s` prints. HBase's figures come from a sample, and these from every cell.

use std::collections::BTreeMap;
use std::io::{self, Write};

use howdah_hfile::{Cell, Escaped};

#[derive(Default)]
pub struct Statistics {
    keys: Histogram,
    values: Histogram,
    row_bytes: Histogram,
    row_cells: Histogram,
    row: Row,
    biggest: Row,
}

#[derive(Clone, Default)]
struct Row {
    key: Vec<u8>,
    bytes: usize,
    cells: usize,
    /// As in HBase, one key stands for its row.
    last_key_len: usize,
}

impl Statistics {
    pub fn add(&mut self, cell: &Cell) {
        if cell.key.row != self.row.key {
            self.end_row();
            cell.key.row.clone_into(&mut self.row.key);
        }
        self.row.last_key_len = cell.key.flat_len();
        self.values.add(cell.value.len());
        let tags = if cell.tags.is_empty() { 0 } else { 2 + cell.tags.len() };
        self.row.bytes += 8 + cell.key.flat_len() + cell.value.len() + tags;
        self.row.cells += 1;
    }

    fn end_row(&mut self) {
        if self.row.cells > 0 {
            self.keys.add(self.row.last_key_len);
            self.row_bytes.add(self.row.bytes);
            self.row_cells.add(self.row.cells);
        }
        if self.row.bytes > self.biggest.bytes {
            self.biggest = self.row.clone();
        }
        (self.row.bytes, self.row.cells) = (0, 0);
    }

    pub fn print(mut self, out: &mut impl Write) -> io::Result<()> {
        self.end_row();
        writeln!(out, "Stats:")?;
        if self.biggest.cells == 0 {
            return writeln!(out, "no data available for statistics");
        }
        self.keys.print(out, "Key length")?;
        self.values.print(out, "Val length")?;
        self.row_bytes.print(out, "Row size (bytes)")?;
        self.row_cells.print(out, "Row size (columns)")?;
        writeln!(out, "\n\nKey of biggest row: {}", Escaped(&self.biggest.key))
    }
}

/// How often each size occurs.
#[derive(Default)]
struct Histogram(BTreeMap<usize, u64>);

impl Histogram {
    fn add(&mut self, size: usize) {
        *self.0.entry(size).or_default() += 1;
    }

    /// The size with this many before it in order, or else the largest.
    fn ranked(&self, rank: u64) -> f64 {
        let mut seen = 0;
        let found = self.0.iter().find(|(_, times)| {
            seen += **times;
            seen > rank
        });
        found.or(self.0.last_key_value()).map_or(0.0, |(&size, _)| size as f64)
    }

    fn print(&self, out: &mut impl Write, title: &str) -> io::Result<()> {
        let count: u64 = self.0.values().sum();
        let sum = |of: &dyn Fn(f64) -> f64| self.0.iter().map(|(&size, &n)| of(size as f64) * n as f64).sum::<f64>();
        let mean = sum(&|size| size) / count as f64;
        let deviation = (sum(&|size| (size - mean).powi(2)) / (count - 1).max(1) as f64).sqrt();
        let percentile = |percent: f64| {
            let place = (percent / 100.0 * (count + 1) as f64 - 1.0).max(0.0);
            let (below, above) = (self.ranked(place as u64), self.ranked(place as u64 + 1));
            below + place.fract() * (above - below)
        };

        writeln!(out, "   {title}:\n{:>20} {}\n{:>20} {}", "min =", self.ranked(0), "max =", self.ranked(count))?;
        for (name, figure) in [("mean =", mean), ("stddev =", deviation), ("median =", percentile(50.0))] {
            writeln!(out, "{name:>20} {figure:.2}")?;
        }
        for percent in [75.0, 95.0, 98.0, 99.0, 99.9] {
            writeln!(out, "{percent:>16}% <= {:.2}", percentile(percent))?;
        }
        writeln!(out, "{:>20} {count}", "count =")
    }
}
