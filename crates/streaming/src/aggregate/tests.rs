use howdah_mapreduce::prelude::*;
use howdah_mapreduce::testing::Test;

use crate::key_fields::tests::table::words;

fn job(_: &JobConf) -> Result<Job> {
    Ok(Job::input(KeyValueTextInputFormat)
        .identity()
        .reduce(|key, values, out: &mut Context<Text, Text>| {
            super::reduce(key, u64::MAX, values, |name, result| out.write(name, result))
        })
        .output(TextOutputFormat))
}

#[test]
fn gives_hadoops_answers() {
    for row in include_str!("../../tests/recorded/aggregate.txt").lines() {
        let words = words(row);
        let [key, values @ .., _, right] = &words[..] else { panic!("{row}") };
        let input: Vec<_> = values.iter().flat_map(|value| [key, &b"\t"[..], value, b"\n"].concat()).collect();
        let found = Test::new(job).input(input).run().map_or("fails\n".into(), |outcome| outcome.text());
        assert_eq!(found, format!("{}\n", str::from_utf8(right).unwrap()), "{row}");
    }
}

#[test]
fn an_error_shows_the_key_and_the_value() {
    let error = |input: &str| Test::new(job).input(input).run().unwrap_err().to_string();
    let number = error("LongValueSum:pears\t1.5\n");
    assert!(number.contains("value: 1.5") && number.contains("key: LongValueSum:pears"), "{number}");
    let function = error("Sum:pears\t1\n");
    assert!(function.contains("LongValueSum, ") && function.contains("key: Sum:pears"), "{function}");
}
