//! Loading text: the one job behind `importtsv` and `hbase load`.
//!
//! | Where | Module | What it does |
//! |---|---|---|
//! | Driver | [`importtsv`], [`files`] | Read their options, and describe each file as a [`Layout`] |
//! | | `head`, `header`, `naming` | Look at the start of a file; find its header; turn names into columns |
//! | Task | `records`, `quotes` | Cut files into lines, or into CSV records |
//! | | `mapper`, `delimited`, `json` | Turn a record into a row, or say what is wrong with it |

mod delimited;
pub mod files;
mod head;
mod header;
pub mod importtsv;
mod json;
mod mapper;
mod naming;
mod quotes;
mod records;
mod separator;

use std::collections::HashMap;
use std::sync::Arc;

use howdah_fs::Path;
use howdah_mapreduce::input::Split;
use howdah_mapreduce::{Error, Job, JobConf, Result};
use serde::{Deserialize, Serialize};

use crate::bulk::Plan;
use delimited::Delimited;
use json::Json;

/// The name under which [`job`] is registered.
pub const JOB: &str = "load-text";

const KEY: &str = "howdah.load.text";

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// What the driver tells the tasks.
#[derive(Default, Serialize, Deserialize)]
struct Settings {
    command: Command,
    skips_bad_lines: bool,
    logs_bad_lines: bool,
    skips_empty: bool,
    layouts: Vec<Layout>,
    /// The number of each file's layout, by its URI, unless that is 0.
    files: HashMap<String, usize>,
}

/// Whose options an error names.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Command {
    #[default]
    ImportTsv,
    Load,
}

/// How one file is read.
#[derive(PartialEq, Serialize, Deserialize)]
enum Layout {
    Delimited(Delimited),
    Json(Json),
}

/// Builds the job.
pub fn job(conf: &JobConf) -> Result<Job> {
    let plan = Plan::of(conf)?;
    let settings: Arc<Settings> = serde_json::from_str::<Settings>(&conf.require(KEY)?)?.into();
    let (for_rows, input) = (plan.clone(), Job::input(records::Records(settings.clone())));
    plan.job(input.piece_mapper(move || mapper::Rows::new(&for_rows, &settings)))
}

impl Settings {
    fn add_file(&mut self, job: &mut JobConf, file: &Path, layout: Layout) {
        let number = self.layouts.iter().position(|known| *known == layout).unwrap_or(self.layouts.len());
        if number == self.layouts.len() {
            self.layouts.push(layout);
        }
        self.files.extend((number > 0).then(|| (file.uri(), number)));
        job.add_input_path(file);
    }

    fn save(&self, job: &mut JobConf) -> Result<()> {
        job.set_literal(KEY, serde_json::to_string(self)?);
        Ok(())
    }

    fn layout_of(&self, split: &Split) -> Result<usize> {
        let number = self.files.get(&split.origin.file()?.uri()).copied().unwrap_or(0);
        self.layouts.get(number).map(|_| number).ok_or_else(|| Error::new("the file has no layout"))
    }
}

impl Command {
    /// How the user sets an option, given its name in `importtsv`.
    fn option(self, name: &str, value: &str) -> String {
        match (self, value) {
            (Self::ImportTsv, _) => format!("-Dimporttsv.{name}={value}"),
            (Self::Load, "true") => format!("--{}", name.replace('.', "-")),
            (Self::Load, "false") => format!("--no-{name}"),
            (Self::Load, _) => format!("--{name} {value}"),
        }
    }
}
