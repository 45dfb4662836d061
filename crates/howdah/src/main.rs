//! The `howdah` command: parse, dispatch, and turn errors into exit statuses.

mod jobs;
mod status;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use howdah_mapreduce::program::complain;

/// Runs Hadoop work without a Hadoop installation
#[derive(Parser)]
#[command(version, after_help = "Example:\n  howdah run wordcount README.md out && cat out/part-r-00000")]
struct Cli {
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
    /// List recent jobs, or show one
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
    let result = match Cli::parse().command {
        Command::Run { json, mut args } => {
            args.extend(json.then(|| "--json".into()));
            jobs::run(&program, &args[0], &args[1..])
        }
        Command::Status { json, job } => status::show(job.as_deref(), json).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| complain(&error))
}
