//! The steps of a streaming case.

use std::process::Command;

use super::{Session, digest};

/// A longer command line is noted by its start.
const LONGEST_COMMAND: usize = 1000;

impl Session<'_> {
    /// Runs `mapred streaming`. Notes its status and, if it succeeded, the counters that are not zero.
    pub fn stream(&mut self, arguments: &str) {
        let output = self.system.run_job(self.streaming(arguments));
        self.note_job(&arguments[..arguments.floor_char_boundary(LONGEST_COMMAND)], &output);
    }

    /// Like `stream`, in a process of its own with these variables.
    pub fn stream_with_variables(&mut self, variables: &[(&str, &str)], arguments: &str) {
        let output = self.streaming(arguments).envs(variables.iter().copied()).output().unwrap();
        self.note_job(arguments, &output);
    }

    /// Runs `stream`, and shows the folder named by `-output`.
    pub fn stream_and_show(&mut self, arguments: &str) {
        self.stream(arguments);
        self.show(arguments.split(' ').skip_while(|&word| word != "-output").nth(1).expect("an output folder"));
    }

    /// Notes the last job's value for each of these counters.
    pub fn counters(&mut self, names: &[&str]) {
        for name in names {
            let value = self.last_counters.get(*name).map_or(" is not reported".into(), |value| format!("={value}"));
            self.note(format!("{name}{value}"));
        }
    }

    /// Notes the visible files of a folder.
    pub fn show_names(&mut self, folder: &str) {
        self.note(self.visible(folder).join(" "));
    }

    /// Like `show`, with a line for each file.
    pub fn show_digests(&mut self, folder: &str) {
        for path in self.visible(folder) {
            let content = self.read(&path);
            self.note(format!("{path}: {} bytes, SHA-256 {:.16}", content.len(), digest(&content)));
        }
    }

    fn streaming(&self, arguments: &str) -> Command {
        self.prepare(self.system.streaming(&self.state()), arguments)
    }
}
