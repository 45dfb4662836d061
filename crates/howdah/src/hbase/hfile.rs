//! `hbase hfile`.

use std::process::ExitCode;

use howdah_mapreduce::Result;

pub fn run(args: &[String]) -> Result<ExitCode> {
    let files = howdah_fs::Resolver::new(&super::configuration()?)?;
    for name in args {
        howdah_hfile::Reader::open(&files.resolve(name)?)?.verify()?;
    }
    Ok(ExitCode::SUCCESS)
}
