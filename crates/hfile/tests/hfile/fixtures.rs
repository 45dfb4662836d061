//! Files that real HBase wrote. `conformance/run --record hfile` writes them again.

use std::fs;
use std::ops::ControlFlow;

use howdah_hfile::{RowProbe, WriterOptions};

use crate::{open, sample};

/// Each file's name, which is CODEC-ENCODING-BLOOM-FEATURE, and its bytes.
pub fn all() -> Vec<(String, Vec<u8>)> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let read = |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
    let mut files: Vec<_> = folder.map(|entry| read(entry.unwrap())).collect();
    files.sort();
    assert_eq!(files.len(), 9);
    files
}

#[test]
fn every_kind_of_file_from_hbase_is_read() {
    let cells = sample::fixture_cells();
    for (name, bytes) in all() {
        let reader = open(&bytes).unwrap();
        assert!(name.starts_with(&format!("{}-{}-{}-", reader.compression(), reader.encoding(), reader.bloom())));
        assert_eq!(reader.version(), if name.ends_with("v2") { (2, 3) } else { (3, 3) }, "{name}");
        assert_eq!(reader.has_tags(), name.ends_with("tags"), "{name}");
        assert!(name.ends_with("packedtags") || reader.trailer().index_levels > 1, "{name}");
        sample::assert_holds(&reader, &cells);

        let first = reader.scan(&cells[0].key(), |_, sequence_number| ControlFlow::Break(sequence_number)).unwrap();
        assert_eq!(first, Some(if name.ends_with("plain") { 0 } else { cells.len() as i64 }), "{name}");
    }
}

#[test]
fn hbases_filters_rule_out_what_is_absent() {
    let cells = sample::fixture_cells();
    for (name, bytes) in all().into_iter().filter(|(name, _)| name.contains("-ROW-") || name.contains("-ROWCOL-")) {
        let reader = open(&bytes).unwrap();
        let passes = |row: &[u8]| reader.may_contain_column(&RowProbe::new(&[row, b"absent"].concat()), b"q").unwrap();
        assert!(cells.iter().filter(|cell| passes(&cell.row)).count() < cells.len() / 10, "{name}");
    }
}

#[test]
fn our_file_info_says_what_hbases_does() {
    let theirs = open(&all().iter().find(|(name, _)| name == "NONE-NONE-ROW-tags").unwrap().1).unwrap();
    let options = WriterOptions { has_tags: true, ..WriterOptions::default() };
    let ours = open(&sample::write(&sample::fixture_cells(), &options).0).unwrap();
    let names = ours.info().iter().map(|(name, _)| str::from_utf8(name).unwrap());
    let different: Vec<_> = names.filter(|name| ours.info().get(name) != theirs.info().get(name)).collect();
    assert_eq!(different, ["BULKLOAD_TIMESTAMP", "howdah.CELLS"]);
    assert_eq!(ours.info().iter().count(), 13);
}
