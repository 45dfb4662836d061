//! Ctrl-C and `kill -9`.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::{Desk, wait_until};

/// A job that has read some input and waits for more.
fn waiting_job(desk: &Desk) -> Child {
    let mut shell = desk.shell("exec howdah run sort -D howdah.memory=200k - out");
    let mut job = shell.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines: String = (0..50_000).map(|n| format!("{n}\n")).collect();
    job.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    job
}

fn end(mut job: Child, signal: Signal) {
    let _open_input = job.stdin.take();
    kill_process(Pid::from_child(&job), signal).unwrap();
    assert_eq!(job.wait().unwrap().signal(), Some(signal.as_raw()));
}

#[test]
fn an_interrupted_job_leaves_nothing() {
    for signal in [Signal::INT, Signal::TERM] {
        let desk = Desk::new();
        end(waiting_job(&desk), signal);
        assert_eq!(desk.names(""), [""; 0]);
        assert!(desk.run("howdah status").out.contains("killed"));
    }
}

#[test]
fn a_running_job_keeps_its_output_and_a_killed_one_does_not() {
    let desk = Desk::new();
    let job = waiting_job(&desk);
    assert!(desk.run("howdah status").out.contains("running"));
    desk.run("echo a | howdah run sort - out").ends_with(255);

    end(job, Signal::KILL);
    assert!(!desk.path("out").exists());
    desk.run("echo a | HOWDAH_HOME=$HOWDAH_HOME.other howdah run sort - out").ok();
    assert_eq!((desk.names(""), desk.read("out/part-r-00000")), (vec!["out".into()], "a\n".into()));
}

#[test]
fn any_later_command_reclaims_what_a_killed_job_left() {
    let desk = Desk::new();
    end(waiting_job(&desk), Signal::KILL);
    assert_eq!(desk.names("").len(), 1);
    assert!(desk.run("howdah status").out.contains("its process ended before the job did"));
    assert_eq!(desk.names(""), [""; 0]);
}

#[test]
fn no_child_survives_a_streaming_job() {
    // The last mapper ends the job itself, and leaves its own child behind.
    for signal in [Some(Signal::INT), Some(Signal::KILL), None] {
        let desk = Desk::new();
        let last = if signal.is_some() { "wait" } else { "cat" };
        let script = format!(
            "trap '' INT TERM HUP\nsleep 1000 >/dev/null &\necho $$ $! >\"$PIDS.new\"; mv \"$PIDS.new\" \"$PIDS\"\n{last}\n"
        );
        desk.file("in", "a\n").file("mapper", script);
        let command =
            "exec howdah streaming -input in -output out -file mapper -mapper mapper -cmdenv PIDS=\"$PWD/pids\"";
        let mut job = desk.shell(command).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| desk.path("pids").exists());
        match signal {
            Some(signal) => end(job, signal),
            None => assert!(job.wait().unwrap().success()),
        }
        // A process that nothing has waited for is listed with the state Z.
        let list = "for pid in $(cat pids); do cat /proc/$pid/stat || ps -o stat= -p $pid; done 2>/dev/null";
        wait_until(|| desk.run(list).out.lines().all(|line| line.contains('Z')));
        assert_eq!(desk.path("out").exists(), signal.is_none());
    }
}
