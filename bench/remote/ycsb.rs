//! YCSB's workloads A, B, C and E through Howdah's client. `bench/remote/run` runs it on both servers.
//!
//! ```text
//! ycsb QUORUM SERVER_PID wide|small ROWS THREADS SECONDS load|A|B|C|E...
//! ```
//!
//! A wide row has ten values of 100 bytes, and a small one has one of 16. Keys are hashed, and are asked for by Zipf's
//! law, as in YCSB. Every row that is read is checked against what was written.

use std::ops::Bound;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use howdah_client::{Registry, Remote, Settings};
use howdah_store::{Batch, Family, Row, Scan, Schema, Selection, Store, Table, TableName};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const FAMILY: &[u8] = b"f";
const ROWS_IN_BATCH: u64 = 1000;

#[derive(Clone, Copy)]
struct Shape {
    fields: u8,
    value_size: usize,
}

impl Shape {
    /// A value begins with the end of its row's key, and is otherwise random.
    fn put(self, batch: &mut Batch, key: &[u8], field: u8, random: &mut Rng) {
        let mut value = [0; 100];
        random.fill(&mut value[8..self.value_size]);
        value[..8].copy_from_slice(&key[key.len() - 8..]);
        batch.put(key, FAMILY, &[b'f', b'i', b'e', b'l', b'd', b'0' + field], None, &value[..self.value_size]);
    }

    fn check(self, row: &Row) -> Result {
        let is_right = |value: &[u8]| value.len() == self.value_size && row.key().ends_with(&value[..8]);
        match row.cells().filter(|cell| is_right(cell.value)).count() == usize::from(self.fields) {
            true => Ok(()),
            false => Err(format!("a row is not as it was written: {row:?}").into()),
        }
    }
}

fn scramble(number: u64) -> u64 {
    let mixed = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
}

fn key(number: u64) -> [u8; 20] {
    let (mut key, hash) = ([0; 20], scramble(number));
    key[..4].copy_from_slice(b"user");
    (0..16).for_each(|digit| key[19 - digit] = b"0123456789abcdef"[(hash >> (4 * digit)) as usize & 15]);
    key
}

/// Ranks below `items` with an exponent of 0.99, by the method of Gray and others.
struct Zipf {
    items: f64,
    zeta: f64,
    eta: f64,
}

impl Zipf {
    const THETA: f64 = 0.99;

    fn new(items: u64) -> Self {
        let zeta = |items: u64| (1..=items).map(|rank| (rank as f64).powf(-Self::THETA)).sum::<f64>();
        let (all, two) = (zeta(items), zeta(2));
        let eta = (1.0 - (2.0 / items as f64).powf(1.0 - Self::THETA)) / (1.0 - two / all);
        Self { items: items as f64, zeta: all, eta }
    }

    fn rank(&self, random: &mut Rng) -> u64 {
        match random.f64() {
            chance if chance * self.zeta < 1.0 => 0,
            chance if chance * self.zeta < 1.0 + 0.5f64.powf(Self::THETA) => 1,
            chance => (self.items * (self.eta * chance - self.eta + 1.0).powf(1.0 / (1.0 - Self::THETA))) as u64,
        }
    }
}

struct Bench<'a> {
    table: &'a dyn Table,
    shape: Shape,
    rows: u64,
    zipf: Zipf,
    /// The first row that `load` has not taken.
    next: AtomicU64,
}

