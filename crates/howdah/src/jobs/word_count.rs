//! `wordcount`.

use howdah_mapreduce::job::Mapped;
use howdah_mapreduce::prelude::*;

/// Counts are 64 bits wide, where Hadoop's wrap around at two billion.
pub fn job(conf: &JobConf) -> Result<Job> {
    let ones = ones();
    let add = |total: &mut i64, count| *total += count;
    if !ConfiguredOutputFormat::is_sequence_file(conf)? {
        return Ok(ones.fold(add).output(TextOutputFormat));
    }
    // Whatever reads the SequenceFile expects Hadoop's IntWritable.
    let narrow = |word: &[u8], total: i64, out: &mut Context<Text, i32>| {
        let too_many = |_| Error::new(format!("a count of {total} does not fit an IntWritable; write text instead"));
        out.write(word, total.try_into().map_err(too_many)?)
    };
    Ok(ones.fold_then(add, narrow).output(SequenceFileOutputFormat))
}

/// Each word, with a count of 1.
pub fn ones() -> Mapped<Text, i64> {
    Job::input(TextInputFormat)
        .map(|_, line, out: &mut Context<Text, i64>| words(line).try_for_each(|word| out.write(word, 1)))
}
