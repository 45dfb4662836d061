//! The `howdah` command: parse, dispatch, and turn errors into exit statuses.

mod fs;
mod hadoop;
mod hbase;
mod java;
mod jobs;
mod link;
mod output;
mod places;
mod serve;
mod status;
mod streaming;

use std::path::{self, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use howdah_conf::Configuration;
use howdah_jvm::Java;
use howdah_mapreduce::Result;
use howdah_mapreduce::program::{Program, arguments, complain};

use howdah_mapreduce::program::Style;

/// Runs Hadoop work without a Hadoop installation
#[derive(Parser)]
#[command(version, after_help = "Example:\n  howdah run wordcount README.md out && cat out/part-r-00000")]
struct Cli {
    /// The folder of Hadoop's configuration files [default: $HADOOP_CONF_DIR]
    #[arg(long, value_name = "DIR")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a built-in MapReduce job
    #[command(override_usage = "howdah run JOB [OPTIONS] ARGS...", after_help = jobs::help())]
    Run {
        /// Print each job's outcome, counters and task times as a line of JSON
        #[arg(long)]
        json: bool,
        /// The job's name, its options and its arguments
        #[arg(value_name = "JOB", required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Run a job whose mapper and reducer are any programs, as Hadoop Streaming does
    #[command(disable_help_flag = true)]
    Streaming {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Run a Java program, as `hadoop jar` does. It needs a JDK
    #[command(after_help = "Example:\n  howdah jar wc.jar WordCount input output")]
    Jar {
        /// The jar, its main class unless the manifest names one, and the program's arguments
        #[arg(value_name = "JAR", required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Print the classpath with which to compile and run Java programs, as `hadoop classpath` does
    Classpath,
    /// Serve the JVM that started this process
    #[command(hide = true)]
    JavaHost,
    /// Work with files, as `hadoop fs` does; `howdah fs -help` lists how
    #[command(disable_help_flag = true)]
    Fs {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Work with tables and HFiles, as `hbase` does; `howdah hbase --help` lists how
    #[command(disable_help_flag = true)]
    Hbase {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Serve the tables to HBase's clients, with a status page
    Serve(serve::Arguments),
    /// Make a folder into a HADOOP_HOME, with `hadoop`, `hdfs` and the other commands as links to Howdah
    #[command(after_help = "Example:\n  howdah link ~/hadoop && ~/hadoop/bin/hadoop fs -ls /")]
    Link(link::Arguments),
    /// Show where paths and tables go, what is running and recent jobs, or show one job
    #[command(after_help = "Example:\n  howdah status job_local1804289383_0001")]
    Status {
        /// Print each job's record as a line of JSON
        #[arg(long)]
        json: bool,
        /// A job's id, or any part of it
        job: Option<String>,
    },
}

fn main() -> ExitCode {
    let program = jobs::program();
    if let Some(status) = program.serve_task() {
        return status;
    }
    let result = match hadoop::Name::of_this_process() {
        Some(name) => arguments().and_then(|args| hadoop::run(&program, name, &args)),
        None => run(&program, Cli::parse()),
    };
    result.unwrap_or_else(|error| complain(&error))
}

fn run(program: &Program, cli: Cli) -> Result<ExitCode> {
    if let Some(folder) = cli.config {
        Configuration::choose_folder(path::absolute(folder)?);
    }
    match cli.command {
        Command::Run { json, mut args } => {
            args.extend(json.then(|| "--json".into()));
            jobs::run(program, &args[0], &args[1..], Style::Howdah)
        }
        Command::Streaming { args } => streaming::streaming(program, &args, Style::Howdah),
        Command::Jar { args } => java::jar(&args[0], &args[1..]),
        Command::Classpath => java::classpath(Java::hadoop_classpath),
        Command::JavaHost => java::host(),
        Command::Fs { args } => fs::run(&args),
        Command::Hbase { args } => hbase::run(program, None, &args),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Link(arguments) => link::link(&arguments),
        Command::Status { json, job } => status::show(job.as_deref(), json),
    }
}