impl Bench<'_> {
    /// One thread's share. Returns how long each operation took.
    fn run(&self, workload: &str, end: Instant) -> Result<Vec<Duration>> {
        let (mut random, mut batch, mut row, mut times) = (Rng::new(), Batch::new(), Row::new(), Vec::new());
        let reads_in_hundred = match workload {
            "A" => 50,
            "B" | "E" => 95,
            "C" => 100,
            "load" => 0,
            _ => return Err(format!("there is no workload {workload}").into()),
        };
        let insert = |batch: &mut Batch, number, random: &mut Rng| {
            (0..self.shape.fields).for_each(|field| self.shape.put(batch, &key(number), field, random));
        };
        loop {
            let (start, key) = (Instant::now(), key(self.zipf.rank(&mut random)));
            batch.clear();
            match (workload, random.u8(..100) < reads_in_hundred) {
                ("load", _) => match self.next.fetch_add(ROWS_IN_BATCH, Ordering::Relaxed) {
                    first if first >= self.rows => return Ok(times),
                    first => {
                        (first..self.rows.min(first + ROWS_IN_BATCH)).for_each(|n| insert(&mut batch, n, &mut random))
                    }
                },
                _ if start > end => return Ok(times),
                ("E", true) => self.scan(&key, random.u64(1..=100), &mut row)?,
                ("E", false) => insert(&mut batch, random.u64(self.rows..), &mut random),
                (_, true) => {
                    self.table.get(&key, &Selection::default(), &mut row)?;
                    self.shape.check(&row)?;
                }
                (_, false) => self.shape.put(&mut batch, &key, random.u8(..self.shape.fields), &mut random),
            }
            if !batch.is_empty() {
                self.table.write(&batch)?;
            }
            times.push(start.elapsed());
        }
    }

    fn scan(&self, first: &[u8], limit: u64, row: &mut Row) -> Result {
        let scan = Scan { start: Bound::Included(first.into()), limit: Some(limit), ..Scan::default() };
        let (mut scanner, mut last, mut count) = (self.table.scan(&scan)?, Vec::new(), 0);
        while scanner.next(row)? {
            self.shape.check(row)?;
            if if count == 0 { row.key() != first } else { *row.key() <= *last } {
                return Err("a scan's rows are out of order".into());
            }
            row.key().clone_into(&mut last);
            count += 1;
        }
        if count == limit || last.starts_with(b"userff") { Ok(()) } else { Err("a scan ended early".into()) }
    }
}

/// The seconds that a process has run, on Linux.
fn cpu(process: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let ticks = status.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<std::result::Result<f64, _>>()? / 100.0)
}

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [quorum, server, kind, rows, threads, seconds, workloads @ ..] = &arguments[..] else {
        return Err("usage: ycsb QUORUM SERVER_PID wide|small ROWS THREADS SECONDS load|A|B|C|E...".into());
    };
    let store =
        Remote::connect(Settings::new(Registry::ZooKeeper { servers: vec![quorum.clone()], parent: "/hbase".into() }))?;
    let (name, rows, threads): (TableName, u64, u32) = (kind.parse()?, rows.parse()?, threads.parse()?);
    if !store.tables()?.contains(&name) {
        let splits = ["user4", "user8", "userc"].map(Vec::from).into();
        store.create_table(Schema::new(name.clone(), [Family::new("f")]), splits)?;
    }
    let shape =
        if kind == "wide" { Shape { fields: 10, value_size: 100 } } else { Shape { fields: 1, value_size: 16 } };
    let table = store.table(&name)?;
    let bench = Bench { table: &*table, shape, rows, zipf: Zipf::new(rows), next: AtomicU64::new(0) };
    for workload in workloads {
        let (start, before) = (Instant::now(), [cpu(server)?, cpu("self")?]);
        let end = start + Duration::from_secs_f64(seconds.parse()?);
        let shares = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..threads).map(|_| scope.spawn(|| bench.run(workload, end))).collect();
            threads.into_iter().map(|thread| thread.join().expect("it does not panic")).collect::<Result<Vec<_>>>()
        });
        let (elapsed, mut times) = (start.elapsed().as_secs_f64(), shares?.concat());
        let count = if workload == "load" { rows as f64 } else { times.len() as f64 };
        let [server, client] = [cpu(server)? - before[0], cpu("self")? - before[1]].map(|cpu| cpu * 1e6 / count);
        times.sort_unstable();
        let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100].as_micros());
        println!(
            "{kind:5} {workload:4} {:8.0}/s   p50 {median:6} us   p99 {slow:6} us   CPU each: server {server:6.1} us, client {client:5.1} us",
            count / elapsed
        );
        if workload == "load" {
            table.flush().and_then(|()| table.major_compact())?;
        }
    }
    Ok(())
}
