//! Jobs whose tasks another process runs, such as a JVM.
//!
//! That process keeps the formats, the mappers and the reducers. It gets from here a record in the home
//! ([`ExternalJob`]), and the shuffle ([`Shuffle`]).
//!
//! Records cross in *batches* of bytes, with keys and values as Hadoop serialises them. A number is a varint: seven
//! bits to a byte, lowest first.
//!
//! ```text
//! to the shuffle, for each record     partition, key, length of the value, value
//! from it, for some values of a key   length of the key, key, number of values * 2 + 1 if they are the key's first,
//!                                     and for each value its length and its bytes
//! ```

mod job;
mod order;
mod shuffle;
#[cfg(test)]
mod tests;

pub use job::{Description, ExternalJob, RunningTask};
pub use order::KeyOrder;
pub use shuffle::{Shuffle, ShuffleWriter};
