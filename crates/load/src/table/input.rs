//! A table as a job's input.

use std::sync::{Arc, OnceLock};

use howdah_mapreduce::input::{CustomOrigin, InputFormat, Inputs, Origin, Parser, Piece, PieceReader, Split};
use howdah_mapreduce::{Error, JobConf, Result};
use howdah_store::filter::{Filter, RowRange};
use howdah_store::{Scan, Scanner, Store, Table, TableInfo, TableName};

use super::ranges::{self, Sizes};
use super::{Row, RowKey, RowRef, scan, wire};

/// HBase's key for the number of splits in each region.
const PER_REGION: &str = "hbase.mapreduce.tableinput.mappers.per.region";

/// A table is cut into this many splits, as long as their size stays between these. Nothing here depends on the machine,
/// so that the part files of a map-only job do not.
const SPLITS: u64 = 16;
const SPLIT_BYTES: [u64; 2] = [1 << 20, 128 << 20];

/// If a row may be several records, no more than this of it is held at once.
const PART_BYTES: usize = 16 << 20;

/// Reads a table. Each record is a row's key and its cells.
///
/// A split is a region or, where the store shows its files, a part of one. Splits are in the order of their rows.
pub struct TableInputFormat {
    name: TableName,
    scan: Scan,
    batch: usize,
    /// Opened once in each process.
    opened: OnceLock<Result<Opened>>,
}

type Opened = (Arc<dyn Store>, Arc<dyn Table>);

impl TableInputFormat {
    /// Reads what `scan` selects.
    pub fn new(table: TableName, scan: Scan) -> Self {
        Self { name: table, scan, batch: usize::MAX, opened: OnceLock::new() }
    }

    /// Reads the table and the scan that [the job's keys](scan) name.
    pub fn configured(conf: &JobConf) -> Result<Self> {
        let missing = || Error::refused(format!("the job reads a table; name it with -D {}=TABLE", scan::TABLE));
        let format = Self::new(conf.get(scan::TABLE)?.ok_or_else(missing)?.trim().parse()?, scan::configured(conf)?);
        Ok(Self { batch: scan::batch(conf)?.unwrap_or(usize::MAX), ..format })
    }

    /// Changes the scan.
    #[must_use]
    pub fn with_scan(mut self, change: impl FnOnce(&mut Scan)) -> Self {
        change(&mut self.scan);
        self
    }

    fn opened(&self, conf: &JobConf) -> Result<Opened> {
        let open = || super::open(conf).and_then(|store| Ok((store.clone(), store.table(&self.name)?)));
        self.opened.get_or_init(open).clone()
    }

    fn ranges(&self, info: &TableInfo, table: &dyn Table, conf: &JobConf) -> Result<(Vec<RowRange>, u64)> {
        let columns = &self.scan.selection.columns;
        let is_read = |family: &str| columns.is_empty() || columns.iter().any(|(read, _)| read == family.as_bytes());
        let files: Vec<_> = info.files.iter().filter(|(family, ..)| is_read(family)).collect();
        let bound = |name, default| conf.get_int(&format!("mapreduce.input.fileinputformat.split.{name}"), default);
        let size = (files.iter().map(|(.., len)| len).sum::<u64>() / SPLITS).clamp(SPLIT_BYTES[0], SPLIT_BYTES[1]);
        let size = size.min(bound("maxsize", u64::MAX)?).max(bound("minsize", 1)?).max(1);
        let sizes = Sizes::of(files.iter().map(|(_, path, _)| path), size);

        let rows = ranges::rows_of(&self.scan);
        let regions = ranges::cut_at(&rows, &info.splits);
        let per_region = match conf.get_int(PER_REGION, 0)? {
            _ if counts_rows(&self.scan) => 1,
            per_region => per_region,
        };
        Inputs::check_count((regions.len() as u64).saturating_mul(per_region), PER_REGION)?;
        let mut all = Vec::new();
        for region in regions {
            all.extend(match (per_region, sizes.within(&region)) {
                (0, bytes) => sizes.cut(&region, (bytes + size / 2) / size),
                (2.., 0) => self.cut_evenly(table, &region, per_region)?,
                _ => sizes.cut(&region, per_region),
            });
        }
        Ok((all, sizes.within(&rows)))
    }

    /// For a region whose files are not known.
    fn cut_evenly(&self, table: &dyn Table, region: &RowRange, steps: u64) -> Result<Vec<RowRange>> {
        let forward = ranges::scan_of(&Scan { limit: Some(1), fills_cache: false, ..Scan::default() }, region);
        let backward =
            Scan { start: forward.stop.clone(), stop: forward.start.clone(), is_reversed: true, ..forward.clone() };
        let (mut first, mut last) = Default::default();
        table.scan(&forward)?.next(&mut first)?;
        table.scan(&backward)?.next(&mut last)?;
        Ok(ranges::cut_at(region, &ranges::evenly_between(first.key(), last.key(), steps)))
    }
}

