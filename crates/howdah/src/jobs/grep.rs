//! `grep`: one job counts the matches, and a second orders them by their counts.

use howdah_mapreduce::prelude::*;
use howdah_regex::JavaRegex;

use super::Command;

const PATTERN: &str = "mapreduce.mapper.regex";
const GROUP: &str = "mapreduce.mapper.regexmapper..group";

pub(super) fn drive(command: &Command, driver: &Driver, args: &[String]) -> Result<()> {
    let ([_, output, pattern] | [_, output, pattern, _]) = args else { return Err(command.misused()) };
    let mut search = driver.job_with_paths("grep-search", &args[..2])?;
    let intermediate = driver.intermediate(output)?;
    let counts = intermediate.folder("counts");
    search.set_output(&counts.uri()).set_literal(PATTERN, pattern);
    search.set("mapreduce.output.fileoutputformat.compress", false);
    if let Some(group) = args.get(3) {
        search.set(
            GROUP,
            group.parse::<u32>().map_err(|_| Error::usage(format!("the group `{group}` is not a number")))?,
        );
    }
    driver.run(&search)?;
    driver.run(driver.job("grep-sort").add_input_path(&counts).set_output(output).set_reducers(1)).map(drop)
}

pub fn search(conf: &JobConf) -> Result<Job> {
    let (pattern, group) = (conf.require(PATTERN)?, conf.get_int(GROUP, 0)?);
    let regex = JavaRegex::new(&pattern).map_err(|cause| Error::new(cause).showing("pattern", pattern.as_bytes()))?;
    if group > regex.group_count() {
        return Err(Error::new(format!("there is no group {group}: the pattern has {}", regex.group_count())));
    }
    let absent =
        move || Error::new(format!("group {group} is not part of a match here; make it match the empty text too"));
    Ok(Job::input(TextInputFormat)
        .map(move |_, line, out: &mut Context<Text, i64>| {
            regex.for_each_match(line, group, |found| out.write(found.ok_or_else(absent)?, 1)).map_err(Error::new)?
        })
        .fold(|total, count| *total += count)
        .output(SequenceFileOutputFormat))
}

/// Matches with equal counts are in byte order. Hadoop leaves their order to chance.
pub fn sort(_: &JobConf) -> Result<Job> {
    Ok(Job::input(SequenceFileInputFormat::<Text, i64>::new())
        .map(|text, count, out: &mut Context<(Descending<i64>, Text), ()>| out.write((count, text), ()))
        .group_by_first()
        .reduce(|_, mut tied, out: &mut Context<i64, Text>| {
            while let Some(((count, text), ())) = tied.next_with_key() {
                out.write(count, text)?;
            }
            Ok(())
        })
        .output(ConfiguredOutputFormat))
}
