//! From the text of a command to a running program.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use rustix::io::Errno;

use crate::child::Child;
use crate::environment::Environment;

/// Cuts a command into words as Hadoop does. There is no shell: spaces part words, quotes keep spaces, a quote also ends
/// a word, empty words vanish, and nothing else is special.
pub fn words(command: &str) -> Vec<String> {
    let mut quote = None;
    let ends_word = |c: char| match quote {
        Some(open) if c == open => quote.take().is_some(),
        None if c == '\'' || c == '"' => quote.replace(c).is_none(),
        _ => quote.is_none() && c == ' ',
    };
    command.split(ends_word).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// What a task runs, and where.
pub struct Launch {
    /// The program, found, and then its arguments.
    pub words: Vec<PathBuf>,
    pub folder: PathBuf,
    pub environment: Environment,
}

impl Launch {
    /// `start` is the folder in which the job was started.
    pub fn new(words: &[String], folder: &Path, start: &Path, environment: Environment) -> Self {
        // Links in the task's folder stand for what is in the starting folder, but not for what is above it.
        let is_above = |word: &String| word.starts_with("../") && start.join(word).exists();
        let mut words: Vec<PathBuf> =
            words.iter().map(|word| if is_above(word) { start.join(word) } else { word.into() }).collect();
        if let Some(program) = words.first_mut() {
            let path = environment.get("PATH").map(Into::into).or_else(|| env::var_os("PATH")).unwrap_or_default();
            let on_path = env::split_paths(&path).map(|place| folder.join(place).join(&program));
            let found: Vec<_> =
                [folder.join(&program)].into_iter().chain(on_path).filter(|file| file.is_file()).collect();
            // With `-file src/a.py -mapper src/a.py`, only the shipped copy has been made executable.
            let copy = folder.join(program.file_name().unwrap_or_default());
            let is_copy =
                |copy: &&PathBuf| found.first().is_some_and(|file| fs::read(file).ok() == fs::read(copy).ok());
            let executable = found.iter().find(|file| is_executable(file));
            if let Some(file) = executable.or_else(|| Some(&copy).filter(is_copy)).or(found.first()) {
                file.clone_into(program);
            }
        }
        Self { words, folder: folder.into(), environment }
    }

    /// As with `execvp`, a file that is neither a binary nor has a `#!` line goes to the shell.
    pub fn spawn(&self, timeout: Option<Duration>) -> io::Result<Child> {
        let spawn = |program: &Path, args: &[PathBuf]| {
            let variables = self.environment.iter().map(|(name, value, _)| (name, value));
            let mut command = Command::new(program);
            Child::spawn(command.args(args).current_dir(&self.folder).envs(variables).env("PWD", &self.folder), timeout)
        };
        match &self.words[..] {
            [program, args @ ..] if program.is_absolute() => match spawn(program, args) {
                Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
                    spawn("/bin/sh".as_ref(), &self.words)
                }
                spawned => spawned,
            },
            _ => Err(Errno::NOENT.into()),
        }
    }
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_command_is_cut_as_hadoop_cuts_it() {
        let expected =
            ["words", "-d", ",", "two words", "say \"hi\"", "$HOME", "back\\", "slash", "|", "a\tb", "open "];
        assert_eq!(
            super::words("words -d',' \"two words\"  'say \"hi\"' '' $HOME back\\ slash | a\tb 'open "),
            expected
        );
    }
}
