//! `teragen`, `terasort` and `teravalidate`.

use crate::check;
use crate::rig::Session;
use crate::rig::input::layout;

/// Generates `rows` rows and cuts them into three files in `folder`.
fn three_files(s: &mut Session, rows: usize, folder: &str) {
    s.example(&format!("teragen {rows} generated"));
    let bytes = s.read("generated/part-m-00000");
    for (number, third) in bytes.chunks(bytes.len() / 3).enumerate() {
        s.file(&format!("{folder}/part-m-{number:05}"), third);
    }
}

fn sort_and_validate(s: &mut Session, options: &str, name: &str) {
    s.example(&format!("terasort {options} rows {name}"));
    s.show(name);
    s.example(&format!("teravalidate {name} {name}-report"));
    s.show(&format!("{name}-report"));
}

#[test]
fn generated_rows() {
    check("jobs/teragen", |s| {
        for (arguments, folder) in [("2", "two"), ("1k", "thousand")] {
            s.example(&format!("teragen {arguments} {folder}"));
            s.show(folder);
        }
    });
}

/// Hadoop's local runner overrides the number of maps with 1, so there is one file.
#[test]
fn generated_by_three_maps() {
    check("jobs/teragen-maps", |s| {
        s.example("teragen -D mapreduce.job.maps=3 1000 rows");
        s.show("rows");
    });
}

#[test]
fn one_split() {
    check("jobs/terasort", |s| {
        s.example("teragen 5000 rows");
        s.show("rows");
        sort_and_validate(s, "-D mapreduce.job.reduces=1", "one");
        sort_and_validate(s, "-D mapreduce.job.reduces=3", "three");
    });
}

/// Six splits in three files, half of which begin in the middle of a row. Up to ten are all sampled.
#[test]
fn several_splits() {
    check("jobs/terasort-splits", |s| {
        three_files(s, 6000, "rows");
        sort_and_validate(s, &layout(1, 123_456), "one");
        sort_and_validate(s, &layout(3, 123_456), "three");
    });
}

/// Ten of the splits are sampled. The input is one file, since Hadoop takes several in the order of the disk's listing.
#[test]
fn more_than_ten_splits() {
    check("jobs/terasort-many-splits", |s| {
        s.example("teragen 10k rows");
        for (split_bytes, name) in [(77_777, "thirteen"), (40_000, "twenty-five")] {
            s.example(&format!("terasort {} rows {name}", layout(3, split_bytes)));
            s.show(name);
        }
    });
}

#[test]
fn small_sample() {
    check("jobs/terasort-small-sample", |s| {
        s.example("teragen 5000 rows");
        for (split_bytes, name) in [(1_000_000, "whole"), (123_456, "split")] {
            let options = layout(3, split_bytes);
            s.example(&format!("terasort {options} -D mapreduce.terasort.partitions.sample=23 rows {name}"));
            s.show(name);
        }
    });
}

/// `teravalidate` succeeds on unsorted rows, and reports each pair that is out of order, within a file or across two.
#[test]
fn disorder() {
    check("jobs/teravalidate-disorder", |s| {
        s.example("teragen 3 one");
        three_files(s, 9, "three");
        for name in ["one", "three"] {
            s.example(&format!("teravalidate {name} {name}-report"));
            // The errors are values of one key, which Hadoop gives in no set order.
            s.show_arranged(&format!("{name}-report"), |lines| lines.sort());
        }
    });
}

/// A file is validated whole and by one reducer, whatever the options ask for.
#[test]
fn validation_is_not_split() {
    check("jobs/teravalidate-splits", |s| {
        s.example("teragen 2000 rows");
        s.example(&format!("teravalidate {} rows report", layout(3, 50_000)));
        s.show_arranged("report", |lines| lines.sort());
    });
}
