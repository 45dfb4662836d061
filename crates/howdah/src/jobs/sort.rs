//! `sort`.

use howdah_mapreduce::prelude::*;

pub fn job(_: &JobConf) -> Result<Job> {
    Ok(Job::input(TextInputFormat)
        .map(|_, line, out: &mut Context<Text, ()>| out.write(line, ()))
        .total_order()
        .sorted()
        .output(ConfiguredOutputFormat))
}
