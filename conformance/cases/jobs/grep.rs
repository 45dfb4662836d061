//! `grep` counts the matches of a Java regular expression, or of one group, and lists the commonest first.

use crate::check;
use crate::rig::input::{layout, numbered, prose};

/// Sorts each run of lines with the same count. Hadoop leaves those as its unstable sort happens to.
fn settle_ties(lines: &mut [&[u8]]) {
    let count = |line: &[u8]| line.iter().copied().take_while(u8::is_ascii_digit).collect::<Vec<_>>();
    lines.chunk_by_mut(|a, b| count(a) == count(b)).for_each(<[_]>::sort);
}

#[test]
fn matches_groups_and_look_behind() {
    check("jobs/grep", |s| {
        s.file(
            "in/access",
            "GET /home 200 GET /cart 404\n".repeat(3) + "GET /home 200\nPUT /book 500\nget /home 200\n",
        );
        s.example(r"grep in whole '[A-Z]+ /\w+'");
        s.show("whole");
        s.example(r"grep in group '/(\w+) (\d+)' 2");
        s.show("group");
        s.example(r"grep in behind '(?<=/)\w*(\w)\1\w*'");
        s.show("behind");
        s.example("grep in none DELETE");
        s.show("none");
    });
}

/// However many reducers count, one sorts. In Java `\w` is ASCII alone.
#[test]
fn several_splits() {
    check("jobs/grep-splits", |s| {
        s.file("in", prose(5, 10_000));
        for reducers in [1, 3] {
            s.example(&format!(r"grep {} in out{reducers} 'Mi\w+'", layout(reducers, 100_000)));
            s.show_arranged(&format!("out{reducers}"), settle_ties);
        }
    });
}

#[test]
fn tied_counts() {
    check("jobs/grep-ties", |s| {
        s.file("in", numbered("k", 40) + &numbered("k", 20) + &numbered("k", 3));
        s.example(r"grep in out 'k\d+'");
        s.show_arranged("out", settle_ties);
    });
}
