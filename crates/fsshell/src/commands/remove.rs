//! `-rm`, `-rmdir` and `-expunge`.

use std::io::ErrorKind;

use jiff::Zoned;

use super::sizes::Totals;
use crate::Shell;
use crate::fault::{Fault, Outcome};
use crate::item::{Item, qualified};
use crate::options::Options;
use crate::trash::{self, Trash};

pub(super) fn rm(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "f r R skipTrash safely", 1..)?;
    let uses_trash = !options.has("skipTrash") && !trash::interval(&shell.conf)?.is_zero();
    let mut items = Vec::new();
    for pattern in options.rest {
        let found = match Item::glob(&shell.files, pattern) {
            Ok(none) if none.is_empty() && !options.has("f") => Err(Fault::not_found(pattern)),
            Err(fault) => Item::link(&shell.files, pattern).map(|link| vec![link]).ok_or(fault),
            found => found,
        };
        shell.absorb(found.map(|found| items.extend(found)))?;
    }
    shell.each_of(&items, |shell, item| {
        if item.found.is_none() && !item.is_link {
            return if options.has("f") { Ok(()) } else { Err(Fault::not_found(item)) };
        } else if item.is_dir() && !options.has("r") && !options.has("R") {
            return Err(Fault::is_dir(item));
        } else if uses_trash && move_to_trash(shell, item)? {
            return Ok(());
        }
        refuse_root(item)?;
        if options.has("safely") && !is_confirmed(shell, item)? {
            shell.message("Delete aborted at user request.\n");
            return Ok(());
        }
        shell.changed(&item.path);
        item.path.delete_all()?;
        shell.print(format_args!("Deleted {item}"));
        Ok(())
    })
}

fn refuse_root(item: &Item) -> Outcome {
    item.path.parent().map(drop).ok_or_else(|| Fault::at(item, "Input/output error"))
}

/// Returns false for what is in the trash already.
fn move_to_trash(shell: &mut Shell, item: &Item) -> Outcome<bool> {
    let trash = Trash::beside(&item.path)?;
    if trash.holds(&item.path) {
        return Ok(false);
    }
    let place = trash.put(&item.path)?;
    shell.changed(&place);
    shell.changed(&item.path);
    let (now, from, to) = (Zoned::now().strftime("%F %T,%3f"), qualified(&item.path), qualified(&place));
    shell.message(format_args!("{now} INFO fs.TrashPolicyDefault: Moved: '{from}' to trash at: {to}"));
    Ok(true)
}

fn is_confirmed(shell: &mut Shell, item: &Item) -> Outcome<bool> {
    let limit: u64 = shell.conf.get_int("hadoop.shell.safely.delete.limit.num.files", 100)?;
    let files = if item.is_dir() && limit > 0 { Totals::of(shell, item)?.files } else { 0 };
    Ok(files <= limit || shell.streams.confirm(&format!("Proceed deleting {files} files?"))?)
}

pub(super) fn rmdir(shell: &mut Shell, args: &[String]) -> Outcome {
    const IGNORE: &str = "-ignore-fail-on-non-empty";
    let options = Options::parse(args, IGNORE, 1..)?;
    shell.each(options.rest, |shell, item| {
        if !item.is_dir() || item.path.is_link() {
            return Err(Fault::not_dir(item));
        }
        let is_empty = item.path.parent().is_some()
            && match item.path.delete() {
                Err(e) if e.kind() == ErrorKind::DirectoryNotEmpty => false,
                result => result.map(|()| true)?,
            };
        shell.changed(&item.path);
        if is_empty || options.has(IGNORE) { Ok(()) } else { Err(Fault::at(item, "Directory is not empty")) }
    })
}

pub(super) fn expunge(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "immediate fs=", 0..=0)?;
    let root = shell.files.resolve(options.value("fs").unwrap_or("/"))?;
    Trash::beside(&root)?.expunge(trash::interval(&shell.conf)?, options.has("immediate"))
}
