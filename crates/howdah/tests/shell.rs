//! `hbase shell` as a process: its options, its store, and its pipes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tempfile::TempDir;

fn shell(work: &TempDir, args: &[&str], input: &str) -> Command {
    fs::write(work.path().join("input"), input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_howdah"));
    command.args(["hbase", "shell"]).args(args).current_dir(work).stdin(File::open(work.path().join("input")).unwrap());
    command.env("HOWDAH_HOME", work.path().join("home")).env_remove("HADOOP_CONF_DIR").env_remove("HBASE_CONF_DIR");
    command
}

/// The exit status, and both outputs.
fn run(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_script_gets_its_arguments_and_a_later_shell_sees_its_writes() {
    let work = TempDir::new().unwrap();
    fs::write(work.path().join("points"), "\u{FEFF}m\r \r\n\\x80\n\n").unwrap();
    let script = "create 't', 'f', SPLITS_FILE => 'points'\nput 't', 'r', 'f:q', ARGV[0], 1500\nexit 3\n";
    fs::write(work.path().join("job.rb"), script).unwrap();
    assert_eq!(run(&mut shell(&work, &["job.rb", "-n"], "truncate 't'")).0, 3);

    let (status, output) = run(shell(&work, &["-n"], "get 't', 'r'\nget_splits 't'").env("TZ", "EST5"));
    assert!(status == 0 && output.contains("timestamp=1969-12-31T19:00:01.500, value=-n\n"), "{output}");
    assert!(output.contains("splits = 3\nm\n\\x80\n"), "{output}");
    let (_, output) = run(&mut shell(&work, &["-D", "hbase.shell.timestamp.format.epoch=true"], "get 't', 'r'"));
    assert!(output.contains("timestamp=1500,"), "{output}");
}

#[test]
fn a_script_whose_lines_end_in_cr_is_not_taken_for_one_comment() {
    let (status, output) = run(&mut shell(&TempDir::new().unwrap(), &["-n"], "# Set-up\rcreate 't', 'f'\r"));
    assert!(status == 1 && output.contains("end in CR alone"), "{output}");
}

#[test]
fn kerberos_or_a_bad_argument_is_refused_before_anything_runs() {
    let work = TempDir::new().unwrap();
    for (argument, phrase) in
        [("-Dkey", "-D needs KEY=VALUE"), ("--fast", "--fast is not an option"), ("absent.rb", "cannot read absent.rb")]
    {
        let (status, output) = run(&mut shell(&work, &[argument], "create 't', 'f'"));
        assert!(status != 0 && output.contains(phrase), "{output}");
    }
    let secured = ["-Dhbase.zookeeper.quorum=127.0.0.1:0", "-Dhbase.security.authentication=kerberos"];
    let (status, output) = run(&mut shell(&work, &secured, "create 't', 'f'"));
    assert!(status != 0 && output.contains("Kerberos is not supported"), "{output}");
    assert!(!work.path().join("home/tables").exists());
}

#[test]
fn a_quorum_that_does_not_answer_is_an_error_and_not_the_embedded_store() {
    let (work, listener) = (TempDir::new().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let setting = format!("<property><name>hbase.zookeeper.quorum</name><value>{address}</value></property>");
    fs::write(work.path().join("hbase-site.xml"), format!("<configuration>{setting}</configuration>")).unwrap();
    let create = |args| run(shell(&work, args, "create 't', 'f'").env("HBASE_CONF_DIR", work.path()));
    let (status, output) = create(&["-n"]);
    assert!(status == 1 && output.contains(&format!("cannot reach HBase (ZooKeeper at {address}")), "{output}");
    assert!(!work.path().join("home/tables").exists());
    assert_eq!(create(&["-n", "-Dhbase.zookeeper.quorum="]).0, 0);
}

#[test]
fn an_open_shell_answers_each_line_at_once_and_sees_other_shells() {
    let work = TempDir::new().unwrap();
    let mut open = shell(&work, &["-n"], "").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (open.stdin.take().unwrap(), BufReader::new(open.stdout.take().unwrap()).lines());
    let mut value_of = |statement: &str| {
        writeln!(input, "{statement}").unwrap();
        output.by_ref().map(Result::unwrap).find(|line| line.starts_with("=> ")).unwrap()
    };
    assert_eq!(value_of("create 't', 'f'; count 't'"), "=> 0");
    assert_eq!(run(&mut shell(&work, &["-n"], "put 't', 'r', 'f:q', 'v'")).0, 0);
    assert_eq!(value_of("count 't'"), "=> 1");
    drop(input);
    assert!(open.wait().unwrap().success());
}

#[test]
fn a_reader_that_leaves_ends_the_shell_quietly() {
    let work = TempDir::new().unwrap();
    let mut child = shell(&work, &[], "loop { puts 1 }").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &b""[..]));
}
