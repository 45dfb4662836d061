//! The jobs of Hadoop's examples jar.

mod compression;
mod grep;
mod paths;
mod tera;
mod wordcount;
