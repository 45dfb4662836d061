//! What all pages have in common.

use std::fmt::{Display, Write};

use howdah_hfile::Escaped;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{DOCTYPE, Markup, html};

use super::http::{Problem, Response, reason};

const SECTIONS: [(&str, &str); 4] = [("Tables", "/"), ("Files", "/files"), ("Jobs", "/jobs"), ("Metrics", "/metrics")];

/// A whole page in one of the [`SECTIONS`].
pub fn page(section: &str, title: &str, content: Markup) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Howdah" }
                link rel="stylesheet" href="/style.css";
                link rel="icon" href="data:,";
            }
            body {
                header {
                    nav {
                        a.brand href="/" { "Howdah" }
                        @for (name, path) in SECTIONS {
                            a href=(path) aria-current=[(name == section).then_some("page")] { (name) }
                        }
                        span.version { (env!("CARGO_PKG_VERSION")) }
                    }
                }
                main { (content) }
            }
        }
    };
    Response::new("text/html", page)
}

pub fn problem(Problem { status, message }: &Problem) -> Response {
    let content = html! { h1 { (reason(*status)) } pre.error { (message) } };
    Response { status: *status, ..page("", reason(*status), content) }
}

/// A row of figures, each with its label.
pub fn tiles(figures: &[(&str, &dyn Display)]) -> Markup {
    html! { dl.tiles { @for (label, figure) in figures { div { dt { (label) } dd { (figure) } } } } }
}

/// A table, or a sentence if it has no rows. A heading that begins with `#` is that of a column of numbers.
pub fn grid(headings: &[&str], rows: Markup, if_empty: Markup) -> Markup {
    html! {
        @if rows.0.is_empty() {
            p.empty { (if_empty) }
        } @else {
            div.grid { table {
                thead { tr { @for heading in headings {
                    th.number[heading.starts_with('#')] { (heading.trim_start_matches('#')) }
                } } }
                tbody { (rows) }
            } }
        }
    }
}

/// A state, in its colour.
pub fn badge(state: &str) -> Markup {
    html! { span.badge.(state) { (state) } }
}

/// A time, in this machine's zone.
pub fn time(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%F %T").to_string()
}

pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

/// Stored bytes. Text in UTF-8 is shown as it is, and all else as in HBase's shell, but for `kept`.
pub fn readable(bytes: &[u8], kept: &[char]) -> String {
    // Unicode's controls of direction could make one key look like another.
    let is_hidden = |c: char| c.is_control() || matches!(c, '\\' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_hidden(c) && !kept.contains(&c) {
                let _ = write!(text, "{}", Escaped(c.encode_utf8(&mut [0; 4]).as_bytes()));
            } else {
                text.push(c);
            }
        }
        let _ = write!(text, "{}", Escaped(chunk.invalid()));
    }
    text
}
