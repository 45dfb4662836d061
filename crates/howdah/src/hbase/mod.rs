//! `howdah hbase`, and the binary under the name `hbase`.

mod backup;
mod hfile;
mod settings;
mod shell;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use howdah_conf::Configuration;
use howdah_jvm::Java;
use howdah_mapreduce::{Error, Program, Result};
use howdah_shell::HBASE_VERSION;

pub use self::settings::{choose_folder, configuration};
pub use self::tools::Tool;
use crate::java;
use crate::output::print;

const PACKAGE: &str = "org.apache.hadoop.hbase.";

const USAGE: &str = "\
usage: hbase [--config DIR] COMMAND

  shell             run HBase's shell
  load              load CSV, TSV or JSON Lines into a table
  dump              write a table, HFiles or a snapshot as CSV or JSON Lines
  importtsv         load separated text with ImportTsv's options
  completebulkload  add a folder of HFiles to a table
  rowcounter        count a table's rows
  export, import    write a table's cells to SequenceFiles, and read them back
  copytable         copy cells to another table, here or on a cluster
  hfile             print, verify or summarise HFiles
  backup            copy all tables to a folder, while they are in use
  master            `master start` and `thrift start` run `howdah serve`
  classpath         print the classpath for javac and java; `mapredcp` prints only HBase's jars
  CLASS             run a Java class on HBASE_CLASSPATH
  version           print the version
";

/// `folder` is the value of a `--config` that was taken off `args` already.
pub fn run(program: &Program, folder: Option<PathBuf>, args: &[String]) -> Result<ExitCode> {
    if let Some(folder) = folder {
        settings::choose_folder(folder);
    }
    if let Some((tool, args)) = Tool::named(args) {
        return tool.run(program, args);
    }
    let (command, args) = args.split_first().map_or(("", args), |(command, args)| (command, args));
    match command.strip_prefix(PACKAGE).unwrap_or(command) {
        "--config" => {
            let (folder, args) = args.split_first().ok_or_else(|| Error::new("--config needs a value"))?;
            run(program, Some(folder.into()), args)
        }
        "shell" => shell::run(args),
        "master" | "regionserver" | "zookeeper" | "thrift" => crate::serve::daemon(command, args),
        "backup" => backup::run(args),
        "hfile" | "io.hfile.HFilePrettyPrinter" | "io.hfile.HFile" => hfile::run(args),
        "version" | "util.VersionInfo" => {
            let own = env!("CARGO_PKG_VERSION");
            print(&format!("HBase {HBASE_VERSION}\nThis is Howdah {own}, which follows that release of HBase.\n"))
        }
        "classpath" => java::classpath(Java::hbase_classpath),
        "mapredcp" => java::classpath(Java::hbase_jars),
        "--help" | "-help" | "-h" | "help" => print(USAGE),
        "" => Err(Error::new(format!("a command is needed\n{}", USAGE.trim_end()))),
        _ if java::is_class(command) => java::hbase_class(command, args),
        _ => Err(Error::new(format!("`hbase {command}` is not supported\n{}", USAGE.trim_end()))),
    }
}

/// The configuration of a job, which has HBase's files only if it uses tables.
pub fn configuration_if(uses_tables: bool) -> Result<Configuration> {
    if uses_tables { configuration() } else { Ok(Configuration::load()?) }.map_err(Error::refused)
}
