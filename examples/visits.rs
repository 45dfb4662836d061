//! A secondary sort: cuts each user's clicks into visits, from lines of `user,seconds,page` in any order.
//!
//! A visit ends after `visit.gap` seconds without a click. Each is written as its user, its start and its pages.

use howdah_mapreduce::prelude::*;

fn visits(conf: &JobConf) -> Result<Job> {
    let gap: i64 = conf.get_int("visit.gap", 1800)?;
    Ok(Job::input(TextInputFormat)
        .map(|_, line, out: &mut Context<(Text, i64), Text>| {
            let mut fields = fields(line, b',');
            match (fields.next(), fields.next().and_then(integer), fields.rest()) {
                (Some(user), Some(time), Some(page)) => out.write((user, time), page),
                _ => Err(Error::new("a line must be `user,seconds,page`")),
            }
        })
        .group_by_first()
        .reduce(move |(user, first), mut clicks, out: &mut Context<Text, (i64, Text)>| {
            let (mut start, mut last, mut pages) = (first, first, Vec::new());
            while let Some(((_, time), page)) = clicks.next_with_key() {
                if time - last > gap {
                    out.write(user, (start, pages.trim_ascii_end()))?;
                    start = time;
                    pages.clear();
                }
                last = time;
                pages.extend_from_slice(page);
                pages.push(b' ');
            }
            out.write(user, (start, pages.trim_ascii_end()))
        })
        .output(TextOutputFormat))
}

fn main() -> std::process::ExitCode {
    howdah_mapreduce::main("visits", visits)
}
