//! What reading costs, and a disk that fails.

use howdah_fs::MemoryFs;
use howdah_hfile::{Block, Encoding, Key, ReadBuffer, Reader, RowProbe, Writer, WriterOptions};

use crate::writing::put;
use crate::{NAME, allocations, open, store};

const ROWS: u32 = 30_000;

fn row(number: u32) -> Vec<u8> {
    format!("{number:016}").into_bytes()
}

fn numbered(value: &[u8]) -> Vec<u8> {
    let options =
        WriterOptions { encoding: Encoding::FastDiff, block_size: 4096, index_block_size: 4096, ..Default::default() };
    let mut writer = Writer::new(Vec::new(), &options).unwrap();
    (0..ROWS).for_each(|number| writer.append(&put(&row(number), &[value, &row(number)].concat())).unwrap());
    writer.finish().unwrap().0
}

fn get(reader: &Reader, row: &[u8], buffer: &mut ReadBuffer) -> howdah_hfile::Result<(Block, usize)> {
    assert!(reader.may_contain_row(&RowProbe::new(row))?);
    let key = Key::first_on_row(row);
    let block = reader.read_block(reader.block_for(&key)?.unwrap(), buffer)?;
    let index = block.seek(&key);
    Ok((block, index))
}

#[test]
fn a_get_reads_one_block_and_allocates_once() {
    let (disk, buffer) = (MemoryFs::new(), &mut ReadBuffer::default());
    let reader = Reader::open(&store(&disk, &numbered(b"value"))).unwrap();
    reader.verify().unwrap();
    (0..1000).for_each(|number| drop(get(&reader, &row(number), buffer)));
    for row in (2000..2500).map(row) {
        let seen = allocations::during(|| {
            let (block, index) = get(&reader, &row, buffer).unwrap();
            assert_eq!(block.cell(index).key.row, row);
        });
        assert!(seen.count == 1 || seen.largest > 8192, "only reading ahead takes more");
    }
}

#[test]
fn opening_takes_two_reads_and_a_scan_few_more() {
    let disk = MemoryFs::new();
    let path = store(&disk, &numbered(b"value"));
    let before = disk.calls();
    let reader = Reader::open(&path).unwrap();
    assert_eq!(disk.calls() - before, 3, "one call opens the file");
    let blocks = reader.blocks().map(Result::unwrap).count();
    assert!(blocks > 300 && disk.calls() - before < 25);
}

#[test]
fn one_buffer_serves_several_files() {
    let readers = [b"one", b"two"].map(|value| (value, open(&numbered(value)).unwrap()));
    let buffer = &mut ReadBuffer::default();
    for (number, (value, reader)) in (0..ROWS).step_by(97).zip(readers.iter().cycle()) {
        let (block, index) = get(reader, &row(number), buffer).unwrap();
        assert!(block.cell(index).value.starts_with(*value));
    }
}

#[test]
fn a_failed_read_is_not_damage_and_can_be_tried_again() {
    let (disk, buffer) = (MemoryFs::new(), &mut ReadBuffer::default());
    let path = store(&disk, &numbered(b"value"));
    // The chunk of the filter, the leaf of the index, and the block.
    for call in 0..3 {
        let reader = Reader::open(&path).unwrap();
        disk.fail_at(disk.calls() + call, std::io::ErrorKind::Other);
        let error = get(&reader, &row(7), buffer).err().unwrap();
        assert!(!error.is_damage() && error.to_string().contains(NAME), "{error}");
        let (block, index) = get(&reader, &row(7), buffer).unwrap();
        assert_eq!(block.cell(index).key.row, row(7));
    }
}
