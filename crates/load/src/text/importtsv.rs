//! HBase's `ImportTsv`.

use clap::ValueEnum;
use howdah_mapreduce::{Driver, Error, JobConf, Result};
use howdah_store::Store;

use super::delimited::{Dialect, Quoting, Roles};
use super::head::Files;
use super::{Command, JOB, Layout, Settings, header, separator};
use crate::bulk::{Column, Load, Mode};

const USAGE: &str = "\
usage: importtsv -Dimporttsv.columns=HBASE_ROW_KEY,FAMILY:QUALIFIER,... [-D KEY=VALUE]... TABLE INPUT...

Loads delimited text into a table; an embedded one gets all rows or none. Besides FAMILY:QUALIFIER, a column may be HBASE_ROW_KEY,
HBASE_TS_KEY (milliseconds since 1970), HBASE_CELL_TTL (milliseconds) or HBASE_ATTRIBUTES_KEY (not stored).

  importtsv.separator=,            between fields: any bytes, or \\t or \\001 (default: a tab)
  importtsv.quoting=csv|none       whether fields may be quoted, or quotes are text
  importtsv.header=true|false      whether the first line is skipped (default: if it has the columns' names)
  importtsv.timestamp=MILLIS       of the cells (default: now)
  importtsv.skip.empty.columns=true   an empty field makes no cell
  importtsv.skip.bad.lines=true    save bad lines to a file and load the rest, instead of failing
  importtsv.rejects=FILE           that file (default: one in Howdah's home)
  importtsv.log.bad.lines=true     also print each with its cause
  importtsv.dry.run=true           check and count, but write nothing
  importtsv.bulk.output=FOLDER     leave HFiles there for completebulkload, and create the table if it is missing
  create.table=no                  do not create it
  no.strict=true                   write HFiles even for families that it lacks

Example:
  hbase importtsv -Dimporttsv.separator=, -Dimporttsv.columns=HBASE_ROW_KEY,info:name pets pets.csv";

const ROW_KEY: &str = "HBASE_ROW_KEY";

/// Runs the command on the configured store.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    if args.len() < 2 || args.iter().any(|arg| arg.starts_with('-') && arg != "-") {
        let problem = match args.iter().find(|arg| arg.starts_with("-D")) {
            Some(option) => format!("{option} must come before the table's name\n"),
            None if args.iter().any(|arg| ["-h", "-help", "--help"].contains(&arg.as_str())) => String::new(),
            None => "a table and an input are needed\n".into(),
        };
        return Err(Error::usage(format!("{problem}{USAGE}")));
    }
    run(driver, &*howdah_client::open(driver.conf()).map_err(Error::refused)?, &args[0], &args[1..])
}

/// Loads the inputs into a table of this store, with the options in the driver's configuration.
pub fn run(driver: &Driver, store: &dyn Store, table: &str, inputs: &[String]) -> Result<()> {
    let mut job = driver.job(JOB);
    let prepared = prepare(driver, store, &mut job, table, inputs);
    let (load, files) = prepared.map_err(Error::into_refusal)?;
    load.run(driver, store, &job).map(drop).map_err(|error| files.explain(error))
}

fn prepare(
    driver: &Driver,
    store: &dyn Store,
    job: &mut JobConf,
    table: &str,
    inputs: &[String],
) -> Result<(Load, Files)> {
    let spec =
        job.get("importtsv.columns")?.ok_or_else(|| Error::usage(format!("importtsv.columns is needed\n{USAGE}")))?;
    let spec: Vec<&str> = spec.split(',').map(str::trim).collect();
    let ((roles, columns), dialect) = (roles(&spec)?, dialect(job)?);
    let load = load(job, table, columns, &roles)?;
    load.check(store)?;

    let flag = |name: &str| job.get_bool(&format!("importtsv.{name}"), false);
    let mut settings = Settings {
        command: Command::ImportTsv,
        skips_bad_lines: flag("skip.bad.lines")?,
        logs_bad_lines: flag("log.bad.lines")?,
        skips_empty: flag("skip.empty.columns")?,
        ..Settings::default()
    };
    let has_header = job.is_set("importtsv.header").then(|| flag("header")).transpose()?;
    let has_lines = !job.is_set("textinputformat.record.delimiter");
    let checks_separator = has_lines && job.get_bool("importtsv.separator.check", true)?;
    if !has_lines && (has_header == Some(true) || dialect.quoting == Quoting::Csv) {
        return Err(Error::new("textinputformat.record.delimiter cannot be used with a header or with CSV's quotes"));
    }
    let names = spec.iter().map(|name| match name.split_once(':') {
        _ if name.starts_with("HBASE_") => vec![],
        Some((_, qualifier)) => vec![name.as_bytes(), qualifier.as_bytes()],
        None => vec![name.as_bytes()],
    });
    let names: Vec<Vec<&[u8]>> = names.collect();

    let mut files = Files::find(driver, job, &driver.patterns(inputs))?;
    files.visit(driver, |head| {
        // A header in quotes is a header however those are meant.
        let quoting = if dialect.quoting == Quoting::Csv { Quoting::Csv } else { Quoting::None };
        let lenient = Dialect { quoting, ..dialect.clone() };
        if checks_separator {
            header::check_separator(head, &lenient, roles.most)?;
        }
        let lines = if has_lines { head.lines(&lenient) } else { Vec::new() };
        let header = header::find(head, &lines, (&names, roles.key[0]), has_header, Command::ImportTsv)?;
        settings.add_file(
            job,
            &head.file,
            Layout::Delimited(header::layout(head, dialect.clone(), roles.clone(), header)),
        );
        Ok(())
    })?;
    settings.save(job)?;
    if !job.is_set("mapreduce.job.name") {
        job.set_literal("mapreduce.job.name", format!("importtsv_{table}"));
    }
    Ok((load, files))
}

