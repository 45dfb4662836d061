//! `howdah streaming`, `mapred streaming` and `hadoop jar hadoop-streaming.jar`.

use std::process::ExitCode;

use howdah_mapreduce::program::{Program, Style, complain, log_line};
use howdah_mapreduce::{ErrorKind, Result};

use crate::{hbase, output};

/// `args` are the generic options and then Hadoop Streaming's own. The exit status is Hadoop's: 5 for a job that was
/// refused, and 1 for one that failed or was not understood.
pub fn streaming(program: &Program, args: &[String], style: Style) -> Result<ExitCode> {
    if matches!(args, [only] if ["-help", "--help", "-h", "-info"].contains(&only.as_str())) {
        return output::print(&format!("{}\n", howdah_streaming::HELP));
    }
    if howdah_streaming::needs_java(args) {
        return crate::java::streaming(args);
    }
    let mut status = 1;
    let conf = hbase::configuration_if(howdah_streaming::needs_tables(args))?;
    let result = program.run_with(conf, args, style, |driver, args| {
        let report = howdah_streaming::drive(driver, args);
        if report.as_ref().is_err_and(|error| error.kind() == ErrorKind::Refused) {
            status = 5;
        }
        let report = report?;
        if style == Style::Hadoop {
            log_line("INFO", "streaming.StreamJob", format_args!("Output directory: {}", report.output));
        }
        Ok(())
    });
    let Err(error) = result else { return Ok(ExitCode::SUCCESS) };
    match (style, error.kind()) {
        (Style::Hadoop, ErrorKind::Refused) => {
            log_line("ERROR", "streaming.StreamJob", format_args!("Error Launching job : {error}"))
        }
        (Style::Hadoop, ErrorKind::Failed) => {
            log_line("ERROR", "streaming.StreamJob", format_args!("Job not successful!\n{error}"))
        }
        _ => _ = complain(&error),
    }
    eprintln!("Streaming Command Failed!");
    Ok(ExitCode::from(status))
}
