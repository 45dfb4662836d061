//! Counts words as Hadoop's tutorial does, with a `Mapper` and a `Reducer`. `-D combine=true` adds the combiner.

use howdah_mapreduce::prelude::*;

struct Tokenizer;

impl Mapper for Tokenizer {
    type KeyIn = i64;
    type ValueIn = Text;
    type KeyOut = Text;
    type ValueOut = i32;

    fn map(&mut self, _offset: i64, line: &[u8], out: &mut Context<Text, i32>) -> Result<()> {
        for word in words(line) {
            out.write(word, 1)?;
        }
        Ok(())
    }
}

struct Sum;

impl Reducer for Sum {
    type KeyIn = Text;
    type ValueIn = i32;
    type KeyOut = Text;
    type ValueOut = i32;

    fn reduce(&mut self, word: &[u8], counts: Values<Text, i32>, out: &mut Context<Text, i32>) -> Result<()> {
        out.write(word, counts.sum())
    }
}

fn word_count(conf: &JobConf) -> Result<Job> {
    let mut words = Job::input(TextInputFormat).mapper(|| Tokenizer);
    if conf.get_bool("combine", false)? {
        words = words.combiner(|| Sum);
    }
    Ok(words.reducer(|| Sum).output(TextOutputFormat))
}

fn main() -> std::process::ExitCode {
    howdah_mapreduce::main("word_count_classic", word_count)
}
