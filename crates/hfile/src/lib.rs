//! HBase's cells and its HFile format.

mod cell;
mod options;

pub use cell::{Cell, CellKind, Key};
pub use options::{Bloom, Compression, Encoding};
