//! `hadoop jar`: the programs that Howdah has in Rust, and Java for all others.

use std::path::Path;
use std::process::ExitCode;

use howdah_jvm::Jar;
use howdah_mapreduce::program::{Program, Style};
use howdah_mapreduce::{Error, Result};

use crate::hbase::Tool;
use crate::streaming::streaming;
use crate::{java, jobs};

const EXAMPLES: [&str; 5] = ["wordcount", "grep", "teragen", "terasort", "teravalidate"];
const EXAMPLES_CLASS: &str = "org.apache.hadoop.examples.ExampleDriver";

/// What may stand between the streaming jar and its options.
const STREAMING_PROGRAMS: [&str; 3] =
    ["org.apache.hadoop.streaming.HadoopStreaming", "org.apache.hadoop.streaming.StreamJob", "streamjob"];

pub fn run(program: &Program, args: &[String]) -> Result<ExitCode> {
    let Some((jar, args)) = args.split_first() else {
        return Err(Error::refused("a jar is needed\nusage: hadoop jar JAR [MAIN_CLASS] ARGS..."));
    };
    let (stem, first) = (java::stem(jar), args.first().map(String::as_str));
    if stem.contains("streaming") && is_stock(jar, |jar| jar.has_class(STREAMING_PROGRAMS[1])) {
        match first {
            Some(main) if STREAMING_PROGRAMS.contains(&main) => return streaming(program, &args[1..], Style::Hadoop),
            Some(main) if !main.starts_with('-') => {}
            _ => return streaming(program, args, Style::Hadoop),
        }
    } else if let Some(name) = first.filter(|name| EXAMPLES.contains(name))
        && java::is_examples(stem)
        && is_stock(jar, |jar| jar.has_class(EXAMPLES_CLASS))
    {
        return jobs::run(program, name, &args[1..], Style::Hadoop);
    } else if let Some((tool, args)) = Tool::in_jar(stem, args)
        && is_stock(jar, |_| true)
    {
        return tool.run(program, args);
    }
    java::jar(jar, args)
}

/// Whether the file has no code of the user's: it is absent, or empty, or it is the jar that its name suggests.
fn is_stock(file: &str, is_expected: impl Fn(&Jar) -> bool) -> bool {
    Jar::open(Path::new(file))
        .map_or(true, |jar| jar.is_empty() || is_expected(&jar) && jar.is_all_in("org.apache.hadoop"))
}
