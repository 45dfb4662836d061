//! The reader and the writer, against a sorted list of cells, against files that real HBase wrote, and under damage.

mod allocations;
mod damage;
mod fixtures;
mod reading;
mod sample;
mod writing;

use howdah_fs::{MemoryFs, Path};
use howdah_hfile::{Reader, Result};

const NAME: &str = "/the-file";

fn store(disk: &MemoryFs, bytes: &[u8]) -> Path {
    let path = disk.path(NAME);
    path.write(bytes).unwrap();
    path
}

fn open(bytes: &[u8]) -> Result<Reader> {
    Reader::open(&store(&MemoryFs::new(), bytes))
}
