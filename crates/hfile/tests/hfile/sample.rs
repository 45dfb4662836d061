//! Seeded cells, and the check that a file holds exactly those. The conformance tests use it too.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use howdah_hfile::{Cell, CellKind, Key, ReadBuffer, Reader, RowProbe, Summary, Writer, WriterOptions};

pub const FAMILY: &[u8] = b"cf";

#[derive(Clone, Debug)]
pub struct Owned {
    pub row: Vec<u8>,
    pub qualifier: Vec<u8>,
    pub timestamp: i64,
    pub kind: CellKind,
    pub value: Vec<u8>,
    pub tags: Vec<u8>,
}

impl Owned {
    pub fn key(&self) -> Key<'_> {
        Key { row: &self.row, family: FAMILY, qualifier: &self.qualifier, timestamp: self.timestamp, kind: self.kind }
    }

    pub fn cell(&self, with_tags: bool) -> Cell<'_> {
        Cell { key: self.key(), value: &self.value, tags: if with_tags { &self.tags } else { &[] } }
    }
}

/// Names that are often equal, or prefixes of each other, or alike for more than eight bytes.
fn name(rng: &mut Rng, longest: usize) -> Vec<u8> {
    let start: &[u8] = match rng.u8(..24) {
        0 => &[b'x'; 254],
        1..6 => b"a-prefix-that-is-shared-by-many-names/",
        _ => b"",
    };
    let len = rng.usize(..=longest);
    start.iter().copied().chain((0..len).map(|_| b"\0ab\\\x80\xff"[rng.usize(..6)])).collect()
}

/// Cells in order, of every kind, with versions, equal keys, repeated values and more tags than a dictionary holds.
pub fn cells(seed: u64, count: usize) -> Vec<Owned> {
    use CellKind::*;
    let rng = &mut Rng::with_seed(seed);
    let mut cells: Vec<Owned> = Vec::new();
    while cells.len() < count {
        let kind = [Delete, DeleteColumn, DeleteFamily, DeleteFamilyVersion].get(rng.usize(..24)).copied();
        let mut cell = Owned {
            row: [name(rng, 9), vec![b"\0r"[rng.usize(..2)]]].concat(),
            qualifier: name(rng, 2),
            timestamp: [rng.i64(1..9), 1_700_000_000_000 + rng.i64(0..300), rng.i64(1..i64::MAX)][rng.usize(..3)],
            kind: kind.unwrap_or(Put),
            value: name(rng, 20),
            tags: (0..rng.u8(..4)).flat_map(|_| [0, 3, 70, b't', rng.u8(..200)]).collect(),
        };
        if let Some(last) = cells.last().cloned() {
            match rng.u8(..12) {
                0 => cell = Owned { value: cell.value, ..last },
                1..3 => (cell.row, cell.qualifier) = (last.row, last.qualifier),
                3..5 => (cell.row, cell.value) = (last.row, last.value),
                5..7 => (cell.row, cell.timestamp) = (last.row, last.timestamp),
                _ => {}
            }
        }
        if matches!(cell.kind, DeleteFamily | DeleteFamilyVersion) {
            cell.qualifier.clear();
        }
        cells.push(cell);
    }
    cells.sort_by(|a, b| a.key().cmp(&b.key()));
    cells
}

/// The cells of the files in `tests/fixtures`.
pub fn fixture_cells() -> Vec<Owned> {
    cells(1, 200)
}

pub fn write(cells: &[Owned], options: &WriterOptions) -> (Vec<u8>, Summary) {
    let mut writer = Writer::new(Vec::new(), options).unwrap();
    cells.iter().for_each(|cell| writer.append(&cell.cell(options.has_tags)).unwrap());
    writer.finish().unwrap()
}

/// The file must give these cells by every route: forwards, backwards, through its index and through its filter.
pub fn assert_holds(reader: &Reader, cells: &[Owned]) {
    reader.verify().unwrap();
    let blocks: Vec<_> = reader.blocks().map(Result::unwrap).collect();
    let found: Vec<_> = blocks.iter().flat_map(|(_, block)| block.cells()).collect();
    assert_eq!((found.len(), reader.summary().cells), (cells.len(), cells.len() as u64));
    found.iter().zip(cells).for_each(|(found, cell)| assert_eq!(*found, cell.cell(reader.has_tags())));
    assert_eq!(reader.first_key(), cells.first().map(Owned::key));
    assert_eq!(reader.last_key(), cells.last().map(Owned::key));

    let from = cells.get(cells.len() / 3).map_or(Key::first_on_row(b""), Owned::key);
    let mut rest = found.iter().skip_while(|cell| cell.key < from);
    let wrong = reader
        .scan(&from, |cell, _| if rest.next() == Some(&cell) { Continue(()) } else { Break(cell.key.to_string()) });
    assert_eq!((wrong.unwrap(), rest.next()), (None, None));

    let backwards = std::iter::successors(reader.last_block().unwrap(), |&id| reader.previous_block(id).unwrap());
    let buffer = &mut ReadBuffer::default();
    let sizes = backwards.map(|id| (id, reader.read_block(id, buffer).unwrap().len()));
    assert!(sizes.eq(blocks.iter().rev().map(|(id, block)| (*id, block.len()))));

    let mut starts = vec![0];
    blocks.iter().for_each(|(_, block)| starts.push(starts[starts.len() - 1] + block.len()));
    let seek = |key: &Key| {
        let right = cells.partition_point(|cell| cell.key() < *key);
        let found = reader.block_for(key).unwrap().map(|id| {
            let number = blocks.partition_point(|(other, _)| other.offset() < id.offset());
            starts[number] + blocks[number].1.seek(key)
        });
        assert_eq!(found, (right < cells.len()).then_some(right), "{key}");
    };
    seek(&Key::first_on_row(b""));
    for key in cells.iter().map(Owned::key).step_by(cells.len() / 500 + 1) {
        let (longer, shorter) = ([key.row, b"\0"].concat(), &key.row[..key.row.len() - 1]);
        [key.row, &longer, shorter].iter().for_each(|row| seek(&Key::first_on_row(row)));
        [Key::first_on_column, Key::last_on_column].iter().for_each(|edge| seek(&edge(key.row, FAMILY, key.qualifier)));
        seek(&key);
        let probe = RowProbe::new(key.row);
        assert!(reader.may_contain_row(&probe).unwrap() && reader.may_contain_column(&probe, key.qualifier).unwrap());
    }
}
