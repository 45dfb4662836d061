//! How bytes become lines, and lines become keys and values.

use super::{COUNT_LINES, blocks};
use crate::check;
use crate::rig::input::numbered;

#[test]
fn any_bytes_pass_and_sort_unsigned() {
    check("streaming/any-bytes", |s| {
        s.file(
            "in",
            b"na\xefve\t\xff\xfe\nnul\0in\tv\0v\n\
              Zebra\t1\napple\t2\n\xc3\xa9lan\t3\napple pie\t4\n10\t5\n9\t6\napple\x01\t7\n",
        );
        s.stream_and_show("-input in -output out -mapper cat -reducer cat");
    });
}

/// It is dropped at the start of a file only, and counts in the offsets.
#[test]
fn byte_order_mark() {
    check("streaming/byte-order-mark", |s| {
        s.file("in", "\u{feff}id\r\n7\n\u{feff}8\n");
        s.stream_and_show("-input in -output out -mapper cat -numReduceTasks 0");
        s.stream_and_show(
            "-D stream.map.input.ignoreKey=false -input in -output offsets -mapper cat -numReduceTasks 0",
        );
    });
}

/// CR, LF and CRLF each end a line: in a file, across a split's edge, and in a child's output. So does the last byte.
#[test]
fn line_ends() {
    check("streaming/line-ends", |s| {
        s.file("in", "north\r\nsouth\reast\n\r\nwest\r");
        s.stream_and_show("-input in -output plain -mapper cat -numReduceTasks 0");
        s.file("edge", "abcde\r\nfgh\r\nij\r\nkl\r\nmn\r\n");
        s.stream_and_show(&format!("{} -input edge -output split -mapper cat -numReduceTasks 0", blocks(6)));
        s.file("commas", "up,down\nleft,\n");
        s.stream_and_show(r#"-input commas -output child -mapper "tr , '\r'" -numReduceTasks 0"#);
        s.file("unended", "one\ntwo");
        s.stream_and_show(r#"-input unended -output joined -mapper "tr '\n' +" -numReduceTasks 0"#);
    });
}

/// A line with no tab is all key, and gains a tab on the way out. A blank line is a record.
#[test]
fn tab_added() {
    check("streaming/tab-added", |s| {
        s.file("in", "oak|12\nelm\t3\t4\n\nash\t\nfir \n");
        s.stream_and_show("-input in -output out -mapper cat -reducer cat");
        s.file("tabs", "\tno key\nyew\t\t\nbox\n");
        s.stream_and_show(r#"-input tabs -output seen -mapper cat -reducer "tr '\t' >""#);
    });
}

/// The mapper's, the reducer's and the file's separators are separate settings. A typed `\t` is two characters.
#[test]
fn separators() {
    check("streaming/separators", |s| {
        s.file("in", "fr,paris,2\nde,bonn,1\nuk\nit,rome\n");
        let comma = "-D stream.map.output.field.separator=,";
        s.stream_and_show(&format!("{comma} -input in -output tabbed -mapper cat -reducer cat"));
        s.stream_and_show(&format!(
            "{comma} -D stream.num.map.output.key.fields=2 -D stream.reduce.input.field.separator=: \
             -D stream.reduce.output.field.separator=, -D 'mapreduce.output.textoutputformat.separator= => ' \
             -input in -output four -mapper cat -reducer cat"
        ));
        s.stream_and_show(
            "-D stream.map.input.ignoreKey=false -D stream.map.input.field.separator=@ \
             -input in -output offsets -mapper cat -numReduceTasks 0",
        );
        s.file("escaped", "a\\tb\nc\td\n");
        s.stream_and_show(
            r"-D 'stream.map.output.field.separator=\t' -input escaped -output literal -mapper cat -numReduceTasks 0",
        );
    });
}

/// A line that starts on a split's edge belongs to the earlier split. A line longer than a split leaves one empty.
#[test]
fn split_edges() {
    check("streaming/split-edges", |s| {
        s.file("even", "mint\nsage\ndill\nbalm\n");
        s.file("long", "a\nrosemary-and-lemon-thyme\nb\nc\nd\n");
        for name in ["even", "long"] {
            s.stream_and_show(&format!("{} -input {name} -output {name}-out -mapper cat -reducer NONE", blocks(10)));
        }
    });
}

/// A small file is one split whatever is asked for, and splits are numbered largest first. The last split of a file
/// may be a tenth over the block size.
#[test]
fn split_counts() {
    check("streaming/split-counts", |s| {
        for (name, lines) in [("in/a", 3), ("in/b", 300), ("in/c", 30)] {
            s.file(name, numbered("", lines));
        }
        let count = format!("-mapper {COUNT_LINES} -reducer NONE");
        let asked = "-D mapreduce.job.maps=8 -D mapreduce.input.fileinputformat.split.maxsize=100";
        s.stream_and_show(&format!("{asked} -input in -output out {count}"));
        s.stream_and_show(&format!("{} -input in/b -output slop {count}", blocks(520)));
        s.stream_and_show(&format!("{} -D mapred.min.split.size=800 -input in/b -output raised {count}", blocks(520)));
    });
}
