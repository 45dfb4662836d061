//! One case on one system: an empty folder, the commands run in it, and what they showed.

mod streaming;

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use howdah_fs::codec::Codec;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{Counters, System};

/// The counters that follow from the input alone. The others depend on when a combiner or a spill ran.
const COUNTERS: [&str; 5] =
    ["Map input records", "Map output records", "Reduce input groups", "Reduce output records", "CHECKSUM"];

/// A longer file is noted by its size and digest.
const LONGEST_SHOWN: usize = 1000;

/// How much of each command's standard error a failed test prints.
const LOG_LINES: usize = 12;

/// What a case saw.
#[derive(Default)]
pub struct Transcript {
    /// The part that both systems must give alike.
    pub text: String,
    /// The end of each command's standard error, to explain a failure.
    pub log: String,
}

/// Paths are relative to the working folder of the case.
pub struct Session<'a> {
    system: &'a dyn System,
    scratch: TempDir,
    transcript: Transcript,
    last_errors: String,
    last_counters: Counters,
}

impl<'a> Session<'a> {
    pub fn new(system: &'a dyn System) -> Self {
        let scratch = TempDir::new().unwrap();
        let (transcript, last_errors, last_counters) = Default::default();
        let session = Self { system, scratch, transcript, last_errors, last_counters };
        session.folder("");
        fs::create_dir(session.state()).unwrap();
        session
    }

    pub fn run(system: &'a dyn System, case: impl Fn(&mut Self)) -> Transcript {
        let mut session = Self::new(system);
        case(&mut session);
        session.transcript
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.scratch.path().join("work").join(path)
    }

    /// A folder for the system's own files, outside the working folder.
    pub fn state(&self) -> PathBuf {
        self.scratch.path().join("state")
    }

    pub fn folder(&self, path: &str) {
        fs::create_dir_all(self.path(path)).unwrap();
    }

    pub fn file(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Sets a command to run in the working folder. `arguments` is split as a shell would, with nothing expanded.
    pub fn prepare(&self, mut command: Command, arguments: &str) -> Command {
        command.args(shlex::split(arguments).expect("closed quotes")).current_dir(self.path("")).stdin(Stdio::null());
        command
    }

    /// Runs a job of the examples jar. Notes its status and, if it succeeded, the counters that are not zero.
    pub fn example(&mut self, arguments: &str) {
        let output = self.run_example(self.system, arguments);
        self.note_job(arguments, &output);
    }

    /// Runs a job of the examples jar, and notes only whether it succeeded.
    pub fn example_outcome(&mut self, arguments: &str) {
        let output = self.run_example(self.system, arguments);
        self.note_command(arguments, &output);
        self.note(if output.status.success() { "succeeded" } else { "failed" });
    }

    /// Runs a job of the examples jar on any system, and notes nothing.
    pub fn run_example(&self, system: &dyn System, arguments: &str) -> Output {
        system.run_job(self.prepare(system.example(&self.state()), arguments))
    }

    fn note_job(&mut self, arguments: &str, output: &Output) {
        self.note_command(arguments, output);
        let Some(status) = output.status.code() else { panic!("{arguments}: {}", output.status) };
        self.note(format!("status {status}"));
        if status != 0 {
            return;
        }
        for (job, counters) in (1..).zip(self.system.counters(output)) {
            for name in COUNTERS {
                if let Some(value) = counters.get(name).filter(|&&value| value != 0) {
                    self.note(format!("job {job}: {name}={value}"));
                }
            }
            self.last_counters = counters;
        }
    }

    fn note_command(&mut self, arguments: &str, output: &Output) {
        self.note(format!("$ {arguments}"));
        self.last_counters.clear();
        self.last_errors = String::from_utf8_lossy(&output.stderr).into_owned();
        let lines: Vec<_> = self.last_errors.lines().collect();
        let ending = lines[lines.len().saturating_sub(LOG_LINES)..].join("\n");
        self.transcript.log += &format!("$ {arguments}\n{ending}\n");
    }

    /// Notes whether the last command's standard error has a phrase.
    pub fn says(&mut self, phrase: &str) {
        let verb = if self.last_errors.contains(phrase) { "says" } else { "does not say" };
        self.note(format!("{verb}: {phrase}"));
    }

    /// Notes whether a path exists.
    pub fn exists(&mut self, path: &str) {
        let verb = if self.path(path).exists() { "exists" } else { "does not exist" };
        self.note(format!("{path} {verb}"));
    }

    /// Notes the name and decoded content of each visible file in a folder.
    pub fn show(&mut self, folder: &str) {
        self.show_arranged(folder, |_| ());
    }

    /// Like `show`, for a file whose order is partly an accident: `arrange` settles the order of its lines.
    pub fn show_arranged(&mut self, folder: &str, arrange: impl Fn(&mut [&[u8]])) {
        self.exists(&format!("{folder}/_SUCCESS"));
        for path in self.visible(folder) {
            let content = self.read(&path);
            let mut lines: Vec<_> = content.split_inclusive(|&byte| byte == b'\n').collect();
            arrange(&mut lines);
            if content.len() > LONGEST_SHOWN {
                self.note(format!("{path}: {} bytes, SHA-256 {}", content.len(), digest(&lines.concat())));
            } else {
                self.note(format!("{path}: {} bytes", content.len()));
                lines.iter().for_each(|line| self.note(format!("  {}", line.escape_ascii())));
            }
        }
    }

    /// The paths in a folder that a job would take as input, in order. A missing folder has none.
    pub fn visible(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut paths: Vec<_> =
            names.filter(|name| !name.starts_with(['.', '_'])).map(|name| format!("{folder}/{name}")).collect();
        paths.sort();
        paths
    }

    /// A file's content, decoded if its extension names a codec.
    pub fn read(&self, path: &str) -> Vec<u8> {
        let mut source: Box<dyn Read + Send> = Box::new(File::open(self.path(path)).unwrap());
        if let Some(codec) = Codec::from_file_name(path) {
            source = codec.decoder(source).unwrap();
        }
        let mut content = Vec::new();
        source.read_to_end(&mut content).unwrap_or_else(|error| panic!("{path}: {error}"));
        content
    }

    fn note(&mut self, line: impl AsRef<str>) {
        self.transcript.text += line.as_ref();
        self.transcript.text.push('\n');
    }
}

fn digest(content: &[u8]) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}
