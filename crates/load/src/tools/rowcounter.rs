//! `rowcounter`.

use std::ops::Bound;

use howdah_hfile::unescape;
use howdah_mapreduce::prelude::*;
use howdah_store::filter::{Filter, RowRange};

use super::options::Options;
use crate::table::{Row, RowKey, RowRef, TableInputFormat, ranges, scan};

pub(super) const JOB: &str = "rowcounter";

/// The group of the counter `ROWS`.
pub const COUNTERS: &str = "org.apache.hadoop.hbase.mapreduce.RowCounter$RowCounterMapper$Counters";

const RANGES: &str = "howdah.rowcounter.ranges";

const USAGE: &str = "\
usage: hbase rowcounter [-D KEY=VALUE]... TABLE [OPTIONS] [FAMILY[:QUALIFIER]]...

Counts the rows that have any cell, or any in these columns. The answer is the counter ROWS.

  --range=FROM,TO[;FROM,TO]...  Only the rows from FROM up to, but not including, TO. Either may be empty
  --starttime=MILLIS            Only cells of this time or later
  --endtime=MILLIS              Only cells from before this time
  --expectedCount=N             Fail unless there are so many";

/// Runs it.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    let known = ["range=", "starttime=", "endtime=", "expectedCount=", "expected-count="];
    let options = Options::parse(args, &known, USAGE)?;
    let [table, columns @ ..] = &options.operands[..] else { return Err(options.misuse("a table is needed")) };
    let expected: Option<i64> = options.number("expectedCount")?.or(options.number("expected-count")?);
    let given = options.get("range").unwrap_or_default();
    parse_ranges(given).map_err(|problem| options.misuse(problem))?;

    let mut job = driver.job(JOB);
    scan::reset(&mut job, table);
    job.set_literal(RANGES, given);
    // As in HBase, `f:` is the whole family here.
    let columns: Vec<_> =
        columns.iter().map(|name| name.strip_suffix(':').filter(|rest| !rest.contains(':')).unwrap_or(name)).collect();
    scan::set_columns(&mut job, &columns);
    job.set(scan::TIME_START, options.number("starttime")?.unwrap_or(0i64));
    job.set(scan::TIME_END, options.number("endtime")?.unwrap_or(i64::MAX));

    let report = driver.run_into(&job, "the counter ROWS", |_, _| Ok(()))?;
    match (report.counters.get(COUNTERS, "ROWS"), expected) {
        (rows, Some(expected @ 0..)) if rows != expected => {
            Err(Error::new(format!("the table {table} has {rows} such row(s), not the {expected} expected")))
        }
        (rows, _) => {
            let which = if args.len() > 1 { " of those asked for" } else { "" };
            driver.log(format!("rowcounter: {table} has {rows} row(s){which}\n").as_bytes());
            Ok(())
        }
    }
}

pub(super) fn job(conf: &JobConf) -> Result<Job> {
    let wanted = parse_ranges(&conf.get_or(RANGES, "")?)?;
    let input = TableInputFormat::configured(conf)?.with_scan(|scan| {
        let mut filters = vec![Filter::FirstKeyOnly, Filter::KeyOnly { shows_length: false }];
        match &wanted[..] {
            [] => {}
            [only] => *scan = ranges::scan_of(scan, only),
            _ => filters.insert(0, Filter::MultiRowRange(wanted)),
        }
        scan.selection.filter = Some(Filter::All(filters));
    });
    Ok(Job::input(input).mapper(|| Count(0)).output(NullOutputFormat))
}

fn parse_ranges(text: &str) -> Result<Vec<RowRange>> {
    let range = |text: &str| {
        let wrong = |problem| Error::new(format!("the range `{text}` {problem}"));
        let ends = text.split_once(',').filter(|(_, to)| !to.contains(','));
        let (from, to) = ends.ok_or_else(|| wrong(r"must have one comma; within a key, write \x2C for a comma"))?;
        let rows =
            RowRange::new(Bound::Included(&unescape(from.as_bytes())), Bound::Excluded(&unescape(to.as_bytes())));
        if rows.end.as_ref().is_some_and(|end| *end < rows.start) {
            Err(wrong("ends before it starts"))
        } else {
            Ok(rows)
        }
    };
    text.split(';').filter(|text| !text.is_empty()).map(range).collect()
}

struct Count(i64);

impl Mapper for Count {
    type KeyIn = RowKey;
    type ValueIn = Row;
    type KeyOut = ();
    type ValueOut = ();

    #[inline]
    fn map(&mut self, _: &[u8], _: RowRef, _: &mut Context<(), ()>) -> Result<()> {
        self.0 += 1;
        Ok(())
    }

    fn cleanup(&mut self, out: &mut Context<(), ()>) -> Result<()> {
        out.count(COUNTERS, "ROWS", self.0)
    }
}
