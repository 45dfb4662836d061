//! What is written is read back, and what is past a limit is refused.

use std::io::{self, Read};

use fastrand::Rng;
use howdah_client::protocol::*;
use howdah_fs::codec::Codec;
use howdah_store::filter::{Filter, MAX_DEPTH};
use howdah_store::{Batch, Cell, CellKind, Error, Key, Row, Scan, TableName};

use crate::random;

const CELL: Cell = Cell {
    key: Key { row: b"r", family: b"f", qualifier: b"q", timestamp: 7, kind: CellKind::Put },
    value: b"v",
    tags: b"\0\x02\x01x",
};

#[test]
fn a_cell_has_hbase_s_layout() {
    let mut block = CellWriter::default();
    block.push(&CELL);
    assert_eq!(block.finish().unwrap(), b"\0\0\0\x18\0\0\0\x0f\0\0\0\x01\0\x01r\x01fq\0\0\0\0\0\0\0\x07\x04v");
}

#[test]
fn a_row_survives_every_codec() {
    for format in [CellFormat::Inline, CellFormat::KeyValue, CellFormat::KeyValueWithTags] {
        for compressor in Codec::ALL.map(Some).into_iter().chain([None]) {
            let codec = CellCodec::of(&CellCodec { format, compressor }.header()).unwrap();
            let (mut block, mut row) = (CellWriter::new(codec), Row::new());
            let result = block.result([CELL; 2].into_iter());
            let plain = codec.unpack(block.finish().unwrap().to_vec().into()).unwrap();
            result.add_to(&mut CellReader(&plain), &mut row).unwrap();
            let tags = if format == CellFormat::KeyValueWithTags { CELL.tags } else { &[] };
            assert!(row.cells().eq([Cell { tags, ..CELL }; 2]), "{codec:?}");
        }
    }
}

#[test]
fn a_row_s_changes_survive_as_mutations() {
    let random = &mut Rng::with_seed(1);
    for now in 1..2000 {
        let (mut sent, mut received, mut block) = (Batch::new(), Batch::new(), CellWriter::default());
        random::add_changes(random, b"row", now, &mut sent);
        sent.put_expiring(b"row", b"f", b"", None, b"", now);
        let (cells, mut mutations) = (Vec::from_iter(sent.cells().unwrap()), Vec::new());
        Mutation::of_row(&cells, &mut block, |mutation| mutations.push(mutation));
        let mut block = CellReader(block.finish().unwrap());
        mutations.iter().for_each(|mutation| mutation.add_to(&mut block, &mut received).unwrap());
        assert!(received.cells().unwrap().eq(cells) && block.0.is_empty());
    }
}

/// Filters cannot be compared, but their messages can.
#[test]
fn scans_and_conditions_survive() {
    let random = &mut Rng::with_seed(2);
    for round in 0..600 {
        let (start, stop, selection) =
            (random::bound(random), random::bound(random), random::selection(random, round % 4 > 0));
        let sent = ScanMessage::from(&Scan { start, stop, selection, is_reversed: random.bool(), ..Scan::default() });
        let received = decode::<ScanMessage>(sent.encode_to_vec().into()).unwrap().to_scan().unwrap();
        if !format!("{:?}", received.selection.filter).contains("Regex") {
            assert_eq!(ScanMessage::from(&received), sent);
        }
        let sent = ConditionMessage::from(&random::condition(random, b"r".into()));
        let received = sent.to_condition().unwrap().0;
        assert!(format!("{received:?}").contains("Regex") || ConditionMessage::from(&received) == sent);
    }
}

#[test]
fn a_fuzzy_mask_is_read_in_each_of_its_forms() {
    for (mask, version) in [([0, 1], 0), ([0, 1], 1), ([255, 2], 1), ([255, 2], 0), ([255, 0], 0)] {
        let body = [&b"\x0a\x08\x0a\x02ab\x12\x02"[..], &mask, &[0x10, version]].concat();
        let message =
            FilterMessage { class: "org.apache.hadoop.hbase.filter.FuzzyRowFilter".into(), body: body.into() };
        assert!(matches!(message.to_filter(), Ok(Filter::FuzzyRow(patterns)) if patterns == [[Some(b'a'), None]]));
    }
}

#[test]
fn limits_and_strangers_are_refused_by_name() {
    let problem = |filter: &Filter| FilterMessage::from(filter).to_filter().err().map(|error| error.to_string());
    let nested = |depth| (0..depth).fold(Filter::FirstKeyOnly, |inner, _| Filter::Skip(inner.into()));
    assert_eq!(problem(&nested(MAX_DEPTH)), None);
    assert!(problem(&nested(MAX_DEPTH + 1)).unwrap().contains("may nest 100 deep"));
    assert!(problem(&Filter::Any(vec![Filter::FirstKeyOnly; MAX_FILTERS])).unwrap().contains("100000 members"));

    let stranger = FilterMessage { class: "com.example.Mine".into(), body: Bytes::new() };
    assert_eq!(stranger.to_filter().unwrap_err().to_string(), "the filter com.example.Mine is not supported");

    let mut many = vec![0x0a];
    prost::encode_length_delimiter(2 * MAX_PARTS + 2, &mut many).unwrap();
    many.extend(b"\x1a\0".repeat(MAX_PARTS + 1));
    assert!(decode::<MultiRequest>(many.into()).unwrap_err().to_string().contains("send smaller batches"));

    let error = FrameReader::default().read(&mut &b"\x10\0\0\x01"[..], MAX_FRAME).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::InvalidData);
}

#[test]
fn frames_arrive_in_pieces_of_any_size() {
    struct Trickle<'a>(&'a [u8], Rng);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let most = 1 << self.1.u8(..18);
            let len = self.1.usize(1..=most).min(buffer.len());
            self.0.read(&mut buffer[..len])
        }
    }
    let (mut random, mut stream) = (Rng::with_seed(3), Vec::new());
    let blocks: Vec<_> = (0..200).map(|id| vec![id as u8; random.usize(..1 << (id % 18))]).collect();
    (0..).zip(&blocks).for_each(|(id, block)| write_response(&mut stream, id, &(), block));
    let (mut input, mut frames) = (Trickle(&stream, random), FrameReader::default());
    for (id, block) in (0..).zip(&blocks) {
        let Response { call_id, outcome } = Response::parse(frames.read(&mut input, MAX_FRAME).unwrap()).unwrap();
        assert!(call_id == id && outcome.unwrap().1 == block);
    }
    assert_eq!(frames.read(&mut input, MAX_FRAME).unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
}

#[test]
fn errors_survive_as_exceptions() {
    let table: TableName = "n:t".parse().unwrap();
    let of_table =
        [Error::NoTable, Error::TableExists, Error::Disabled, Error::Enabled].map(|error| error(table.clone()));
    let named = [Error::NoNamespace, Error::NamespaceExists, Error::NoSnapshot, Error::SnapshotExists, Error::Invalid];
    for error in of_table
        .into_iter()
        .chain(named.map(|error| error("n".into())))
        .chain([Error::NoFamily(table.clone(), "f".into())])
    {
        let exception = Exception::from(ExceptionResponse::from(&Exception::from(error.clone())));
        assert_eq!(exception.to_error(Subject { table: Some(&table), name: Some("n") }).to_string(), error.to_string());
        assert!(exception.is_final);
    }
}
