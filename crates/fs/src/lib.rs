//! File systems.

pub mod codec;
pub mod sequence;
mod file;

pub use file::{ReadAt, Reader, Scratch, Writer};
