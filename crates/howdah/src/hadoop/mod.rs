//! The binary under Hadoop's names: `hadoop`, `hdfs`, `mapred`, `yarn`, `hbase` and the start and stop scripts.

mod admin;
mod daemons;
mod jar;
mod name;

use std::path::{self, PathBuf};
use std::process::ExitCode;

use howdah_conf::Configuration;
use howdah_jvm::Java;
use howdah_mapreduce::program::{Program, Style};
use howdah_mapreduce::{Error, Result};

pub use self::name::{CONF_FOLDER, HBASE_CONF_FOLDER, Name, configuration_on_path, own_configuration};
use crate::output::print;
use crate::streaming::streaming;
use crate::{fs, hbase, java};

/// The release of Hadoop whose behaviour Howdah follows.
pub const VERSION: &str = "3.4.2";

pub fn run(program: &Program, name: Name, args: &[String]) -> Result<ExitCode> {
    let (folder, args) = shell_options(args)?;
    // To HBase's commands, `--config` names HBase's folder.
    let (folder, hbase_folder) = if name.is_hbase() { (None, folder) } else { (folder, None) };
    let folder = match folder.or_else(Configuration::folder) {
        None => own_configuration(CONF_FOLDER)?,
        folder => folder,
    };
    if let Some(folder) = folder {
        Configuration::choose_folder(path::absolute(folder)?);
    }
    if name.is_hbase() && name.is_script() {
        hbase_folder.into_iter().for_each(hbase::choose_folder);
        return crate::serve::script(name.text, args);
    }
    if name.text == "hbase" {
        return hbase::run(program, hbase_folder, args);
    }
    let (command, args) = args.split_first().map_or(("", args), |(command, args)| (command, args));
    match (name.text, command) {
        ("start-all.sh" | "start-dfs.sh", _) => daemons::start(true),
        ("start-yarn.sh", _) => daemons::start(false),
        _ if name.is_script() => daemons::stop(),
        ("hadoop", "fs") | ("hadoop" | "hdfs", "dfs") => fs::run(args),
        ("hadoop" | "yarn", "jar") => jar::run(program, args),
        ("mapred", "streaming") => streaming(program, args, Style::Hadoop),
        ("hadoop" | "hdfs", "namenode") => daemons::namenode(args),
        ("hadoop" | "hdfs", "dfsadmin") => admin::dfsadmin(args),
        ("hadoop" | "hdfs", "getconf") => admin::getconf(args),
        (_, "version") => admin::version(),
        (_, "classpath") if args.is_empty() || args == ["--glob"] => java::classpath(Java::hadoop_classpath),
        (_, "--daemon") if matches!(args, [action, _] if action == "start") => daemons::start(name.text == "hdfs"),
        (_, "--daemon") if matches!(args, [action, _] if action == "stop") => daemons::stop(),
        (_, "--help" | "-help" | "-h" | "help") => print(&usage(name)),
        (_, class) if java::is_class(class) => java::hadoop_class(class, args),
        (_, "") => Err(Error::new(format!("a command is needed\n{}", usage(name).trim_end()))),
        (tool, _) => Err(Error::new(format!("`{tool} {command}` is not supported\n{}", usage(name).trim_end()))),
    }
}

fn usage(name: Name) -> String {
    const COMMANDS: [(&str, &str, &str); 10] = [
        ("hadoop", "fs", "work with files; `fs -help` lists how"),
        ("hdfs", "dfs", "work with files; `dfs -help` lists how"),
        ("hadoop yarn", "jar JAR", "run a jar's program"),
        ("hadoop hdfs mapred yarn", "CLASS", "run a Java class on HADOOP_CLASSPATH"),
        ("mapred", "streaming", "run a streaming job"),
        ("hadoop hdfs", "namenode -format", "empty the embedded namespace"),
        ("hadoop hdfs", "dfsadmin", "-report, or -safemode get"),
        ("hadoop hdfs", "getconf", "-confKey KEY prints a setting"),
        ("hadoop hdfs mapred yarn", "classpath", "print the classpath for javac and java"),
        ("hadoop hdfs mapred yarn", "version", "print the version"),
    ];
    let own = COMMANDS.iter().filter(|(tools, ..)| tools.contains(name.text));
    let lines: String = own.map(|(_, command, about)| format!("  {command:18}{about}\n")).collect();
    let ending = "This is Howdah. `howdah status` lists recent jobs, and shows where paths go.";
    format!("usage: {} [--config DIR] [--loglevel LEVEL] COMMAND\n\n{lines}\n{ending}\n", name.text)
}

/// Takes the options of Hadoop's shell scripts off the front. Returns the value of `--config`, and the rest.
fn shell_options(mut args: &[String]) -> Result<(Option<PathBuf>, &[String])> {
    let mut folder = None;
    loop {
        args = match args {
            [option, dir, rest @ ..] if option == "--config" => {
                folder = Some(dir.into());
                rest
            }
            // Howdah has no log levels: what it prints is what tools and people need.
            [option, _level, rest @ ..] if option == "--loglevel" => rest,
            [option] if option == "--config" || option == "--loglevel" => {
                return Err(Error::new(format!("{option} needs a value")));
            }
            _ => return Ok((folder, args)),
        };
    }
}
