//! Each program in `examples/`, on threads and with each task in a process of its own.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Runs an example with each executor in a folder that holds `files`. Returns its parts, joined, and its log.
fn run(example: &str, files: &[(&str, &[u8])], args: &str) -> (String, String) {
    let program = env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join(example);
    assert!(program.exists(), "`cargo test` builds {} unless it is told to build only some targets", program.display());
    let [threads, processes] = ["threads", "processes"].map(|executor| {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let output = Command::new(&program)
            .args(["-D", &format!("howdah.executor={executor}"), "-D", "fs.local.block.size=16"])
            .args(args.split(' '))
            .current_dir(&folder)
            .env("HOWDAH_HOME", folder.path().join("home"))
            .env_remove("HADOOP_CONF_DIR")
            .output()
            .unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{log}");
        assert_eq!(names(folder.path()).len(), files.len() + 2, "only the home and the output are new");
        let out = folder.path().join("out");
        let parts: Vec<_> =
            names(&out).into_iter().map(|name| (fs::read_to_string(out.join(&name)).unwrap(), name)).collect();
        (parts, log)
    });
    assert_eq!(threads.0, processes.0);
    let records = |log: &str| {
        Vec::from_iter(log.lines().filter(|line| line.contains("Map") && line.contains("records=")).map(str::to_owned))
    };
    assert_eq!(records(&threads.1), records(&processes.1));
    (threads.0.into_iter().map(|(text, _)| text).collect(), processes.1)
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

const VERSE: (&str, &[u8]) = ("in", b"the tide came in\nthe tide went out\nthe end\n");

#[test]
fn word_count() {
    let expected = "end\t1\nin\t1\nout\t1\ntide\t2\nwent\t1\nthe\t3\ncame\t1\n";
    assert_eq!(run("word_count", &[VERSE], "-D mapreduce.job.reduces=3 in out").0, expected);
}

#[test]
fn word_count_classic() {
    for args in ["in out", "-D combine=true in out"] {
        assert_eq!(
            run("word_count_classic", &[VERSE], args).0,
            "came\t1\nend\t1\nin\t1\nout\t1\nthe\t3\ntide\t2\nwent\t1\n"
        );
    }
}

#[test]
fn visits() {
    let clicks = b"ida,5000,/cart\nomar,7,/\nida,90,/shoes\nida,30,/\nida,5100,/pay\n";
    assert_eq!(run("visits", &[("in", clicks)], "in out").0, "ida\t30\t/ /shoes\nida\t5000\t/cart /pay\nomar\t7\t/\n");
}

#[test]
fn join() {
    let files: [(_, &[u8]); 2] =
        [("customers", b"1\tIda\n2\tOmar\n3\tNoor\n"), ("orders", b"2,10\n1,2.5\n9,1\n2,0.25\n1,4\n")];
    let (text, log) = run("join", &files, "customers orders out");
    assert_eq!(text, "Ida\t6.5\nOmar\t10.25\nNoor\t0.0\n");
    assert!(log.contains("Unknown customers=1"));
}

#[test]
fn top_words() {
    let (text, log) = run("top_words", &[VERSE, ("list", b"the in\n")], "-files list#stop -D top=2 in out");
    assert_eq!(text, "tide\t2\ncame\t1\n");
    assert!(log.contains("Words left out=3"));
}

#[test]
fn sequence_to_text() {
    let job = |_: &howdah_mapreduce::JobConf| {
        use howdah_mapreduce::prelude::*;
        let map = |offset: i64, line: &[u8], out: &mut Context<f64, Bytes>| out.write(offset as f64 * 1e7, line);
        Ok(Job::input(TextInputFormat).map(map).output(SequenceFileOutputFormat))
    };
    let file = &howdah_mapreduce::testing::Test::new(job).input("hi\n\n").run().unwrap().files["part-m-00000"];
    assert_eq!(run("sequence_to_text", &[("in", file)], "in out").0, "0.0\t68 69\n3.0E7\t\n");
}
