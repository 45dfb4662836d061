//! Calls and answers with seeded damage are read or refused, without a panic. `FUZZ_ROUNDS` sets how many.

use fastrand::Rng;
use howdah_client::protocol::*;
use howdah_fs::codec::Codec;
use howdah_store::{Batch, Result, Row, Scan};

use crate::random;

/// A frame without its size, whose message has a part of every kind.
fn sample(random: &mut Rng, codec: CellCodec) -> Vec<u8> {
    let (mut batch, mut block, mut actions, mut out) = (Batch::new(), CellWriter::new(codec), Vec::new(), Vec::new());
    random::add_changes(random, b"row", 100, &mut batch);
    Mutation::of_row(&Vec::from_iter(batch.cells().unwrap()), &mut block, |mutation| {
        let values = vec![QualifierValue { deletion: Some(1), ..QualifierValue::default() }];
        let columns = vec![ColumnValues { family: "f".into(), values }];
        actions.push(Action { mutation: Some(Mutation { columns, ..mutation }), ..Action::default() });
    });
    let (selection, header) = (random::selection(random, true), RequestHeader::default());
    let cells = block.finish().unwrap();
    match random.u8(..4) {
        0 => {
            let scan = Some(ScanMessage::from(&Scan { selection, ..Scan::default() }));
            write_request(&mut out, header, &ScanRequest { scan, ..ScanRequest::default() }, &[]);
        }
        1 => {
            let result = RowResult { cell_count: 1, cells: vec![CellMessage::default()], ..RowResult::default() };
            write_response(&mut out, 1, &GetResponse { result }, cells);
        }
        _ => {
            actions.push(Action { get: Some(Get::new(b"row", &selection).into()), ..Action::default() });
            let condition = Some(ConditionMessage::from(&random::condition(random, b"row".into())).into());
            let regions = vec![RegionAction { actions, condition, ..RegionAction::default() }];
            write_request(&mut out, header, &MultiRequest { regions, ..MultiRequest::default() }, cells);
        }
    }
    out.split_off(4)
}

fn read_multi(frame: Bytes, codec: CellCodec) -> Result<()> {
    let Request { message, cells, .. } = Request::parse(frame)?;
    let cells = codec.unpack(cells)?;
    let mut cells = CellReader(&cells);
    for region in decode::<MultiRequest>(message)?.regions {
        region.condition.map(|condition| condition.to_condition()).transpose()?;
        for action in region.actions {
            action.get.map(|get| get.selection()).transpose()?;
            if let Some(mutation) = action.mutation {
                let _ = mutation.changes(&mut { cells });
                mutation.add_to(&mut cells, &mut Batch::new())?;
            }
        }
    }
    Ok(())
}

fn read_scan(frame: Bytes, _: CellCodec) -> Result<()> {
    decode::<ScanRequest>(Request::parse(frame)?.message)?.scan.unwrap_or_default().to_scan().map(drop)
}

fn read_answer(frame: Bytes, codec: CellCodec) -> Result<()> {
    let (message, cells) =
        Response::parse(frame)?.outcome.map_err(|exception| exception.to_error(Subject::default()))?;
    decode::<GetResponse>(message)?.result.add_to(&mut CellReader(&codec.unpack(cells)?), &mut Row::new())
}

#[test]
fn damaged_frames() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let (random, mut read, mut refused) = (&mut Rng::with_seed(4), [0; 3], [0; 3]);
    for _ in 0..rounds {
        let codec = CellCodec { compressor: Codec::ALL.get(random.usize(..24)).copied(), ..CellCodec::default() };
        let whole = sample(random, codec);
        for _ in 0..30 {
            let mut frame = whole.clone();
            for _ in 0..random.u8(1..4) {
                let at = random.usize(..frame.len());
                match random.u8(..12) {
                    0 => frame.insert(at, random.u8(..)),
                    1 => frame.truncate(at + 1),
                    2 | 3 => frame[at] = 0xff,
                    4..8 => frame[at] ^= 1 << random.u8(..8),
                    _ => frame[at] = random.u8(..),
                }
            }
            for (index, reader) in [read_multi, read_scan, read_answer].iter().enumerate() {
                let counts = if reader(frame.clone().into(), codec).is_ok() { &mut read } else { &mut refused };
                counts[index] += 1;
            }
        }
    }
    assert!(read.iter().chain(&refused).all(|count| *count > rounds / 10), "{read:?} {refused:?}");
}
