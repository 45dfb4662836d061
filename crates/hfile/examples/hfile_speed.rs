//! Howdah's side of `bench/hfile`: writes and scans a file, and prints the best times in seconds and a digest.
//!
//! Usage: `hfile_speed FILE CELLS ENCODING BLOCK_SIZE`

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;

use howdah_conf::Configuration;
use howdah_fs::Resolver;
use howdah_hfile::{Cell, CellKind, Key, Reader, Writer, WriterOptions};

const ROUNDS: usize = 7;
const ROW: usize = 16;
const VALUE: usize = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [file, count, encoding, block_size] = &args[..] else {
        return Err("usage: hfile_speed FILE CELLS ENCODING BLOCK_SIZE".into());
    };
    let path = Resolver::new(&Configuration::default())?.resolve(file)?;
    let options = WriterOptions { encoding: encoding.parse()?, block_size: block_size.parse()?, ..Default::default() };
    let mut input = Vec::new();
    for number in 0..count.parse::<usize>()? {
        input.extend(format!("{number:0ROW$}").bytes().chain((0..VALUE).map(|place| (number * 31 + place) as u8)));
    }

    let (mut write, mut scan, mut digest) = (f64::MAX, f64::MAX, 0);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        // A plain file, as HBase has: `Path::create` would also start writing it to the disk.
        let mut writer = Writer::new(File::create_new(file)?, &options)?;
        for (row, value) in input.chunks(ROW + VALUE).map(|record| record.split_at(ROW)) {
            let key = Key { row, family: b"f", qualifier: b"q", timestamp: 1_700_000_000_000, kind: CellKind::Put };
            writer.append(black_box(&Cell { key, value, tags: &[] }))?;
        }
        writer.finish()?;
        write = write.min(start.elapsed().as_secs_f64());

        let start = Instant::now();
        digest = 0;
        Reader::open(&path)?.scan(&Key::first_on_row(b""), |cell, _| {
            digest += u64::from(cell.key.row[ROW - 1]) + u64::from(cell.value[VALUE - 1]);
            ControlFlow::<()>::Continue(())
        })?;
        scan = scan.min(start.elapsed().as_secs_f64());
        path.delete()?;
    }
    println!("{write:.6} {scan:.6} {digest}");
    Ok(())
}
