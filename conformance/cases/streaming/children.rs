//! What a child's exit status and its use of the pipes do to the job.

use super::{COUNT_LINES, script};
use crate::check;
use crate::rig::input::numbered;

#[test]
fn exit_status() {
    check("streaming/exit-status", |s| {
        s.file("in", "kept\n");
        let job = r#"-input in -mapper "sh -c 'cat; exit 3'" -numReduceTasks 0"#;
        s.stream(&format!("{job} -output failed"));
        s.says("subprocess failed with code 3");
        s.says("Streaming Command Failed!");
        s.exists("failed/_SUCCESS");
        s.stream_and_show(&format!("-D stream.non.zero.exit.is.failure=false {job} -output out"));
        s.stream(r#"-input in -output reducer -mapper cat -reducer "sh -c 'cat; exit 4'""#);
        s.says("subprocess failed with code 4");
        s.stream(r#"-input in -output combiner -mapper cat -combiner "sh -c 'cat; exit 5'""#);
        s.says("subprocess failed with code 5");
    });
}

/// A child may write more than a pipe holds to standard error, or to standard output, before it reads anything.
#[test]
fn full_pipes() {
    check("streaming/full-pipes", |s| {
        script(s, "noisy", "awk 'BEGIN { while (n++ < 50000) print n }' >&2; exec awk 'END { print NR }'");
        script(s, "eager", "awk 'BEGIN { while (n++ < 100000) print n }'; exec cat");
        s.file("in", numbered("", 100_000));
        s.stream_and_show("-files src/noisy -input in -output loud -mapper noisy -numReduceTasks 0");
        s.stream_and_show(&format!("-files src/eager -input in -output early -mapper eager -reducer {COUNT_LINES}"));
    });
}

/// A mapper that ends before a large input does fails the job, since records were never read.
#[test]
fn mapper_stops_reading() {
    check("streaming/mapper-stops-reading", |s| {
        s.file("small", numbered("", 3));
        s.stream_and_show("-input small -output out -mapper 'sed 1q' -numReduceTasks 0");
        s.file("large", numbered("", 1_000_000));
        s.stream("-input large -output failed -mapper 'sed 1q' -numReduceTasks 0");
        s.exists("failed/_SUCCESS");
    });
}

/// It is started and its exit status counts, but what it prints is dropped. A mapper's output is kept.
#[test]
fn reducer_without_input() {
    check("streaming/reducer-without-input", |s| {
        s.file("empty", "");
        s.stream_and_show(&format!("-input empty -output out -mapper cat -reducer {COUNT_LINES}"));
        s.stream("-input empty -output failed -mapper cat -reducer false");
        s.stream_and_show(&format!("-input empty -output maps -mapper {COUNT_LINES} -numReduceTasks 0"));
        s.file("one", "only\n");
        s.stream_and_show(&format!("-input one -output three -mapper cat -reducer {COUNT_LINES} -numReduceTasks 3"));
    });
}

/// Differs on purpose: Hadoop leaves the parts of the tasks that passed, which look like a result and block the re-run.
#[test]
fn rerun_after_failure() {
    check("streaming/rerun-after-failure", |s| {
        script(s, "picky", r#"read first; cat; test "$first" != bad"#);
        s.file("in/good", numbered("", 3));
        s.file("in/poison", "bad\n");
        s.stream_and_show("-files src/picky -input in -output out -mapper picky -numReduceTasks 0");
        s.stream("-input in -output out -mapper cat -numReduceTasks 0");
    });
}

/// `reporter:` lines on standard error add to counters across tasks. A malformed one does no harm.
#[test]
fn counters() {
    check("streaming/counters", |s| {
        let lines = ["ripe apples,2", "ripe apples,3", "bruised,-1", "pears,green,1", "plums,many"];
        let reports = lines.map(|line| format!("echo 'reporter:counter:Orchard,{line}' >&2\n")).concat();
        script(s, "report", &format!("echo 'reporter:status:warming up' >&2\n{reports}exec cat"));
        s.file("in/1", "a\nb\n");
        s.file("in/2", "a\n");
        s.stream_and_show("-files src/report -input in -output out -mapper report -reducer report");
        s.counters(&["ripe apples", "bruised", "pears", "plums", "Reduce input records"]);
        s.stream("-D stream.stderr.reporter.prefix=other: -files src/report -input in -output quiet -mapper report");
        s.counters(&["ripe apples"]);
    });
}
