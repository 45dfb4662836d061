//! `-help` and `-usage`.

use super::{COMMANDS, Command, named};
use crate::Shell;
use crate::fault::{Fault, Outcome};

const HEADING: &str = "Usage: hadoop fs [generic options]";

const GENERIC_OPTIONS: &str = "\
Generic options, which come before the command:
  -D KEY=VALUE  set a key, such as fs.trash.interval=60
  -conf FILE    read settings from a Hadoop configuration file
  -fs URI       the file system of paths with no scheme, such as file:/// or hdfs:///";

impl Command {
    pub(crate) fn usage(&self) -> String {
        format!("{HEADING} -{} {}", self.name, self.arguments)
    }

    fn help(&self) -> String {
        format!("-{} {} :\n  {}", self.name, self.arguments, self.about.replace('\n', "\n  "))
    }
}

/// Every command's arguments.
pub(crate) fn summary() -> String {
    let lines: String = COMMANDS.iter().map(|c| format!("\t[-{} {}]\n", c.name, c.arguments)).collect();
    format!("{HEADING}\n{lines}\n{GENERIC_OPTIONS}")
}

pub(super) fn help(shell: &mut Shell, names: &[String]) -> Outcome {
    describe(shell, names, Command::help)?;
    if names.is_empty() {
        COMMANDS.iter().for_each(|command| shell.print(format_args!("\n{}", command.help())));
    }
    Ok(())
}

pub(super) fn usage(shell: &mut Shell, names: &[String]) -> Outcome {
    describe(shell, names, Command::usage)
}

fn describe(shell: &mut Shell, names: &[String], text: fn(&Command) -> String) -> Outcome {
    if names.is_empty() {
        shell.print(summary());
    }
    for name in names {
        let command = named(name.trim_start_matches('-'));
        shell.print(text(command.ok_or_else(|| Fault::Usage(format!("{name}: Unknown command")))?));
    }
    Ok(())
}