/// Whether what the scan gives depends on where it starts. As in HBase, it then starts once in each region.
pub(crate) fn counts_rows(scan: &Scan) -> bool {
    fn has_state(filter: &Filter) -> bool {
        match filter {
            Filter::All(members) | Filter::Any(members) => members.iter().any(has_state),
            Filter::Skip(inner) => has_state(inner),
            _ => matches!(filter, Filter::While(_) | Filter::Page(_) | Filter::ColumnCountGet(_)),
        }
    }
    scan.limit.is_some() || scan.selection.filter.as_ref().is_some_and(has_state)
}

impl InputFormat for TableInputFormat {
    type Parser = RowParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        if self.scan.is_reversed {
            return Err(Error::refused("a job cannot scan in reverse; use a Descending key instead"));
        }
        let (store, table) = self.opened(inputs.conf())?;
        // A disabled table or a wrong family refuses the job here, and does not fail it later.
        table.scan(&Scan { limit: Some(1), ..self.scan.clone() })?;
        let (ranges, bytes) = self.ranges(&store.describe(&self.name)?, &*table, inputs.conf())?;
        // Tasks are numbered from the largest split down, so equal lengths keep the part files in order.
        let len = (bytes / ranges.len().max(1) as u64).max(1);
        let split = |rows: RowRange| {
            let name = format!("table {}{}", self.name, ranges::describe(&rows));
            let details = [rows.start].into_iter().chain(rows.end).collect();
            Split { origin: Origin::Custom(CustomOrigin { name, details }.into()), start: 0, len, is_divisible: false }
        };
        Ok(ranges.into_iter().map(split).collect())
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, RowParser)> {
        let Origin::Custom(origin) = &split.origin else { return Err(Error::new("this format reads only tables")) };
        let mut bounds = origin.details.iter().cloned();
        let rows = RowRange { start: bounds.next().unwrap_or_default(), end: bounds.next() };
        let part_size = (self.batch < usize::MAX).then_some(PART_BYTES);
        let scanner = self.opened(conf)?.1.scan(&Scan { part_size, ..ranges::scan_of(&self.scan, &rows) })?;
        Ok((
            Box::new(Reader { scanner: Some(scanner), row: Default::default(), batch: self.batch, read: 0 }),
            RowParser,
        ))
    }
}

/// ```text
/// piece = (key's length: u16, cells' length: u64, key, cells)*
/// ```
struct Reader {
    /// `None` at the end.
    scanner: Option<Box<dyn Scanner>>,
    row: howdah_store::Row,
    batch: usize,
    read: u64,
}

impl PieceReader for Reader {
    fn read(&mut self, Piece { bytes, .. }: &mut Piece, size: usize) -> Result<bool> {
        bytes.clear();
        while let Some(scanner) = self.scanner.as_mut().filter(|_| bytes.len() < size) {
            if !scanner.next(&mut self.row)? {
                self.scanner = None;
                break;
            }
            let (key, mut cells, mut left) = (self.row.key(), self.row.cells(), self.row.len());
            while left > 0 {
                let head = bytes.len();
                bytes.extend_from_slice(&[0; 10]);
                bytes.extend_from_slice(key);
                let start = bytes.len();
                for cell in cells.by_ref().take(self.batch) {
                    wire::push_cell(bytes, &cell);
                }
                let len = (bytes.len() - start) as u64;
                bytes[head..head + 2].copy_from_slice(&(key.len() as u16).to_le_bytes());
                bytes[head + 2..head + 10].copy_from_slice(&len.to_le_bytes());
                left = left.saturating_sub(self.batch);
            }
        }
        self.read += bytes.len() as u64;
        Ok(!bytes.is_empty())
    }

    fn progress(&self) -> u64 {
        self.read
    }
}

/// See [`TableInputFormat`].
pub struct RowParser;

impl Parser for RowParser {
    type Key = RowKey;
    type Value = Row;

    #[inline(always)]
    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], RowRef) -> Result<()>) -> Result<()> {
        let mut rest = &piece.bytes[..];
        while let Some((&[low, high, ref len @ ..], after)) = rest.split_first_chunk::<10>() {
            let (key, after) = after.split_at(u16::from_le_bytes([low, high]).into());
            let (cells, after) = after.split_at(u64::from_le_bytes(*len) as usize);
            each(key, RowRef(cells))?;
            rest = after;
        }
        Ok(())
    }

    fn noun(&self) -> &'static str {
        "row"
    }
}
