//! The cases, with a module for each family of commands.
//!
//! Each test hands a name and a script to `crate::check`, which the `recorded` and `live` targets define differently.

mod fs;
mod jobs;
mod shell;
mod streaming;
mod tools;
