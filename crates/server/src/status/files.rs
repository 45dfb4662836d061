//! The file browser. It sees only the embedded namespace, in which no path leads out and no link is followed.

use std::io::Read;

use howdah_conf::Configuration;
use howdah_fs::codec::Codec;
use howdah_fs::{Kind, Path, Reader, Resolver, Status};
use indicatif::HumanBytes;
use jiff::Timestamp;
use maud::{Markup, html};

use super::http::{Problem, Request, Response, Result, link};
use super::layout::{self, grid, readable, time};
use crate::Context;

/// The most names, and the most bytes of a file, on one page.
const NAMES: usize = 500;
const BYTES: u64 = 32 << 10;

pub fn page(context: &Context, request: &Request) -> Result<Response> {
    let root = Resolver::at_home(&Configuration::default(), context.options.home.clone())?.resolve("hdfs:///")?;
    let path = root.join(&request.get("path"));
    let status = path.status()?;
    let body = match status.kind {
        Kind::Dir => folder(&path, &request.get("after"))?,
        Kind::File => file(&status, request.get("offset").parse().unwrap_or(0))?,
        _ => return Err(Problem::not_found(format!("{path} is neither a file nor a folder"))),
    };
    let mut above = Vec::from_iter(std::iter::successors(Some(path.clone()), Path::parent));
    above.pop();
    let content = html! {
        h1.path {
            a href="/files" { "hdfs://" }
            @if above.is_empty() { "/" }
            @for folder in above.iter().rev() { "/" a href=(address(folder)) { (folder.name()) } }
        }
        (body)
    };
    Ok(layout::page("Files", path.as_str(), content))
}

fn address(path: &Path) -> String {
    link("/files", &[("path", path.as_str())])
}

fn modified(status: &Status) -> String {
    Timestamp::try_from(status.modified).map(time).unwrap_or_default()
}

fn folder(path: &Path, after: &str) -> Result<Markup> {
    let children = path.children(|name| name > after)?;
    let rows = html! {
        @for child in children.iter().take(NAMES) {
            tr {
                @match &child.status {
                    Ok(status) => {
                        @let is_folder = status.kind == Kind::Dir;
                        td { a href=(address(&status.path)) { (status.path.name()) @if is_folder { "/" } } }
                        td.number { @if !is_folder { (HumanBytes(status.len)) } }
                        td.number.faint { (modified(status)) }
                    }
                    Err(error) => td.faint colspan="3" { (error) },
                }
            }
        }
    };
    let last = children.iter().take(NAMES).rev().find_map(|child| child.status.as_ref().ok());
    Ok(html! {
        p.subtitle { "The embedded namespace" }
        (grid(&["Name", "#Size", "#Modified"], rows, html! { "This folder is empty." }))
        @if let Some(last) = last.filter(|_| children.len() > NAMES) {
            @let next = link("/files", &[("path", path.as_str()), ("after", last.path.name())]);
            p.pager { a.button rel="next" href=(next) { "Next names" } }
        }
    })
}

/// A stretch of a file, or the start of a compressed one.
fn file(status: &Status, offset: u64) -> Result<Markup> {
    let Status { path, len, .. } = status;
    let codec = Codec::from_file_name(path.name());
    let offset = if codec.is_some() { 0 } else { offset.min(*len) };
    let (raw, mut bytes): (Box<dyn Read + Send>, _) = (Box::new(Reader::new(path.open()?, offset)), Vec::new());
    let plain = if let Some(codec) = codec { codec.decoder(raw) } else { Ok(raw) };
    let read = plain.and_then(|plain| plain.take(BYTES).read_to_end(&mut bytes));
    let end = offset + read.map_err(|cause| Problem::failed(format!("cannot read {path}: {cause}")))? as u64;
    let at = |offset: u64| link("/files", &[("path", path.as_str()), ("offset", &offset.to_string())]);
    Ok(html! {
        p.subtitle {
            (HumanBytes(*len)) ", modified " (modified(status)) ". "
            @if codec.is_some() {
                "This is its first " (HumanBytes(end)) ", decompressed."
            } @else if end - offset < *len {
                "These are bytes " (offset) " to " (end) "."
            }
        }
        @if bytes.is_empty() { p.empty { "There is nothing here." } } @else { pre { "\n" (readable(&bytes, &['\n', '\t', '\\'])) } }
        p.pager {
            @if offset > 0 { a.button rel="prev" href=(at(offset.saturating_sub(BYTES))) { "Earlier" } }
            @if codec.is_none() && end < *len { a.button rel="next" href=(at(end)) { "Later" } }
        }
    })
}
