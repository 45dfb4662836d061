//! `-cat`, `-text`, `-head` and `-tail`.

use std::io::{self, Cursor, Read};
use std::thread;
use std::time::Duration;

use howdah_fs::Reader;
use howdah_fs::codec::Codec;
use howdah_fs::sequence::{Records, SplitReader};
use howdah_mapreduce::writable;

use crate::Shell;
use crate::copy::Pump;
use crate::fault::{Fault, Outcome};
use crate::item::Item;
use crate::options::{Options, not_a_number};

/// How much `-head` and `-tail` show.
const EXCERPT_BYTES: u64 = 1024;
/// The largest record of a SequenceFile.
const MAX_RECORD: usize = 256 << 20;
/// How much of a SequenceFile is decoded at a time.
const PIECE_BYTES: usize = 256 << 10;

fn write(shell: &mut Shell, bytes: &[u8]) -> Outcome {
    let output = &mut shell.streams.output;
    output.write_all(bytes).and_then(|()| output.flush()).map_err(Fault::Output)
}

fn show(shell: &mut Shell, pump: &mut Pump, source: &mut dyn Read) -> Outcome<u64> {
    pump.run(source, |bytes| write(shell, bytes))
}

/// Opens a file as far as it goes now, so that one that is appended to its own end does not grow without limit.
pub(super) fn open_present(item: &Item) -> Outcome<Box<dyn Read + Send>> {
    let (len, stream) = (item.file()?.len, item.path.open_stream()?);
    // Pipes, and the files of /proc, have content but no length.
    Ok(if len == 0 { stream } else { Box::new(stream.take(len)) })
}

pub(super) fn cat(shell: &mut Shell, args: &[String]) -> Outcome {
    let (options, mut pump) = (Options::parse(args, "ignoreCrc", 1..)?, Pump::new());
    shell.each(options.rest, |shell, item| show(shell, &mut pump, &mut open_present(item)?).map(drop))
}

pub(super) fn text(shell: &mut Shell, args: &[String]) -> Outcome {
    let (options, mut pump) = (Options::parse(args, "ignoreCrc", 1..)?, Pump::new());
    shell.each(options.rest, |shell, item| {
        let (mut source, mut magic) = (open_present(item)?, Vec::new());
        source.by_ref().take(4).read_to_end(&mut magic)?;
        let codec = match magic[..] {
            [] => return Ok(()),
            [0x1f, 0x8b, ..] => Some(Codec::Gzip),
            [b'S', b'E', b'Q', ..=6] => return show_records(shell, item).map_err(|fault| naming(item, fault)),
            [b'O', b'b', b'j', 1] => return Err(Fault::at(item, "Avro files are not supported")),
            _ => Codec::from_file_name(item.path.name()),
        };
        source = Box::new(Cursor::new(magic).chain(source));
        if let Some(codec) = codec {
            source = codec.decoder(source)?;
        }
        show(shell, &mut pump, &mut source).map(drop).map_err(|fault| naming(item, fault))
    })
}

/// A decoder does not know which file it reads.
fn naming(item: &Item, fault: Fault) -> Fault {
    match fault {
        Fault::Path(problem) => Fault::at(item, problem),
        other => other,
    }
}

fn show_records(shell: &mut Shell, item: &Item) -> Outcome {
    let mut reader = SplitReader::open(item.path.open()?, 0, u64::MAX, MAX_RECORD)?;
    let header = reader.header().clone();
    let printer = |class: &str| {
        writable::printer(class).ok_or_else(|| Fault::Path(format!("its records of class {class} cannot be shown")))
    };
    let (print_key, print_value) = (printer(&header.key_class)?, printer(&header.value_class)?);
    let (mut piece, mut lines) = (Vec::new(), Vec::new());
    while reader.next_piece(&mut piece, PIECE_BYTES)? {
        let mut records = Records::new(&header, &piece, MAX_RECORD);
        while let Some((key, value)) = records.next()? {
            let damaged = || io::Error::other("a record does not fit its class");
            print_key(key, &mut lines).ok_or_else(damaged)?;
            lines.push(b'\t');
            print_value(value, &mut lines).ok_or_else(damaged)?;
            lines.push(b'\n');
            if lines.len() >= PIECE_BYTES {
                write(shell, &lines)?;
                lines.clear();
            }
        }
        write(shell, &lines)?;
        lines.clear();
        piece.clear();
    }
    Ok(())
}

pub(super) fn head(shell: &mut Shell, args: &[String]) -> Outcome {
    let item = Item::literal(&shell.files, &Options::parse(args, "", 1..=1)?.rest[0])?;
    show(shell, &mut Pump::new(), &mut open_present(&item)?.take(EXCERPT_BYTES)).map(drop)
}

pub(super) fn tail(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "f s=", 1..=1)?;
    let pause = options.value("s").map_or(Ok(5000), |text| text.parse().map_err(|_| not_a_number(text)))?;
    let (item, mut pump) = (Item::literal(&shell.files, &options.rest[0])?, Pump::new());
    let mut offset = item.file()?.len.saturating_sub(EXCERPT_BYTES);
    loop {
        let file = item.path.open()?;
        offset = offset.min(file.size());
        let rest = file.size() - offset;
        offset += show(shell, &mut pump, &mut Reader::new(file, offset).take(rest))?;
        if !options.has("f") {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(pause));
    }
}
