//! `wordcount-table`.

use howdah_load::table::prelude::*;

use super::Command;

pub const NAME: &str = "wordcount-table";

pub fn job(_: &JobConf) -> Result<Job> {
    let store = |word: &[u8], total: i64, out: &mut TableContext| {
        out.put(word, b"content", b"count", total.to_string().as_bytes())
    };
    Ok(super::word_count::ones().fold_then(|total, count| *total += count, store).output(TableOutputFormat))
}

pub fn drive(command: &Command, driver: &Driver, args: &[String]) -> Result<()> {
    let (replaces, args): (Vec<_>, Vec<_>) = args.iter().cloned().partition(|arg| arg == "--replace");
    let [_, .., name] = &args[..] else { return Err(command.misused()) };
    let mut job = driver.job_with_paths(NAME, &args)?;
    if !job.is_set("mapreduce.job.reduces") {
        job.set_reducers(3);
    }
    let mode = if replaces.is_empty() { Mode::Recreate } else { Mode::Replace };
    let mut load = Load { mode, ..Load::new(name.parse().map_err(Error::usage)?) };
    load.schema.families.push(Family::new("content"));
    table::run(driver, &job, &load).map(drop)
}
