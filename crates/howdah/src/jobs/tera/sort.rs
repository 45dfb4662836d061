//! `terasort`. Its parts are Hadoop's, so it samples the keys exactly as Hadoop does.

use howdah_mapreduce::input::{InputFormat, Piece, Split};
use howdah_mapreduce::prelude::*;

use super::{KEY, ROW, Rows};
use crate::jobs::Command;

/// The first key of each part but the first, as numbers.
const CUTS: &str = "howdah.terasort.cuts";
const SIMPLE: &str = "mapreduce.terasort.simplepartitioner";
const SAMPLE_SIZE: &str = "mapreduce.terasort.partitions.sample";

pub(in crate::jobs) fn drive(command: &Command, driver: &Driver, args: &[String]) -> Result<()> {
    let [_, _] = args else { return Err(command.misused()) };
    let mut job = driver.job_with_paths(command.name, args)?;
    if job.reducers().map_err(Error::refused)? > 1 && !job.get_bool(SIMPLE, false).map_err(Error::refused)? {
        let cuts: Vec<String> = cuts(&job).map_err(Error::refused)?.iter().map(u128::to_string).collect();
        job.set(CUTS, cuts.join(","));
    }
    driver.run(&job).map(drop)
}

pub fn job(conf: &JobConf) -> Result<Job> {
    let rows = Job::input(Rows).identity();
    let rows = if conf.get_bool(SIMPLE, false)? {
        // Equal ranges of the keys' first three bytes.
        rows.partition_by(|key, parts| (number(key) >> (8 * (KEY - 3))) as u32 / (1u32 << 24).div_ceil(parts))
    } else {
        let cuts = conf.get_list(CUTS)?.iter().map(|cut| cut.parse()).collect::<Result<Vec<u128>, _>>()?;
        rows.partition_by(move |key, _| {
            let key = number(key);
            cuts.partition_point(|&cut| cut <= key) as u32
        })
    };
    Ok(rows.sorted().output(Rows))
}

fn number(key: &[u8]) -> u128 {
    key.iter().take(KEY).fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// Takes the first rows of up to ten splits, and cuts their sorted keys into equal shares.
fn cuts(conf: &JobConf) -> Result<Vec<u128>> {
    let mut splits = conf.splits(&Rows)?;
    if conf.get_bool("mapreduce.terasort.use.terascheduler", true)? {
        // Hadoop puts the splits for one machine's four slots first, and the others backwards.
        splits.get_mut(4..).unwrap_or_default().reverse();
    }
    let sampled = conf.get_int("mapreduce.terasort.num.partitions", 10)?.min(splits.len()).max(1);
    let rows_each = (conf.get_int(SAMPLE_SIZE, 100_000usize)? / sampled).max(1);
    let mut keys = Vec::new();
    for split in splits.iter().step_by((splits.len() / sampled).max(1)).take(sampled) {
        sample(split, rows_each, conf, &mut keys)?;
    }
    keys.sort_unstable();

    // With fewer keys than parts, Hadoop refuses the job. Here some parts are empty.
    let parts = conf.reducers()?;
    let step = keys.len() as f32 / parts as f32;
    Ok((1..parts).filter_map(|part| keys.get((step * part as f32).round() as usize).copied()).collect())
}

fn sample(split: &Split, rows: usize, conf: &JobConf, keys: &mut Vec<u128>) -> Result<()> {
    let ((mut reader, _), mut piece, wanted) =
        (Rows.open(split, conf)?, Piece::default(), keys.len().saturating_add(rows));
    while keys.len() < wanted && reader.read(&mut piece, ROW * (wanted - keys.len()).min(10_000))? {
        keys.extend(piece.bytes.chunks(ROW).map(number));
    }
    Ok(())
}
