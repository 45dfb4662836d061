//! `-stat` and `-test`.

use howdah_fs::Kind;
use jiff::tz::TimeZone;
use rustix::fs::Access;

use crate::fault::{Fault, Outcome};
use crate::item::Item;
use crate::options::{Options, check_count};
use crate::{Shell, format, mode};

pub(super) fn stat(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "R", 1..)?;
    let (pattern, paths) = match options.rest {
        [pattern, paths @ ..] if pattern.contains('%') => (pattern.as_str(), paths),
        paths => ("%y", paths),
    };
    check_count(paths, 1..)?;
    shell.each(paths, |shell, item| {
        shell.walk(item, &mut |shell, item| {
            shell.print(describe(item, pattern)?);
            Ok(options.has("R"))
        })
    })
}

fn describe(item: &Item, pattern: &str) -> Outcome<String> {
    let (status, attributes) = (item.status()?, item.path.attributes()?);
    let date = |time| format::time(time, &TimeZone::UTC, "%F %T");
    let milliseconds = |time| format::timestamp(time).as_millisecond().to_string();
    let (mut text, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        if c != '%' {
            text.push(c);
            continue;
        }
        text += &match chars.next() {
            Some('a') => format!("{:o}", attributes.mode),
            Some('A') => mode::symbols(attributes.mode),
            Some('b') => status.len.to_string(),
            Some('F') => if item.is_dir() { "directory" } else { "regular file" }.into(),
            Some('g') => attributes.group.clone(),
            Some('n') => item.path.name().into(),
            Some('o') => if item.is_dir() { 0 } else { status.block_size }.to_string(),
            Some('r') => attributes.replication.to_string(),
            Some('u') => attributes.owner.clone(),
            Some('x') => date(attributes.accessed),
            Some('X') => milliseconds(attributes.accessed),
            Some('y') => date(status.modified),
            Some('Y') => milliseconds(status.modified),
            other => other.into_iter().collect(),
        };
    }
    Ok(text)
}

pub(super) fn test(shell: &mut Shell, args: &[String]) -> Outcome {
    const FLAGS: &str = "e d f s z w r";
    let options = Options::parse(args, FLAGS, 1..=1)?;
    let flag = match FLAGS.split(' ').filter(|flag| options.has(flag)).collect::<Vec<_>>()[..] {
        [flag] => flag,
        [] => return Err(Fault::Usage("No test flag given".into())),
        _ => return Err(Fault::Usage("Only one test flag is allowed".into())),
    };
    for item in shell.expand(options.rest)? {
        let allows = |access| item.path.local().is_some_and(|path| rustix::fs::access(path, access).is_ok());
        let holds = item.found.as_ref().is_some_and(|status| match flag {
            "d" => status.kind == Kind::Dir,
            "f" => status.kind == Kind::File,
            "s" => status.len > 0,
            "z" => status.len == 0,
            "w" => allows(Access::WRITE_OK),
            "r" => allows(Access::READ_OK),
            _ => true,
        });
        shell.has_failed |= !holds;
    }
    Ok(())
}
