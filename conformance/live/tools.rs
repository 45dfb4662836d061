//! Python's Hadoop tools, unchanged, on the commands that `howdah link` makes. Their programs are in `tools/`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::exchange::succeed;
use crate::hadoop::{beside, installed};
use crate::rig::input::prose;
use crate::rig::{Howdah, Session};

/// A session with a linked Howdah in `hadoop`, and these files from `tools/`.
fn linked(programs: &[&str]) -> Session<'static> {
    let s = Session::new(&Howdah);
    succeed(&s, Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), &s.state()), "link hadoop");
    for name in programs {
        s.file(name, fs::read(beside("tools").join(name)).unwrap());
    }
    s
}

/// The tools' Python, with the variables that `howdah link` asks for, and a home of its own.
fn python(s: &Session) -> Command {
    let bin = installed("TOOLS_ENVIRONMENT").join("bin");
    let path = format!("{}:{}:{}", s.path("hadoop/bin").display(), bin.display(), env::var("PATH").unwrap());
    let mut command = Howdah::isolated(&bin.join("python"), &s.state());
    command.env("HADOOP_HOME", s.path("hadoop")).env("PATH", path).env("PYTHONUTF8", "1");
    command.env("HOME", s.state()).env("TMPDIR", s.state());
    command
}

/// mrjob's inline runner does not end a line at a lone CR.
fn text(seed: u64) -> String {
    prose(seed, 1000).replace('\r', "\n")
}

#[test]
fn mrjob_gives_the_results_of_its_inline_runner() {
    let s = linked(&["ranking.py", "run_ranking.py"]);
    s.file("a.txt", text(1));
    s.file("b.txt", text(2));
    let run = |runner| String::from_utf8(succeed(&s, python(&s), &format!("run_ranking.py -r {runner} a.txt b.txt")));
    let right = run("inline").unwrap();
    assert!(right.contains("('海', [3, ") && right.contains("('initials', 12)"), "{right}");
    assert_eq!(run("hadoop").unwrap(), right);
}

#[test]
fn a_luigi_pipeline_runs_and_resumes() {
    let s = linked(&["pipeline.py"]);
    let jar = "hadoop/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar";
    s.file("luigi.cfg", format!("[hadoop]\nstreaming-jar = {jar}\n[retcode]\ntask_failed = 1\nscheduling_error = 1\n"));
    let (text, mut counts) = (text(3), BTreeMap::new());
    text.split_whitespace().for_each(|word| *counts.entry(word).or_insert(0) += 1);
    let right: String = counts.iter().map(|(word, count)| format!("{word}\t{count}\n")).collect();

    // The second time there is nothing to upload, so only the stored counts can give the answer.
    s.file("text", &text);
    for _ in 0..2 {
        succeed(&s, python(&s), "-m luigi --module pipeline Fetch --source text --local-scheduler --log-level INFO");
        assert_eq!(fs::read_to_string(s.path("counts")).unwrap(), right);
        fs::remove_file(s.path("counts")).unwrap();
        s.file("text", "");
    }
}
