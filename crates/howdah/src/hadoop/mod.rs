//! The binary under Hadoop's names: `hadoop`, `hdfs`, `mapred`, `yarn` and the start and stop scripts.

mod jar;
mod name;

use std::path::{self, PathBuf};
use std::process::ExitCode;

use howdah_conf::Configuration;
use howdah_mapreduce::program::Program;
use howdah_mapreduce::{Error, Result};

pub use self::name::{CONF_FOLDER, Name};
use crate::streaming::streaming;
use howdah_mapreduce::program::Style;

/// The release of Hadoop whose behaviour Howdah follows.
pub const VERSION: &str = "3.4.2";

pub fn run(program: &Program, name: Name, args: &[String]) -> Result<ExitCode> {
    let (folder, args) = shell_options(args)?;
    let folder = match folder.or_else(Configuration::folder) {
        None => name::own_configuration()?,
        folder => folder,
    };
    if let Some(folder) = folder {
        Configuration::choose_folder(path::absolute(folder)?);
    }
    let (command, args) = args.split_first().map_or(("", args), |(command, args)| (command, args));
    match (name.text, command) {
        ("hadoop" | "yarn", "jar") => jar::run(program, args),
        ("mapred", "streaming") => streaming(program, args, Style::Hadoop),
        (name, _) => Err(Error::new(format!("`{name} {command}` is not supported"))),
    }
}

/// Takes the options of Hadoop's shell scripts off the front. Returns the value of `--config`, and the rest.
fn shell_options(mut args: &[String]) -> Result<(Option<PathBuf>, &[String])> {
    let mut folder = None;
    loop {
        args = match args {
            [option, dir, rest @ ..] if option == "--config" => {
                folder = Some(dir.into());
                rest
            }
            // Howdah has no log levels: what it prints is what tools and people need.
            [option, _level, rest @ ..] if option == "--loglevel" => rest,
            [option] if option == "--config" || option == "--loglevel" => {
                return Err(Error::new(format!("{option} needs a value")));
            }
            _ => return Ok((folder, args)),
        };
    }
}
