//! The protocol and the settings. The remote store is tested with the server, in that crate.

mod connecting;
mod fuzz;
mod protocol;
#[path = "../../../../conformance/remote/random.rs"]
mod random;
