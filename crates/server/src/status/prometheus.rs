//! The metrics, in Prometheus's text format. No label needs escaping: a table's name has no quote or backslash, and the
//! others are constants.

use std::fmt::{Display, Write};

use howdah_store::TableInfo;

use super::http::{Request, Response, Result};
use super::{process, table};
use crate::metrics::BUCKETS;
use crate::{Context, Count, Traffic};

/// A metric's name, what it means, and how it is read off a `T`.
type Metric<T, V> = (&'static str, &'static str, fn(&T) -> V);

const OF_SERVICES: [Metric<Traffic, u64>; 7] = [
    ("connections", "Connections that are open.", |traffic| traffic.open.get()),
    ("connections_accepted_total", "Connections that were served.", |traffic| traffic.accepted.get()),
    ("connections_refused_total", "Connections of other users, or past the limit.", |traffic| traffic.refused.get()),
    ("connections_cut_off_total", "Connections closed for being wrong or slow.", |traffic| traffic.cut_off.get()),
    ("received_bytes_total", "Bytes from clients.", |traffic| traffic.bytes_received.get()),
    ("sent_bytes_total", "Bytes to clients.", |traffic| traffic.bytes_sent.get()),
    ("scanners", "Scanners that are open.", |traffic| traffic.scanners.get()),
];

const OF_TABLES: [Metric<TableInfo, u64>; 4] = [
    ("table_enabled", "Whether a table is enabled.", |info| info.is_enabled.into()),
    ("table_regions", "A table's regions.", |info| info.splits.len() as u64 + 1),
    ("table_files", "A table's HFiles.", |info| info.files.len() as u64),
    ("table_file_bytes", "The size of a table's HFiles.", table::size),
];

struct Text(String);

impl Text {
    /// A metric, with the end of each sample's name, which includes its labels, and its value.
    fn add<V: Display>(&mut self, name: &str, help: &str, samples: impl IntoIterator<Item = (String, V)>) {
        let kind = match name {
            _ if name.ends_with("_total") => "counter",
            _ if name.ends_with("_duration_seconds") => "histogram",
            _ => "gauge",
        };
        let _ = writeln!(self.0, "# HELP {name} {help}\n# TYPE {name} {kind}");
        samples.into_iter().for_each(|(ending, value)| _ = writeln!(self.0, "{name}{ending} {value}"));
    }

    fn add_one(&mut self, name: &str, help: &str, value: impl Display) {
        self.add(name, help, [(String::new(), value)]);
    }
}

pub fn metrics(context: &Context, _: &Request) -> Result<Response> {
    let (mut text, tables) = (Text(String::new()), table::all(context)?);
    text.add("howdah_build_info", "The version.", [(format!("{{version=\"{}\"}}", env!("CARGO_PKG_VERSION")), 1)]);
    text.add_one("process_start_time_seconds", "When the server started.", context.started.as_second());
    text.add_one("process_cpu_seconds_total", "The processor time that it has used.", process::cpu_seconds());
    if let Some(size) = process::resident_bytes() {
        text.add_one("process_resident_memory_bytes", "The memory that it has.", size);
    }
    for (name, help, read) in OF_SERVICES {
        let sample = |&service: &crate::Service| {
            (format!("{{service=\"{}\"}}", service.name()), read(context.metrics.traffic(service)))
        };
        text.add(&format!("howdah_{name}"), help, context.options.ports.keys().map(sample));
    }
    let unreadable = tables.iter().filter(|(_, info)| info.is_err()).count();
    text.add_one("howdah_tables_unreadable", "Tables that cannot be opened.", unreadable);
    for (name, help, read) in OF_TABLES {
        let infos = tables.iter().filter_map(|(_, info)| info.as_ref().ok());
        let sample = |info: &TableInfo| (format!("{{table=\"{}\"}}", info.schema.name), read(info));
        text.add(&format!("howdah_{name}"), help, infos.map(sample));
    }
    calls(context, &mut text);
    Ok(Response::new("text/plain; version=0.0.4", text.0))
}

fn calls(context: &Context, text: &mut Text) {
    let methods = context.metrics.map_calls(|service, method, calls| {
        let labels = format!("service=\"{}\",method=\"{method}\"", service.name());
        (labels, calls.failed.get(), calls.nanoseconds.get(), calls.classes.each_ref().map(Count::get))
    });
    let failures = methods.iter().map(|(labels, failed, ..)| (format!("{{{labels}}}"), failed));
    text.add("howdah_call_failures_total", "Calls that were answered with an error.", failures);

    let mut samples = Vec::new();
    for (labels, _, nanoseconds, classes) in &methods {
        let bounds = BUCKETS.iter().map(|&bound| (bound as f64 / 1e6).to_string()).chain(["+Inf".into()]);
        let mut count = 0.0;
        for (bound, class) in bounds.zip(classes) {
            count += *class as f64;
            samples.push((format!("_bucket{{{labels},le=\"{bound}\"}}"), count));
        }
        samples
            .extend([(format!("_sum{{{labels}}}"), *nanoseconds as f64 / 1e9), (format!("_count{{{labels}}}"), count)]);
    }
    text.add("howdah_call_duration_seconds", "The time from a whole request to its reply.", samples);
}
