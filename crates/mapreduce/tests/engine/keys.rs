//! Keys of each type sort, hash and print as Hadoop's.

use fastrand::Rng;
use howdah_mapreduce::prelude::*;
use howdah_mapreduce::testing::Test;
use howdah_mapreduce::writable::{Key, VInt, VLong, Writable};

#[test]
fn hash_codes_are_javas() {
    assert_eq!(Text::hash_code(b""), 1);
    assert_eq!(Text::hash_code("a rather long key, café".as_bytes()), 847150671);
    assert_eq!(i64::hash_code(0x1_8000_0005), -2147483643);
    assert_eq!(VLong::hash_code(0x1_8000_0005), -2147483643);
    assert_eq!(VInt::hash_code(-7), -7);
    assert_eq!(i8::hash_code(-7), -7);
    assert_eq!(f64::hash_code(0.1), -1717986918);
    assert_eq!(f32::hash_code(0.1), 1036831949);
    assert_eq!(f32::hash_code(-f32::NAN), 2143289344);
    assert_eq!((bool::hash_code(true), bool::hash_code(false)), (0, 1));
}

#[test]
fn composite_keys_sort_field_by_field() {
    type Composite = (Descending<Bytes>, Bytes, f64, Descending<i16>);
    fn key(seed: u64) -> Composite {
        let rng = &mut Rng::with_seed(seed);
        let mut bytes = || Bytes((0..rng.usize(..3)).map(|_| rng.choice([0, 1, 0xfe, 0xff]).unwrap()).collect());
        let (first, second) = (bytes(), bytes());
        let float =
            rng.choice([f64::NEG_INFINITY, -1.5, -0.0, 0.0, f64::MIN_POSITIVE, 2.0, f64::INFINITY, f64::NAN]).unwrap();
        (Descending(first), second, float, Descending(rng.choice([i16::MIN, -1, 0, 256, i16::MAX]).unwrap()))
    }
    let job = |_: &JobConf| {
        Ok(Job::input(TextInputFormat)
            .map(|offset, _, out: &mut Context<Composite, ()>| out.write(key(offset as u64).view(), ()))
            .sorted()
            .output(TextOutputFormat))
    };

    let mut keys: Vec<_> = (0..5000).map(key).collect();
    keys.sort_by(|a, b| b.0.0.cmp(&a.0.0).then(a.1.cmp(&b.1)).then(a.2.total_cmp(&b.2)).then(b.3.0.cmp(&a.3.0)));
    let mut expected = Vec::new();
    for key in keys {
        Composite::print(key.view(), &mut expected);
        expected.push(b'\n');
    }
    assert!(Test::new(job).input("\n".repeat(5000)).run().unwrap().text().as_bytes() == expected);
}

#[test]
fn values_survive_both_forms_and_damage_is_no_panic() {
    type Value = ((i8, i64, VLong), (Text, Bytes), f32, (bool, VInt));
    let rng = &mut Rng::with_seed(1);
    for _ in 0..2000 {
        let (long, text) = (rng.i64(..) >> rng.u32(..64), vec![rng.u8(..); rng.usize(..300)]);
        let value = ((long as i8, long, long), (&text[..], &text[..]), rng.f32(), (rng.bool(), long as i32));
        let (mut written, mut packed) = (Vec::new(), Vec::new());
        Value::write(value, &mut written);
        Value::pack(value, &mut packed);
        assert_eq!(written.len(), Value::size(value));
        assert_eq!(Value::read(&mut &written[..]), Some(value));
        assert_eq!(Value::unpack(&mut &packed[..]), Some(value));

        assert_eq!(Value::read(&mut &written[..rng.usize(..written.len())]), None);
        let at = rng.usize(..written.len());
        written[at] = rng.u8(..);
        Value::read(&mut &written[..]);
    }
}
