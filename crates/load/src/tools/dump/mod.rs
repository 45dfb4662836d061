//! `dump`: a table, a folder of HFiles or an exported snapshot as CSV or JSON Lines, which `load` reads back.
//!
//! | Module | Its job |
//! |---|---|
//! | `source`, `folder`, `snapshot` | Where the rows are, cut into small ranges |
//! | `format` | A row as lines |
//! | `ordered` | Working on the ranges with all threads, and writing in order |

mod folder;
mod format;
mod ordered;
mod snapshot;
mod source;

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};
use std::ops::Bound;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use howdah_fs::codec::{ChunkSum, Codec, Joiner};
use howdah_fs::{Kind, Path, Staging};
use howdah_hfile::unescape;
use howdah_mapreduce::{Driver, Error, JobConf, Result};
use howdah_store::filter::Filter;
use howdah_store::{Error as StoreError, Scan, Selection};

use self::format::{Columns, Format, MOST_COLUMNS, Syntax};
use self::ordered::in_order;
use self::source::Source;
use super::copytable::with_clone;
use super::options::Options;
use crate::table::{self, scan};

/// What a thread hands over at a time.
const CHUNK: usize = 256 << 10;

const USAGE: &str = "\
usage: hbase dump [-D KEY=VALUE]... [OPTIONS] SOURCE [FILE]

Writes each row as a line, in order, to a new file or to standard output. `hbase load` reads that back.
SOURCE is a table, a folder of HFiles, or a folder that HBase's ExportSnapshot wrote.

  --format=csv|jsonl   By default it follows FILE's name, and is otherwise csv. A name ending in .gz or .zst compresses
  --columns=F:Q,G      Only these columns and families
  --startrow=ROW       From this row
  --stoprow=ROW        Up to, but not including, this row
  --starttime=MILLIS   Only cells of this time or later
  --endtime=MILLIS     Only cells from before this time
  --filter=FILTER      Only what passes a filter in the shell's language
  --limit=N            At most N rows
  --timestamps         A line for each timestamp of a row, with a column for it
  --versions=N         So many versions of each column. It implies --timestamps
  --snapshot=NAME      Which of the folder's snapshots. With no SOURCE, a snapshot of the store
  --verbatim           CSV with the bytes as they are, which may be unsafe in a spreadsheet

A byte that is not text, and the sign that would begin a formula in CSV, are written as \\xNN.";

const OPTIONS: [&str; 13] = [
    "format=",
    "output=",
    "columns=",
    "startrow=",
    "stoprow=",
    "starttime=",
    "endtime=",
    "filter=",
    "limit=",
    "timestamps",
    "versions=",
    "snapshot=",
    "verbatim",
];

/// Runs it.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    let options = Options::parse(args, &OPTIONS, USAGE)?;
    let (source, file) = match (&options.operands[..], options.get("output")) {
        ([], file) if options.has("snapshot") => (None, file),
        (&[source], file) => (Some(source), file),
        (&[source, file], None) => (Some(source), Some(file)),
        _ => return Err(options.misuse("one source is needed, and at most one file")),
    };
    let conf = driver.job("dump");
    let file = file.filter(|file| *file != "-").map(|file| conf.files().resolve(file)).transpose()?;
    let (dump, snapshot) = (Dump::new(&options, file, &conf)?, options.get("snapshot"));
    let run = |source: Result<Source>| dump.run(&source.map_err(Error::refused)?, driver);
    match source {
        Some(source) => run(open(source, snapshot, &dump.scan, &conf)),
        None => {
            let store = table::open(&conf)?;
            with_clone(&*store, snapshot.unwrap_or_default(), |clone| run(Source::table(&*store, clone, &dump.scan)))
        }
    }
}

