//! Golden transcripts, and the ways in which a session ends.
//!
//! A file in `transcripts/` is what the shell prints when it is given the lines that follow the prompts there, less
//! the banner, the timings and the lines around an error. `UPDATE_TRANSCRIPTS=1` rewrites the files.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::{env, fs};

use howdah_fs::MemoryFs;
use howdah_shell::{Connection, Input, Options, Script, Shell};
use howdah_store::{Embedded, Error};

fn fresh() -> Connection {
    let folder = MemoryFs::new().path("/tables");
    Connection::new(move || Ok(Arc::new(Embedded::open(&folder, Default::default())?)))
}

/// The exit status, and the output.
fn run(connection: Connection, options: Options, script: Option<&str>, input: &str) -> (u8, String) {
    let mut output = Vec::new();
    let script = script.map(|text| Script {
        name: "job.rb".into(),
        input: Input::stream(text.as_bytes()),
        arguments: vec!["first".into()],
    });
    let status = Shell::new(connection, Input::stream(input.as_bytes()), &mut output, options).run(script).unwrap();
    (status, String::from_utf8(output).unwrap())
}

#[test]
fn transcripts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts");
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let right = fs::read_to_string(&file).unwrap();
        let typed = right.lines().filter_map(|line| Some(line.strip_prefix("hbase:")?.split_once(' ')?.1));
        // An answer to a question is not echoed, so it is written in a comment.
        let input: String = typed.map(|line| line.replace(" # answer: ", " # answer: \n") + "\n").collect();
        let options = Options { shows_epoch: true, user: "ada".into(), ..Options::default() };
        let (_, output) = run(fresh(), options, None, &input);

        let mut answers = right.lines().filter_map(|line| Some(line.split_once(" # answer: ")?.1));
        let is_noise = |line: &str| line.is_empty() || line.starts_with("Took ") || line.starts_with("For usage");
        let found: String = (output.lines().skip_while(|line| !line.starts_with("hbase:")))
            .filter(|line| !is_noise(line))
            .flat_map(|line| {
                [line, line.ends_with(" # answer: ").then(|| answers.next()).flatten().unwrap_or(""), "\n"]
            })
            .collect();
        if env::var_os("UPDATE_TRANSCRIPTS").is_some() {
            fs::write(&file, &found).unwrap();
            continue;
        }
        let difference = right.lines().zip(found.lines()).find(|(right, found)| right != found);
        assert!(right == found, "{}: {difference:#?}", file.display());
    }
}

#[test]
fn a_strict_shell_stops_at_the_first_error_of_any_kind() {
    for mistake in ["count 'absent'", "scna 't'", "get 't' 1", "1 / 0", "2.times { drop 'absent' }", "break"] {
        for is_strict in [false, true] {
            let options = Options { is_strict, ..Options::default() };
            let (status, output) = run(fresh(), options, None, &format!("{mistake}\nputs 6 * 7"));
            assert!(output.contains("ERROR"), "{output}");
            assert_eq!((status, output.contains("\n42\n")), (is_strict.into(), !is_strict), "{output}");
        }
    }
}

#[test]
fn a_script_runs_first_and_shares_its_variables() {
    let (status, output) = run(fresh(), Options::default(), Some("\u{FEFF}a = ARGV[0]\r\n  nope"), "puts a\nexit 3\n1");
    assert!(output.contains("ERROR: job.rb, line 2, column 3: `nope`") && output.contains("\nfirst\n"), "{output}");
    assert_eq!((status, output.contains("=> 1")), (3, false));
}

#[test]
fn the_inside_of_a_refused_statement_never_runs() {
    for opening in ["def clean_up", "if false\n  x = ?", "[].each do |a; b|", "text = <<END"] {
        let (status, output) = run(fresh(), Options::default(), Some(&format!("{opening}\nputs 6 * 7\nend")), "");
        assert_eq!((status, output.contains("\n42\n")), (1, false), "{output}");
    }
}

#[test]
fn the_store_is_opened_only_for_a_command_that_needs_it() {
    let failing = || Connection::new(|| Err(Error::Io("no disk".into())));
    assert!(!run(failing(), Options::default(), None, "help\nversion\nhelp 'scan'").1.contains("ERROR"));
    assert!(run(failing(), Options::default(), None, "list").1.contains("ERROR: no disk"));
}

/// Calls a function when it is first handed a scan's row, and counts the rows.
struct Watcher<F>(F, usize);

impl<F: FnMut() -> io::Result<()>> Write for Watcher<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let rows = String::from_utf8_lossy(bytes).matches("column=").count();
        self.1 += rows;
        if rows > 0 { self.0().map(|()| bytes.len()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

const LONG_SCAN: &str = "create 't', 'f'; 500.times { |i| put 't', i, 'f:q', 'v' * 1000 }; scan 't'";

#[test]
fn a_scan_streams_and_stops_when_it_is_interrupted() {
    let options = Options::default();
    let interrupt = options.interrupt.clone();
    let press = || {
        interrupt.store(true, Ordering::Relaxed);
        Ok(())
    };
    let mut watcher = Watcher(press, 0);
    let status = Shell::new(fresh(), Input::stream(LONG_SCAN.as_bytes()), &mut watcher, options).run(None).unwrap();
    assert!(status == 130 && (1..100).contains(&watcher.1), "{status} after {} rows", watcher.1);
}

#[test]
fn output_that_cannot_be_written_ends_the_shell() {
    let closed = Watcher(|| Err(io::ErrorKind::BrokenPipe.into()), 0);
    let result = Shell::new(fresh(), Input::stream(LONG_SCAN.as_bytes()), closed, Options::default()).run(None);
    assert_eq!(result.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
}
