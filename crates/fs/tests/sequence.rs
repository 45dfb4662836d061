//! The SequenceFile container. Hadoop 3.4.2 wrote the fixtures.

use std::io;
use std::sync::Arc;

use fastrand::Rng;
use howdah_fs::codec::Codec;
use howdah_fs::sequence::{Compression, Encoder, Header, Records, SplitReader, vint};

type Record = (Vec<u8>, Vec<u8>);

const LIMIT: usize = 1 << 20;

fn kinds() -> impl Iterator<Item = Compression> {
    let compressed = Codec::ALL.into_iter().flat_map(|codec| [Compression::Record(codec), Compression::Block(codec)]);
    compressed.chain([Compression::None])
}

fn fixture(compression: Compression) -> Option<Vec<u8>> {
    let name = match compression {
        Compression::Record(Codec::Zstd) | Compression::Block(Codec::Zstd) => return None,
        Compression::None => "none".into(),
        Compression::Record(codec) => format!("record-{codec}"),
        Compression::Block(codec) => format!("block-{codec}"),
    };
    Some(std::fs::read(format!("tests/fixtures/sequence/{name}.seq")).unwrap())
}

/// The fixtures' records: an `IntWritable` and a `Text`.
fn fixture_records() -> Vec<Record> {
    let record = |i: usize| {
        let (text, mut value) = ("ab".repeat(i * i % 70), Vec::new());
        vint::write(&mut value, text.len() as i64);
        ((i as i32).to_be_bytes().into(), [value, text.into()].concat())
    };
    (0..20).map(record).collect()
}

fn write(header: &Header, records: &[Record], block_size: usize) -> Vec<u8> {
    let (mut file, mut encoder) = (Vec::new(), Encoder::new(header, block_size));
    header.write(&mut file);
    for (key, value) in records {
        encoder.append(key, value, &mut file).unwrap();
    }
    encoder.finish(&mut file).unwrap();
    file
}

/// The records of each split of `step` bytes.
fn splits(file: &[u8], step: usize, piece_size: usize, limit: usize) -> io::Result<Vec<Vec<Record>>> {
    let shared = Arc::new(file.to_vec());
    let split = |start: usize| {
        let mut reader = SplitReader::open(shared.clone(), start as u64, start.saturating_add(step) as u64, limit)?;
        let (mut piece, mut all) = (b"stale".to_vec(), Vec::new());
        while reader.next_piece(&mut piece, piece_size)? {
            let mut records = Records::new(reader.header(), &piece, limit);
            while let Some((key, value)) = records.next()? {
                all.push((key.to_vec(), value.to_vec()));
            }
        }
        Ok(all)
    };
    (0..file.len().max(1)).step_by(step).map(split).collect()
}

fn read(file: &[u8], step: usize) -> io::Result<Vec<Record>> {
    Ok(splits(file, step, 100, LIMIT)?.concat())
}

#[test]
fn vints_are_hadoops() {
    for (value, bytes) in [
        (0, &b"\0"[..]),
        (127, b"\x7f"),
        (128, b"\x8f\x80"),
        (256, b"\x8e\x01\0"),
        (-112, b"\x90"),
        (-113, b"\x87\x70"),
        (-257, b"\x86\x01\0"),
        (i64::MAX, b"\x88\x7f\xff\xff\xff\xff\xff\xff\xff"),
        (i64::MIN, b"\x80\x7f\xff\xff\xff\xff\xff\xff\xff"),
    ] {
        let mut out = Vec::new();
        vint::write(&mut out, value);
        assert_eq!((&out[..], vint::size(value)), (bytes, bytes.len()));
        assert_eq!(vint::read(&mut &out[..]), Some(value));
        assert_eq!(vint::read(&mut &out[..out.len() - 1]), None);
    }
}

#[test]
fn reads_what_hadoop_wrote_in_splits_of_any_size() {
    for compression in kinds() {
        let Some(file) = fixture(compression) else { continue };
        let (header, _) = Header::read(&file).unwrap();
        assert_eq!(header.key_class, "org.apache.hadoop.io.IntWritable");
        assert_eq!(header.compression, compression);
        assert_eq!(header.metadata, [(b"origin".into(), b"fixture".into())].into());
        for step in [1, 2, 19, 20, 21, 300, usize::MAX] {
            assert_eq!(read(&file, step).unwrap(), fixture_records(), "{compression:?} {step}");
        }
    }
}

#[test]
fn writes_hadoops_bytes() {
    // The plain fixture has a forced sync after its seventh record.
    for (compression, count) in [(Compression::None, 7), (Compression::Block(Codec::Bzip2), 0)] {
        let file = fixture(compression).unwrap();
        let ours = write(&Header::read(&file).unwrap().0, &fixture_records()[..count], 200);
        assert!(file.starts_with(&ours) && file[ours.len()..].starts_with(&[0xff; 4]));
    }
}

