//! File systems.

pub mod codec;
mod file;

pub use file::{ReadAt, Reader, Scratch, Writer};
