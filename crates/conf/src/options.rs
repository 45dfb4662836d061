//! The generic options that every Hadoop command takes before its own.

use std::path::Path;

use crate::shipped::Cargo;
use crate::uri::file_system_uri;
use crate::{Configuration, Error, Result};

/// Hadoop's generic options: `-D`, `-conf`, `-fs`, `-jt`, `-files`, `-archives` and `-libjars`.
#[derive(Debug)]
pub struct GenericOptions;

/// The options, in the order in which they take effect wherever they stand on the command line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flag {
    Fs,
    Jt,
    Conf,
    Define,
    Ship(Cargo),
    TokenCacheFile,
}

impl GenericOptions {
    /// Applies the generic options at the front of `args` to `conf`, and returns the arguments after them.
    ///
    /// An option takes one or two dashes, and its value follows as the next argument or after `=`. Of two `-D` for
    /// one key the last counts, and of two `-fs` or `-jt` the first. A `-D` with no `=` sets nothing.
    pub fn parse(conf: &mut Configuration, args: &[String]) -> Result<Vec<String>> {
        let mut options = Vec::new();
        let mut args = args.iter().peekable();
        while let Some((arg, (flag, attached))) = args.peek().and_then(|&arg| Some((arg, recognise(arg)?))) {
            args.next();
            let value = attached.or_else(|| args.next_if(|next| recognise(next).is_none()).map(String::as_str));
            options.push((flag, unquote(value.ok_or_else(|| Error::Usage(format!("{arg} needs a value")))?)));
        }
        args.next_if(|arg| *arg == "--");

        options.sort_by_key(|(flag, _)| *flag);
        options.dedup_by(|(later, _), (first, _)| later == first && matches!(first, Flag::Fs | Flag::Jt));
        for (flag, value) in options {
            apply(conf, flag, value)?;
        }
        Ok(args.cloned().collect())
    }
}

/// The option that `arg` names, and its value if that is in the same argument.
fn recognise(arg: &str) -> Option<(Flag, Option<&str>)> {
    let option = arg.strip_prefix("--").or_else(|| arg.strip_prefix('-'))?;
    let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
    let flag = match name {
        "fs" => Flag::Fs,
        "jt" => Flag::Jt,
        "conf" => Flag::Conf,
        "D" => Flag::Define,
        "libjars" => Flag::Ship(Cargo::Jars),
        "files" => Flag::Ship(Cargo::Files),
        "archives" => Flag::Ship(Cargo::Archives),
        "tokenCacheFile" => Flag::TokenCacheFile,
        _ => return Some((Flag::Define, Some(arg.strip_prefix("-D")?))),
    };
    Some((flag, value))
}

/// Drops a pair of double quotes that a script left around a whole value.
fn unquote(value: &str) -> &str {
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(value)
}

fn apply(conf: &mut Configuration, flag: Flag, value: &str) -> Result<()> {
    match flag {
        Flag::Fs => conf.set("fs.defaultFS", file_system_uri(value)),
        Flag::Jt => {
            if value.eq_ignore_ascii_case("local") {
                conf.set("mapreduce.framework.name", value);
            }
            conf.set("yarn.resourcemanager.address", value);
        }
        Flag::Conf => conf.add_resource(Path::new(value))?,
        Flag::Define => {
            if let Some((key, value)) = value.split_once('=') {
                conf.set(key, value);
            }
        }
        Flag::Ship(cargo) => conf.ship_list(cargo, value)?,
        Flag::TokenCacheFile => return Err(Error::Usage("-tokenCacheFile is not supported".into())),
    }
    Ok(())
}
