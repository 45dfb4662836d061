//! Jobs that read and write tables, and the bulk path.

pub mod table;
pub mod tools;
