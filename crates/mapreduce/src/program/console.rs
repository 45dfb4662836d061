//! What a person or a script sees of a job: a bar on a terminal, and then a summary or a line of JSON.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use super::{Observer, Report, State};
use crate::{Counter, Phase, Progress};

pub struct Console {
    is_json: bool,
    /// Made at the first tick, so that a quick job shows none. It is hidden unless standard error is a terminal.
    bar: Option<ProgressBar>,
}

impl Console {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, bar: None }
    }
}

impl Observer for Console {
    fn progress(&mut self, progress: &Progress) {
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{prefix:>6.bold} [{bar:28}] {wide_msg}");
            ProgressBar::new(1).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
        });
        bar.set_prefix(match progress.phase {
            Phase::Plan => "plan",
            Phase::Map => "map",
            Phase::Reduce => "reduce",
        });
        bar.update(|state| {
            state.set_len(progress.total.unwrap_or(1).max(1));
            state.set_pos(progress.total.map_or(0, |_| progress.done));
        });
        bar.set_message(format!("{}  {}", describe(progress), progress.status));
    }

    fn task_log(&mut self, lines: &[u8]) {
        let write = || _ = io::stderr().write_all(lines);
        self.bar.as_ref().map_or_else(write, |bar| bar.suspend(write));
    }

    fn finished(&mut self, report: &Report) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        // The job's outcome stands even if no one is listening.
        let _ = if self.is_json {
            serde_json::to_string(report).map_err(io::Error::from).and_then(|json| writeln!(io::stdout(), "{json}"))
        } else if report.state == State::Succeeded {
            io::stderr().write_all(summary(report).as_bytes())
        } else if report.state == State::Killed {
            writeln!(io::stderr(), "\n{}: interrupted; nothing was written", report.name)
        } else {
            Ok(())
        };
    }
}

fn describe(&Progress { done, total, elapsed, .. }: &Progress) -> String {
    if done == 0 {
        return String::new();
    }
    let rate = done as f64 / elapsed.as_secs_f64();
    let Some(total) = total else { return format!("{}, {}/s", HumanBytes(done), HumanBytes(rate as u64)) };
    let left = HumanDuration(Duration::try_from_secs_f64((total - done) as f64 / rate).unwrap_or_default());
    format!("{}% of {}, {}/s, {left:#} left", done * 100 / total, HumanBytes(total), HumanBytes(rate as u64))
}

fn summary(report: &Report) -> String {
    let Report { name, seconds, counters, output, .. } = report;
    let count = |counter| counters.standard(counter) as u64;
    let has_reducers = count(Counter::LaunchedReduces) > 0;
    let written = count(if has_reducers { Counter::ReduceOutputRecords } else { Counter::MapOutputRecords });
    format!(
        "{counters}\n{name}: read {} records ({}) and wrote {} ({}) to {} in {seconds:.3} s\n",
        HumanCount(count(Counter::MapInputRecords)),
        HumanBytes(count(Counter::BytesRead)),
        HumanCount(written),
        HumanBytes(count(Counter::BytesWritten)),
        output.strip_prefix("file:").unwrap_or(output),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_shows_the_rate_and_the_time_left() {
        let progress = Progress {
            phase: Phase::Map,
            done: 1 << 30,
            total: Some(4 << 30),
            elapsed: Duration::from_secs(2),
            status: String::new(),
        };
        assert_eq!(describe(&progress), "25% of 4.00 GiB, 512.00 MiB/s, 6s left");
        assert_eq!(describe(&Progress { total: None, ..progress }), "1.00 GiB, 512.00 MiB/s");
    }
}
