//! The log that Hadoop's client prints, which tools such as mrjob and Luigi read.

use std::fmt::Display;
use std::io::{self, Write};

use jiff::Zoned;

use super::{Observer, Report, State};
use crate::{Counter, Phase, Progress};

/// Writes a line of Hadoop's log to standard error.
pub fn log_line(level: &str, logger: &str, message: impl Display) {
    let time = Zoned::now().strftime("%F %T,%3f");
    let _ = io::stderr().write_all(format!("{time} {level} {logger}: {message}\n").as_bytes());
}

fn info(message: impl Display) {
    log_line("INFO", "mapreduce.Job", message);
}

#[derive(Default)]
pub(super) struct HadoopLog {
    /// The percentages of the maps and the reduces that were last shown, and the ticks since.
    shown: Option<(u64, u64)>,
    ticks: u32,
}

impl HadoopLog {
    fn show(&mut self, map: u64, reduce: u64) {
        if self.shown.replace((map, reduce)) != Some((map, reduce)) {
            info(format_args!(" map {map}% reduce {reduce}%"));
        }
    }
}

impl Observer for HadoopLog {
    fn started(&mut self, report: &Report) {
        *self = Self::default();
        log_line("INFO", "mapreduce.JobSubmitter", format_args!("Submitting tokens for job: {}", report.id));
        info(format_args!("Running job: {}", report.id));
        info(format_args!("Job {} running in uber mode : false", report.id));
        self.show(0, 0);
    }

    fn progress(&mut self, progress: &Progress) {
        self.ticks += 1;
        let percent = progress.total.and_then(|total| (100 * progress.done).checked_div(total)).unwrap_or(0);
        match progress.phase {
            _ if !self.ticks.is_multiple_of(10) => {}
            Phase::Plan => {}
            Phase::Map => self.show(percent, 0),
            Phase::Reduce => self.show(100, percent),
        }
    }

    fn task_log(&mut self, lines: &[u8]) {
        let _ = io::stderr().write_all(lines);
    }

    fn finished(&mut self, report: &Report) {
        let Report { id, counters, .. } = report;
        match report.state {
            State::Running | State::Refused => return,
            State::Succeeded => {
                self.show(100, if counters.standard(Counter::LaunchedReduces) > 0 { 100 } else { 0 });
                info(format_args!("Job {id} completed successfully"));
            }
            State::Failed => info(format_args!("Job {id} failed with state FAILED due to: the error below")),
            State::Killed => info(format_args!("Job {id} failed with state KILLED due to: a signal")),
        }
        info(counters);
    }
}
