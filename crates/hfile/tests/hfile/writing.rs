//! What is written is read back, and what cannot be written is refused.

use std::collections::BTreeSet;
use std::io::{self, Write};

use fastrand::Rng;
use howdah_hfile::{
    Bloom, Cell, CellKind, Columns, Compression, Encoding, Key, MAX_QUALIFIER, MAX_ROW, MAX_TAGS, MAX_VALUE,
    ReadBuffer, RowProbe, Writer, WriterOptions,
};

use crate::{open, sample};

pub fn put<'a>(row: &'a [u8], value: &'a [u8]) -> Cell<'a> {
    Cell { key: Key { row, family: b"f", qualifier: b"q", timestamp: 5, kind: CellKind::Put }, value, tags: b"" }
}

#[test]
fn random_cells_under_random_options() {
    let mut most_levels = 0;
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let options = WriterOptions {
            compression: *rng.choice(Compression::ALL).unwrap(),
            encoding: rng.choice([Encoding::None, Encoding::FastDiff]).unwrap(),
            bloom: rng.choice([Bloom::None, Bloom::Row]).unwrap(),
            block_size: rng.choice([0, 300, 4 << 10, 64 << 10]).unwrap(),
            index_block_size: rng.choice([0, 2 << 10, 128 << 10]).unwrap(),
            has_tags: rng.bool(),
            created: 0,
        };
        let mut cells = sample::cells(seed, rng.choice([0, 1, 16, 17, 256, 700]).unwrap());
        cells.iter_mut().for_each(|cell| cell.timestamp -= 4);
        println!("seed {seed}: {options:?}");
        let (bytes, summary) = sample::write(&cells, &options);
        let reader = open(&bytes).unwrap();
        assert_eq!((reader.summary(), summary.len), (&summary, bytes.len() as u64));
        assert_eq!(reader.family(), cells.first().map(|_| sample::FAMILY));
        sample::assert_holds(&reader, &cells);
        most_levels = most_levels.max(reader.trailer().index_levels);
    }
    assert_eq!(most_levels, 3);
}

#[test]
fn the_filter_passes_every_row_and_under_one_percent_of_others() {
    let mut writer = Writer::new(Vec::new(), &WriterOptions::default()).unwrap();
    (0..50_000_u32).for_each(|number| writer.append(&put(format!("{:09}", 2 * number).as_bytes(), b"")).unwrap());
    let reader = open(&writer.finish().unwrap().0).unwrap();
    let passes = |number: &u32| reader.may_contain_row(&RowProbe::new(format!("{number:09}").as_bytes())).unwrap();
    assert!((0..100_000).step_by(2).all(|number| passes(&number)));
    assert!((1..100_000).step_by(2).filter(passes).count() < 500);
}

#[test]
fn equal_keys_that_span_blocks_are_found_from_the_first() {
    let mut writer = Writer::new(Vec::new(), &WriterOptions::default()).unwrap();
    (0..3).for_each(|number| writer.append(&put(b"row", &vec![number; 9 << 20])).unwrap());
    let reader = open(&writer.finish().unwrap().0).unwrap();
    assert_ne!(reader.first_block().unwrap(), reader.last_block().unwrap());
    assert_eq!(reader.block_for(&put(b"row", b"").key).unwrap(), reader.first_block().unwrap());
}

#[test]
fn a_cell_may_reach_every_limit_at_once() {
    let zeros = vec![0; MAX_VALUE];
    let mut cell = Cell { tags: &zeros[..MAX_TAGS], ..put(&zeros[..MAX_ROW], &zeros) };
    cell.key.qualifier = &zeros[..MAX_QUALIFIER];
    let options = WriterOptions {
        compression: Compression::Lz4,
        encoding: Encoding::FastDiff,
        has_tags: true,
        ..Default::default()
    };
    let mut writer = Writer::new(Vec::new(), &options).unwrap();
    writer.append(&put(b"", b"small")).unwrap();
    writer.append(&cell).unwrap();
    let reader = open(&writer.finish().unwrap().0).unwrap();
    let block = reader.read_block(reader.block_for(&cell.key).unwrap().unwrap(), &mut ReadBuffer::default()).unwrap();
    assert!(block.cell(block.seek(&cell.key)) == cell);
}

