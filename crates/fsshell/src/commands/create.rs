//! `-mkdir`, `-touchz`, `-touch` and `-truncate`.

use std::io::ErrorKind;
use std::time::SystemTime;

use howdah_fs::{Change, Kind, Path};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::Shell;
use crate::fault::{Fault, Outcome};
use crate::item::Item;
use crate::options::{Options, not_a_number};

pub(super) fn mkdir(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "p", 1..)?;
    let items = shell.expand(options.rest)?;
    shell.each_of(&items, |shell, item| match item.kind() {
        Some(Kind::Dir) if options.has("p") => Ok(()),
        Some(Kind::Dir) => Err(Fault::exists(item)),
        Some(_) => Err(Fault::not_dir(item)),
        None if options.has("p") => {
            for folder in missing_folders(&item.path)? {
                shell.changed(&folder);
            }
            Ok(item.path.mkdirs()?)
        }
        None => {
            let parent = item.path.join("..");
            if !parent.exists()? {
                return Err(Fault::not_found(parent.uri()));
            }
            missing_folders(&item.path)?;
            shell.changed(&item.path);
            // Scripts use a folder as a lock, so of two commands that race only one may succeed.
            item.path
                .mkdir()
                .map_err(|e| if e.kind() == ErrorKind::AlreadyExists { Fault::exists(item) } else { e.into() })
        }
    })
}

/// `folder` and those above it, as far as they do not exist.
fn missing_folders(folder: &Path) -> Outcome<Vec<Path>> {
    let mut missing = Vec::new();
    for folder in std::iter::successors(Some(folder.clone()), Path::parent) {
        match folder.try_status()?.map(|status| status.kind) {
            None => missing.push(folder),
            Some(Kind::Dir) => break,
            Some(_) => {
                return Err(Fault::Path(format!("{} (is not a directory)", folder.as_str())));
            }
        }
    }
    Ok(missing)
}

pub(super) fn touchz(shell: &mut Shell, args: &[String]) -> Outcome {
    let items = shell.expand(Options::parse(args, "", 1..)?.rest)?;
    shell.each_of(&items, |shell, item| match item.found {
        None => create_empty(shell, item),
        Some(_) if item.file()?.len > 0 => Err(Fault::at(item, "Not a zero-length file")),
        Some(_) => Ok(item.path.change(&times(SystemTime::now(), true, true))?),
    })
}

pub(super) fn touch(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "a m c t=", 1..)?;
    let time = match options.value("t") {
        Some(text) => DateTime::strptime("%Y%m%d:%H%M%S", text)
            .and_then(|time| TimeZone::system().to_timestamp(time))
            .map_err(|_| {
                Fault::Usage(format!(
                    "Unable to parse the specified timestamp {text}. The expected format is yyyyMMdd:HHmmss"
                ))
            })?
            .into(),
        None => SystemTime::now(),
    };
    let (only_read, only_change) = (options.has("a"), options.has("m"));
    let change = times(time, only_change || !only_read, only_read || !only_change);
    let items = shell.expand(options.rest)?;
    shell.each_of(&items, |shell, item| {
        match item.found {
            None if options.has("c") => return Ok(()),
            None => create_empty(shell, item)?,
            Some(_) => {}
        }
        Ok(item.path.change(&change)?)
    })
}

fn times(time: SystemTime, sets_modified: bool, sets_accessed: bool) -> Change {
    Change { modified: sets_modified.then_some(time), accessed: sets_accessed.then_some(time), ..Change::default() }
}

fn create_empty(shell: &mut Shell, item: &Item) -> Outcome {
    item.require_folder()?;
    shell.changed(&item.path);
    match item.path.create() {
        Err(e) if e.kind() != ErrorKind::AlreadyExists => Err(e.into()),
        _ => Ok(()),
    }
}

pub(super) fn truncate(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "w", 2..)?;
    let text = &options.rest[0];
    let Ok(len) = text.parse::<i64>() else {
        shell.warn("Illegal length, a non-negative integer expected");
        return Err(not_a_number(text));
    };
    let len = u64::try_from(len).map_err(|_| Fault::Usage("length must be >= 0".into()))?;
    shell.each(&options.rest[1..], |shell, item| {
        let old = item.file()?.len;
        if len > old {
            let sizes = format!("Current size: {old}, truncate size: {len}.");
            return Err(Fault::Usage(format!("Cannot truncate to a larger file size. {sizes}")));
        }
        item.path.truncate(len)?;
        shell.print(format_args!("Truncated {item} to length: {len}"));
        Ok(())
    })
}
