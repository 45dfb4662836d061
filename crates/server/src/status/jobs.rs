//! The home's recent jobs.

use howdah_mapreduce::Counter;
use howdah_mapreduce::program::{Report, history};
use indicatif::{HumanBytes, HumanCount};
use maud::{Markup, html};

use super::http::{Problem, Request, Response, Result, link};
use super::layout::{self, badge, grid, seconds, tiles, time};
use super::timeline::timeline;
use crate::Context;

fn recent(context: &Context) -> Result<Vec<Report>> {
    history::recent(&context.options.home).map_err(Problem::failed)
}

fn state(report: &Report) -> Markup {
    badge(&format!("{:?}", report.state).to_lowercase())
}

fn count(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, HumanCount(number.unsigned_abs()))
}

pub fn list_page(context: &Context, _: &Request) -> Result<Response> {
    let rows = html! {
        @for report in &recent(context)? {
            tr {
                td { a href=(link("/job", &[("id", &report.id)])) { (report.name) } " " code.faint { (report.id) } }
                td { (state(report)) }
                td.number { (time(report.started)) }
                td.number { (seconds(report.seconds)) }
                td.number { (count(report.counters.standard(Counter::MapInputRecords))) }
            }
        }
    };
    let advice = html! { "No job has run yet. Try " code { "howdah run wordcount IN OUT" } "." };
    let content = html! {
        h1 { "Jobs" }
        p.subtitle { "The latest of this home, whichever command ran them" }
        (grid(&["Job", "State", "#Started", "#Time", "#Records read"], rows, advice))
    };
    Ok(layout::page("Jobs", "Jobs", content))
}

pub fn page(context: &Context, request: &Request) -> Result<Response> {
    let (id, reports) = (request.get("id"), recent(context)?);
    let report = reports.iter().find(|report| report.id == id);
    let report = report.ok_or_else(|| Problem::not_found(format!("No recent job has the id {id}.")))?;
    let content = html! {
        h1 { (report.name) " " (state(report)) }
        p.subtitle { code { (id) } ", started " (time(report.started)) }
        (tiles(&[
            ("Time", &seconds(report.seconds)),
            ("Records read", &count(report.counters.standard(Counter::MapInputRecords))),
            ("Threads", &report.threads),
            ("Memory budget", &HumanBytes(report.memory)),
        ]))
        // A failed task's report ends with what it wrote to standard error.
        @if let Some(error) = &report.error { h2 { "What went wrong" } pre.error { (error) } }
        h2 { "Paths" }
        div.grid { table {
            @for input in &report.inputs { tr { th scope="row" { "Input" } td.value { code { (input) } } } }
            tr { th scope="row" { "Output" } td.value { (output(report)) } }
        } }
        h2 { "Tasks" }
        (timeline(&report.tasks, report.seconds))
        h2 { "Counters" }
        (counters(report))
    };
    Ok(layout::page("Jobs", &report.name, content))
}

/// With a link, if it is in the embedded namespace.
fn output(report: &Report) -> Markup {
    let uri = howdah_conf::Uri::parse(&report.output);
    let is_here = uri.authority.is_empty() || howdah_fs::Loopback::parse(uri.authority).is_some();
    html! {
        @if uri.scheme == Some("hdfs") && is_here && report.error.is_none() {
            a href=(link("/files", &[("path", uri.path)])) { code { (report.output) } }
        } @else {
            code { (report.output) }
        }
    }
}

fn counters(report: &Report) -> Markup {
    let counters = Vec::from_iter(report.counters.iter());
    let rows = html! {
        @for group in counters.chunk_by(|a, b| a.0 == b.0) {
            @for (index, (name_of_group, name, total)) in group.iter().enumerate() {
                tr.further[index > 0] {
                    @if index == 0 { th scope="row" rowspan=(group.len()) { (name_of_group) } }
                    td { (name) }
                    td.number { (count(*total)) }
                }
            }
        }
    };
    grid(&["Group", "Counter", "#Total"], rows, html! { "It has counted nothing." })
}
