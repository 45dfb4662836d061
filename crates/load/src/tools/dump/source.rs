//! The rows to dump, in ranges that threads can read side by side.

use std::sync::Arc;

use howdah_fs::Path;
use howdah_mapreduce::Result;
use howdah_store::filter::RowRange;
use howdah_store::{LooseFiles, Row, Scan, Schema, Store, Table, TableName};
use jiff::Timestamp;

use crate::table::input::counts_rows;
use crate::table::ranges::{self, Sizes};

/// The bytes of files in a range. Its lines should fit in a thread's queue.
const RANGE: u64 = 4 << 20;

/// The files that hold some rows, the newest last. They may hold others too.
pub struct Group {
    pub rows: RowRange,
    pub files: Vec<Path>,
}

enum Place {
    Table(Arc<dyn Table>),
    /// With the time by which cells expire.
    Files(Schema, Vec<Group>, i64),
}

pub struct Source {
    place: Place,
    /// Whether it shows no files, so that its values probably cross a network.
    pub is_remote: bool,
    /// In order. Each is some rows of one group, or if the scan has a limit, of each group in turn.
    ranges: Vec<Vec<(usize, RowRange)>>,
}

/// One thread's way to a source. It keeps one group's files open.
pub struct Reader<'a> {
    source: &'a Source,
    open: Option<(usize, LooseFiles)>,
    row: Row,
}

impl Source {
    pub fn table(store: &dyn Store, name: &TableName, scan: &Scan) -> Result<Self> {
        let (info, table) = (store.describe(name)?, store.table(name)?);
        table.scan(&Scan { limit: Some(1), ..scan.clone() })?;
        let (rows, files) = (ranges::rows_of(scan), info.files.iter().map(|(_, path, _)| path));
        let cut = if counts_rows(scan) { ranges::cut_at(&rows, &[]) } else { cut(&rows, &info.splits, files) };
        Ok(Self {
            place: Place::Table(table),
            is_remote: info.files.is_empty(),
            ranges: cut.into_iter().map(|rows| vec![(0, rows)]).collect(),
        })
    }

    pub fn files(schema: Schema, groups: Vec<Group>, scan: &Scan) -> Result<Self> {
        let now = Timestamp::now().as_millisecond();
        LooseFiles::open(&schema, &[])?.scan(scan, now)?;
        let (wanted, mut all) = (ranges::rows_of(scan), Vec::new());
        for (number, group) in groups.iter().enumerate() {
            let (rows, files) =
                (ranges::overlap(&wanted, &group.rows), group.files.iter().filter(|_| !counts_rows(scan)));
            all.extend(cut(&rows, &[], files).into_iter().map(|rows| (number, rows)));
        }
        let ranges = if counts_rows(scan) { vec![all] } else { all.into_iter().map(|range| vec![range]).collect() };
        Ok(Self { place: Place::Files(schema, groups, now), is_remote: false, ranges })
    }

    pub fn ranges(&self) -> usize {
        self.ranges.len()
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { source: self, open: None, row: Row::new() }
    }
}

fn cut<'a>(rows: &RowRange, splits: &[Vec<u8>], files: impl Iterator<Item = &'a Path>) -> Vec<RowRange> {
    let regions = ranges::cut_at(rows, splits);
    let sizes = Sizes::of(files.filter(|_| !regions.is_empty()), RANGE);
    regions.iter().flat_map(|region| sizes.cut(region, sizes.within(region).div_ceil(RANGE))).collect()
}

impl Reader<'_> {
    #[inline]
    pub fn each_row(&mut self, range: usize, scan: &Scan, mut each: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut count = 0;
        for (group, rows) in &self.source.ranges[range] {
            let scan = Scan { limit: scan.limit.map(|limit| limit - count), ..ranges::scan_of(scan, rows) };
            if scan.limit == Some(0) {
                break;
            }
            let mut scanner = match &self.source.place {
                Place::Table(table) => table.scan(&scan)?,
                Place::Files(schema, groups, now) => {
                    let held = self.open.take().filter(|(held, _)| held == group);
                    let files =
                        held.map_or_else(|| LooseFiles::open(schema, &groups[*group].files), |held| Ok(held.1))?;
                    self.open.insert((*group, files)).1.scan(&scan, *now)?
                }
            };
            while scanner.next(&mut self.row)? {
                each(&self.row)?;
                count += 1;
            }
        }
        Ok(())
    }
}