#[test]
fn syncs_and_blocks_fall_where_hadoop_puts_them() {
    let sizes = |file: &[u8], step| -> Vec<usize> {
        splits(file, step, 4096, LIMIT).unwrap().iter().map(Vec::len).filter(|&count| count > 0).collect()
    };
    let file = fixture(Compression::Block(Codec::Lz4)).unwrap();
    assert_eq!(sizes(&write(&Header::read(&file).unwrap().0, &fixture_records(), 200), 1), sizes(&file, 1));

    let header = Header::new("org.apache.hadoop.io.IntWritable", "org.apache.hadoop.io.IntWritable", Compression::None);
    assert_eq!(sizes(&write(&header, &vec![(vec![0; 4], vec![0; 4]); 15_000], 0), 50_000), [6395, 6400, 2205]);
}

#[test]
fn many_encoders_make_one_file() {
    let mut rng = Rng::with_seed(1);
    for compression in kinds() {
        let header = Header::new("key", "value", compression);
        let (mut file, mut records) = (Vec::new(), Vec::new());
        header.write(&mut file);
        let mut encoders = [500, 30_000].map(|block_size| Encoder::new(&header, block_size));
        for turn in 0..12 {
            let encoder = &mut encoders[turn % 2];
            for _ in 0..rng.usize(..20) {
                let mut bytes = |most: usize| (0..rng.usize(..most) * rng.usize(..3)).map(|_| rng.u8(..)).collect();
                let record: Record = (bytes(200), bytes(4000));
                encoder.append(&record.0, &record.1, &mut file).unwrap();
                records.push(record);
            }
            encoder.finish(&mut file).unwrap();
        }
        for piece_size in [0, 5000, usize::MAX] {
            let splits = splits(&file, rng.usize(1000..50_000), piece_size, LIMIT).unwrap();
            assert!(splits.concat() == records && splits[0] != records, "{compression:?}");
        }
    }
}

#[test]
fn files_and_records_may_be_empty() {
    for compression in kinds() {
        for count in [0, 5] {
            let records = vec![Record::default(); count];
            assert_eq!(read(&write(&Header::new("k", "v", compression), &records, 2), 9).unwrap(), records);
        }
    }
}

#[test]
fn a_value_may_hold_a_sequence_file() {
    let file_of = |records: &[Record]| write(&Header::new("k", "v", Compression::Block(Codec::Lz4)), records, 100);
    let records = vec![(vec![1], file_of(&fixture_records())); 3];
    assert_eq!(read(&file_of(&records), 10).unwrap(), records);
}

#[test]
fn a_cut_is_an_error_unless_it_is_between_records() {
    // The fixtures have 20 records and 2 syncs, or 6 blocks.
    for (compression, clean_cuts) in [(Compression::None, 22), (Compression::Block(Codec::Deflate), 6)] {
        let file = fixture(compression).unwrap();
        let mut clean = 0;
        for size in 3..file.len() {
            match read(&file[..size], 150) {
                Ok(records) => clean += usize::from(fixture_records().starts_with(&records)),
                Err(error) => assert!(error.to_string().contains("cut short"), "{error}"),
            }
        }
        assert_eq!(clean, clean_cuts);
    }
}

#[test]
fn a_damaged_sync_is_an_error_with_its_offset() {
    for compression in [Compression::None, Compression::Block(Codec::Snappy)] {
        let file = fixture(compression).unwrap();
        let marker = Header::read(&file).unwrap().0.sync;
        let sync = file.windows(16).rposition(|bytes| bytes == marker).unwrap() - 4;
        for offset in sync..sync + 20 {
            let mut mutant = file.clone();
            mutant[offset] ^= 1;
            for step in [1, sync, usize::MAX] {
                let error = read(&mutant, step).unwrap_err().to_string();
                assert!(error.ends_with(&format!("at byte {sync}")), "{error}");
            }
        }
    }
}

#[test]
fn mutations_never_panic_or_lose_records_of_a_checksummed_block() {
    let mut rng = Rng::with_seed(2);
    for compression in kinds() {
        let file = write(&Header { sync: [7; 16], ..Header::new("k", "v", compression) }, &fixture_records()[..8], 100);
        for _ in 0..300 {
            let mut mutant = file.clone();
            mutant[rng.usize(..file.len())] = rng.u8(..);
            let result = read(&mutant, rng.usize(50..500));
            if let (Ok(records), Compression::Block(Codec::Deflate | Codec::Gzip | Codec::Zstd)) = (result, compression)
            {
                assert_eq!(records, fixture_records()[..8]);
            }
        }
    }
}

#[test]
fn the_limit_is_on_plain_records() {
    for compression in kinds() {
        let file = write(&Header::new("k", "v", compression), &vec![(vec![1; 10], vec![2; 90]); 30], 10_000);
        assert_eq!(splits(&file, usize::MAX, 100, 100).unwrap()[0].len(), 30);
        assert!(splits(&file, usize::MAX, 100, 99).unwrap_err().to_string().contains("limit of 99 bytes"));
    }
}

#[test]
fn other_files_are_named() {
    for (file, cause) in [
        (&b""[..], "not a SequenceFile"),
        (b"some text", "not a SequenceFile"),
        (b"SEQ\x04", "version 4"),
        (b"SEQ\x06\x01k\x01v\x01\0\x08LzoCodec", "\"LzoCodec\" is not supported"),
    ] {
        let error = read(file, 100).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
