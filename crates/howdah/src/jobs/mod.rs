//! The built-in jobs. They use only the public APIs of `howdah-mapreduce` and `howdah-load`.

mod grep;
mod max_temperature;
mod sort;
mod tera;
mod word_count;
mod word_count_table;

use std::process::ExitCode;

use howdah_mapreduce::prelude::*;
use howdah_mapreduce::program::Style;

use crate::hbase;

/// What `howdah run` can run.
struct Command {
    name: &'static str,
    arguments: &'static str,
    about: &'static str,
    drive: fn(&Command, &Driver, &[String]) -> Result<()>,
}

const COMMANDS: [Command; 8] = [
    Command { name: "wordcount", arguments: "IN... OUT", about: "Count each word", drive: Command::run_on_paths },
    Command {
        name: word_count_table::NAME,
        arguments: "[--replace] IN... TABLE",
        about: "Count each word into a new table, as content:count",
        drive: word_count_table::drive,
    },
    Command {
        name: "maxtemp",
        arguments: "IN... OUT",
        about: "Find each year's highest reading in lines of year,temperature",
        drive: Command::run_on_paths,
    },
    Command {
        name: "grep",
        arguments: "IN OUT REGEX [GROUP]",
        about: "Count the matches of a Java regular expression, commonest first",
        drive: grep::drive,
    },
    Command {
        name: "sort",
        arguments: "IN... OUT",
        about: "Sort lines by their bytes, over any number of parts",
        drive: Command::run_on_paths,
    },
    Command {
        name: "teragen",
        arguments: "ROWS OUT",
        about: "Generate rows for terasort",
        drive: tera::generate::drive,
    },
    Command { name: "terasort", arguments: "IN OUT", about: "Sort teragen's rows", drive: tera::sort::drive },
    Command {
        name: "teravalidate",
        arguments: "IN OUT",
        about: "Check terasort's output",
        drive: tera::validate::drive,
    },
];

const OPTIONS: &str = "\
Generic options, which come before the job's arguments:
  -D KEY=VALUE  Set a key, such as mapreduce.job.reduces=4, howdah.memory=256m or howdah.threads=2
  -conf FILE    Read settings from a Hadoop configuration file

An input is a file, a folder, a glob, or - for standard input. The output folder must not exist.

Example:
  howdah run wordcount -D mapreduce.job.reduces=4 'logs/*.gz' counts";

pub fn program() -> Program {
    howdah_load::register(Program::new())
        .job(howdah_streaming::NAME, howdah_streaming::job)
        .job("wordcount", word_count::job)
        .job(word_count_table::NAME, word_count_table::job)
        .job("maxtemp", max_temperature::job)
        .job("grep-search", grep::search)
        .job("grep-sort", grep::sort)
        .job("sort", sort::job)
        .job("teragen", tera::generate::job)
        .job("terasort", tera::sort::job)
        .job("teravalidate", tera::validate::job)
}

pub fn help() -> String {
    let line =
        |Command { name, arguments, about, .. }: &Command| format!("  {:41}{about}\n", format!("{name} {arguments}"));
    format!("Jobs:\n{}\n{OPTIONS}", COMMANDS.iter().map(line).collect::<String>())
}

pub fn run(program: &Program, name: &str, args: &[String], style: Style) -> Result<ExitCode> {
    if name.starts_with('-') {
        return Err(Error::usage(format!("the job's name comes first, as in `howdah run wordcount {name} ...`")));
    }
    let Some(command) = COMMANDS.iter().find(|command| command.name == name) else {
        let names = COMMANDS.map(|command| command.name);
        let nearest = names.into_iter().filter(|known| strsim::damerau_levenshtein(known, name) <= 2).min();
        let hint = nearest
            .map_or_else(|| format!("the jobs are {}", names.join(", ")), |known| format!("did you mean {known}?"));
        return Err(Error::refused(format!("there is no job named `{name}`; {hint}")));
    };
    if matches!(args, [only] if only == "--help" || only == "-h") {
        println!("{}\n\n{}\n\n{OPTIONS}", command.about, command.usage());
        return Ok(ExitCode::SUCCESS);
    }
    let conf = hbase::configuration_if(name == word_count_table::NAME)?;
    program
        .run_with(conf, args, style, |driver, args| (command.drive)(command, driver, args))
        .map(|()| ExitCode::SUCCESS)
}

impl Command {
    fn usage(&self) -> String {
        format!("usage: howdah run {} [-D KEY=VALUE]... [--json] {}", self.name, self.arguments)
    }

    fn misused(&self) -> Error {
        Error::usage(format!("wrong number of arguments\n{}", self.usage()))
    }

    fn run_on_paths(&self, driver: &Driver, args: &[String]) -> Result<()> {
        if args.len() < 2 {
            return Err(self.misused());
        }
        driver.run(&driver.job_with_paths(self.name, args)?).map(drop)
    }
}
