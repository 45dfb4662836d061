//! Jobs, as a user runs them from a shell.

mod dump;
mod interruption;
mod run;
mod streaming;
mod streaming_failures;
mod tables;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// An empty working folder, and a home of its own.
struct Desk(TempDir);

/// What a script printed.
struct Ran {
    status: Option<i32>,
    out: String,
    log: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::Builder::new().prefix("desk").tempdir().unwrap());
        fs::create_dir(desk.path("")).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// All the names in a folder, hidden ones too.
    fn names(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// A shell that runs `script` with `howdah` on its PATH.
    fn shell(&self, script: &str) -> Command {
        let binaries = PathBuf::from(env!("CARGO_BIN_EXE_howdah")).with_file_name("");
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", script])
            .current_dir(self.path(""))
            .env_clear()
            .env("HOWDAH_HOME", self.0.path().join("home"));
        shell.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        shell
    }

    fn run(&self, script: &str) -> Ran {
        let Output { status, stdout, stderr } = self.shell(script).output().unwrap();
        Ran {
            status: status.code(),
            out: String::from_utf8(stdout).unwrap(),
            log: String::from_utf8_lossy(&stderr).into(),
        }
    }
}

impl Ran {
    #[track_caller]
    fn ok(self) -> Self {
        self.ends_with(0)
    }

    #[track_caller]
    fn ends_with(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.log);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.log.contains(text), "`{text}` is not in:\n{}", self.log);
        self
    }
}

/// Waits for something that another process does. The limit only keeps a broken test from hanging.
#[track_caller]
fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
