//! Automatic timestamps, under a clock that stands still.

use howdah_store::*;

use crate::{Time, contents, name, put, store_with};

fn families() -> [Family; 2] {
    [Family::new("one"), Family { max_versions: 5, ..Family::new("five") }]
}

#[test]
fn a_later_write_always_wins() {
    for seed in 0..40 {
        let (rng, time) = (&mut fastrand::Rng::with_seed(seed), Time::default());
        let (disk, ..) = store_with(families(), time.tiny());
        let open = || Embedded::open(&disk.path("/home/tables"), time.tiny()).unwrap().table(&name("t")).unwrap();
        let (mut tables, mut expected) = ([open(), open()], std::collections::BTreeMap::new());
        for step in 0..200 {
            // The clock also jumps back.
            if rng.u8(..10) == 0 {
                time.set(step / 4 + rng.i64(0..5));
            }
            let (family, qualifier) = (rng.choice(["one", "five"]).unwrap(), rng.choice(["a", "b"]).unwrap());
            let (f, q, table) = (family.as_bytes(), qualifier.as_bytes(), &mut tables[rng.usize(..2)]);
            let delete = |what| table.write(Batch::new().delete(b"r", what, None)).unwrap();
            match rng.u8(..12) {
                0 => (delete(Deletion::Row), expected.clear()).0,
                1 => (delete(Deletion::Family(f)), expected.retain(|(its, _), _| *its != family)).0,
                2 | 3 => (delete(Deletion::Column(f, q)), expected.remove(&(family, qualifier))).0,
                4 => *table = open(),
                _ => {
                    put(&**table, &format!("r {family}:{qualifier} {step}")).unwrap();
                    let versions: &mut Vec<_> = expected.entry((family, qualifier)).or_default();
                    versions.insert(0, step.to_string());
                    versions.truncate(if family == "one" { 1 } else { 5 });
                }
            }
            let values = Vec::from_iter(
                contents(&*tables[0]).unwrap().iter().map(|cell| cell.rsplit(' ').next().unwrap().to_owned()),
            );
            assert_eq!(values, Vec::from_iter(expected.values().flatten().cloned()), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn only_the_row_that_needs_it_runs_ahead() {
    let time = Time::default();
    let (_, _, table) = store_with(families(), Options { memstore_size: 1 << 20, ..time.tiny() });
    time.set(1000);
    for value in ["x", "y", "z"] {
        put(&*table, &format!("busy five:a {value}")).unwrap();
        put(&*table, &format!("calm one:a {value}")).unwrap();
    }
    put(&*table, "busy five:b w").unwrap();
    table.write(Batch::new().delete(b"busy", Deletion::Version(b"five", b"a"), None)).unwrap();
    put(&*table, "busy five:a again").unwrap();
    let busy = ["busy five:a@1003 again", "busy five:a@1001 y", "busy five:a@1000 x", "busy five:b@1000 w"];
    assert_eq!(contents(&*table).unwrap(), [&busy[..], &["calm one:a@1000 z"]].concat());
}

#[test]
fn increments_appends_and_conditions_see_the_latest_value() {
    let time = Time::default();
    let (_, _, table) = store_with(families(), time.tiny());
    let (family, qualifier) = (b"one".to_vec(), b"n".to_vec());
    let add = |amount| Change::Increment { family: family.clone(), qualifier: qualifier.clone(), amount };
    let count = |changes: &[Change]| {
        table.change(b"r", changes).map(|row| i64::from_be_bytes(row.value(b"one", b"n").unwrap().try_into().unwrap()))
    };
    assert_eq!([count(&[add(2), add(3)]), count(&[add(0)]), count(&[add(-6)])].map(Result::unwrap), [5, 5, -1]);

    table.write(Batch::new().put(b"r", b"one", b"n", Some(9000), &7i64.to_be_bytes())).unwrap();
    assert_eq!(count(&[add(1)]).unwrap(), 8);
    table
        .change(b"r", &[Change::Append { family: family.clone(), qualifier: qualifier.clone(), bytes: b"!".into() }])
        .unwrap();
    assert_eq!(contents(&*table).unwrap(), [r"r one:n@9002 \x00\x00\x00\x00\x00\x00\x00\x08!"]);
    assert!(count(&[add(1)]).unwrap_err().to_string().contains("9 bytes wide"));

    let (row, qualifier) = (b"s".to_vec(), b"q".to_vec());
    let absent = Condition::Absent { row: row.clone(), family: family.clone(), qualifier: qualifier.clone() };
    let above = |value: &str| Condition::Value {
        row: row.clone(),
        family: family.clone(),
        qualifier: qualifier.clone(),
        comparison: filter::Comparison::Greater,
        value: value.into(),
    };
    let set = |condition: &Condition, value: &str| {
        table.check_and_write(condition, Batch::new().put(b"s", b"one", b"q", None, value.as_bytes())).unwrap()
    };
    assert_eq!(
        [set(&above("z"), "a"), set(&absent, "m"), set(&absent, "b"), set(&above("a"), "c"), set(&above("z"), "d")],
        [false, true, false, false, true]
    );
    assert_eq!(contents(&*table).unwrap()[1], "s one:q@0 d");
}
