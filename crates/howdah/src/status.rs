//! `howdah status`.

use std::fmt::Write as _;
use std::process::ExitCode;

use howdah_conf::Home;
use howdah_mapreduce::program::{Report, State, history};
use howdah_mapreduce::{Counter, Error, Result, excerpt};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::output::print;
use crate::places;

/// How many jobs the list shows, and how many tasks a job's page does. `--json` has all that are recorded.
const LISTED_JOBS: usize = 20;
const LISTED_TASKS: usize = 10;

pub fn show(job: Option<&str>, as_json: bool) -> Result<ExitCode> {
    let home = Home::locate()?;
    let mut reports = history::recent(&home)?;
    if let Some(id) = job {
        let unknown = || Error::new(format!("no recent job has `{id}` in its id; `howdah status` lists them"));
        reports = vec![reports.into_iter().find(|report| report.id.contains(id)).ok_or_else(unknown)?];
    }
    let text = match job {
        _ if as_json => {
            reports.iter().map(|report| Ok(serde_json::to_string(report)? + "\n")).collect::<Result<_>>()?
        }
        Some(_) => details(&reports[0])?,
        None => format!("{}\n{}", places::describe(&home)?, list(&reports)?),
    };
    print(&text)
}

fn list(reports: &[Report]) -> Result<String> {
    if reports.is_empty() {
        return Ok("No jobs have run yet.\n".into());
    }
    let mut text = format!(
        "{:24}  {:19}  {:12}  {:9}  {:>9}  {:>13}  OUTPUT\n",
        "JOB", "STARTED", "NAME", "STATE", "SECONDS", "RECORDS READ"
    );
    for report in reports.iter().take(LISTED_JOBS) {
        let Report { id, seconds, counters, .. } = report;
        let (started, name, state) = (local_time(report.started), excerpt(report.name.as_bytes()), state(report));
        let (read, output) = (counters.standard(Counter::MapInputRecords), excerpt(report.output.as_bytes()));
        writeln!(text, "{id:24}  {started}  {name:12}  {state:9}  {seconds:9.3}  {read:13}  {output}")?;
        if let Some(cause) = report.error.as_deref().and_then(|error| error.lines().next()) {
            writeln!(text, "    {cause}")?;
        }
    }
    Ok(text)
}

fn details(report: &Report) -> Result<String> {
    let Report { id, name, seconds, inputs, output, threads, memory, counters, tasks, error, .. } = report;
    let mut text = format!("Job:     {id} ({name})\nState:   {}\n", state(report));
    writeln!(text, "Started: {}, and took {seconds:.3} s", local_time(report.started))?;
    writeln!(text, "Input:   {}\nOutput:  {output}", inputs.join(" "))?;
    writeln!(text, "Limits:  {threads} threads, {} MiB", memory >> 20)?;
    if let Some(error) = error {
        writeln!(text, "Error:   {error}")?;
    }
    writeln!(text, "{counters}\nSlowest tasks:")?;
    let mut tasks: Vec<_> = tasks.iter().collect();
    tasks.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    for task in tasks.into_iter().take(LISTED_TASKS) {
        let name = format!("{:?} {}", task.kind, task.number).to_lowercase();
        writeln!(text, "\t{name:12} {:9.3} s  {}", task.seconds, excerpt(task.subject.as_bytes()))?;
    }
    Ok(text)
}

pub fn local_time(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%F %T").to_string()
}

fn state(report: &Report) -> &'static str {
    match report.state {
        State::Running => "running",
        State::Succeeded => "succeeded",
        State::Refused => "refused",
        State::Failed => "failed",
        State::Killed => "killed",
    }
}
