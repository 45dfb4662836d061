//! `hbase load`: CSV, TSV and JSON Lines, whose columns the files name themselves.

use clap::{Parser, ValueEnum};
use howdah_mapreduce::scan::lines;
use howdah_mapreduce::{Driver, Error, JobConf, Result, excerpt};
use howdah_store::{Compression, Family, Store};

use super::delimited::{Delimited, Dialect, Quoting};
use super::head::{Files, Head, codec_extension};
use super::json::{Json, members};
use super::naming::{IGNORED, Naming, position};
use super::{Command, JOB, Layout, Settings, header, separator};
use crate::bulk::{Load, Mode};

/// The family of a new table, unless the user names one.
const FAMILY: &str = "cf";

/// Loads CSV, TSV or JSON Lines into a table, which is created if it is missing. An embedded one gets all rows or none
#[derive(Parser)]
#[command(
    name = "hbase load",
    no_binary_name = true,
    after_help = "Each name in the header is a qualifier, or FAMILY:QUALIFIER.\n\n\
                  Example:\n  howdah hbase load pets pets.csv --key name"
)]
pub struct Arguments {
    /// NAME, or NAMESPACE:NAME
    table: String,
    /// Files, folders or globs, compressed or not; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// The column that is the row key, or several that are joined to make it [default: id or key, or the first]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    key: Vec<String>,
    /// What joins them
    #[arg(long, value_name = "TEXT", default_value = "|")]
    key_separator: String,
    /// The family of the columns [default: the table's only one, or cf]
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    /// The cells' timestamp in milliseconds, or the column that has it [default: now]
    #[arg(long, value_name = "MILLIS|NAME")]
    timestamp: Option<String>,
    /// The names of the fields, in place of a header's; _ leaves a field out
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    columns: Vec<String>,
    /// The first line is a header, whatever it looks like
    #[arg(long)]
    header: bool,
    /// The first line is data, whatever it looks like
    #[arg(long, requires = "columns", conflicts_with = "header")]
    no_header: bool,
    /// What the files are [default: by each file's name and first lines]
    #[arg(long)]
    format: Option<Format>,
    /// Between fields: any bytes, or \t or \001 [default: by each file's first lines]
    #[arg(long, value_name = "TEXT")]
    separator: Option<String>,
    /// Whether fields may be quoted, or quotes are text [default: csv; with tabs, a quote stops the load]
    #[arg(long)]
    quoting: Option<Quoting>,
    /// Make no cell of an empty field
    #[arg(long)]
    skip_empty: bool,
    /// Save bad lines to a file and load the rest, instead of failing
    #[arg(long)]
    skip_bad_lines: bool,
    /// That file [default: one in Howdah's home]
    #[arg(long, value_name = "FILE", requires = "skip_bad_lines")]
    rejects: Option<String>,
    /// Replace the table instead of adding to it. The old one stays until the load succeeds
    #[arg(long)]
    replace: bool,
    /// The most regions of a new table [default: by the size of the data]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    regions: Option<u16>,
    /// The codec of a new table: NONE, GZ, SNAPPY, LZ4 or ZSTD
    #[arg(long, value_name = "CODEC")]
    compression: Option<Compression>,
    /// Check and count, but write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Csv,
    Tsv,
    Jsonl,
}

/// Runs the command on the configured store.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    let usage = |error: clap::Error| Error::usage(error.to_string().trim_start_matches("error: ").trim_end());
    let arguments = Arguments::try_parse_from(args).map_err(usage)?;
    arguments.run(driver, &*howdah_client::open(driver.conf()).map_err(Error::refused)?)
}

impl Arguments {
    /// Loads the files into a table of this store.
    pub fn run(&self, driver: &Driver, store: &dyn Store) -> Result<()> {
        let mut job = driver.job(JOB);
        let (load, files) = self.prepare(driver, store, &mut job).map_err(Error::into_refusal)?;
        load.run(driver, store, &job).map(drop).map_err(|error| files.explain(error))
    }

    fn prepare(&self, driver: &Driver, store: &dyn Store, job: &mut JobConf) -> Result<(Load, Files)> {
        let timestamp = self.timestamp.as_ref().and_then(|millis| millis.parse().ok());
        let mut load = Load {
            mode: if self.replace { Mode::Replace } else { Mode::AddOrCreate },
            regions: self.regions.map(usize::from),
            timestamp,
            rejects: self.rejects.clone(),
            is_dry_run: self.dry_run,
            ..Load::new(self.table.parse()?)
        };
        let table = load.check(store)?;
        if table.is_some() && (self.regions.is_some() || self.compression.is_some()) {
            let name = &self.table;
            return Err(Error::new(format!("--regions and --compression are for a new table, but {name} exists")));
        }
        let family = self.family.clone().or_else(|| match table.as_ref().map(|table| &table.schema.families[..]) {
            None => Some(FAMILY.into()),
            Some([only]) => Some(only.name.clone()),
            Some(_) => None,
        });
        let mut naming = Naming {
            key: self.key.clone(),
            key_separator: self.key_separator.clone().into(),
            timestamp: self.timestamp.clone().filter(|_| timestamp.is_none()),
            family,
            columns: Vec::new(),
            numbers: Default::default(),
        };
        let (skips_bad_lines, skips_empty) = (self.skip_bad_lines, self.skip_empty);
        let mut settings = Settings { command: Command::Load, skips_bad_lines, skips_empty, ..Settings::default() };

        let mut files = Files::find(driver, job, &self.files)?;
        files.visit(driver, |head| {
            let text = &head.text[head.start()..];
            if let Some(first) = lines(text).map(<[u8]>::trim_ascii).find(|line| !line.is_empty()) {
                let layout = match self.format(head, first) {
                    Some(Format::Jsonl) => Layout::Json(json(head, first, &mut naming)?),
                    format => Layout::Delimited(self.delimited(head, format, &mut naming)?),
                };
                settings.add_file(job, &head.file, layout);
            }
            Ok(())
        })?;
        if settings.layouts.is_empty() {
            return Err(Error::new(format!("there is nothing to load: {} is empty", self.files.join(", "))));
        }
        settings.save(job)?;
        job.unset("textinputformat.record.delimiter");
        job.set_literal("mapreduce.job.name", "load");
        driver.log(describe(&naming).as_bytes());

        load.columns = naming.columns;
        let compression = self.compression.unwrap_or(Compression::None);
        load.new_family = Family { compression, ..Family::new(naming.family.unwrap_or_default()) };
        Ok((load, files))
    }

