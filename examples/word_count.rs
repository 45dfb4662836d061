//! Counts words.

use howdah_mapreduce::prelude::*;

fn word_count(_: &JobConf) -> Result<Job> {
    Ok(Job::input(TextInputFormat)
        .map(|_offset, line, out: &mut Context<Text, i64>| words(line).try_for_each(|word| out.write(word, 1)))
        .fold(|total, count| *total += count)
        .output(TextOutputFormat))
}

fn main() -> std::process::ExitCode {
    howdah_mapreduce::main("word_count", word_count)
}
