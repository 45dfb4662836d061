//! What a streaming job says when a program fails.

use crate::{Desk, Ran};

fn fail(desk: &Desk, options: &str) -> Ran {
    let ran = desk.run(&format!("howdah streaming {options} -input in -output out")).ends_with(1);
    assert!(!desk.path("out").exists());
    ran.says("Streaming Command Failed!")
}

/// Runs the command that a failure gives, and checks that the program fails alike.
fn reproduce(desk: &Desk, ran: &Ran, status: i32, stderr: &str) {
    let command = ran.log.lines().find_map(|line| line.trim().strip_prefix("reproduce: ")).unwrap();
    desk.run(&format!("{command} >/dev/null")).ends_with(status).says(stderr);
}

#[test]
fn a_failure_shows_the_command_the_input_the_stderr_and_how_to_repeat_it() {
    let picky = "#!/bin/sh\nawk -v word=\"$WORD\" '$1 == word { print \"choked on \" $1 >\"/dev/stderr\"; bad = 1 } END { exit 7 * bad }'";
    for (lines, role) in [(5, "-mapper"), (400_000, "-mapper"), (5, "-mapper cat -reducer")] {
        let desk = Desk::new();
        desk.file("in", (0..lines).map(|n| format!("w'{n}\n")).collect::<String>()).file("it's picky", picky);
        let ran = fail(&desk, &format!("-files \"it's picky#picky\" -cmdenv \"WORD=w'3\" {role} 'picky --fast'"));
        let ran =
            ran.says("subprocess failed with code 7").says("command:   picky --fast").says("stderr:    choked on w'3");
        let ran = ran.says(if role == "-mapper" { "/work/in, bytes 0 to " } else { "the sorted records of part 0" });
        reproduce(&desk, &ran, 7, "choked on w'3");
    }
}

#[test]
fn the_usual_causes_are_named() {
    for (name, script, cause) in [
        ("m.py", "#!/usr/bin/env python1\n", "names python1, which is not installed"),
        ("m.py", "#!/no/such/python\n", "names /no/such/python, which is not installed"),
        ("m.sh", "#!/usr/bin/env sh\r\ncat\r\n", "m.sh has Windows line ends"),
        ("m.sh", "#!/bin/sh\r\ncat\r\n", "m.sh has Windows line ends"),
        ("m.py", "# Counts.\nprint('a')\n", "m.py has no #! line, so the shell ran it and not Python"),
        ("m.py", "\u{feff}#!/usr/bin/env python3\nprint('a')\n", "byte order mark"),
        (
            "m.py",
            "#!/bin/sh\necho \"SyntaxError: Missing parentheses in call to 'print'.\" >&2; exit 1",
            "the script is Python 2",
        ),
        ("m.sh", "#!/bin/sh\nkill -9 $$", "subprocess failed with code 137"),
    ] {
        let desk = Desk::new();
        desk.file("in", "a\n").file(&format!("src/{name}"), script);
        fail(&desk, &format!("-file src/{name} -mapper {name}")).says(cause);
    }
    let desk = Desk::new();
    desk.file("in", "a\n").file("src/mapper.py", "").file("src/reducer.py", "").file("local.sh", "cat");
    for (options, cause) in [
        ("-mapper no-such-program", "there is no program `no-such-program`"),
        ("-mapper mapper.py", "mapper.py is not in the task's folder; ship it with -file"),
        ("-mapper local.sh", "local.sh is not executable"),
        ("-mapper 'cat | sort'", "no shell runs the command"),
        ("-mapper 'grep z'", "stream.non.zero.exit.is.failure"),
        ("-file src/reducer.py -file src/mapper.py", "add `-mapper mapper.py`"),
        ("-file src/mapper.py -reducer cat", "add `-mapper mapper.py`"),
        ("-mapper python3 mapper.py", "put a command with arguments in quotes"),
        ("-mapper cat -D a=b", "-D is a generic option, and must come before -mapper"),
        ("-mapper 'echo a' -io rawbytes", "ends in the middle of a record"),
    ] {
        fail(&desk, options).says(cause);
    }
}

#[test]
fn a_program_cannot_hang_the_job() {
    let desk = Desk::new();
    desk.file("in", "some words\n".repeat(100_000));
    let timeout = "-D mapreduce.task.timeout=300";
    fail(&desk, "-mapper 'head -1'").says("stopped reading before the end of its input");
    fail(&desk, "-mapper cat -reducer true").says("the reducer of reduce task 0 stopped reading");
    fail(&desk, &format!("{timeout} -mapper 'sleep 1000'")).says("timed out").says("mapreduce.task.timeout");
    fail(&desk, &format!("{timeout} -mapper \"sh -c 'cat; exec >&- 2>&-; sleep 1000'\"")).says("timed out");
    fail(&desk, "-D howdah.record.limit=1m -mapper 'cat /dev/zero'").says("over the limit of 1048576 bytes");
    desk.file("in", "a\n");
    fail(&desk, "-D mapreduce.task.timeout=2000 -mapper \"sh -c 'sleep 1000 & cat'\"")
        .says("holds its standard output open");
    desk.run("howdah streaming -input in -output out -mapper \"sh -c 'yes >&2 & cat'\" 2>/dev/null").ok();
}

#[test]
fn no_secret_is_shown_or_kept() {
    let desk = Desk::new();
    desk.file("in", "a\n");
    let ran = fail(
        &desk,
        "-D fs.s3a.secret.key=hush -cmdenv DB_PASSWORD=hush -cmdenv API_KEY=hush -mapper 'false ftp://me:hush@host/'",
    );
    assert!(!ran.log.contains("hush"), "{}", ran.log);
    desk.run("grep -rl hush \"$HOWDAH_HOME\"").ends_with(1);
}

#[test]
fn only_the_last_few_failures_are_kept() {
    let desk = Desk::new();
    desk.file("in", "a\n");
    (0..5).for_each(|_| _ = fail(&desk, "-mapper false"));
    desk.run("howdah streaming -input in -output out -mapper cat").ok();
    assert_eq!(desk.names("../home/streaming").len(), 3);
}
