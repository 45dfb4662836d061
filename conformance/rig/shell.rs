//! Running a script through `hbase shell`, and keeping what both shells must print alike.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::{Howdah, Transcript};

/// Scripts search for these errors. The wording of any other is free.
const FIXED_ERRORS: &[&str] =
    &["ERROR: Unknown table", "ERROR: Table ", "ERROR: Unknown snapshot", "ERROR: wrong number"];

/// HBase adds this to every table.
const FILE_TRACKER: &str = "'hbase.store.file-tracker.impl' => 'DEFAULT'";

pub fn on_howdah(script: &str) -> Transcript {
    let state = TempDir::new().unwrap();
    let mut howdah = Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), state.path());
    run(howdah.env_remove("HBASE_CONF_DIR").arg("hbase"), script)
}

/// `hbase` is the command before the word `shell`.
pub fn run(hbase: &mut Command, script: &str) -> Transcript {
    let work = TempDir::new().unwrap();
    let input = work.path().join("input");
    fs::write(&input, script).unwrap();
    hbase.arg("shell").stdin(File::open(input).unwrap()).current_dir(&work).env("TZ", "UTC").env("LC_ALL", "C.UTF-8");
    let output = hbase.output().unwrap_or_else(|error| panic!("{hbase:?}: {error}"));
    let log: String = String::from_utf8_lossy(&output.stderr).chars().take(2000).collect();
    assert!(output.status.success(), "{hbase:?}: {}\n{log}", output.status);
    Transcript { text: tidy(script, &String::from_utf8_lossy(&output.stdout)), log }
}

fn tidy(script: &str, output: &str) -> String {
    let (mut kept, mut typed) = (Vec::<String>::new(), script.lines().peekable());
    let mut lines = output.lines().skip_while(|line| !line.starts_with("hbase:"));
    while let Some(line) = lines.next() {
        // After a table reference's method, HBase does not end this line.
        let line = line.strip_prefix("Took ").and_then(|rest| rest.rsplit_once(" seconds")).map_or(line, |rest| rest.1);
        // Within a block, HBase echoes some lines with no prompt.
        let line = line.strip_prefix("hbase:").and_then(|rest| rest.split_once(' ')).map_or(line, |rest| rest.1);
        let tidied = match line {
            "" => None,
            _ if typed.next_if_eq(&line).is_some() => Some(format!("> {line}")),
            _ if line.starts_with("ERROR") => {
                kept.pop_if(|heading| ["ROW  COLUMN+CELL", "COLUMN  CELL"].contains(&heading.as_str()));
                lines.find(|line| line.starts_with("For usage try"));
                Some(if FIXED_ERRORS.iter().any(|fixed| line.starts_with(fixed)) { line } else { "ERROR" }.into())
            }
            // The time at which a snapshot was taken.
            _ if line.ends_with(" +0000)") => line.rsplit_once(" (").map(|parts| parts.0.into()),
            _ if line.starts_with("{NAME => ") || line.contains("TABLE_ATTRIBUTES") => Some(settings(line)),
            _ => Some(line.into()),
        };
        kept.extend(tidied);
    }
    kept.join("\n") + "\n"
}

/// HBase lists settings in the order of a hash table. Each is kept with the name of the hash that it is in.
fn settings(line: &str) -> String {
    let (mut within, mut settings) = (Vec::new(), Vec::new());
    for part in line.trim_start_matches('{').split(", ") {
        let mut names: Vec<_> = part.trim_matches(['{', '}']).split(" => {").collect();
        let setting = names.pop().unwrap_or_default();
        within.extend(names);
        settings.extend((setting != FILE_TRACKER).then(|| [&within[..], &[setting]].concat().join(" ")));
        within.truncate(within.len().saturating_sub(part.matches('}').count()));
    }
    settings[1..].sort();
    settings.join(", ")
}
