//! `howdah streaming`, `mapred streaming` and `hadoop jar hadoop-streaming.jar`.

use std::process::ExitCode;

use howdah_mapreduce::program::Program;
use howdah_mapreduce::{Error, Result};

use crate::style::Style;

/// `args` are the generic options and then Hadoop Streaming's own.
pub fn streaming(_program: &Program, _args: &[String], _style: Style) -> Result<ExitCode> {
    Err(Error::refused("streaming jobs are not supported"))
}
