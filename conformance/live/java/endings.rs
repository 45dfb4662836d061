//! However a job ends, it leaves no half output folder and no JVM.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::place::Place;

#[test]
fn an_exception_and_each_signal() {
    let place = Place::new();
    place.ok(r#"
        build trouble.jar "$(hadoop classpath)" $PROGRAMS/Trouble.java
        mkdir in local; echo fine >in/a; echo throw >in/b; echo wait >slow
        hadoop fs -put in slow ."#);
    let everything = "hadoop fs -ls -C; ls -A local";

    for output in ["out", "file://$PWD/local/out"] {
        let log = place.ok(&format!("hadoop jar trouble.jar Trouble in {output} 2>&1 || echo status $?"));
        for phrase in ["IllegalStateException: told to", "at Trouble$Obey.map(Trouble.java:", "/in/b", "status 1\n"] {
            assert!(log.contains(phrase), "{phrase}: {log}");
        }
        assert_eq!(place.ok(everything), "in\nslow\n");
    }

    for signal in [Signal::TERM, Signal::KILL] {
        let mut command = place.shell("exec hadoop jar trouble.jar Trouble slow out");
        let mut howdah = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut output, mut line) = (BufReader::new(howdah.stdout.take().unwrap()), String::new());
        output.read_line(&mut line).unwrap();
        assert_eq!(line, "waiting\n");
        kill_process(Pid::from_child(&howdah), signal).unwrap();
        assert_eq!(howdah.wait().unwrap().signal(), Some(signal.as_raw()));
        // The pipe ends when the JVM does. One that lived on would say so.
        output.read_to_string(&mut line).unwrap();
        assert_eq!(line, "waiting\n");
        place.ok("hadoop fs -test -e out && exit 1; true");
    }
    place.ok("hadoop jar trouble.jar Trouble in/a out");
    assert_eq!(place.ok(everything), "in\nout\nslow\n");
}
