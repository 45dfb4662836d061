//! File systems.

pub mod codec;
