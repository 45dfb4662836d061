//! Seeded random operations give the same answers as on an embedded store.

use fastrand::Rng;
use howdah_client::{Remote, Settings};
use howdah_fs::MemoryFs;
use howdah_store::{Batch, Change, Embedded, Row, Scan, Store};

use super::random::{add_changes, bound, condition, selection, word};
use super::{create, rows, schema};

pub fn agrees_with_embedded(settings: &Settings) {
    let remote = Remote::connect(Settings { scan_size: 2000, ..settings.clone() }).unwrap();
    let (name, table) = create(&remote, "model", &["a,", "b", "bc"]);
    let embedded = Embedded::open(&MemoryFs::new().path("/tables"), Default::default()).unwrap();
    embedded.create_table(schema(&name), Vec::new()).unwrap();
    let (tables, random) = ([table, embedded.table(&name).unwrap()], &mut Rng::with_seed(7));
    for now in 1..300 {
        let (row, mut batch) = (word(random), Batch::new());
        add_changes(random, &row, now, &mut batch);
        if random.bool() {
            let condition = condition(random, row);
            let [found, right] = tables.each_ref().map(|table| table.check_and_write(&condition, &batch).unwrap());
            assert_eq!(found, right, "{condition:?}");
        } else {
            for row in (0..random.u8(..5)).map(|_| word(random)).collect::<Vec<_>>() {
                add_changes(random, &row, now, &mut batch);
            }
            tables.iter().for_each(|table| table.write(&batch).unwrap());
        }

        let (row, has_filter) = (word(random), random.bool());
        let selection = selection(random, has_filter);
        let [found, right] = tables.each_ref().map(|table| {
            let mut found = Row::new();
            table.get(&row, &selection, &mut found).map(|()| found).unwrap()
        });
        assert_eq!(found, right, "{row:?} {selection:?}");

        let (start, stop, limit) = (bound(random), bound(random), random.bool().then(|| random.u64(..6)));
        let scan = Scan { start, stop, limit, is_reversed: !has_filter && random.bool(), selection, ..Scan::default() };
        assert_eq!(rows(&*tables[0], &scan), rows(&*tables[1], &scan), "{scan:?}");
    }

    let add = |amount| Change::Increment { family: b"g".into(), qualifier: b"n".into(), amount };
    assert_eq!(tables[0].change(b"z", &[add(2), add(3)]).unwrap().value(b"g", b"n"), Some(&5i64.to_be_bytes()[..]));
}
