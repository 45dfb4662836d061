//! Random requests over a few keys, so that they often meet.

use std::ops::Bound;

use fastrand::Rng;
use howdah_store::filter::{BitOperation, Column, Comparator, Comparison, Filter, Predicate, RowRange};
use howdah_store::{Batch, Condition, Deletion, Selection};

const FAMILIES: [&[u8]; 2] = [b"f", b"g"];

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

/// A key, a qualifier or a value.
pub fn word(random: &mut Rng) -> Vec<u8> {
    (0..random.usize(1..3)).map(|_| pick(random, b"ab,c")).collect()
}

pub fn bound(random: &mut Rng) -> Bound<Vec<u8>> {
    let word = word(random);
    pick(random, &[Bound::Unbounded, Bound::Included(word.clone()), Bound::Excluded(word)])
}

fn comparison(random: &mut Rng) -> Comparison {
    use Comparison::*;
    pick(random, &[Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater])
}

fn predicate(random: &mut Rng) -> Predicate {
    let (word, equality) = (word(random), pick(random, &[Comparison::Equal, Comparison::NotEqual]));
    let (comparison, comparator) = match random.u8(..7) {
        0 => (equality, Comparator::substring(&String::from_utf8(word).unwrap().to_uppercase())),
        1 => (equality, Comparator::regex(pick(random, &["^a", "(?i)B$", "^.$"])).unwrap()),
        2 => (equality, Comparator::Bits(pick(random, &[BitOperation::And, BitOperation::Xor]), word)),
        3 => (equality, Comparator::Null),
        4 => (comparison(random), Comparator::BinaryPrefix(word)),
        _ => (comparison(random), Comparator::Binary(word)),
    };
    Predicate { comparison, comparator }
}

/// One of each kind that forgets a row once it has left it.
pub fn filter(random: &mut Rng) -> Filter {
    let column = Column { family: b"f".into(), qualifier: word(random) };
    let (number, flag) = (random.u32(1..3), random.bool());
    match random.u8(..21) {
        0 => Filter::All(vec![Filter::Row(predicate(random)), Filter::Value(predicate(random))]),
        1 => Filter::Any(vec![Filter::Qualifier(predicate(random)), Filter::Value(predicate(random))]),
        2 => Filter::Skip(Filter::Value(predicate(random)).into()),
        3 => Filter::Row(predicate(random)),
        4 => Filter::Prefix(word(random)),
        5 => Filter::InclusiveStop(word(random)),
        6 => {
            let ranges =
                (0..number).map(|_| RowRange { start: word(random), end: random.bool().then(|| word(random)) });
            Filter::MultiRowRange(ranges.collect())
        }
        7 => Filter::FuzzyRow(vec![vec![Some(word(random)[0]), None]]),
        8 => Filter::Family(Predicate { comparison: comparison(random), comparator: Comparator::Binary(b"f".into()) }),
        9 => Filter::ColumnPrefix(word(random)),
        10 => Filter::MultipleColumnPrefix(vec![b"a".into(), b"c".into(), b"a".into()]),
        11 => Filter::ColumnRange(bound(random), bound(random)),
        12 => Filter::ColumnPagination { limit: number, offset: random.u32(..3) },
        13 => Filter::ColumnPaginationFrom { limit: number, qualifier: word(random) },
        14 => Filter::FirstKeyOnly,
        15 => Filter::Timestamps((0..20).map(|_| random.i64(0..300)).collect()),
        16 => Filter::KeyOnly { shows_length: flag },
        17 => Filter::ColumnValue(column, predicate(random)),
        18 => Filter::DependentColumn { column, value: random.bool().then(|| predicate(random)), hides_column: flag },
        _ => Filter::SingleColumnValue {
            column,
            value: predicate(random),
            needs_column: random.bool(),
            latest_only: random.bool(),
            hides_column: flag,
        },
    }
}

pub fn selection(random: &mut Rng, has_filter: bool) -> Selection {
    let mut selection = Selection { versions: random.u32(1..4), ..Selection::default() };
    if has_filter {
        return Selection { filter: Some(filter(random)), ..selection };
    }
    for _ in 0..random.u8(..3) {
        selection.columns.push((pick(random, &FAMILIES).into(), random.bool().then(|| word(random))));
    }
    match random.u8(..6) {
        0 => selection.time = 50..random.i64(50..300),
        1 => selection.family_times.push((b"g".into(), 0..random.i64(1..300))),
        2 => (selection.family_offset, selection.family_limit) = (1, Some(2)),
        _ => {}
    }
    selection
}

/// Changes to one row. They are later than all before, so no answer depends on when a server flushes.
pub fn add_changes(random: &mut Rng, row: &[u8], now: i64, batch: &mut Batch) {
    for _ in 0..random.u8(1..4) {
        let (family, qualifier) = (pick(random, &FAMILIES), word(random));
        match random.u8(..40) {
            0 => batch.delete(row, Deletion::Row, Some(now - 30).filter(|time| *time > 0).or(Some(0))),
            1 => batch.delete(row, Deletion::Family(family), Some(now / 2)),
            2 | 3 => batch.delete(row, Deletion::Column(family, &qualifier), Some(now - 1)),
            4 => batch.delete(row, Deletion::Version(family, &qualifier), Some(random.i64(0..now))),
            5 => batch.delete(row, Deletion::FamilyVersion(family), Some(random.i64(0..now))),
            _ => batch.put(row, family, &qualifier, Some(now), &[&qualifier[..1], &row[..now as usize % 2]].concat()),
        };
    }
}

pub fn condition(random: &mut Rng, row: Vec<u8>) -> Condition {
    let (family, qualifier) = (b"f".to_vec(), word(random));
    match random.u8(..5) {
        0 => Condition::Absent { row, family, qualifier },
        1 => Condition::Selects { row, selection: Selection::column(&family, &qualifier) },
        2 => {
            let filter = Some(Filter::Qualifier(predicate(random)));
            Condition::Selects { row, selection: Selection { filter, ..Selection::default() } }
        }
        3 => Condition::Value { row, family, qualifier, comparison: comparison(random), value: Vec::new() },
        _ => Condition::Value { row, family, qualifier, comparison: comparison(random), value: word(random) },
    }
}
