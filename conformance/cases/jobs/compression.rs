//! Compressed input and output. That each system reads the other's files is a live test.

use crate::check;
use crate::rig::input::{CODECS, bzip2, compressed_with, deflate, gzip, layout, numbered, prose};

/// The extension picks the codec. Joined gzip and bzip2 files are read to the end.
#[test]
fn input() {
    check("jobs/compressed-input", |s| {
        s.file("in/a.gz", [gzip("gzip first\n"), gzip("gzip second\n")].concat());
        s.file("in/b.bz2", [bzip2("bzip2 first\n"), bzip2("bzip2 second\n")].concat());
        s.file("in/c.deflate", deflate("deflate first\n"));
        s.file("in/d.gz.txt", "plain first\n");
        s.example("wordcount in out");
        s.show("out");
    });
}

/// Hadoop splits the bzip2 file and not the gzip file. Either way each line is read once.
#[test]
fn input_longer_than_a_split() {
    check("jobs/compressed-splits", |s| {
        s.file("in/a.gz", gzip(prose(3, 5_000)));
        s.file("in/b.bz2", bzip2(prose(4, 8_000)));
        s.example(&format!("wordcount {} in out", layout(3, 20_000)));
        s.show("out");
    });
}

#[test]
fn output_in_each_codec_and_back() {
    check("jobs/compressed-output", |s| {
        s.file("in", numbered("item", 60_000));
        s.example("wordcount in plain");
        s.show("plain");
        for codec in CODECS {
            s.example(&format!("wordcount {} in {codec}", compressed_with(codec)));
            s.show(codec);
        }
        s.example(&format!("wordcount {} again", CODECS.join(" ")));
        s.show("again");
    });
}

/// A gzip file that is cut short, has a wrong checksum or is not gzip at all fails the job.
#[test]
fn damaged_input() {
    check("jobs/damaged-input", |s| {
        let mut packed = gzip(numbered("", 50_000));
        s.file("short.gz", &packed[..packed.len() / 2]);
        let checksum = packed.len() - 8;
        packed[checksum] ^= 1;
        s.file("checksum.gz", packed);
        s.file("plain.gz", "plain text\n");
        for name in ["short", "checksum", "plain"] {
            s.example(&format!("wordcount {name}.gz {name}"));
            s.show(name);
        }
    });
}
