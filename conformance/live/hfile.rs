//! Real HBase reads every kind of HFile that Howdah writes, and Howdah every kind that HBase writes.

#[path = "../../crates/hfile/tests/hfile/sample.rs"]
mod sample;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use howdah_conf::Configuration;
use howdah_fs::Resolver;
use howdah_hfile::{Bloom, CellKind, Compression, Encoding, Reader, WriterOptions};

use self::sample::Owned;
use crate::rig::Howdah;

/// Between them they have every codec, encoding, filter and feature. `HFiles.java` explains the names.
const FIXTURES: [&str; 9] = [
    "NONE-NONE-ROW-tags",
    "NONE-PREFIX-ROWCOL-flushed",
    "NONE-DIFF-ROW-tags",
    "NONE-FAST_DIFF-ROW-packedtags",
    "NONE-ROW_INDEX_V1-ROWCOL-tags",
    "GZ-DIFF-NONE-v2",
    "SNAPPY-FAST_DIFF-ROW-unchecked",
    "LZ4-FAST_DIFF-ROWCOL-plain",
    "ZSTD-NONE-NONE-crc32",
];

/// One folder for `HFiles.java`.
struct Exchange {
    folder: PathBuf,
    cells: Vec<Owned>,
}

impl Exchange {
    fn new(folder: PathBuf, cells: Vec<Owned>) -> Self {
        ["ours", "theirs", "printed"].iter().for_each(|name| fs::create_dir_all(folder.join(name)).unwrap());
        let mut list = Vec::new();
        for cell in &cells {
            for part in [&cell.row, &cell.qualifier, &cell.value, &cell.tags] {
                list.extend((part.len() as u32).to_be_bytes().iter().chain(part));
            }
            list.extend(cell.timestamp.to_be_bytes().into_iter().chain([cell.kind as u8]));
        }
        fs::write(folder.join("cells"), list).unwrap();
        Self { folder, cells }
    }

    fn offer(&self, options: WriterOptions) {
        let WriterOptions { compression, encoding, bloom, has_tags, .. } = options;
        let name = format!("ours/{compression}-{encoding}-{bloom}-{}", if has_tags { "tags" } else { "plain" });
        fs::write(self.folder.join(name), sample::write(&self.cells, &options).0).unwrap();
    }

    fn request(&self, folder: &str, name: &str) {
        fs::write(self.folder.join(folder).join(name), "").unwrap();
    }

    fn check_theirs(&self) {
        for file in fs::read_dir(self.folder.join("theirs")).unwrap().map(|entry| entry.unwrap().path()) {
            println!("{}", file.display());
            let files = Resolver::new(&Configuration::default()).unwrap();
            let reader = Reader::open(&files.resolve(file.to_str().unwrap()).unwrap()).unwrap();
            let kind = format!("{}-{}-{}-", reader.compression(), reader.encoding(), reader.bloom());
            assert!(self.cells.is_empty() || file.file_name().unwrap().to_str().unwrap().starts_with(&kind), "{kind}");
            sample::assert_holds(&reader, &self.cells);
        }
    }
}

/// Cells for which HBase's answers do not depend on where blocks end. When it skips the rest of the column with no
/// qualifier, it may skip a family's markers too, so no row has both.
fn steady_cells(seed: u64, count: usize) -> Vec<Owned> {
    let is_marker = |cell: &Owned| matches!(cell.kind, CellKind::DeleteFamily | CellKind::DeleteFamilyVersion);
    let mut cells = sample::cells(seed, count);
    let marked: HashSet<_> = cells.iter().filter(|cell| is_marker(cell)).map(|cell| cell.row.clone()).collect();
    cells.retain(|cell| is_marker(cell) || !cell.qualifier.is_empty() || !marked.contains(&cell.row));
    cells
}

/// What both tools print alike: all but HBase's lines about its own memory and classes, and about its filters.
fn comparable(printed: &str) -> Vec<&str> {
    let own = ["Block index size", "reader=", "cache", "prefetchOnOpen", "comparatorClassName", "hfile.CREATE_TIME_TS"];
    let lines = printed.lines().take_while(|line| *line != "Bloom filter:");
    lines.filter(|line| !own.iter().any(|start| line.trim_start().starts_with(start))).collect()
}

