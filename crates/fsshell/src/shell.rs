//! Runs one command line.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::mem;

use howdah_conf::{Configuration, GenericOptions};
use howdah_fs::{Path, Resolver};

use crate::Streams;
use crate::commands::{self, Command};
use crate::fault::{Fault, Outcome};
use crate::item::Item;

const MISUSED: u8 = 255;

/// The whole of `hadoop fs`: `args` are generic options, a command and its arguments. Returns the exit status.
pub fn run(args: &[String], streams: Streams) -> u8 {
    let prepare = || -> howdah_fs::Result<_> {
        let mut conf = Configuration::load()?;
        let args = GenericOptions::parse(&mut conf, args)?;
        Ok((Resolver::new(&conf)?, conf, args))
    };
    match prepare() {
        Ok((files, conf, args)) => Shell::new(conf, files, streams).run(&args),
        Err(error) => {
            let _ = writeln!(streams.errors, "error: {error}");
            MISUSED
        }
    }
}

/// Runs commands on some file systems.
pub struct Shell<'a> {
    pub(crate) conf: Configuration,
    pub(crate) files: Resolver,
    pub(crate) streams: Streams<'a>,
    /// The running command's name, with no dash.
    name: &'static str,
    pub(crate) has_failed: bool,
    /// The first failure to print. A command that changes files goes on all the same.
    output_error: Option<io::Error>,
    /// The folders whose lists of names must be synced before the command ends.
    unsynced: BTreeSet<Path>,
}

impl<'a> Shell<'a> {
    /// A shell whose paths are those of `files`.
    pub fn new(conf: Configuration, files: Resolver, streams: Streams<'a>) -> Self {
        Self { conf, files, streams, name: "", has_failed: false, output_error: None, unsynced: BTreeSet::new() }
    }

    /// Runs a command such as `["-ls", "/"]`. The status is 0, or 1 if any path failed, or 255 for wrong usage.
    pub fn run(&mut self, args: &[String]) -> u8 {
        let Some((name, args)) = args.split_first() else {
            self.message(commands::summary());
            return MISUSED;
        };
        match commands::find(name) {
            Ok(command) => self.execute(command, args),
            Err(problem) => {
                self.message(format_args!("{name}: {problem}\n{}", commands::summary()));
                MISUSED
            }
        }
    }

    fn execute(&mut self, command: &Command, args: &[String]) -> u8 {
        (self.name, self.has_failed) = (command.name, false);
        let outcome = (command.run)(self, args);
        let outcome = self.absorb(outcome);
        self.sync_folders();
        self.flush();
        let output_error = self.output_error.take().filter(|e| e.kind() != ErrorKind::BrokenPipe);
        match outcome.and(output_error.map_or(Ok(()), |e| Err(Fault::Output(e)))) {
            Ok(()) => {}
            Err(Fault::Usage(problem)) => {
                self.message(format_args!("-{}: {problem}\n{}", command.name, command.usage()));
                return MISUSED;
            }
            Err(Fault::Output(e)) if e.kind() == ErrorKind::BrokenPipe => {
                self.fail("Unable to write to output stream.")
            }
            Err(Fault::Output(e)) => self.fail(format_args!("Unable to write to output stream: {e}")),
            Err(Fault::Path(problem)) => self.fail(problem),
        }
        self.has_failed.into()
    }

    /// Prints a line of the command's result.
    pub(crate) fn print(&mut self, line: impl Display) {
        self.print_part(format_args!("{line}\n"));
    }

    pub(crate) fn print_part(&mut self, text: impl Display) {
        if self.output_error.is_none() {
            self.output_error = write!(self.streams.output, "{text}").err();
        }
    }

    fn flush(&mut self) {
        if self.output_error.is_none() {
            self.output_error = self.streams.output.flush().err();
        }
    }

    /// Prints a line on standard error.
    pub(crate) fn message(&mut self, line: impl Display) {
        self.flush();
        // There is nowhere to report that standard error is closed.
        let _ = self.streams.errors.write_all(format!("{line}\n").as_bytes());
    }

    pub(crate) fn warn(&mut self, problem: impl Display) {
        self.message(format!("{}: {problem}", self.name));
    }

    fn fail(&mut self, problem: impl Display) {
        self.has_failed = true;
        self.warn(problem);
    }

    /// Reports the failure of one path, so that the command can go on. Other faults pass through.
    pub(crate) fn absorb(&mut self, outcome: Outcome) -> Outcome {
        let Err(Fault::Path(problem)) = outcome else { return outcome };
        self.fail(problem);
        Ok(())
    }

    /// What each pattern stands for. One that matches nothing is reported and left out.
    pub(crate) fn expand(&mut self, patterns: &[String]) -> Outcome<Vec<Item>> {
        let mut items = Vec::new();
        for pattern in patterns {
            let found = Item::glob(&self.files, pattern).and_then(|found| match found.is_empty() {
                true => Err(Fault::not_found(pattern)),
                false => Ok(found),
            });
            self.absorb(found.map(|found| items.extend(found)))?;
        }
        Ok(items)
    }

    /// Calls `action` on each item, whether or not the ones before it failed.
    pub(crate) fn each_of(&mut self, items: &[Item], mut action: impl FnMut(&mut Self, &Item) -> Outcome) -> Outcome {
        items.iter().try_for_each(|item| {
            let outcome = action(self, item);
            self.absorb(outcome)
        })
    }

    /// Calls `action` on all that `patterns` match. A path that does not exist is reported instead.
    pub(crate) fn each(&mut self, patterns: &[String], mut action: impl FnMut(&mut Self, &Item) -> Outcome) -> Outcome {
        let items = self.expand(patterns)?;
        self.each_of(&items, |shell, item| item.status().and_then(|_| action(shell, item)))
    }

    /// What a folder holds. An entry that cannot be used, such as a broken link, is reported and left out.
    pub(crate) fn children(&mut self, folder: &Item) -> Outcome<Vec<Item>> {
        let mut items = Vec::new();
        for child in folder.children()? {
            self.absorb(child.map(|child| items.push(child)))?;
        }
        Ok(items)
    }

    /// Calls `action` on `item`, and then on what it holds if that returned true, and so on down.
    pub(crate) fn walk(&mut self, item: &Item, action: &mut dyn FnMut(&mut Self, &Item) -> Outcome<bool>) -> Outcome {
        if !action(self, item)? || !item.is_dir() {
            return Ok(());
        }
        let children = self.children(item)?;
        self.each_of(&children, |shell, child| shell.walk(child, action))
    }

    /// Notes that the name `path` was made or removed.
    pub(crate) fn changed(&mut self, path: &Path) {
        self.unsynced.extend(path.parent());
    }

    fn sync_folders(&mut self) {
        let mut folders: Vec<_> = mem::take(&mut self.unsynced).into_iter().collect();
        for error in
            howdah_fs::in_parallel(&mut folders, |folder| folder.sync_dir()).into_iter().filter_map(Result::err)
        {
            // The same command may have gone on to remove the folder.
            if error.kind() != ErrorKind::NotFound {
                self.fail(error);
            }
        }
    }
}
