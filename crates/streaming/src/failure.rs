//! What the user is told when a program fails.
//!
//! ```text
//! map task 3: subprocess failed with code 1
//!   command:   mapper.py
//!   input:     /data/log.txt, bytes 33554432 to 67108864
//!   cause:     the script is Python 2, and ran under Python 3; convert it, or run it with python2
//!   stderr:    ...
//!   reproduce: sh /home/ida/.local/share/howdah/streaming/job-Zx81/attempt_...sh
//! ```

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use howdah_mapreduce::conf::redact_url;
use howdah_mapreduce::{Error, Task};

use crate::child::Exit;
use crate::diagnosis;
use crate::launch::Launch;
use crate::settings::Role;

pub enum Trouble {
    CannotStart(io::Error),
    Exited(Exit),
    StoppedReading,
    Silent { timeout: Duration, has_exited: bool },
    BadOutput(Error),
}

/// What the program had been given.
pub enum Fed<'a> {
    /// All of it, or the records at its end.
    Bytes { chunks: Vec<&'a [u8]>, is_all: bool },
    /// This many lines of a file, from an offset.
    Lines { file: PathBuf, offset: u64, count: u64 },
}

pub struct Failure<'a> {
    pub role: Role,
    pub command: &'a str,
    pub launch: &'a Launch,
    pub trouble: Trouble,
    pub stderr: Vec<String>,
    pub fed: Fed<'a>,
}

impl Failure<'_> {
    /// Also leaves a script beside the task's folder, which runs the program again on the same input.
    pub fn report(&self, task: &Task) -> Error {
        let (role, number) = (self.role, task.number());
        let mut text =
            format!("the {role} of {} task {number} ", if task.split().is_some() { "map" } else { "reduce" });
        text += &match &self.trouble {
            Trouble::CannotStart(cause) => format!("cannot be started: {cause}"),
            Trouble::Exited(Exit::Code(code)) => format!("ended: subprocess failed with code {code}"),
            Trouble::Exited(Exit::Signal(signal)) => {
                format!("got signal {signal}: subprocess failed with code {}", 128 + signal)
            }
            Trouble::StoppedReading => "stopped reading before the end of its input".into(),
            Trouble::Silent { timeout, .. } => format!("timed out: it read and wrote nothing for {timeout:?}"),
            Trouble::BadOutput(cause) => format!("cannot be understood: {cause}"),
        };
        let mut add = |label: &str, value: &str| _ = write!(text, "\n  {label:10} {value}");
        add("command:", &redact_url(self.command));
        add(
            "input:",
            &match task.split() {
                Some(split) if split.len == 0 || split.origin.path().is_none() => split.origin.to_string(),
                Some(split) => format!("{}, bytes {} to {}", split.origin, split.start, split.end()),
                None => format!("the sorted records of part {number}"),
            },
        );
        for (n, line) in self.stderr.iter().enumerate() {
            add(if n == 0 { "stderr:" } else { "" }, line);
        }
        if let Some(cause) = diagnosis::cause(self.launch, &self.trouble, &self.stderr) {
            add("cause:", &cause);
        }
        if let Ok(script) = self.write_script() {
            add("reproduce:", &format!("sh {}", quoted(&script)));
        }
        Error::in_task(text)
    }

    fn write_script(&self) -> io::Result<PathBuf> {
        let Launch { words, folder, environment } = self.launch;
        let mut script =
            format!("# Runs the {} that failed, as its task did.\ncd {} || exit\n", self.role, quoted(folder));
        script += &match &self.fed {
            Fed::Lines { file, offset, count } => {
                format!("tail -c +{} {} | head -n {count} |\n", offset + 1, quoted(file))
            }
            Fed::Bytes { chunks, is_all } => {
                let input = folder.with_extension("input");
                fs::write(&input, chunks.concat())?;
                let note = if *is_all { "" } else { "# These are only the last records that it was given.\n" };
                format!("{note}cat {} |\n", quoted(&input))
            }
        };
        // A secret is taken from the environment of whoever runs the script. The last word is the shell's, so that it
        // can run a file that has no #! line.
        script += "env";
        for (name, value, _) in environment.iter().filter(|&(_, _, is_secret)| !is_secret) {
            script += &format!(" \\\n  {}", quoted(format!("{name}={value}")));
        }
        let words: Vec<_> = words.iter().map(|word| quoted(redact_url(&word.to_string_lossy()))).collect();
        let path = folder.with_extension("sh");
        fs::write(&path, format!("{script} \\\n  /bin/sh -c '\"$@\"' sh {}\n", words.join(" ")))?;
        Ok(path)
    }
}

/// As one word for a shell.
fn quoted(text: impl AsRef<Path>) -> String {
    shlex::Quoter::new().allow_nul(true).quote(&text.as_ref().to_string_lossy()).unwrap_or_default().into_owned()
}
