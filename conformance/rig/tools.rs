//! Scripts that mix `hbase shell` with HBase's tools.
//!
//! A line `tool 'CLASS ARGS'` runs a tool, and prints `ok` or `failed`. `WORK` stands for a folder of the script's own.
//! Real HBase runs the whole script in its shell's JVM, since a JVM for each tool would take several times as long.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::{Howdah, Transcript, shell};

/// `hbase` with its tables in `state`.
pub fn howdah(state: &Path) -> Command {
    let mut howdah = Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), state);
    howdah.env_remove("HBASE_CONF_DIR").arg("hbase");
    howdah
}

pub fn on_howdah(script: &str) -> Transcript {
    let (state, work) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    run(|| howdah(state.path()), script, work.path())
}

pub fn run(hbase: impl Fn() -> Command, script: &str, work: &Path) -> Transcript {
    let tool = |line: &str| Some(line.strip_prefix("tool '")?.strip_suffix('\'')?.replace("WORK", work.to_str()?));
    let (lines, mut all) = (script.lines().collect::<Vec<_>>(), Transcript { text: String::new(), log: String::new() });
    for lines in lines.chunk_by(|a, b| tool(a).is_none() && tool(b).is_none()) {
        let part = match tool(lines[0]) {
            Some(words) => {
                let output = hbase().args(format!("org.apache.hadoop.hbase.{words}").split(' ')).output().unwrap();
                let text = format!("> {}\n{}\n", lines[0], if output.status.success() { "ok" } else { "failed" });
                Transcript { text, log: String::from_utf8_lossy(&output.stderr).chars().take(300).collect() }
            }
            None => shell::run(&mut hbase(), &(lines.join("\n") + "\n")),
        };
        all.text += &part.text;
        all.log += &part.log;
    }
    without_values(all)
}

/// Leaves out the value that the shell shows after some commands.
pub fn without_values(Transcript { text, log }: Transcript) -> Transcript {
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("=> "));
    Transcript { text: lines.flat_map(|line| [line, "\n"]).collect(), log }
}
