//! Times the store through its public API, on the keys and in the phases of RocksDB's `db_bench`.
//!
//! `store_bench FOLDER ROWS CACHE_BYTES THREADS READS PHASE...` prints each phase with its operations a second, and how
//! many rows it wrote or found.

use std::error::Error;
use std::time::Instant;
use std::{env, thread};

use fastrand::Rng;
use howdah_fs::Resolver;
use howdah_store::{Batch, Embedded, Family, Options, Result, Row, Scan, Schema, Selection, Store, Table};

const VALUE: usize = 100;
const BATCH: u64 = 1000;

struct Work<'a> {
    table: &'a dyn Table,
    rows: u64,
    threads: u64,
    reads: u64,
}

/// Eight bytes of number and eight of padding, and one more for a row that is absent.
fn key(number: u64) -> [u8; 17] {
    let mut key = *b"0000000000000000.";
    key[..8].copy_from_slice(&number.to_be_bytes());
    key
}

impl Work<'_> {
    /// One thread's share of a phase: its operations, and how many found or wrote a row.
    fn run(&self, phase: &str, thread: u64, order: &[u64]) -> Result<(u64, u64)> {
        let (mut rng, mut row, selection) = (Rng::new(), Row::new(), Selection::default());
        match phase {
            "fill" => {
                let (mut batch, mut values) = (Batch::new(), vec![0; 1 << 20]);
                rng.fill(&mut values);
                let mut written = 0;
                for numbers in order.chunks(BATCH as usize).skip(thread as usize).step_by(self.threads as usize) {
                    batch.clear();
                    for &number in numbers {
                        batch.put(
                            &key(number)[..16],
                            b"f",
                            b"",
                            None,
                            &values[rng.usize(..values.len() - VALUE)..][..VALUE],
                        );
                    }
                    self.table.write(&batch)?;
                    written += numbers.len() as u64;
                }
                Ok((written, written))
            }
            "scan" => {
                let (mut scanner, mut found) = (self.table.scan(&Scan::default())?, 0);
                while scanner.next(&mut row)? {
                    found += u64::from(row.cells().all(|cell| cell.value.len() == VALUE));
                }
                Ok((found, found))
            }
            _ => {
                let (len, mut found) = (if phase == "absent" { 17 } else { 16 }, 0);
                for _ in 0..self.reads {
                    self.table.get(&key(rng.u64(..self.rows))[..len], &selection, &mut row)?;
                    found += u64::from(row.value(b"f", b"").is_some_and(|value| value.len() == VALUE));
                }
                Ok((self.reads, found))
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [folder, rows, cache_size, threads, reads, phases @ ..] = &args[..] else {
        return Err("usage: store_bench FOLDER ROWS CACHE_BYTES THREADS READS fill|scan|present|absent...".into());
    };
    let options = Options { cache_size: cache_size.parse()?, ..Options::default() };
    let store = Embedded::open(&Resolver::new(&Default::default())?.resolve(folder)?, options)?;
    if store.tables()?.is_empty() {
        store.create_table(Schema::new("bench".parse()?, [Family::new("f")]), Vec::new())?;
    }
    let table = store.table(&"bench".parse()?)?;
    let work = &Work { table: &*table, rows: rows.parse()?, threads: threads.parse()?, reads: reads.parse()? };
    for phase in phases {
        let mut order = Vec::from_iter((0..work.rows).take_while(|_| phase == "fill"));
        Rng::with_seed(1).shuffle(&mut order);
        let (order, start) = (&order, Instant::now());
        let shares: Result<Vec<_>> = thread::scope(|scope| {
            let threads = Vec::from_iter((0..work.threads).map(|n| scope.spawn(move || work.run(phase, n, order))));
            threads.into_iter().map(|thread| thread.join().expect("no thread panics")).collect()
        });
        let (operations, found) = shares?.into_iter().fold((0, 0), |sum, share| (sum.0 + share.0, sum.1 + share.1));
        println!("{phase} {:.0} {found}", operations as f64 / start.elapsed().as_secs_f64());
    }
    Ok(())
}
