//! Bad bytes give an error that names the file, or the right answer: never a panic or a huge allocation.

use std::fmt::Write;
use std::ops::{ControlFlow, Range};

use fastrand::Rng;
use howdah_hfile::{Compression, Encoding, Error, Key, ReadBuffer, Reader, Result, RowProbe, WriterOptions};

use crate::sample::{self, Owned};
use crate::{NAME, allocations, fixtures, open};

const TRAILER: usize = 4096;
const HUGE: usize = 1 << 20;

fn assert_damage(error: &Error) {
    assert!(error.is_damage() && error.to_string().contains(NAME), "{error}");
}

/// All that a scan and some gets find, as bytes to compare.
fn answers(reader: &Reader, cells: &[Owned]) -> Result<Vec<u8>> {
    let mut found = [&reader.summary().first_row[..], &reader.summary().last_row].concat();
    for block in reader.blocks() {
        for cell in block?.1.cells() {
            let Key { row, family, qualifier, timestamp, kind } = cell.key;
            let parts = [row, family, qualifier, &timestamp.to_be_bytes(), &[kind as u8], cell.value, cell.tags];
            parts.iter().for_each(|part| found.extend_from_slice(part));
        }
    }
    reader.scan(&Key::first_on_row(b""), |cell, _| {
        found.extend_from_slice(cell.value);
        ControlFlow::<()>::Continue(())
    })?;
    let (mut gets, buffer) = (String::new(), &mut ReadBuffer::default());
    for key in cells.iter().step_by(cells.len() / 4).map(Owned::key) {
        let passes = reader.may_contain_column(&RowProbe::new(key.row), key.qualifier)?;
        let id = reader.block_for(&key)?;
        let index = id.map(|id| reader.read_block(id, buffer)).transpose()?.map(|block| block.seek(&key));
        write!(gets, "{passes} {id:?} {index:?}").unwrap();
    }
    Ok([found, gets.into()].concat())
}

/// Files with a little of everything.
fn small_files() -> Vec<(Vec<Owned>, Vec<u8>)> {
    let kinds = [(Compression::None, Encoding::None, 8), (Compression::Snappy, Encoding::FastDiff, 24)];
    let write = |(compression, encoding, count)| {
        let mut cells = sample::cells(5, 60);
        cells.retain(|cell| cell.key().flat_len() + cell.value.len() < 50);
        cells.truncate(count);
        let options = WriterOptions {
            compression,
            encoding,
            block_size: 0,
            index_block_size: 0,
            has_tags: true,
            ..Default::default()
        };
        let (bytes, _) = sample::write(&cells, &options);
        assert_eq!(open(&bytes).unwrap().trailer().index_levels, if count > 16 { 2 } else { 1 });
        (cells, bytes)
    };
    kinds.map(write).into()
}

