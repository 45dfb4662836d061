//! `-chmod`, `-chown`, `-chgrp` and `-setrep`.

use howdah_fs::Change;

use crate::Shell;
use crate::fault::{Fault, Outcome};
use crate::item::Item;
use crate::mode::ModeChange;
use crate::options::{Options, not_a_number};

/// The most copies that a NameNode allows by default.
const MAX_REPLICATION: i16 = 512;

pub(super) fn chmod(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "R *", 2..)?;
    let text = &options.rest[0];
    let odd = || Fault::Usage(format!("chmod : mode '{text}' does not match the expected pattern."));
    let mode = ModeChange::parse(text).ok_or_else(odd)?;
    change_each(shell, &options, |item| {
        Ok(Change { mode: Some(mode.apply(item.path.attributes()?.mode, item.is_dir())), ..Change::default() })
    })
}

pub(super) fn chown(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "R", 2..)?;
    let text = &options.rest[0];
    let (owner, group) = text.trim().split_once(':').unwrap_or((text.trim(), ""));
    if !is_name(owner) || !is_name(group) {
        return Err(Fault::Usage(format!("'{text}' does not match expected pattern for [owner][:group].")));
    } else if owner.is_empty() && group.is_empty() {
        return Err(Fault::Usage(format!("'{text}' does not specify owner or group.")));
    }
    let [owner, group] = [owner, group].map(|name| (!name.is_empty()).then(|| name.to_owned()));
    change_each(shell, &options, |_| Ok(Change { owner: owner.clone(), group: group.clone(), ..Change::default() }))
}

pub(super) fn chgrp(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "R", 2..)?;
    let (text, group) = (&options.rest[0], options.rest[0].trim());
    if group.is_empty() || !is_name(group) {
        return Err(Fault::Usage(format!("'{text}' does not match expected pattern for group")));
    }
    change_each(shell, &options, |_| Ok(Change { group: Some(group.to_owned()), ..Change::default() }))
}

fn is_name(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./@".contains(c))
}

/// Changes the paths after the first argument. As with chmod(1), `-R` passes over links: they may lead anywhere.
fn change_each(shell: &mut Shell, options: &Options, change: impl Fn(&Item) -> Outcome<Change>) -> Outcome {
    shell.each(&options.rest[1..], |shell, item| {
        shell.walk(item, &mut |_, item| {
            if !item.is_link {
                item.path.change(&change(item)?)?;
            }
            Ok(options.has("R") && !item.is_link)
        })
    })
}

pub(super) fn setrep(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "w R", 2..)?;
    let copies = match options.rest[0].parse() {
        Ok(copies @ 1..=MAX_REPLICATION) => copies.unsigned_abs(),
        Ok(..=0) => return Err(Fault::Usage("replication must be >= 1".into())),
        Ok(_) => return Err(Fault::Path(format!("Requested replication exceeds maximum of {MAX_REPLICATION}"))),
        Err(_) => {
            shell.warn("Illegal replication, a positive integer expected");
            return Err(not_a_number(&options.rest[0]));
        }
    };
    let mut awaited = Vec::new();
    shell.each(&options.rest[1..], |shell, item| {
        shell.walk(item, &mut |shell, item| {
            if !item.is_dir() {
                item.path.change(&Change { replication: Some(copies), ..Change::default() })?;
                shell.print(format_args!("Replication {copies} set: {item}"));
                awaited.extend(options.has("w").then(|| format!("Waiting for {item} ... done")));
            }
            Ok(true)
        })
    })?;
    awaited.iter().for_each(|line| shell.print(line));
    Ok(())
}
