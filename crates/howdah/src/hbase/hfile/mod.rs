//! `hbase hfile`: prints, verifies and summarises HFiles.

mod metadata;
mod statistics;

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;

use clap::Parser;
use howdah_fs::{Path, Resolver};
use howdah_hfile::{Cell, Escaped, Key, Reader};
use howdah_mapreduce::program::complain;
use howdah_mapreduce::{Error, Result};

use self::statistics::Statistics;

/// Prints, verifies and summarises HFiles
#[derive(Parser)]
#[command(name = "hbase hfile", no_binary_name = true, disable_help_flag = true, arg_required_else_help = true)]
#[command(after_help = "Example:\n  howdah hbase hfile -k -m -f FILE")]
struct Options {
    /// A file to read
    #[arg(short, long)]
    file: Vec<String>,
    /// More files to read
    #[arg(value_name = "FILE", required_unless_present_any = ["file", "region"])]
    more_files: Vec<String>,
    /// Print each cell
    #[arg(short = 'p', long = "printkv")]
    cells: bool,
    /// Print each cell's key
    #[arg(short = 'e', long = "printkey")]
    keys: bool,
    /// Print the cells of this row only; \xNN stands for any byte
    #[arg(short = 'w', long = "seekToRow", allow_hyphen_values = true)]
    row: Option<String>,
    /// Print the trailer and the file info
    #[arg(short = 'm', long = "printmeta")]
    metadata: bool,
    /// Print each data block's key, offset and size
    #[arg(short = 'b', long = "printblocks")]
    blocks: bool,
    /// Print the sizes of keys, values and rows
    #[arg(short, long = "stats")]
    statistics: bool,
    /// Verify checksums, order, index and Bloom filter
    #[arg(short = 'k', long = "checkrow")]
    verify: bool,
    /// The same, and that the file is in its family's folder
    #[arg(short = 'a', long = "checkfamily")]
    check_family: bool,
    /// Name each file, and count the cells
    #[arg(short, long)]
    verbose: bool,
    /// Print this help
    #[arg(long, action = clap::ArgAction::Help)]
    help: (),

    #[arg(short, long, hide = true)]
    region: Option<String>,
    #[arg(short, long, hide = true)]
    details: bool,
    #[arg(short = 'h', long = "printblockheaders", hide = true)]
    headers: bool,
    #[arg(short = 'i', long = "checkMobIntegrity", hide = true)]
    mob: bool,
}

/// Why a file was not shown to its end.
enum Stop {
    File(Error),
    Output(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<howdah_hfile::Error> for Stop {
    fn from(error: howdah_hfile::Error) -> Self {
        Self::File(error.into())
    }
}

pub fn run(args: &[String]) -> Result<ExitCode> {
    let options = Options::parse_from(args);
    let unsupported = [
        ("-r (--region)", options.region.is_some()),
        ("-d (--details)", options.details),
        ("-h (--printblockheaders)", options.headers),
        ("-i (--checkMobIntegrity)", options.mob),
    ];
    if let Some((option, _)) = unsupported.iter().find(|(_, is_given)| *is_given) {
        return Err(Error::new(format!("{option} is not supported; `hbase hfile --help` lists what is")));
    }

    let files = Resolver::new(&super::configuration()?)?;
    let out = &mut BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let (mut status, mut count) = (ExitCode::SUCCESS, 0);
    let mut show_all = || -> io::Result<()> {
        for name in options.file.iter().chain(&options.more_files) {
            let path = files.resolve(name).map_err(|error| Stop::File(error.into()));
            match path.and_then(|path| show(&path, &options, out, &mut count)) {
                Ok(()) => {}
                Err(Stop::Output(error)) => return Err(error),
                Err(Stop::File(error)) => status = out.flush().map(|()| complain(&error))?,
            }
        }
        if options.verbose || options.prints_cells() {
            writeln!(out, "Scanned kv count -> {count}")?;
        }
        out.flush()
    };
    match show_all() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

impl Options {
    fn prints_cells(&self) -> bool {
        self.cells || self.keys || self.row.is_some()
    }
}

fn show(path: &Path, options: &Options, out: &mut impl Write, count: &mut u64) -> Result<(), Stop> {
    if options.verbose {
        writeln!(out, "Scanning -> {path}")?;
    }
    let reader = Reader::open(path)?;
    let mut statistics = options.statistics.then(Statistics::default);
    if options.verbose || options.statistics || options.prints_cells() {
        scan(&reader, options.row.as_deref().map(unescape).as_deref(), |cell, sequence_number| {
            *count += 1;
            statistics.iter_mut().for_each(|statistics| statistics.add(cell));
            if options.prints_cells() {
                print_cell(out, cell, sequence_number, options.cells || options.row.is_some())?;
            }
            Ok(())
        })?;
    }
    if options.metadata {
        metadata::print(out, path, &reader)?;
    }
    if options.blocks {
        metadata::print_index(out, &reader)?;
    }
    if let Some(statistics) = statistics {
        statistics.print(out)?;
    }
    if options.verify || options.check_family {
        reader.verify()?;
    }
    match (reader.family(), path.parent()) {
        (Some(family), Some(folder)) if options.check_family && family != folder.name().as_bytes() => {
            let message = format!("{path} has the family {}, which is not its folder's name", Escaped(family));
            Err(Stop::File(Error::new(message)))
        }
        _ => Ok(()),
    }
}

/// Visits every cell, or those of one row, with its sequence number.
fn scan(reader: &Reader, row: Option<&[u8]>, mut visit: impl FnMut(&Cell, i64) -> io::Result<()>) -> Result<(), Stop> {
    let stopped = reader.scan(&Key::first_on_row(row.unwrap_or_default()), |cell, sequence_number| {
        if row.is_some_and(|row| row != cell.key.row) {
            return ControlFlow::Break(Ok(()));
        }
        visit(&cell, sequence_number).map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
    })?;
    Ok(stopped.unwrap_or(Ok(()))?)
}

fn print_cell(out: &mut impl Write, cell: &Cell, sequence_number: i64, with_value: bool) -> io::Result<()> {
    write!(out, "K: {}/vlen={}/seqid={sequence_number}", cell.key, cell.value.len())?;
    if with_value {
        write!(out, " V: {}", Escaped(cell.value))?;
        for (index, (kind, data)) in cell.each_tag().enumerate() {
            write!(out, " T[{index}]: [Tag type : {}, value : {}]", kind as i8, Escaped(data))?;
        }
    }
    writeln!(out)
}

/// The bytes of `text`, in which `\xNN` stands for one byte.
fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split("\\x");
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let digit = |index| piece.as_bytes().get(index).and_then(|&byte| char::from(byte).to_digit(16));
        match (digit(0), digit(1)) {
            (Some(high), Some(low)) => bytes.extend([(high << 4 | low) as u8].iter().chain(&piece.as_bytes()[2..])),
            _ => bytes.extend(b"\\x".iter().chain(piece.as_bytes())),
        }
    }
    bytes
}
