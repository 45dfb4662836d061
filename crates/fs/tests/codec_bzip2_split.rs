//! Sharing a bzip2 file among tasks.

use std::io::{self, Read, Write};
use std::sync::Arc;

use fastrand::Rng;
use howdah_fs::codec::{Bzip2Split, Codec};

/// One stream, in blocks of 100 kB.
fn stream(plain: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::new(1));
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

/// Text that packs to about 100 bytes a block.
fn pattern(size: usize) -> Vec<u8> {
    b"0123456789 line\n".iter().copied().cycle().take(size).collect()
}

/// A split's own bytes. It reads no further than it must.
fn own(file: &[u8], start: usize, end: usize) -> io::Result<Vec<u8>> {
    let mut split = Bzip2Split::open(Arc::new(file.to_vec()), start as u64, end as u64)?;
    let (mut plain, mut buffer) = (Vec::new(), vec![0; 30_000]);
    loop {
        let before = plain.len();
        let count = split.read(&mut buffer)?;
        plain.extend(&buffer[..count]);
        if let Some(boundary) = split.boundary() {
            assert!(before as u64 <= boundary, "the boundary came late");
            plain.truncate(boundary as usize);
            return Ok(plain);
        }
        assert!(count > 0, "the file ended with no boundary");
    }
}

fn shares(file: &[u8], step: usize) -> io::Result<Vec<Vec<u8>>> {
    (0..file.len()).step_by(step).map(|start| own(file, start, (start + step).min(file.len()))).collect()
}

#[test]
fn splits_tile_the_plain_bytes() {
    let parts = [vec![], pattern(350_000), vec![], b"x".to_vec(), vec![0; 6_000_000], pattern(1000), vec![]];
    let mut file: Vec<u8> = parts.iter().flat_map(|part| stream(part)).collect();
    file.extend([0; 9]);
    for step in [1, 7, 100, file.len()] {
        let shares = shares(&file, step).unwrap();
        assert!(shares.concat() == parts.concat(), "{step}");
        assert!(!shares[0].is_empty());
    }
    let mut rest = Vec::new();
    Bzip2Split::open(Arc::new(file), 0, 1).unwrap().read_to_end(&mut rest).unwrap();
    assert!(rest == parts.concat());
}

#[test]
fn large_blocks_tile_too() {
    let mut plain = vec![0; 350_000];
    Rng::with_seed(1).fill(&mut plain);
    let shares = shares(&stream(&plain), 70_000).unwrap();
    assert_eq!(
        shares.iter().map(|share| !share.is_empty()).collect::<Vec<_>>(),
        [true, true, true, false, true, false]
    );
    assert!(shares.concat() == plain);
}

#[test]
fn a_block_belongs_where_its_magic_number_begins() {
    let (first, second) = (stream(b"one"), stream(b"two"));
    let (file, magic) = ([&first[..], &second].concat(), first.len() + 4);
    assert_eq!(own(&file, 0, magic).unwrap(), b"one");
    assert_eq!(own(&file, magic, magic + 1).unwrap(), b"two");
    assert_eq!(own(&file, magic + 1, file.len()).unwrap(), b"");
}

#[test]
fn empty_files_have_no_bytes() {
    assert_eq!(own(b"", 0, 0).unwrap(), b"");
    assert_eq!(shares(&stream(b""), 3).unwrap().concat(), b"");
}

/// A block lists the byte values that it uses as rows of 16 bits, so the choice of values can spell a magic number.
#[test]
fn magic_numbers_inside_a_block_are_passed_over() {
    for magic in [0x3141_5926_5359_u64, 0x1772_4538_5090] {
        let values = (0..48).filter(|bit| magic >> (47 - bit) & 1 == 1);
        let plain: Vec<u8> = values.cycle().take(250_000).collect();
        let file = stream(&plain);
        let words = file.windows(8).map(|bytes| u64::from_be_bytes(bytes.try_into().unwrap()));
        let found = words.filter(|word| (0..8).any(|shift| word << shift >> 16 == magic)).count();
        assert!(found >= 4);
        for step in [1, 10, file.len()] {
            assert!(shares(&file, step).unwrap().concat() == plain);
        }
    }
}

#[test]
fn every_cut_is_an_error_in_some_split() {
    let file = stream(&pattern(110_000));
    for size in 1..file.len() {
        assert!(shares(&file[..size], 40).is_err(), "{size}");
    }
    assert!(shares(&[&file[..], b"garbage"].concat(), 40).is_err());
}

#[test]
fn damage_anywhere_is_an_error_or_harmless() {
    let parts = [pattern(101_000), pattern(50), pattern(60)];
    let file: Vec<u8> = parts.iter().flat_map(|part| stream(part)).collect();
    let mut rng = Rng::with_seed(2);
    for offset in 0..file.len() {
        let mut mutant = file.clone();
        mutant[offset] ^= 1 << rng.u8(..8);
        if let Ok(shares) = shares(&mutant, rng.usize(1..100)) {
            assert!(shares.concat() == parts.concat(), "{offset}");
        }
    }
}

#[test]
fn a_split_that_sees_a_whole_stream_checks_its_crc() {
    let mut file = Vec::new();
    Codec::Bzip2.compress(b"text", &mut file).unwrap();
    let in_crc = file.len() - 2;
    file[in_crc] ^= 1;
    assert!(own(&file, 0, file.len()).unwrap_err().to_string().contains("checksum of the stream"));
}
