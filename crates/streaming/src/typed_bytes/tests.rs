use super::read::MAX_DEPTH;
use super::*;
use crate::key_fields::tests::table::words;

fn rows(kind: &str) -> impl Iterator<Item = Vec<Vec<u8>>> {
    let rows = include_str!("../../tests/recorded/typed_bytes.txt").lines();
    rows.filter_map(move |row| row.strip_prefix(kind)).map(words)
}

fn unhex(digits: &[u8]) -> Vec<u8> {
    digits.chunks(2).map(|pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap()).collect()
}

fn printed(value: &[u8]) -> Option<String> {
    let mut out = Vec::new();
    print(value, &mut out).ok().map(|()| String::from_utf8_lossy(&out).into_owned())
}

#[test]
fn frames_and_prints_as_hadoop_does() {
    for row in rows("print ") {
        let value = unhex(&row[0]);
        assert_eq!(printed(&value).as_deref(), str::from_utf8(&row[1]).ok());
        assert_eq!(frame_len(&value.repeat(2)).unwrap(), Some(value.len()));
        assert!((0..value.len()).all(|len| frame_len(&value[..len]).unwrap().is_none()));
    }
}

#[test]
fn converts_as_hadoop_does() {
    for row in rows("convert ") {
        let class = str::from_utf8(&row[0]).unwrap();
        let (convert, serialised, mut out) = (converter(class).unwrap(), unhex(&row[1]), Vec::new());
        convert(&serialised, &mut out).unwrap();
        assert_eq!(out, unhex(&row[2]), "{class}");
        assert_eq!(convert(&[&serialised[..], &[0]].concat(), &mut out), None, "{class}");
    }
    assert!(converter("org.apache.hadoop.io.MapWritable").is_none());
}

#[test]
fn prints_a_map_whose_keys_java_cannot_compare() {
    assert_eq!(printed(&[MAP, 0, 0, 0, 2, LIST, LIST_END, BYTE, 1, BOOL, 1, BYTE, 2]).unwrap(), "{true=2, []=1}");
}

#[test]
fn refuses_what_is_not_typed_bytes() {
    let nested = |depth| [vec![LIST; depth], vec![LIST_END; depth]].concat();
    assert!(printed(&nested(MAX_DEPTH)).is_some());
    for bad in [&nested(MAX_DEPTH + 1)[..], &[11], &[201], &[LIST_END], &[STRING, 255, 255, 255, 255]] {
        assert!(frame_len(bad).is_err(), "{bad:?}");
    }
}

#[test]
fn whatever_frames_prints() {
    let mut random = fastrand::Rng::with_seed(1);
    for row in rows("print ") {
        for _ in 0..500 {
            let mut value = unhex(&row[0]);
            for _ in 0..random.usize(1..3) {
                let place = random.usize(..value.len());
                value[place] = if random.bool() { random.u8(..=MAP) } else { random.u8(..) };
            }
            assert_eq!(printed(&value).is_some(), frame_len(&value).is_ok_and(|len| len == Some(value.len())));
        }
    }
}