/// A name with no slash is a table's, unless there is only a folder of that name.
fn open(source: &str, snapshot: Option<&str>, scan: &Scan, conf: &JobConf) -> Result<Source> {
    let folder = conf.files().resolve(source);
    if let Ok(name) = source.parse().map_err(drop).and_then(|name| if snapshot.is_none() { Ok(name) } else { Err(()) })
    {
        let store = table::open(conf)?;
        let is_folder = || folder.as_ref().is_ok_and(|path| path.status().is_ok_and(|status| status.kind == Kind::Dir));
        if !(matches!(store.describe(&name), Err(StoreError::NoTable(_))) && is_folder()) {
            return Source::table(&*store, &name, scan);
        }
    }
    let folder = folder?;
    let (schema, groups) = snapshot::read(&folder, snapshot)?.map_or_else(|| folder::read(&folder), Ok)?;
    Source::files(schema, groups, scan)
}

struct Dump {
    scan: Scan,
    syntax: Syntax,
    has_timestamps: bool,
    file: Option<Path>,
    codec: Option<Codec>,
    threads: usize,
}

impl Dump {
    fn new(options: &Options, file: Option<Path>, conf: &JobConf) -> Result<Self> {
        let name = file.as_ref().map_or(String::new(), |file| file.name().to_lowercase());
        let codec = Codec::from_file_name(&name);
        let stem = codec.and_then(|codec| name.strip_suffix(codec.extension())).unwrap_or(&name);
        if stem.ends_with(".tsv") && !options.has("format") {
            return Err(options.misuse("dump writes CSV or JSON Lines; end the file's name in .csv or .jsonl"));
        }
        let is_json = [".jsonl", ".ndjson", ".json"].iter().any(|extension| stem.ends_with(extension));
        let syntax =
            match (options.get("format").unwrap_or(if is_json { "jsonl" } else { "csv" }), options.has("verbatim")) {
                ("csv", false) => Syntax::Csv,
                ("csv", true) => Syntax::VerbatimCsv,
                ("jsonl" | "json", false) => Syntax::Json,
                ("jsonl" | "json", true) => {
                    return Err(options.misuse("--verbatim is for CSV, since JSON cannot hold any bytes"));
                }
                (other, _) => return Err(options.misuse(format!("--format is `{other}`; it must be csv or jsonl"))),
            };
        let row = |name| unescape(options.get(name).unwrap_or_default().as_bytes());
        let selection = Selection {
            columns: options.get("columns").unwrap_or_default().split_terminator(',').map(scan::column).collect(),
            time: options.number("starttime")?.unwrap_or(0)..options.number("endtime")?.unwrap_or(i64::MAX),
            versions: options.number("versions")?.unwrap_or(1),
            filter: options.get("filter").map(str::parse).transpose().map_err(Error::usage)?,
            ..Selection::default()
        };
        let (start, stop) = (Bound::Included(row("startrow")), Bound::Excluded(row("stoprow")));
        let scan =
            Scan { start, stop, limit: options.number("limit")?, selection, fills_cache: false, ..Scan::default() };
        let threads = match conf.get_int("howdah.threads", 0)? {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let has_timestamps = options.has("timestamps") || options.has("versions");
        Ok(Self { scan, syntax, has_timestamps, file, codec, threads })
    }

    fn run(&self, source: &Source, driver: &Driver) -> Result<()> {
        let Some(file) = &self.file else {
            let mut out = Piped { out: io::stdout().lock(), is_closed: false };
            let written = self.write(source, &self.format(source, usize::MAX)?, &mut out);
            // A reader such as `head` has what it wants.
            return if out.is_closed { Ok(()) } else { written.map(drop) };
        };
        if file.exists()? {
            return Err(Error::refused(format!("{file} exists already; delete it, or name another file")));
        }
        let (folder, staging) = (file.join(".."), Staging::temporary(&file.join(".."))?);
        let draft = staging.path().join("dump");
        let attempt = |format: &Format| -> Result<u64> {
            let mut out = draft.create()?;
            let rows = self.write(source, format, &mut out)?;
            Ok(out.sync().map(|()| rows)?)
        };
        // The first rows usually have all the columns, which saves reading the others twice.
        let guess = self.format(source, 1)?;
        let rows = match attempt(&guess) {
            Err(_) if guess.lacked_column.load(Relaxed) => {
                draft.delete()?;
                attempt(&self.format(source, usize::MAX)?)
            }
            rows => rows,
        }?;
        draft.rename(file)?;
        folder.sync_dir()?;
        driver.log(format!("dump: wrote {rows} row(s) to {file}\n").as_bytes());
        Ok(())
    }

    /// For CSV it has the columns that were listed, or else those that are found in the first so many ranges.
    fn format(&self, source: &Source, ranges: usize) -> Result<Format> {
        let listed =
            self.scan.selection.columns.iter().map(|(family, qualifier)| Some((family.clone(), qualifier.clone()?)));
        let columns = match listed.collect::<Option<Columns>>() {
            _ if self.syntax == Syntax::Json => Vec::new(),
            Some(listed) if !listed.is_empty() => listed,
            _ => self.find_columns(source, ranges)?,
        };
        Ok(Format::new(self.syntax, self.has_timestamps, columns))
    }

    fn find_columns(&self, source: &Source, ranges: usize) -> Result<Columns> {
        let mut scan = self.scan.clone();
        if source.is_remote {
            scan.selection.filter.get_or_insert(Filter::KeyOnly { shows_length: false });
        }
        let (mut all, too_many) = (BTreeSet::new(), || {
            Error::refused(format!(
                "CSV may have {MOST_COLUMNS} columns, and there are more; use --format=jsonl or --columns"
            ))
        });
        let find = |reader: &mut source::Reader, range, send: &mut dyn FnMut(Columns) -> Result<()>| {
            let mut found = Columns::new();
            reader.each_row(range, &scan, |row| {
                format::note_columns(row, &mut found);
                if found.len() > MOST_COLUMNS { Err(too_many()) } else { Ok(()) }
            })?;
            send(found)
        };
        in_order(
            source.ranges().min(ranges),
            self.threads,
            || source.reader(),
            find,
            |found| {
                all.extend(found);
                if all.len() > MOST_COLUMNS { Err(too_many()) } else { Ok(()) }
            },
        )?;
        Ok(all.into_iter().collect())
    }

    /// Returns the number of rows.
    fn write(&self, source: &Source, format: &Format, out: &mut dyn Write) -> Result<u64> {
        let pack = |plain: Vec<u8>| -> Result<(Vec<u8>, ChunkSum)> {
            let Some(codec) = self.codec.filter(|_| !plain.is_empty()) else { return Ok((plain, ChunkSum::default())) };
            let mut packed = Vec::new();
            Ok(codec.compress_chunk(&plain, &mut packed).map(|sum| (packed, sum))?)
        };
        let (mut joiner, rows) = (self.codec.map(Joiner::new), AtomicU64::new(0));
        out.write_all(&joiner.as_ref().map(Joiner::header).unwrap_or_default())?;
        let mut write = |(bytes, sum): (Vec<u8>, ChunkSum)| {
            joiner.iter_mut().for_each(|joiner| joiner.add(sum));
            Ok(out.write_all(&bytes)?)
        };
        write(pack(format.header())?)?;
        let print = |reader: &mut source::Reader, range, send: &mut dyn FnMut(_) -> Result<()>| {
            let room = || Vec::with_capacity(CHUNK + CHUNK / 8);
            let (mut lines, mut count) = (room(), 0);
            reader.each_row(range, &self.scan, |row| {
                format.print(row, &mut lines)?;
                count += 1;
                if lines.len() < CHUNK { Ok(()) } else { send(pack(std::mem::replace(&mut lines, room()))?) }
            })?;
            rows.fetch_add(count, Relaxed);
            send(pack(lines)?)
        };
        in_order(source.ranges(), self.threads, || source.reader(), print, write)?;
        out.write_all(&joiner.map(Joiner::trailer).unwrap_or_default())?;
        out.flush()?;
        Ok(rows.into_inner())
    }
}

/// Standard output, and whether its reader has gone.
struct Piped<W> {
    out: W,
    is_closed: bool,
}

impl<W: Write> Write for Piped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect_err(|error| self.is_closed |= error.kind() == ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
