//! The first page: the tables, the services and what they have been asked.

use std::time::Duration;

use indicatif::{HumanBytes, HumanCount, HumanDuration};
use jiff::Timestamp;
use maud::{Markup, html};

use super::http::{Request, Response, Result, link};
use super::layout::{self, badge, grid, seconds, tiles};
use super::{process, table};
use crate::{Context, Service};

pub fn page(context: &Context, _: &Request) -> Result<Response> {
    let tables = table::all(context)?;
    let size = tables.iter().filter_map(|(_, info)| info.as_ref().ok()).map(table::size).sum();
    let clients = Service::ALL.into_iter().filter(|&service| service != Service::Status);
    let connections = clients.map(|service| context.metrics.traffic(service).open.get()).sum();
    let uptime = Duration::try_from(Timestamp::now().duration_since(context.started)).unwrap_or_default();
    let rows = html! {
        @for (name, info) in &tables {
            @let name = name.to_string();
            tr {
                td { a href=(link("/table", &[("name", &name)])) { (name) } }
                @match info {
                    Ok(info) => {
                        td { (badge(table::state(info))) }
                        td { (Vec::from_iter(info.schema.families.iter().map(|family| &*family.name)).join(", ")) }
                        td.number { (info.splits.len() + 1) }
                        td.number { (info.files.len()) }
                        td.number { (HumanBytes(table::size(info))) }
                        td.number { @if info.is_enabled { a href=(link("/rows", &[("table", &name)])) { "Browse" } } }
                    }
                    Err(error) => { td { (badge("failed")) } td colspan="5" { (error) } }
                }
            }
        }
    };
    let content = html! {
        h1 { "Tables" }
        p.subtitle { "In " code { (context.options.home.path().display()) } ". " (table::ABOUT_SIZES) }
        (tiles(&[
            ("Tables", &HumanCount(tables.len() as u64)),
            ("In HFiles", &HumanBytes(size)),
            ("Clients' connections", &HumanCount(connections)),
            ("Memory", &process::resident_bytes().map_or("unknown".into(), |size| HumanBytes(size).to_string())),
            ("Up for", &HumanDuration(uptime)),
        ]))
        (grid(
            &["Table", "State", "Families", "#Regions", "#HFiles", "#Size", "#Rows"],
            rows,
            html! { "There are no tables yet. In " code { "hbase shell" } ", " code { "create 't', 'f'" } " makes one." },
        ))
        h2 { "Services" }
        (services(context))
        h2 { "Calls" }
        (calls(context))
    };
    Ok(layout::page("Tables", "Tables", content))
}

fn services(context: &Context) -> Markup {
    let rows = html! {
        @for (&service, port) in &context.options.ports {
            @let traffic = context.metrics.traffic(service);
            tr {
                td { (service.title()) }
                td { code { (context.host) ":" (port) } }
                @for count in [&traffic.open, &traffic.refused, &traffic.cut_off] { td.number { (HumanCount(count.get())) } }
                @for count in [&traffic.bytes_received, &traffic.bytes_sent] { td.number { (HumanBytes(count.get())) } }
            }
        }
    };
    grid(&["Service", "Address", "#Connections", "#Refused", "#Cut off", "#Received", "#Sent"], rows, html! {})
}

fn calls(context: &Context) -> Markup {
    let rows = context.metrics.map_calls(|service, method, calls| {
        html! {
            @if service != Service::Status {
                tr {
                    td { (service.title()) }
                    td { code { (method) } }
                    td.number { (HumanCount(calls.count())) }
                    td.number { (HumanCount(calls.failed.get())) }
                    td.number { (seconds(calls.nanoseconds.get() as f64 / 1e9 / calls.count().max(1) as f64)) }
                }
            }
        }
    });
    let rows = html! { @for row in rows { (row) } };
    grid(&["Service", "Method", "#Calls", "#Failed", "#Mean time"], rows, html! { "No client has called yet." })
}
