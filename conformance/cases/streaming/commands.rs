//! The command line, and how a mapper's command is cut into words.

use super::script;
use crate::check;

/// Generic options such as `-D` count only at the front.
#[test]
fn usage() {
    check("streaming/usage", |s| {
        s.file("in", "x\n");
        for arguments in [
            "-input in -output out -mapper cat -D mapreduce.job.reduces=2",
            "-input in -mapper cat",
            "-output out -mapper cat",
            "-input in -output out -mapper cat -colour red",
            "-input in -output out -mapper cat extra",
            "-input in -output out -mapper cat -file absent.sh",
            "-files absent.sh -input in -output out -mapper cat",
            "-input in -output out -mapper cat -numReduceTasks many",
            "-input in -output out -mapper cat -partitioner NoSuchClass",
            "-input in -output out -mapper cat -inputformat NoSuchClass",
            "-input in -output failed -mapper no-such-program",
        ] {
            s.stream(arguments);
        }
        s.exists("out");
        s.stream_and_show("-Dmapreduce.job.reduces=2 -D made.up.key=1 -input in -output out -mapper cat");
        s.stream_and_show("-input in -output old -mapper cat -jobconf mapred.reduce.tasks=2");
    });
}

/// `|` and `$` are plain text, a quote ends a word, and an empty word vanishes.
#[test]
fn no_shell() {
    check("streaming/no-shell", |s| {
        script(s, "words", r#"cat >/dev/null; for word; do printf '[%s]\n' "$word"; done"#);
        s.file("in", "x\n");
        let mapper = r#""words -d',' \"two words\" 'say \"hi\"' '' \$HOME * back\\ slash | >f""#;
        s.stream_and_show(&format!("-files src/words -input in -output out -numReduceTasks 0 -mapper {mapper}"));
        s.stream("-input in -output piped -mapper 'cat | cat' -numReduceTasks 0");
    });
}
