//! What the `recorded` and `live` targets share.
//!
//! A case drives a [`Session`], which runs commands on a [`System`] and notes what a user would see. The resulting
//! [`Transcript`] is compared with the case's [`Answer`].

mod answer;
mod howdah;
pub mod input;
pub mod script;
mod session;
pub mod shell;
mod system;
pub mod tools;

pub use answer::Answer;
pub use howdah::Howdah;
pub use session::{Session, Transcript};
pub use system::{Counters, System};