#[test]
fn every_flipped_byte_is_noticed_or_harmless() {
    for (cells, mut bytes) in small_files() {
        let intact = open(&bytes).unwrap();
        let (right, trailer) = (answers(&intact, &cells).unwrap(), bytes.len() - TRAILER);
        for place in 0..bytes.len() {
            // The trailer's fields have no checksum, so each of their bits is tried. The rest of it is padding.
            let bits = match place.checked_sub(trailer) {
                Some(128..4090) if place % 64 != 0 => continue,
                Some(_) => 0..8,
                None => place % 8..place % 8 + 1,
            };
            for bit in bits {
                bytes[place] ^= 1 << bit;
                let seen = allocations::during(|| {
                    let Ok(reader) = open(&bytes).inspect_err(assert_damage) else { return };
                    let found = answers(&reader, &cells).inspect_err(assert_damage);
                    assert!(found.is_err() || found.is_ok_and(|found| found == right), "byte {place}, bit {bit}");
                    // One change is to say that a block has no checksum.
                    let is_noticed = reader.verify().inspect_err(assert_damage).is_err()
                        || reader.summary().unprotected_crc != intact.summary().unprotected_crc;
                    assert_eq!(
                        reader.verify_unless_own().is_err(),
                        reader.verify().is_err(),
                        "byte {place}, bit {bit}"
                    );
                    assert!(is_noticed || (bit, bytes[place]) == (1, 0), "byte {place}, bit {bit}");
                });
                assert!(seen.largest < HUGE, "byte {place}, bit {bit}");
                bytes[place] ^= 1 << bit;
            }
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_does_not_open() {
    for (_, bytes) in small_files() {
        (0..bytes.len()).for_each(|len| assert_damage(&open(&bytes[..len]).err().unwrap()));
    }
}

/// The header and content of each block of a file whose blocks are short enough to have one checksum.
fn blocks(bytes: &[u8]) -> Vec<Range<usize>> {
    let number = |at: usize| u32::from_be_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    let starts = std::iter::successors(Some(0), |&start| Some(start + 33 + number(start + 8)));
    starts.take_while(|&start| start < bytes.len() - TRAILER).map(|start| start..start + number(start + 29)).collect()
}

fn repair(bytes: &mut [u8], block: Range<usize>) {
    let sums: Vec<_> =
        bytes[block.clone()].chunks(16 << 10).flat_map(|part| crc_fast::crc32_iscsi(part).to_be_bytes()).collect();
    bytes[block.end..][..sums.len()].copy_from_slice(&sums);
}

#[test]
fn mutations_behind_good_checksums_do_no_harm() {
    let theirs = fixtures::all().into_iter().filter(|(name, _)| !name.ends_with("v2") && !name.ends_with("crc32"));
    let files = small_files().into_iter().chain(theirs.map(|(_, bytes)| (sample::fixture_cells(), bytes)));
    let (rng, mut refused, mut accepted) = (&mut Rng::with_seed(1), 0, 0);
    for (cells, intact) in files {
        let blocks = blocks(&intact);
        for _ in 0..400 {
            let (mut bytes, block) = (intact.clone(), rng.choice(&blocks).unwrap().clone());
            for _ in 0..rng.usize(1..4) {
                let place = rng.usize(block.start + 8..block.end);
                let old = bytes[place];
                bytes[place] = [0, 0x7f, 0xff, rng.u8(..), old ^ 1 << rng.u8(..8), old.wrapping_add(1)][rng.usize(..6)];
            }
            repair(&mut bytes, block);
            let seen = allocations::during(|| {
                let outcome = open(&bytes).and_then(|reader| answers(&reader, &cells).and(reader.verify()));
                *if outcome.inspect_err(assert_damage).is_ok() { &mut accepted } else { &mut refused } += 1;
            });
            assert!(seen.largest < HUGE);
        }
    }
    assert!(refused > 1000 && accepted > 100, "{refused} and {accepted}");
}

#[test]
fn verify_finds_faults_that_checksums_cannot() {
    let mut cells = sample::cells(1, 3);
    cells.iter_mut().zip(["row-1", "row-3", "row-5"]).for_each(|(cell, row)| cell.row = row.into());
    let (intact, _) = sample::write(&cells, &WriterOptions::default());
    for (old, new, phrase) in [
        ("row-3", "row-7", "Bloom filter"),
        ("row-3", "row-0", "out of order"),
        ("row-1", "row-0", "does not fit its key in the index"),
        ("row-3\x02cf", "row-3\x02cg", "same family"),
        ("row-5", "row-3", "last key"),
    ] {
        let mut bytes = intact.clone();
        let place = bytes.windows(old.len()).position(|found| found == old.as_bytes()).unwrap();
        bytes[place..][..new.len()].copy_from_slice(new.as_bytes());
        repair(&mut bytes, blocks(&intact).remove(0));
        let error = open(&bytes).unwrap().verify().unwrap_err().to_string();
        assert!(error.contains(phrase), "{error}");
    }
}

#[test]
fn zstd_is_read_without_its_framing_too() {
    let cells = sample::cells(4, 5);
    let options = WriterOptions { compression: Compression::Zstd, ..WriterOptions::default() };
    let (mut bytes, _) = sample::write(&cells, &options);
    // The first block loses the eight bytes of sizes before its frame, and is padded with an empty skippable frame.
    let block = blocks(&bytes).remove(0);
    let packed = &mut bytes[33..block.end];
    packed[..8].copy_from_slice(b"\x50\x2a\x4d\x18\0\0\0\0");
    packed.rotate_left(8);
    repair(&mut bytes, block);
    sample::assert_holds(&open(&bytes).unwrap(), &cells);
}

#[test]
fn what_is_not_supported_is_named() {
    let (intact, _) = sample::write(&[], &WriterOptions::default());
    let codec = intact.windows(12).position(|bytes| bytes == b"Comparator\x60\x02").unwrap() + 11;
    for (place, byte, phrase) in [(codec, 0, "`LZO` is not supported"), (intact.len() - 4, 9, "version 3.9")] {
        let mut bytes = intact.clone();
        bytes[place] = byte;
        let error = open(&bytes).err().unwrap().to_string();
        assert!(error.contains(phrase), "{error}");
    }
}