fn load(job: &JobConf, table: &str, columns: Vec<Column>, roles: &Roles) -> Result<Load> {
    if let Some(class) = job.get("importtsv.mapper.class")?
        && !["TsvImporterMapper", "TsvImporterTextMapper"]
            .map(|own| format!("org.apache.hadoop.hbase.mapreduce.{own}"))
            .contains(&class)
    {
        return Err(Error::new(format!(
            "importtsv.mapper.class is {class}, and this importtsv runs no Java; run HBase's own with `howdah jar`"
        )));
    }
    if job.get("credentials_location")?.is_some_and(|file| !file.is_empty()) {
        return Err(Error::new("credentials_location is not supported, since secure clusters are not; remove it"));
    }
    let (output, is_dry_run) = (job.get("importtsv.bulk.output")?, job.get_bool("importtsv.dry.run", false)?);
    let creates = output.is_some() && job.get_or("create.table", "yes")?.eq_ignore_ascii_case("yes");
    Ok(Load {
        mode: if creates { Mode::AddOrCreate } else { Mode::Add },
        columns,
        timestamp: (job.is_set("importtsv.timestamp") && roles.timestamp.is_none())
            .then(|| job.get_int("importtsv.timestamp", 0))
            .transpose()?,
        has_tags: roles.ttl.is_some(),
        output,
        takes_any_family: job.get_bool("no.strict", false)?,
        rejects: job.get("importtsv.rejects")?,
        is_dry_run,
        ..Load::new(table.parse()?)
    })
}

fn dialect(job: &JobConf) -> Result<Dialect> {
    let separator = separator::parse(&job.get_or("importtsv.separator", "\t")?)?;
    let quoting = match job.get("importtsv.quoting")? {
        Some(name) => Quoting::from_str(&name, true).map_err(|_| job.invalid("importtsv.quoting", "csv or none"))?,
        None if separator == b"," || separator == b";" => Quoting::Unknown,
        None => Quoting::None,
    };
    Dialect::new(separator, quoting)
}

fn roles(spec: &[&str]) -> Result<(Roles, Vec<Column>)> {
    let wrong = |problem: &str| Error::usage(format!("importtsv.columns {problem}"));
    let (mut roles, mut columns) = (Roles { most: spec.len(), ..Roles::default() }, Vec::new());
    for (field, &name) in spec.iter().enumerate() {
        match name {
            ROW_KEY => roles.key.push(field),
            "HBASE_TS_KEY" => roles.timestamp = Some(field),
            "HBASE_CELL_TTL" => roles.ttl = Some(field),
            // They are for coprocessors and custom mappers.
            "HBASE_ATTRIBUTES_KEY" => {}
            "HBASE_CELL_VISIBILITY" => {
                return Err(wrong(
                    "has HBASE_CELL_VISIBILITY, but labels are not supported, so anyone could read the cells",
                ));
            }
            "" => return Err(wrong("has an empty name; look for a stray comma or a space")),
            _ => {
                let (family, qualifier) = name.split_once(':').unwrap_or((name, ""));
                columns.push(Column { family: family.into(), qualifier: qualifier.into() });
                roles.values.push(Some(field));
                continue;
            }
        }
        if spec[..field].contains(&name) {
            return Err(wrong(&format!("has {name} twice")));
        }
        roles.least = field + 1;
    }
    match (roles.key.len(), columns.len()) {
        (0, _) => Err(wrong(&format!("must have {ROW_KEY}, for the field that is the row key"))),
        (_, 0) => Err(wrong("must have a column besides the key and the timestamp")),
        _ => Ok((roles, columns)),
    }
}
