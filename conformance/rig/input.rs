//! Inputs too long to write out, and options that several cases share.

use std::io::Write;

use bzip2::write::BzEncoder;
use flate2::write::{GzEncoder, ZlibEncoder};

/// The codecs that Hadoop has without its native library, as their class names begin.
pub const CODECS: [&str; 5] = ["Default", "Gzip", "BZip2", "Snappy", "Lz4"];

/// The options that compress a job's output with one of [`CODECS`].
pub fn compressed_with(codec: &str) -> String {
    let key = "mapreduce.output.fileoutputformat.compress";
    format!("-D {key}=true -D {key}.codec=org.apache.hadoop.io.compress.{codec}Codec")
}

/// The options for so many reducers, and for splits of so many bytes.
pub fn layout(reducers: usize, split_bytes: usize) -> String {
    format!("-D mapreduce.job.reduces={reducers} -D fs.local.block.size={split_bytes}")
}

/// Seeded choices. The answers depend on their sequence, so it is spelled out: a crate's may change with its version.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Lines of up to 11 words, some common and most rare, some long, some not ASCII, with every kind of line end.
pub fn prose(seed: u64, lines: usize) -> String {
    const SYLLABLES: [&str; 12] = ["a", "to", "ra", "Mi", "shen", "7", "é", "海", "🐘", "ｚ", "-", "quartermaster"];

    let mut dice = Dice(seed);
    let mut below = |bound| dice.below(bound);
    let mut text = String::new();
    for _ in 0..lines {
        for place in 0..below(12) {
            if place > 0 {
                text += [" ", " ", " ", "\t", "  "][below(5)];
            }
            text.extend((0..=below(5)).map(|_| SYLLABLES[below(SYLLABLES.len())]));
        }
        text += ["\n", "\n", "\r\n", "\r"][below(4)];
    }
    text
}

/// A line for each number from 1 to `count`, after `prefix`.
pub fn numbered(prefix: &str, count: usize) -> String {
    (1..=count).map(|number| format!("{prefix}{number}\n")).collect()
}

pub fn gzip(plain: impl AsRef<[u8]>) -> Vec<u8> {
    fed(GzEncoder::new(Vec::new(), Default::default()), plain).finish().unwrap()
}

pub fn deflate(plain: impl AsRef<[u8]>) -> Vec<u8> {
    fed(ZlibEncoder::new(Vec::new(), Default::default()), plain).finish().unwrap()
}

/// Its blocks hold 100 kB, the least that the format allows.
pub fn bzip2(plain: impl AsRef<[u8]>) -> Vec<u8> {
    fed(BzEncoder::new(Vec::new(), bzip2::Compression::fast()), plain).finish().unwrap()
}

fn fed<W: Write>(mut encoder: W, plain: impl AsRef<[u8]>) -> W {
    encoder.write_all(plain.as_ref()).unwrap();
    encoder
}
