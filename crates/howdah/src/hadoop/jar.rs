//! `hadoop jar`: the jars whose programs Howdah has in Rust. They are known by name, and never opened.

use std::process::ExitCode;

use howdah_mapreduce::program::Program;
use howdah_mapreduce::{Error, Result};

use crate::jobs;
use crate::streaming::streaming;
use howdah_mapreduce::program::Style;

const EXAMPLES: [&str; 5] = ["wordcount", "grep", "teragen", "terasort", "teravalidate"];

/// What may stand between the streaming jar and its options.
const STREAMING_PROGRAMS: [&str; 3] =
    ["org.apache.hadoop.streaming.HadoopStreaming", "org.apache.hadoop.streaming.StreamJob", "streamjob"];

pub fn run(program: &Program, args: &[String]) -> Result<ExitCode> {
    let Some((jar, args)) = args.split_first() else {
        return Err(Error::refused("a jar is needed\nusage: hadoop jar JAR [MAIN_CLASS] ARGS..."));
    };
    let stem = jar.rsplit('/').next().and_then(|name| name.strip_suffix(".jar")).unwrap_or_default();
    let first = args.first().map(String::as_str);
    let examples = EXAMPLES.join(", ");
    if stem.contains("streaming") {
        match first {
            Some(main) if STREAMING_PROGRAMS.contains(&main) => return streaming(program, &args[1..], Style::Hadoop),
            Some(main) if !main.starts_with('-') => {}
            _ => return streaming(program, args, Style::Hadoop),
        }
    } else if stem.starts_with("hadoop-") && stem.contains("examples") {
        let problem = match first {
            Some(name) if EXAMPLES.contains(&name) => return jobs::run(program, name, &args[1..], Style::Hadoop),
            Some(name) => format!("the example program `{name}` is not supported"),
            None => "an example program must be given as the first argument".into(),
        };
        return Err(Error::refused(format!("{problem}; Howdah has {examples}")));
    }
    Err(Error::refused(format!(
        "cannot run {jar}: running Java is not supported. Howdah runs hadoop-streaming*.jar, and these programs of \
         hadoop-mapreduce-examples*.jar: {examples}"
    )))
}
