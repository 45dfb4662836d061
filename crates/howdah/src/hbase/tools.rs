//! The commands that load, copy and read whole tables.

use std::process::ExitCode;

use howdah_load::tools::{completebulkload, copytable, dump, export, import, rowcounter};
use howdah_load::{files, importtsv};
use howdah_mapreduce::program::{Program, Style};
use howdah_mapreduce::{Driver, ErrorKind, Result};

use super::{PACKAGE, configuration};
use crate::hadoop::Name;
use crate::output::print;

pub struct Tool {
    name: &'static str,
    /// HBase's classes for it, without [`PACKAGE`]. Howdah's own tools have none.
    classes: &'static [&'static str],
    drive: fn(&Driver, &[String]) -> Result<()>,
}

const BULK_LOADERS: [&str; 3] =
    ["tool.BulkLoadHFilesTool", "tool.LoadIncrementalHFiles", "mapreduce.LoadIncrementalHFiles"];

const TOOLS: [Tool; 8] = [
    Tool { name: "load", classes: &[], drive: files::drive },
    Tool { name: "dump", classes: &[], drive: dump::drive },
    Tool { name: "importtsv", classes: &["mapreduce.ImportTsv"], drive: importtsv::drive },
    Tool { name: "completebulkload", classes: &BULK_LOADERS, drive: completebulkload::drive },
    Tool { name: "rowcounter", classes: &["mapreduce.RowCounter"], drive: rowcounter::drive },
    Tool { name: "export", classes: &["mapreduce.Export"], drive: export::drive },
    Tool { name: "import", classes: &["mapreduce.Import"], drive: import::drive },
    Tool { name: "copytable", classes: &["mapreduce.CopyTable"], drive: copytable::drive },
];

impl Tool {
    /// The tool that `args` begin with, by its name or its class, and the arguments after that.
    pub fn named(args: &[String]) -> Option<(&'static Self, &[String])> {
        let (first, args) = args.split_first()?;
        match first.strip_prefix(PACKAGE) {
            Some("mapreduce.Driver") => Self::named(args),
            Some(class) => Some((TOOLS.iter().find(|tool| tool.classes.contains(&class))?, args)),
            None => Some((TOOLS.iter().find(|tool| tool.name == first)?, args)),
        }
    }

    /// The same for the arguments after a jar, if that is one of HBase's own by its name.
    pub fn in_jar<'a>(stem: &str, args: &'a [String]) -> Option<(&'static Self, &'a [String])> {
        let rest = stem.strip_prefix("hbase")?.trim_start_matches("-shaded");
        let is_versioned = rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let is_hbase = rest.is_empty() || is_versioned || rest.starts_with("-mapreduce") || rest.starts_with("-server");
        Self::named(args).filter(|(tool, _)| is_hbase && !tool.classes.is_empty())
    }

    pub fn run(&self, program: &Program, args: &[String]) -> Result<ExitCode> {
        // Scripts that call it by one of Hadoop's names may read its log.
        let is_hadoop = Name::of_this_process().is_some() && !self.classes.is_empty();
        let style = if is_hadoop { Style::Hadoop } else { Style::Howdah };
        match program.run_with(configuration()?, args, style, self.drive) {
            Err(help)
                if help.kind() == ErrorKind::Usage
                    && args.iter().any(|arg| ["-h", "-help", "--help"].contains(&&**arg)) =>
            {
                print(&format!("{help}\n"))
            }
            result => result.map(|()| ExitCode::SUCCESS),
        }
    }
}
