//! The codecs, on whole files and buffers.
//!
//! Hadoop 3.4.2 wrote the fixtures, except that the `zstd` tool wrote `lines.zst`.

use std::io::{self, Read};

use fastrand::Rng;
use howdah_fs::codec::{ChunkSum, Codec, Joiner};

fn pack(codec: Codec, plain: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    codec.compress(plain, &mut packed).unwrap();
    packed
}

/// Gives a few bytes at a time, and is sometimes interrupted.
struct Trickle(io::Cursor<Vec<u8>>, Rng);

impl Read for Trickle {
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        match self.1.usize(..8).min(buf.len()) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            count => self.0.read(&mut buf[..count]),
        }
    }
}

/// Unpacks as a stream and as a buffer, which must agree.
fn unpack(codec: Codec, packed: &[u8]) -> Result<Vec<u8>, String> {
    let mut decoder = codec.decoder(Box::new(Trickle(io::Cursor::new(packed.into()), Rng::with_seed(1)))).unwrap();
    let (mut streamed, mut whole) = (Vec::new(), b"kept".to_vec());
    let results = (decoder.read_to_end(&mut streamed), codec.decompress(packed, &mut whole, 1 << 30));
    match results {
        (Ok(_), Ok(())) => {
            assert!(whole[..4] == *b"kept" && whole[4..] == streamed);
            Ok(streamed)
        }
        (Err(_), Err(error)) => {
            assert!(decoder.read(&mut [0]).is_err() && whole == b"kept");
            Err(error.to_string())
        }
        _ => panic!("{codec}: {results:?}"),
    }
}

fn text(rng: &mut Rng, size: usize) -> Vec<u8> {
    (0..size).map(|_| rng.u8(b'a'..b'e')).collect()
}

#[test]
fn names_are_hadoops() {
    for codec in Codec::ALL {
        assert_eq!(Codec::from_name(codec.class_name()).unwrap(), codec);
        assert_eq!(Codec::from_name(&codec.to_string()).unwrap(), codec);
        assert_eq!(Codec::from_file_name(&format!("a.txt{}", codec.extension())), Some(codec));
    }
    for alias in ["default", "DEFLATE", "defaultcodec", "org.apache.hadoop.io.compress.DeflateCodec"] {
        assert_eq!(Codec::from_name(alias).unwrap(), Codec::Deflate);
    }
    assert_eq!(Codec::from_file_name("a.GZ"), Some(Codec::Gzip));
    assert_eq!(["a.gzip", "gz", "a.gz/b"].map(Codec::from_file_name), [None; 3]);
    let error = Codec::from_name("com.hadoop.compression.lzo.LzoCodec").unwrap_err();
    assert!(error.to_string().contains("LzoCodec\" is not supported"));
}

#[test]
fn reads_what_hadoop_wrote() {
    // More than one chunk of snappy or lz4 holds.
    let lines: String =
        (0..6000).map(|i| format!("line {} of a file that Hadoop's own codec packed.\n", i / 1000)).collect();
    for codec in Codec::ALL {
        let packed = std::fs::read(format!("tests/fixtures/codec/lines{}", codec.extension())).unwrap();
        assert!(unpack(codec, &packed).unwrap() == lines.as_bytes(), "{codec}");
    }
}

#[test]
fn an_empty_file_is_written_as_hadoop_writes_it() {
    for (codec, hadoops) in [
        (Codec::Deflate, "789c030000000001"),
        (Codec::Gzip, "1f8b080000000000000003000000000000000000"),
        (Codec::Bzip2, "425a683917724538509000000000"),
        (Codec::Snappy, "00000000"),
        (Codec::Lz4, "00000000"),
    ] {
        let joiner = Joiner::new(codec);
        let file = [joiner.header(), joiner.trailer()].concat();
        assert_eq!(file.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), hadoops);
    }
}