    fn format(&self, head: &Head, first_line: &[u8]) -> Option<Format> {
        let name = head.file.name().trim_end_matches(codec_extension(&head.file)).to_ascii_lowercase();
        self.format.or(match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("json" | "jsonl" | "ndjson") => Some(Format::Jsonl),
            _ if self.separator.is_none() && (first_line.starts_with(b"{\"") || first_line.starts_with(b"{ \"")) => {
                Some(Format::Jsonl)
            }
            // Many a file that is called CSV has semicolons or tabs.
            _ => None,
        })
    }

    fn delimited(&self, head: &Head, format: Option<Format>, naming: &mut Naming) -> Result<Delimited> {
        let separator = match (&self.separator, format) {
            (Some(typed), _) => separator::parse(typed)?,
            (None, Some(Format::Tsv)) => vec![b'\t'],
            (None, _) => vec![header::guess_separator(head)?],
        };
        let usual = if matches!(separator[..], [b' '..=b'~' | b'\t']) { Quoting::Csv } else { Quoting::None };
        let mut dialect = Dialect::new(separator, self.quoting.unwrap_or(usual))?;
        let lines = head.lines(&dialect);
        let given: Vec<&[u8]> = self.columns.iter().map(|name| name.trim().as_bytes()).collect();

        let (header, roles) = if given.is_empty() {
            let shown = separator::show(&dialect.separator);
            let missing =
                || Error::new(format!("it has no header with two names and {shown} between them")).at(&head.file);
            let header = header::candidate(&lines).ok_or_else(missing)?;
            if !self.header {
                header::check_is_not_data(head, header)?;
            }
            let names: Vec<_> = header.fields.iter().map(|name| name.trim_ascii()).collect();
            (Some(header), naming.roles(&names).map_err(|error| head.error(header, error))?)
        } else {
            let roles = naming.roles(&given)?;
            let names = given.iter().map(|&name| match name.iter().position(|&byte| byte == b':') {
                _ if name == IGNORED => vec![],
                Some(colon) => vec![name, &name[colon + 1..]],
                None => vec![name],
            });
            let names: Vec<_> = names.collect();
            let is_there = (self.header || self.no_header).then_some(self.header);
            (header::find(head, &lines, (&names, roles.key[0]), is_there, Command::Load)?, roles)
        };
        // Some programs quote what they put between tabs and others do not, but those that do may show it in the header.
        let has_quoted_header = header.is_some_and(|header| head.text[header.place.clone()].contains(&b'"'));
        let is_unsure = dialect.separator == b"\t" && !has_quoted_header && !roles.is_dump;
        if self.quoting.is_none() && (is_unsure || matches!(dialect.separator[..], [_, b' '])) {
            dialect.quoting = Quoting::Unknown;
        }
        Ok(header::layout(head, dialect, roles, header))
    }
}

fn json(head: &Head, first_line: &[u8], naming: &mut Naming) -> Result<Json> {
    if first_line.starts_with(b"[") || first_line == b"{" {
        let advice = "each line must be one object; for an array of them, `jq -c '.[]'` writes that";
        return Err(Error::new(format!("it is JSON, but not JSON Lines: {advice}")).at(&head.file));
    }
    // A bad line is reported when it is mapped.
    let first = lines(&head.text[head.start()..]).find_map(|line| members(line).ok()).unwrap_or_default();
    let names: Vec<_> = first.iter().map(|(name, _)| name.as_bytes()).collect();
    let (is_dump, timestamp) = naming.settle(&names);
    let exact = |name: &String| position(&names, name, "").map_or(name.clone(), |at| first[at].0.to_string());
    let (key, key_separator) = (naming.key.iter().map(exact).collect(), naming.key_separator.clone());
    let timestamp = timestamp.as_ref().map(exact);
    // `_` and the empty name mean nothing special in JSON.
    let is_plain = !names.iter().any(|&name| name.is_empty() || name == IGNORED);
    let (usual_names, usual_values) = match is_plain.then(|| naming.roles(&names)) {
        Some(Ok(roles)) => (first.iter().map(|(name, _)| name.to_string()).collect(), roles.values),
        _ => Default::default(),
    };
    Ok(Json { key, key_separator, timestamp, family: naming.family.clone(), is_dump, usual_names, usual_values })
}

/// What was made of the names, for the user to check.
fn describe(Naming { key, columns, .. }: &Naming) -> String {
    let names: Vec<_> =
        columns.iter().map(|column| [column.family.as_bytes(), &column.qualifier].join(&b':')).collect();
    let columns =
        if names.is_empty() { String::new() } else { format!("; columns: {}", excerpt(&names.join(&b", "[..]))) };
    format!("row key: {}{columns}\n", excerpt(key.join(", ").as_bytes()))
}
