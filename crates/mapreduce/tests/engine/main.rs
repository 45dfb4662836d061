//! The engine, through its public API.

mod examples;
mod faults;
mod formats;
mod keys;
mod random;
mod records;

use std::io::Read;

use howdah_mapreduce::fs::codec::Codec;
use howdah_mapreduce::prelude::*;

fn word_count(_: &JobConf) -> Result<Job> {
    Ok(Job::input(TextInputFormat)
        .map(|_, line, out: &mut Context<Text, i64>| words(line).try_for_each(|word| out.write(word, 1)))
        .fold(|total, count| *total += count)
        .output(ConfiguredOutputFormat))
}

fn sort(_: &JobConf) -> Result<Job> {
    Ok(Job::input(TextInputFormat)
        .map(|_, line, out: &mut Context<Text, ()>| out.write(line, ()))
        .total_order()
        .sorted()
        .output(TextOutputFormat))
}

fn compress(codec: Codec, plain: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    codec.compress(plain, &mut packed).unwrap();
    packed
}

fn decompress(codec: Codec, packed: &[u8]) -> String {
    let mut plain = String::new();
    codec.decoder(Box::new(std::io::Cursor::new(packed.to_vec()))).unwrap().read_to_string(&mut plain).unwrap();
    plain
}
