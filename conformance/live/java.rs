//! Users' jars: Hadoop's own examples as Java, the tutorials' programs, what the JVM sees, and how it ends.

mod endings;
mod examples;
pub mod place;
mod surroundings;
mod tutorials;
