//! A map-only job: turns SequenceFiles of the common Writables into text, with a part file for each split.

use howdah_mapreduce::prelude::*;

fn sequence_to_text(_: &JobConf) -> Result<Job> {
    Ok(Job::input(SequenceFileAsTextInputFormat).identity().output(TextOutputFormat))
}

fn main() -> std::process::ExitCode {
    howdah_mapreduce::main("sequence_to_text", sequence_to_text)
}
