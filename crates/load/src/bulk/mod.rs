//! The bulk path: the one way in which many rows get into a table.
//!
//! ```text
//! mappers --row key, its cells--> shuffle --ranges of rows--> HFiles for each family --one commit--> table
//! ```
//!
//! The driver describes a [`Load`], which looks at the table and puts a [`Plan`] into the job's configuration. The job's
//! function reads that back, has its mappers write [`Cells`] or [`Fields`], and leaves the rest to [`Plan::job`].
//!
//! Whole rows are sorted, not cells, and the cells of a row are put in order as it is written. Of two cells with the same
//! key, the later in the input wins. Tasks never touch the store.
//!
//! ```no_run
//! use howdah_load::bulk::{Cells, Load, Plan};
//! use howdah_mapreduce::prelude::*;
//!
//! struct Lengths(Cells);
//!
//! impl Mapper for Lengths {
//!     type KeyIn = i64;
//!     type ValueIn = Text;
//!     type KeyOut = Bytes;
//!     type ValueOut = Bytes;
//!
//!     fn map(&mut self, _: i64, line: &[u8], out: &mut Context<Bytes, Bytes>) -> Result<()> {
//!         self.0.put(b"f", b"length", line.len().to_string().as_bytes())?;
//!         self.0.write(line, out)
//!     }
//! }
//!
//! fn job(conf: &JobConf) -> Result<Job> {
//!     let plan = Plan::of(conf)?;
//!     let cells = Cells::new(&plan);
//!     plan.job(Job::input(TextInputFormat).piece_mapper(move || Lengths(cells.clone())))
//! }
//!
//! Program::new().job("lengths", job).main(|driver, _| {
//!     let store = howdah_client::open(driver.conf())?;
//!     Load::new("lines".parse()?).run(driver, &*store, driver.job("lengths").add_input("in")).map(drop)
//! });
//! ```

mod cells;
mod fields;
mod files;
mod load;
mod merge;
mod plan;
mod reducer;
mod rejects;

pub use cells::Cells;
pub use fields::Fields;
pub(crate) use load::splits_between;
pub use load::{Load, Mode};
pub(crate) use plan::check_row;
pub use plan::{Column, Plan};
pub use rejects::reject;

/// The group of the bulk path's counters.
pub const COUNTERS: &str = "Bulk Load";
/// The rows that were written.
pub const ROWS: &str = "Rows";
/// Their cells.
pub const CELLS: &str = "Cells";
/// The records that had the key and timestamp of an earlier one.
pub const REPEATED_KEYS: &str = "Repeated Keys";
/// The cells that those replaced.
pub const REPLACED_CELLS: &str = "Replaced Cells";
/// The records that had no cell, and so made no row.
pub const EMPTY_RECORDS: &str = "Records Without Cells";
/// The lines that were [rejected](reject).
pub const REJECTED: &str = "Rejected Lines";
