//! Counts words into a table, which is made anew: `word_count_table [--replace] IN TABLE`.

use howdah_load::table::prelude::*;

fn word_count(_: &JobConf) -> Result<Job> {
    Ok(Job::input(TextInputFormat)
        .map(|_offset, line, out: &mut Context<Text, i64>| words(line).try_for_each(|word| out.write(word, 1)))
        .fold_then(
            |total, count| *total += count,
            |word, total, out: &mut TableContext| out.put(word, b"content", b"count", total.to_string().as_bytes()),
        )
        .output(TableOutputFormat))
}

fn main() -> std::process::ExitCode {
    table::main(Program::new().job("word_count_table", word_count), |driver, args| {
        let (mode, input, name) = match args {
            [option, input, name] if option == "--replace" => (Mode::Replace, input, name),
            [input, name] => (Mode::Recreate, input, name),
            _ => return Err(Error::usage("usage: word_count_table [--replace] IN TABLE")),
        };
        let mut load = Load { mode, ..Load::new(name.parse()?) };
        load.schema.families.push(Family::new("content"));
        table::run(driver, driver.job("word_count_table").add_input(input).set_reducers(3), &load).map(drop)
    })
}