#[test]
fn hbase_and_howdah_read_each_others_hfiles() {
    let scratch = tempfile::tempdir().unwrap();
    let exchange = |name: &str, cells| Exchange::new(scratch.path().join(name), cells);

    // Some values are larger than the buffers of HBase's codecs.
    let mut cells = steady_cells(2, 1500);
    cells[700].value = std::iter::repeat_with(|| fastrand::u8(..)).take(300_000).collect();
    cells[900].value = vec![7; 600_000];
    let (every_kind, large, empty) =
        (exchange("every-kind", cells), exchange("large", steady_cells(3, 120_000)), exchange("empty", Vec::new()));
    let small = exchange("small", sample::fixture_cells());

    for (turn, &compression) in Compression::ALL.iter().enumerate() {
        for (encoding, has_tags) in
            [Encoding::None, Encoding::FastDiff].into_iter().flat_map(|e| [(e, false), (e, true)])
        {
            // Three, two and one levels of index.
            let index_block_size = [0, 2 << 10, 128 << 10][(turn + usize::from(has_tags)) % 3];
            let bloom = if turn % 2 == usize::from(has_tags) { Bloom::Row } else { Bloom::None };
            let (block_size, created) = (400, 0);
            every_kind.offer(WriterOptions {
                compression,
                encoding,
                bloom,
                block_size,
                index_block_size,
                has_tags,
                created,
            });
        }
        for (number, encoding) in Encoding::ALL.iter().enumerate() {
            for (place, feature) in ["plain", "flushed", "tags", "packedtags"].iter().enumerate() {
                let bloom = Bloom::ALL[(turn + number + place) % 3];
                if compression == Compression::None || (turn + number) % 4 == place {
                    every_kind.request("theirs", &format!("{compression}-{encoding}-{bloom}-{feature}"));
                }
            }
        }
        empty.offer(WriterOptions { compression, ..WriterOptions::default() });
        empty.request("theirs", &format!("{compression}-NONE-ROW-flushed"));
    }
    large.offer(WriterOptions::default());
    large.offer(WriterOptions { encoding: Encoding::FastDiff, block_size: 4 << 10, ..WriterOptions::default() });
    FIXTURES.iter().for_each(|name| small.request("theirs", name));
    small.request("printed", FIXTURES[0]);

    let exchanges = [&small, &every_kind, &large, &empty];
    let hbase = PathBuf::from(env::var_os("HBASE_HOME").expect("start this with conformance/run")).join("bin/hbase");
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut java = Command::new(hbase);
    java.arg(project.join("conformance/live/HFiles.java")).args(exchanges.map(|exchange| &exchange.folder));
    java.current_dir(&scratch).env_remove("HBASE_CONF_DIR").env_remove("HADOOP_CONF_DIR");
    let output = java.env("HBASE_LOG_LEVEL", "WARN").env("HBASE_OPTS", "-XX:TieredStopAtLevel=1").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    if env::var_os("CONFORMANCE_RECORD").is_some() {
        let fixtures = project.join("crates/hfile/tests/fixtures");
        for name in FIXTURES {
            fs::copy(small.folder.join("theirs").join(name), fixtures.join(name)).unwrap();
        }
    }
    exchanges.iter().for_each(|exchange| exchange.check_theirs());

    let mut ours = String::new();
    for options in ["-p", "-es", "-m"] {
        let mut howdah = Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), scratch.path());
        howdah.args(["hbase", "hfile", options]).arg(small.folder.join("theirs").join(FIXTURES[0]));
        ours += str::from_utf8(&howdah.env_remove("HBASE_CONF_DIR").output().unwrap().stdout).unwrap();
    }
    let theirs = fs::read_to_string(small.folder.join("printed").join(FIXTURES[0])).unwrap();
    let (theirs, ours) = (comparable(&theirs), comparable(&ours));
    let difference = similar::TextDiff::from_slices(&theirs, &ours).unified_diff().to_string();
    assert!(difference.is_empty(), "{difference}");
}
