//! `teragen`: the rows of the sort benchmark's generator.
//!
//! Row `n` comes from value `n + 1` of a 128-bit linear congruential sequence that starts at 0:
//!
//! ```text
//! 10 bytes   the value's highest bytes, which are the key
//!  2 bytes   00 11
//! 32 bytes   n, in hexadecimal digits
//!  4 bytes   88 99 AA BB
//! 48 bytes   the value's lowest twelve hexadecimal digits, each four times
//!  4 bytes   CC DD EE FF
//! ```

use howdah_mapreduce::input::{InputFormat, Inputs, Origin, Parser, Piece, PieceReader, Split};
use howdah_mapreduce::prelude::*;

use super::{KEY, ROW, Rows, checksum};
use crate::jobs::Command;

const ROWS: &str = "mapreduce.terasort.num-rows";

const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
const INCREMENT: u128 = 0x4a69_6d47_7261_7952_4950_2020_2020_2001;

pub(in crate::jobs) fn drive(command: &Command, driver: &Driver, args: &[String]) -> Result<()> {
    let [rows, output] = args else { return Err(command.misused()) };
    let unreadable = || Error::usage(format!("`{rows}` is not a number of rows, such as 5000, 10k, 10m, 1b or 1t"));
    let mut job = driver.job(command.name);
    job.set_output(output).set(ROWS, parse_rows(rows).ok_or_else(unreadable)?);
    driver.run(&job).map(drop)
}

fn parse_rows(text: &str) -> Option<u64> {
    let units = ["t", "b", "m", "k", ""].into_iter().zip([12, 9, 6, 3, 0]);
    let (number, zeros) = units.into_iter().find_map(|(unit, zeros)| Some((text.strip_suffix(unit)?, zeros)))?;
    number.parse::<u64>().ok()?.checked_mul(10u64.pow(zeros)).filter(|&rows| rows <= i64::MAX as u64 / ROW as u64)
}

pub fn job(_: &JobConf) -> Result<Job> {
    Ok(Job::input(Generator)
        .map(|key, value, out: &mut Context<Text, Text>| {
            out.count("org.apache.hadoop.examples.terasort.TeraGen$Counters", "CHECKSUM", checksum(key, value).into())?;
            out.write(key, value)
        })
        .output(Rows))
}

/// Makes the rows up. A split is the range of the bytes that its rows would have in one file.
struct Generator;

impl InputFormat for Generator {
    type Parser = Self;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        // Hadoop's local runner makes one map, whatever `mapreduce.job.maps` says. All threads share it here.
        let len = inputs.conf().get_int(ROWS, 0u64)? * ROW as u64;
        Ok(vec![Split { origin: Origin::Generated, start: 0, len, is_divisible: true }])
    }

    fn open(&self, split: &Split, _: &JobConf) -> Result<(Box<dyn PieceReader>, Self)> {
        Ok((Box::new(Counter { split: split.clone(), done: 0 }), Self))
    }
}

/// Hands out ranges of rows. A piece holds only their length, so that the threads make the rows and not the reader.
struct Counter {
    split: Split,
    done: u64,
}

impl PieceReader for Counter {
    fn read(&mut self, piece: &mut Piece, size: usize) -> Result<bool> {
        let len = (self.split.len - self.done).min(size.next_multiple_of(ROW) as u64);
        (piece.offset, piece.bytes) = (self.split.start + self.done, len.to_le_bytes().into());
        self.done += len;
        Ok(len > 0)
    }

    fn progress(&self) -> u64 {
        self.done
    }
}

impl Parser for Generator {
    type Key = Text;
    type Value = Text;

    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        let (first, count) = (piece.offset / ROW as u64, u64::from_le_bytes(piece.bytes[..].try_into()?) / ROW as u64);
        let mut random = random_after(first);
        (first..first + count).try_for_each(|number| {
            random = random.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
            let row = row(number, random);
            each(&row[..KEY], &row[KEY..])
        })
    }
}

/// The sequence's value after that many steps. Two steps of `a * x + c` are one of `a * a * x + (a + 1) * c`.
fn random_after(steps: u64) -> u128 {
    let (mut value, mut multiplier, mut increment) = (0u128, MULTIPLIER, INCREMENT);
    for bit in 0..u64::BITS - steps.leading_zeros() {
        if steps >> bit & 1 == 1 {
            value = value.wrapping_mul(multiplier).wrapping_add(increment);
        }
        increment = increment.wrapping_mul(multiplier.wrapping_add(1));
        multiplier = multiplier.wrapping_mul(multiplier);
    }
    value
}

fn row(number: u64, random: u128) -> [u8; ROW] {
    let digit = |value: u64, place: usize| b"0123456789ABCDEF"[(value >> (4 * place) & 15) as usize];
    let mut row = [b'0'; ROW];
    row[..KEY].copy_from_slice(&random.to_be_bytes()[..KEY]);
    row[10..12].copy_from_slice(&[0x00, 0x11]);
    for place in 0..16 {
        row[43 - place] = digit(number, place);
    }
    row[44..48].copy_from_slice(&[0x88, 0x99, 0xaa, 0xbb]);
    for place in 0..12 {
        row[92 - 4 * place..][..4].fill(digit(random as u64, place));
    }
    row[96..].copy_from_slice(&[0xcc, 0xdd, 0xee, 0xff]);
    row
}
