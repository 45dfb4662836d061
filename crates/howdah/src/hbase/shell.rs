//! `hbase shell`.

use std::process::ExitCode;

use howdah_mapreduce::{Error, Result};

pub fn run(_args: &[String]) -> Result<ExitCode> {
    Err(Error::new("`hbase shell` is not supported"))
}
