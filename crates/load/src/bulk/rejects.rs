//! The lines that a load sets aside. They pass through the shuffle under the empty key, which no row has.

use std::io::{self, BufWriter, ErrorKind, Write};

use howdah_conf::Home;
use howdah_fs::Path;
use howdah_mapreduce::{Bytes, Context, Counters, Error, Result, Task, Values};
use howdah_store::TableName;
use jiff::Timestamp;

use super::{COUNTERS, REJECTED, ROWS};

/// Their file in the job's folder.
pub(super) const NAME: &str = "_rejects";

/// Saves a line to the load's file of rejects, where it keeps its place in the input's order.
pub fn reject(line: &[u8], out: &mut Context<Bytes, Bytes>) -> Result<()> {
    out.write(&[], line)
}

#[cold]
pub(super) fn write(mut lines: Values<Bytes, Bytes>, task: &mut Task) -> Result<()> {
    let (mut file, mut count) = (BufWriter::new(task.output_folder().join(NAME).create()?), 0);
    while let Some(line) = lines.next_ref() {
        file.write_all(line)?;
        file.write_all(b"\n")?;
        count += 1;
    }
    task.add_output_file(file.into_inner().map_err(|error| error.into_error())?, 0)?;
    task.count(COUNTERS, REJECTED, count)
}

/// Moves them, if there are any, from the job's folder to where they are kept. No file is ever replaced.
pub(super) fn save(folder: &Path, counters: &Counters, file: Option<Path>, table: &TableName) -> Result<Option<Path>> {
    let rejected = counters.get(COUNTERS, REJECTED);
    if rejected == 0 {
        return Ok(None);
    }
    if counters.get(COUNTERS, ROWS) == 0 {
        return Err(Error::new(format!(
            "no line is good and {rejected} are bad, so nothing was loaded. The separator or the columns are likely \
             wrong; run it without skipping bad lines to see what is wrong with the first"
        )));
    }
    let in_home = || -> Result<_> {
        let name = format!("{}-{}.txt", table.qualifier(), Timestamp::now().strftime("%Y%m%d-%H%M%S"));
        Ok(Path::on_disk(&Home::locate()?.folder("rejects")?)?.join(&name))
    };
    let (from, wanted) = (folder.join(NAME), file.map_or_else(in_home, Ok)?);
    let (parent, mut to, mut number) = (wanted.join(".."), wanted.clone(), 0);
    parent.mkdirs_synced()?;
    let mut copy = loop {
        match to.create() {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => break created?,
        }
        to = parent.join(&format!("{}.{number}", wanted.name()));
    };
    io::copy(&mut from.open_stream()?, &mut copy)?;
    copy.sync()?;
    parent.sync_dir()?;
    from.delete()?;
    Ok(Some(to))
}
