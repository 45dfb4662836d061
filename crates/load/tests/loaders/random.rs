//! Random files against a plain computation, under random splits, pieces, threads and memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use howdah_hfile::Escaped;
use howdah_store::{Compression, Family};

use crate::{Site, versions};

fn text(random: &mut Rng, letters: &[u8], longest: usize) -> Vec<u8> {
    (0..random.usize(..=longest)).map(|_| letters[random.usize(..letters.len())]).collect()
}

fn quoted(field: &[u8], is_forced: bool) -> Vec<u8> {
    if !is_forced && !field.starts_with(b"\"") && !field.iter().any(|byte| b",\n\r".contains(byte)) {
        return field.into();
    }
    let parts: Vec<_> = field.split(|&byte| byte == b'"').collect();
    [b"\"", &parts.join(&b"\"\""[..])[..], b"\""].concat()
}

#[test]
fn the_later_line_wins_cell_by_cell() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (is_csv, has_timestamps, skips_empty) = (random.bool(), random.u8(..4) == 0, random.u8(..4) == 0);
        let column = |random: &mut Rng| {
            (["f", "g"][random.usize(..2)], ["", "a", "ab", "abc", "b", "a_rather_long_qualifier"][random.usize(..6)])
        };
        let columns: Vec<_> = (0..random.usize(1..6)).map(|_| column(random)).collect();
        let key_at = random.usize(..=columns.len());
        let (letters, key_len) = (if is_csv { &b"xy\",\n\r"[..] } else { b"xy\xff" }, random.usize(1..9));

        let (mut file, mut model, mut keys, mut lines) = (Vec::new(), BTreeMap::new(), BTreeSet::new(), 0);
        for _ in 0..random.usize(..400) {
            let (key, timestamp) = (
                [b"k", &text(random, b"012", key_len)[..]].concat(),
                if has_timestamps { random.i64(1..4) } else { 1 },
            );
            let count = if random.u8(..8) == 0 { random.usize(key_at.max(1)..=columns.len()) } else { columns.len() };
            let longest = |random: &mut Rng| if random.u8(..20) == 0 { 300 } else { 4 };
            let mut fields: Vec<_> = (0..count)
                .map(|_| {
                    let longest = longest(random);
                    text(random, letters, longest)
                })
                .collect();
            for (column, value) in columns.iter().zip(&fields).filter(|(_, value)| !(skips_empty && value.is_empty())) {
                model.insert((key.clone(), *column, Reverse(timestamp)), value.clone());
            }
            if fields.iter().any(|value| !(skips_empty && value.is_empty())) {
                keys.insert((key.clone(), timestamp));
                lines += 1;
            }
            fields.insert(key_at, key);
            fields.splice(..0, has_timestamps.then(|| timestamp.to_string().into_bytes()));
            let fields: Vec<_> = fields.iter().map(|field| quoted(field, is_csv && random.u8(..5) == 0)).collect();
            file.extend(fields.join(&b','));
            file.extend(["\n", "\r\n", "\n\n"][random.usize(..3)].bytes());
        }

        let compression = Compression::ALL[random.usize(..Compression::ALL.len())];
        let mut site =
            Site::new(&file).with_table([versions("f"), Family { compression, ..versions("g") }], &["k0", "k11", "k2"]);
        site.conf.set("mapreduce.input.fileinputformat.split.maxsize", random.u64(20..file.len() as u64 + 50));
        site.conf.set("howdah.piece.size", 1 << random.u32(2..14));
        site.conf.set("howdah.threads", random.u32(1..4));
        site.conf.set("howdah.memory", ["256k", "64m"][random.usize(..2)]);
        let mut spec: Vec<_> = columns.iter().map(|(family, qualifier)| format!("{family}:{qualifier}")).collect();
        spec.insert(key_at, "HBASE_ROW_KEY".into());
        spec.splice(..0, has_timestamps.then(|| "HBASE_TS_KEY".into()));
        site.conf.set("importtsv.columns", spec.join(","));
        let quoting = if is_csv { "quoting=csv" } else { "" };
        let options = format!("separator=, timestamp=1 header=false skip.empty.columns={skips_empty} {quoting}");
        site.importtsv(&options).unwrap_or_else(|error| panic!("seed {seed}: {error}"));

        let expected = model.iter().map(|((row, (family, qualifier), timestamp), value)| {
            format!("{} {family}:{qualifier}={}@{}", Escaped(row), Escaped(value), timestamp.0)
        });
        assert_eq!(site.cells().unwrap(), expected.collect::<Vec<_>>(), "seed {seed}");
        assert_eq!(site.counter("Cells"), model.len() as i64, "seed {seed}");
        assert_eq!(site.counter("Repeated Keys"), lines - keys.len() as i64, "seed {seed}");
    }
}
