//! `howdah fs`, `hadoop fs` and `hdfs dfs`.

use std::fs::File;
use std::io::{self, BufWriter};
use std::os::fd::AsFd;
use std::process::ExitCode;

use howdah_fsshell::Streams;
use howdah_mapreduce::Result;

pub fn run(args: &[String]) -> Result<ExitCode> {
    // `Stdout` would write a listing one line at a time.
    let output = &mut BufWriter::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    Ok(howdah_fsshell::run(args, Streams { input: &mut io::stdin().lock(), output, errors: &mut io::stderr() }).into())
}
