//! A user's shell with a new home and a linked Howdah.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::hadoop::beside;

/// Every run is short, so the JVM is set to start quickly.
pub const JVM_OPTIONS: &str = "-XX:TieredStopAtLevel=1";

/// `build JAR CLASSPATH SOURCE...` compiles a jar, as the tutorials do.
const PRELUDE: &str = r#"
export HADOOP_HOME=$PWD/hadoop PATH=$PWD/hadoop/bin:$PATH
build() {
  javac -J-XX:TieredStopAtLevel=1 -nowarn -classpath "$2" -d "$1.classes" "${@:3}" && jar -cf "$1" -C "$1.classes" .
}
"#;

pub struct Place(TempDir);

impl Place {
    pub fn new() -> Self {
        let place = Self(TempDir::new().unwrap());
        place.ok("$HOWDAH link hadoop >&2");
        place
    }

    /// `$EXAMPLES` is `examples/java`, and `$PROGRAMS` is this folder.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("bash");
        shell.args(["-euc", &format!("{PRELUDE}{script}")]).current_dir(&self.0).stdin(Stdio::null());
        shell.env("HOWDAH", env!("CARGO_BIN_EXE_howdah")).env("HADOOP_OPTS", JVM_OPTIONS);
        shell.env("EXAMPLES", beside("../../examples/java")).env("PROGRAMS", beside("java"));
        isolate(&mut shell, self.0.path());
        shell
    }

    /// The standard output of a script that must succeed.
    pub fn ok(&self, script: &str) -> String {
        let output = self.shell(script).output().unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

/// Gives `command` a home in `state`. All such homes share the jars that were fetched and compiled.
pub fn isolate(command: &mut Command, state: &Path) {
    let (home, shared) = (state.join("home"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("java"));
    if !home.exists() {
        [&home, &shared].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        symlink(shared, home.join("java")).unwrap();
    }
    command.env("HOWDAH_HOME", home);
    for name in ["HADOOP_HOME", "HADOOP_CONF_DIR", "HADOOP_CLASSPATH", "HBASE_HOME", "HBASE_CONF_DIR"] {
        command.env_remove(name);
    }
}
