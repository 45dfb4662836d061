//! `export`: a table's cells as SequenceFiles of HBase's `Result`s.

use howdah_hfile::unescape;
use howdah_mapreduce::prelude::*;
use howdah_store::filter::{Comparator, Comparison, Filter, Predicate, RowRange};

use super::options::Options;
use crate::table::{TableInputFormat, ranges, scan};

pub(super) const JOB: &str = "export";

/// HBase's key for a raw scan.
pub(super) const RAW: &str = "hbase.mapreduce.include.deleted.rows";

const ROWS: &str = "howdah.export.rows";

const USAGE: &str = "\
usage: hbase export [-D KEY=VALUE]... TABLE OUT [VERSIONS [STARTTIME [ENDTIME [PREFIX | ^REGEX]]]]

Writes a table's cells to a new folder, which `import` reads, here or in HBase.

  -D hbase.mapreduce.scan.column.family=F,G        Only these families
  -D hbase.mapreduce.scan.row.start=ROW            From this row
  -D hbase.mapreduce.scan.row.stop=ROW             Up to, but not including, this row
  -D hbase.mapreduce.include.deleted.rows=true     Also the delete markers, and the cells that they hide
  -D hbase.export.scanner.batch=N                  At most N cells in a record, for very wide rows
  -D mapreduce.output.fileoutputformat.compress=true, with .compress.codec and .compress.type";

/// Runs it.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    // A prefix may begin with a dash.
    let (args, rows) = if let [first @ .., rows] = args
        && args.len() == 6
    {
        (first, Some(rows))
    } else {
        (args, None)
    };
    let options = Options::parse(args, &[], USAGE)?;
    let [table, output, numbers @ ..] = &options.operands[..] else {
        return Err(options.misuse("a table and an output folder are needed"));
    };
    if numbers.len() > 3 {
        return Err(options.misuse("there are too many arguments"));
    }
    if driver.conf().is_set("hbase.export.visibility.labels") {
        return Err(Error::refused("hbase.export.visibility.labels is not supported"));
    }
    let mut job = driver.job(JOB);
    job.unset(scan::SCAN);
    job.set_output(output).set_literal(scan::TABLE, table);
    let keys = [("VERSIONS", scan::VERSIONS), ("STARTTIME", scan::TIME_START), ("ENDTIME", scan::TIME_END)];
    for ((name, key), text) in keys.into_iter().zip(numbers) {
        job.set(key, options.read_number::<i64>(name, text)?);
    }
    if let Some(batch) = job.get("hbase.export.scanner.batch")? {
        job.set(scan::BATCH, batch);
    }
    job.set_literal(ROWS, rows.map_or("", |rows| rows));
    driver.run(&job).map(drop)
}

pub(super) fn job(conf: &JobConf) -> Result<Job> {
    let (rows, is_raw) = (conf.get_or(ROWS, "")?, conf.get_bool(RAW, false)?);
    let regex = rows.strip_prefix('^').map(Comparator::regex).transpose()?;
    let input = TableInputFormat::configured(conf)?.with_scan(|scan| {
        scan.selection.is_raw = is_raw;
        if let Some(comparator) = regex {
            let matches = Filter::Row(Predicate { comparison: Comparison::Equal, comparator });
            scan.selection.filter =
                Some(Filter::All([matches].into_iter().chain(scan.selection.filter.take()).collect()));
        } else {
            let prefixed = RowRange::with_prefix(&unescape(rows.as_bytes()));
            *scan = ranges::scan_of(scan, &ranges::overlap(&ranges::rows_of(scan), &prefixed));
        }
    });
    Ok(Job::input(input).identity().output(SequenceFileOutputFormat))
}