#[test]
fn no_bytes_and_zero_padding_are_accepted_where_hadoop_accepts_them() {
    for codec in Codec::ALL {
        let lenient = matches!(codec, Codec::Bzip2 | Codec::Snappy | Codec::Lz4);
        assert_eq!(unpack(codec, b"").ok(), lenient.then(Vec::new), "{codec}");
        let padded = [pack(codec, b"a"), vec![0; 513]].concat();
        assert_eq!(unpack(codec, &padded).ok(), lenient.then(|| b"a".to_vec()), "{codec}");
    }
}

#[test]
fn joined_files_are_read_to_the_end() {
    for codec in Codec::ALL {
        let file = [pack(codec, b"one"), pack(codec, b""), pack(codec, b"two")].concat();
        assert_eq!(unpack(codec, &file).unwrap(), b"onetwo", "{codec}");
    }
}

#[test]
fn chunks_join_into_one_file() {
    let mut rng = Rng::with_seed(2);
    for codec in Codec::ALL {
        for sizes in [&[][..], &[0], &[1], &[0, 300_000, 0, 7, 5000, 0]] {
            let mut joiner = Joiner::new(codec);
            let (mut file, mut plain) = (joiner.header(), Vec::new());
            joiner.add(ChunkSum::default());
            for &size in sizes {
                let mut chunk = text(&mut rng, size);
                rng.fill(&mut chunk[..size / 10 * 9]);
                joiner.add(codec.compress_chunk(&chunk, &mut file).unwrap());
                plain.extend(chunk);
            }
            file.extend(joiner.trailer());
            assert!(unpack(codec, &file).unwrap() == plain, "{codec} {sizes:?}");
            if codec == Codec::Gzip {
                let mut first_member = Vec::new();
                flate2::read::GzDecoder::new(&file[..]).read_to_end(&mut first_member).unwrap();
                assert!(first_member == plain);
            }
        }
    }
}

#[test]
fn every_cut_and_trailing_garbage_are_errors() {
    for codec in Codec::ALL {
        let packed = pack(codec, &text(&mut Rng::with_seed(3), 300));
        for size in 1..packed.len() {
            assert!(unpack(codec, &packed[..size]).unwrap_err().contains("cut short"), "{codec} {size}");
        }
        for garbage in [&b"\n"[..], b"more text follows", b"\0\0\0\0\0\0x"] {
            assert!(unpack(codec, &[&packed, garbage].concat()).is_err(), "{codec}");
        }
    }
}

#[test]
fn mutations_never_pass_a_checksum_or_panic() {
    let mut rng = Rng::with_seed(4);
    for codec in Codec::ALL {
        let plain = text(&mut rng, 500);
        let packed = pack(codec, &plain);
        for _ in 0..400 {
            let mut mutant = packed.clone();
            mutant[rng.usize(..packed.len())] = rng.u8(..);
            if let Ok(result) = unpack(codec, &mutant) {
                assert!(result == plain || matches!(codec, Codec::Snappy | Codec::Lz4), "{codec}");
            }
        }
    }
}

#[test]
fn other_formats_are_named() {
    for (codec, file, cause) in [
        (Codec::Gzip, &b"plain text"[..], "not in gzip format"),
        (Codec::Bzip2, b"plain text", "not in bzip2 format"),
        (Codec::Lz4, b"\x04\x22\x4d\x18\x64\x40\xa7\0\0\0\0\x05\x5d\xcc\x02", "the lz4 tool"),
        (Codec::Snappy, b"\xff\x06\0\0sNaPpY", "snzip"),
        (Codec::Snappy, b"plain text", "Hadoop's framing"),
        (Codec::Snappy, b"\x7f\xff\xff\xff\0\0\0\x05\xff\xff\xff\xff\x07", "damaged"),
    ] {
        let error = unpack(codec, file).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_limit_is_exact() {
    for codec in Codec::ALL {
        let packed = pack(codec, &[7; 10_000]);
        codec.decompress(&packed, &mut Vec::new(), 10_000).unwrap();
        let error = codec.decompress(&packed, &mut Vec::new(), 9_999).unwrap_err();
        assert!(error.to_string().contains("limit of 9999 bytes"), "{error}");
    }
}
