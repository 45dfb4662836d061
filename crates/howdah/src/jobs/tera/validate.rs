//! `teravalidate`: reports the rows' checksum, and each place where they are out of order.

use howdah_mapreduce::ErrorKind;
use howdah_mapreduce::prelude::*;
use howdah_mapreduce::writable::Writable;

use super::{Rows, checksum};
use crate::jobs::Command;

const ERROR: &[u8] = b"error";
const CHECKSUM: &[u8] = b"checksum";

pub(in crate::jobs) fn drive(command: &Command, driver: &Driver, args: &[String]) -> Result<()> {
    // Alone among Hadoop's examples, this one exits with 1 on wrong usage.
    let [_, _] = args else { return Err(command.misused().with_kind(ErrorKind::Failed)) };
    let mut job = driver.job_with_paths(command.name, args)?;
    job.set_reducers(1).set("mapreduce.input.fileinputformat.split.minsize", i64::MAX);
    driver.run(&job).map(drop)
}

pub fn job(_: &JobConf) -> Result<Job> {
    Ok(Job::input(Rows).mapper(WithinFile::default).reducer(BetweenFiles::default).output(ConfiguredOutputFormat))
}

/// Checks the order of one file, and writes its first and last keys and its checksum.
#[derive(Default)]
struct WithinFile {
    name: String,
    /// Empty before the first row.
    last_key: Vec<u8>,
    checksum: u128,
}

impl Mapper for WithinFile {
    type KeyIn = Text;
    type ValueIn = Text;
    type KeyOut = Text;
    type ValueOut = Text;

    fn map(&mut self, key: &[u8], value: &[u8], out: &mut Context<Text, Text>) -> Result<()> {
        if self.last_key.is_empty() {
            self.name = out.task().split().and_then(|split| split.origin.path()).map_or("", |path| path.name()).into();
            out.write(format!("{}:begin", self.name).as_bytes(), key)?;
        } else if *key < *self.last_key {
            out.write(
                ERROR,
                format!("misorder in {} between {} and {}", self.name, hex(&self.last_key), hex(key)).as_bytes(),
            )?;
        }
        key.clone_into(&mut self.last_key);
        self.checksum += u128::from(checksum(key, value));
        Ok(())
    }

    fn cleanup(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        if self.last_key.is_empty() {
            return Ok(());
        }
        out.write(format!("{}:end", self.name).as_bytes(), &self.last_key)?;
        out.write(CHECKSUM, &self.checksum.to_be_bytes())
    }
}

/// Sees the files' first and last keys in the order of the files' names.
#[derive(Default)]
struct BetweenFiles {
    last: Option<(String, Vec<u8>)>,
}

impl Reducer for BetweenFiles {
    type KeyIn = Text;
    type ValueIn = Text;
    type KeyOut = Text;
    type ValueOut = Text;

    fn reduce(&mut self, subject: &[u8], mut values: Values<Text, Text>, out: &mut Context<Text, Text>) -> Result<()> {
        match subject {
            ERROR => values.try_for_each(|message| out.write(ERROR, &message.0)),
            CHECKSUM => {
                let total: u128 =
                    values.map(|sum| Ok(u128::from_be_bytes(sum.0[..].try_into()?))).sum::<Result<_>>()?;
                out.write(CHECKSUM, format!("{total:x}").as_bytes())
            }
            _ => {
                let (place, key) = (String::from_utf8_lossy(subject), values.next().unwrap_or_default().0);
                match self.last.replace((place.to_string(), key.clone())) {
                    Some((last_place, last_key)) if key < last_key => {
                        let places =
                            format!("  file {last_place} key {}\n  file {place} key {}", hex(&last_key), hex(&key));
                        out.write(ERROR, format!("bad key partitioning:\n{places}").as_bytes())
                    }
                    _ => Ok(()),
                }
            }
        }
    }
}

fn hex(key: &[u8]) -> String {
    let mut text = Vec::new();
    Bytes::print(key, &mut text);
    String::from_utf8_lossy(&text).into()
}
