//! Two chained jobs and a side file: the commonest words that are not on a list.
//!
//! Run it as `top_words -files LIST#stop -D top=10 IN OUT`.

use std::collections::HashSet;

use howdah_mapreduce::prelude::*;

fn count(conf: &JobConf) -> Result<Job> {
    let stop_words: HashSet<Vec<u8>> = words(&conf.side_file("stop")?.read()?).map(<[u8]>::to_vec).collect();
    Ok(Job::input(TextInputFormat)
        .map(move |_, line, out: &mut Context<Text, i64>| {
            words(line).filter(|&word| !stop_words.contains(word)).try_for_each(|word| out.write(word, 1))
        })
        .fold(|total, count| *total += count)
        .output(SequenceFileOutputFormat))
}

/// Writes the first records that it sees, and at the end how many it left out.
#[derive(Default)]
struct First {
    room: i64,
}

impl Reducer for First {
    type KeyIn = (Descending<i64>, Text);
    type ValueIn = ();
    type KeyOut = Text;
    type ValueOut = i64;

    fn setup(&mut self, out: &mut Context<Text, i64>) -> Result<()> {
        self.room = out.conf().get_int("top", 10)?;
        Ok(())
    }

    fn reduce(
        &mut self,
        (count, word): (i64, &[u8]),
        _: Values<Self::KeyIn, ()>,
        out: &mut Context<Text, i64>,
    ) -> Result<()> {
        self.room -= 1;
        if self.room >= 0 { out.write(word, count) } else { Ok(()) }
    }

    fn cleanup(&mut self, out: &mut Context<Text, i64>) -> Result<()> {
        out.count("top_words", "Words left out", (-self.room).max(0))
    }
}

fn rank(_: &JobConf) -> Result<Job> {
    Ok(Job::input(SequenceFileInputFormat::<Text, i64>::new())
        .map(|word, count, out: &mut Context<(Descending<i64>, Text), ()>| out.write((count, word), ()))
        .reducer(First::default)
        .output(TextOutputFormat))
}

fn main() -> std::process::ExitCode {
    Program::new().job("count", count).job("rank", rank).main(|driver, args| {
        let [input, output] = args else { return Err(Error::usage("usage: top_words -files LIST#stop IN OUT")) };
        let intermediate = driver.intermediate(output)?;
        let counts = intermediate.folder("counts");
        driver.run(driver.job("count").add_input(input).set_output(&counts.uri()))?;
        driver.run(driver.job("rank").add_input_path(&counts).set_output(output).set_reducers(1)).map(drop)
    })
}
