//! What a load makes of the table's regions and settings, and of a table that is missing or is replaced.

use howdah_hfile::Reader;
use howdah_store::{Bloom, Compression, Encoding, Family, Store};

use crate::Site;

fn rows(count: usize) -> String {
    let lines = (0..count).map(|n| format!("r{:06},{}\n", n * 7919 % count, "x".repeat(100)));
    ["id,text\n".into()].into_iter().chain(lines).collect()
}

#[test]
fn files_are_cut_at_regions_and_have_their_family_s_settings() {
    let family = Family { compression: Compression::Gz, bloom: Bloom::None, block_size: 1 << 20, ..Family::new("f") };
    let splits = ["r000100", "r0001000", "r045000", "s"];
    let mut site = Site::new(rows(90_000)).with_table([family], &splits);
    site.conf.set("howdah.threads", 64);
    site.importtsv("columns=KEY,f:text separator=, bulk.output=/out").unwrap();
    assert_eq!(site.table(), "");

    let (mut files, mut cells) = ([0; 5], 0);
    for file in site.disk.path("/out/f").list().unwrap() {
        let reader = Reader::open(&file.path).unwrap();
        reader.verify().unwrap();
        let summary = reader.summary();
        let region = |row: &[u8]| splits.partition_point(|split| split.as_bytes() <= row);
        assert_eq!(region(&summary.first_row), region(&summary.last_row));
        assert_eq!(
            (reader.compression(), reader.encoding(), reader.bloom()),
            (Compression::Gz, Encoding::FastDiff, Bloom::None)
        );
        assert!(reader.blocks().count() as u64 <= 1 + summary.cells / 7000);
        files[region(&summary.first_row)] += 1;
        cells += summary.cells;
    }
    assert_eq!((cells, &files[..2], files[4]), (90_000, &[1, 1][..], 0));
    assert!((2..=32).contains(&files[2]) && (2..=32).contains(&files[3]), "{files:?}");
}

#[test]
fn a_new_table_is_split_evenly_and_has_the_codec() {
    let site = Site::new(rows(20_000));
    site.load("--regions 4 --compression lz4 --family d").unwrap();
    let table = site.store().describe(&"t".parse().unwrap()).unwrap();
    assert_eq!(table.schema.families, [Family { compression: Compression::Lz4, ..Family::new("d") }]);
    let starts: Vec<f64> = table.splits.iter().map(|row| str::from_utf8(&row[1..]).unwrap().parse().unwrap()).collect();
    assert_eq!(starts.iter().map(|start| (start / 5000.0).round()).collect::<Vec<_>>(), [1.0, 2.0, 3.0]);
}

#[test]
fn a_load_adds_or_replaces_and_a_dry_run_does_neither() {
    let site = Site::new("id,a\nk,1\nl,1\n");
    site.load("--dry-run").unwrap();
    assert_eq!((site.cells(), site.counter("Rows")), (None, 2));
    site.load("--timestamp 5").unwrap();
    site.file("/more", "id,a,b\nk,2,2\n");
    site.load("/more --timestamp 5").unwrap();
    assert_eq!(site.table(), "k cf:a=2@5 | k cf:b=2@5 | l cf:a=1@5");
    assert!(site.log().contains("1 record(s) had the key"), "{}", site.log());
    site.load("--replace --family new --timestamp 4").unwrap();
    assert_eq!(site.table(), "k new:a=1@4 | l new:a=1@4");
    assert!(site.disk.path("/scratch").list().unwrap().is_empty());
}

#[test]
fn a_cell_keeps_its_own_ttl() {
    let site = Site::new("k\t3600000\tx\nl\t\ty\n").with_table([Family::new("f")], &[]);
    site.importtsv("columns=KEY,HBASE_CELL_TTL,f:a bulk.output=/out").unwrap();
    let reader = Reader::open(&site.disk.path("/out/f").list().unwrap()[0].path).unwrap();
    let block = reader.blocks().next().unwrap().unwrap().1;
    let tags: Vec<Vec<_>> = block.cells().map(|cell| cell.each_tag().collect()).collect();
    assert_eq!(tags, [vec![(8, &3_600_000i64.to_be_bytes()[..])], vec![]]);
}