#[test]
fn a_refused_cell_leaves_the_file_sound() {
    let good = put(b"m", b"v");
    let with = |key| Cell { key, ..good };
    let mut writer = Writer::new(Vec::new(), &WriterOptions::default()).unwrap();
    writer.append(&good).unwrap();
    for (cell, phrase) in [
        (put(b"a", b""), "a/f:q/5/Put came after m/f:q/5/Put, but cells must come in order"),
        (with(Key { qualifier: b"", ..good.key }), "in order"),
        (with(Key { timestamp: 6, ..good.key }), "in order"),
        (with(Key { kind: CellKind::Delete, ..good.key }), "in order"),
        (with(Key { family: b"g", ..good.key }), "one family"),
        (with(Key { kind: CellKind::Minimum, ..good.key }), "only for seeking"),
        (put(&[b'z'; MAX_ROW + 1], b""), "a row of 32768 bytes is past the limit of 32767"),
        (Cell { tags: b"\0\x01t", ..good }, "has tags"),
    ] {
        let error = writer.append(&cell).unwrap_err();
        assert!(error.to_string().contains(phrase) && !error.is_damage(), "{error}");
    }
    let reader = open(&writer.finish().unwrap().0).unwrap();
    reader.verify().unwrap();
    assert_eq!(reader.summary().cells, 1);
}

#[test]
fn options_that_are_only_read_are_refused_by_name() {
    let refusal = |options| Writer::new(io::sink(), &options).err().unwrap().to_string();
    assert!(refusal(WriterOptions { encoding: Encoding::Diff, ..Default::default() }).contains("encoding DIFF"));
    assert!(refusal(WriterOptions { bloom: Bloom::RowCol, ..Default::default() }).contains("ROWCOL"));
    assert!(refusal(WriterOptions { block_size: 1 << 30, ..Default::default() }).contains("at most 16777216"));
}

#[test]
fn a_file_cannot_be_finished_after_a_write_failed() {
    struct FailsOnce(bool);
    impl Write for FailsOnce {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if std::mem::take(&mut self.0) { Err(io::ErrorKind::StorageFull.into()) } else { Ok(bytes.len()) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let options = WriterOptions { encoding: Encoding::FastDiff, ..WriterOptions::default() };
    let mut writer = Writer::new(FailsOnce(true), &options).unwrap();
    writer.append(&put(b"a", &[0; 300_000])).unwrap();
    assert!(!writer.append(&put(b"b", b"")).unwrap_err().is_damage());
    assert!(writer.append(&put(b"c", b"")).is_err() && writer.finish().is_err());
}

#[test]
fn a_row_at_once_is_the_same_as_its_cells_one_by_one() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let bytes = |rng: &mut Rng| {
            let longest = rng.choice([2, 2, 20, 200]).unwrap();
            Vec::from_iter((0..rng.usize(..=longest)).map(|_| rng.u8(..2)))
        };
        let options = WriterOptions {
            encoding: rng.choice([Encoding::None, Encoding::FastDiff, Encoding::FastDiff]).unwrap(),
            block_size: rng.choice([0, 300, 4 << 10]).unwrap(),
            has_tags: rng.bool(),
            ..WriterOptions::default()
        };
        let qualifiers: BTreeSet<_> = (0..rng.usize(1..12)).map(|_| bytes(rng)).collect();
        let rows: BTreeSet<_> = (0..30).map(|_| [&[7], &bytes(rng)[..]].concat()).collect();
        let columns = Columns::new(b"f", qualifiers.iter().map(Vec::as_slice).zip(0..).collect::<Vec<_>>()).unwrap();
        let [mut at_once, mut one_by_one] = [0, 1].map(|_| Writer::new(Vec::new(), &options).unwrap());
        for row in &rows {
            let (mut text, timestamp) = (Vec::new(), rng.i64(..).unsigned_abs() as i64 >> rng.u32(1..64));
            let mut value = |rng: &mut Rng| {
                let start = text.len();
                text.extend(bytes(rng));
                (rng.u8(..4) > 0).then_some(start..text.len())
            };
            let values: Vec<_> = (0..rng.usize(..=qualifiers.len())).map(|_| value(rng)).collect();
            let cells = at_once.append_row(row, timestamp, &columns, &text, &values).unwrap();
            assert_eq!(cells as usize, values.iter().flatten().count());
            for (qualifier, value) in qualifiers.iter().zip(values).filter_map(|(name, value)| Some((name, value?))) {
                let key = Key { row, family: b"f", qualifier, timestamp, kind: CellKind::Put };
                one_by_one.append(&Cell { key, value: &text[value], tags: b"" }).unwrap();
            }
        }
        let [at_once, one_by_one] = [at_once, one_by_one].map(|writer| open(&writer.finish().unwrap().0).unwrap());
        at_once.verify().unwrap();
        assert_eq!(at_once.info(), one_by_one.info(), "seed {seed}");
        for (ours, plain) in at_once.blocks().zip(one_by_one.blocks()) {
            assert!(ours.unwrap().1.cells().eq(plain.unwrap().1.cells()), "seed {seed}");
        }
        assert_eq!(at_once.summary().cells, one_by_one.summary().cells);
    }
}
