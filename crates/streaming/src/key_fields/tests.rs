use howdah_mapreduce::conf::Configuration;

use super::{Comparator, Partitioner};

#[path = "../../tests/recorded/words.rs"]
pub mod table;

const COMPARATOR: &str = "mapreduce.partition.keycomparator.options";
const PARTITIONER: &str = "mapreduce.partition.keypartitioner.options";

fn conf(separator: &str, setting: &str, value: &str) -> Configuration {
    let mut conf = Configuration::default();
    conf.set("map.output.key.field.separator", separator);
    conf.set(setting, value);
    conf
}

fn encoded(comparator: &Comparator, key: impl AsRef<[u8]>) -> Vec<u8> {
    let mut out = Vec::new();
    comparator.encode(key.as_ref(), &mut out);
    out
}

#[test]
fn gives_hadoops_answers() {
    let (mut separator, mut keys) = (String::new(), Vec::new());
    for row in include_str!("../../tests/recorded/key_fields.txt").lines() {
        let words = table::words(row);
        let (kind, value) = (&words[0][..], str::from_utf8(&words[1]).unwrap());
        if kind == b"keys" {
            (separator, keys) = (value.to_owned(), words[2..].to_vec());
        } else if kind == b"order" {
            let comparator = Comparator::new(&conf(&separator, COMPARATOR, value)).unwrap();
            let pairs = keys.iter().enumerate().flat_map(|(i, a)| keys[i + 1..].iter().map(move |b| (a, b)));
            for ((a, b), &sign) in pairs.zip(&words[2]).filter(|(_, sign)| **sign != b'?') {
                let found = b"<=>"[(encoded(&comparator, a).cmp(&encoded(&comparator, b)) as i8 + 1) as usize];
                assert_eq!(found as char, sign as char, "{value}: {} and {}", a.escape_ascii(), b.escape_ascii());
            }
        } else {
            let setting = if kind == b"parts" { PARTITIONER } else { "num.key.fields.for.partition" };
            let partitioner = Partitioner::new(&conf(&separator, setting, value)).unwrap();
            for (key, &digit) in keys.iter().zip(&words[2]) {
                let right = char::from(digit).to_digit(36).unwrap();
                assert_eq!(partitioner.partition(key, 36), right, "{row}: {}", key.escape_ascii());
            }
        }
    }
}

#[test]
fn later_selections_order_keys_that_lack_a_field() {
    let comparator = Comparator::new(&conf(",", COMPARATOR, "-k3,3 -k1,1r")).unwrap();
    let mut keys = ["a,1", "c,1,x", "b,1,", "c"];
    keys.sort_by_key(|key| encoded(&comparator, key));
    assert_eq!(keys, ["c", "b,1,", "a,1", "c,1,x"]);
}

#[test]
fn refuses_a_misleading_option_by_name() {
    for option in ["-rn", "-t,", "k1,1", "-k", "-kn", "-k1,", "-k1,1g", "-k-1", "-k2,1", "-k2.0", "-k1,1,-k2"] {
        let error = Comparator::new(&conf("\t", COMPARATOR, option)).err().unwrap().to_string();
        assert!(error.starts_with(&format!("{COMPARATOR}: `{option}` ")), "{error}");
    }
    assert!(Partitioner::new(&conf("", PARTITIONER, "-k1")).is_err());
}

#[test]
fn no_encoding_is_the_start_of_another() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = |alphabet: &str, longest| -> String {
        (0..random.usize(..=longest))
            .map(|_| random.choice(alphabet.as_bytes()).map(|&byte| byte as char).unwrap())
            .collect()
    };
    for _ in 0..3000 {
        let options = format!("-k{} -k{}", text("1123.,nr", 5), text("1123.,nr", 5));
        let Ok(comparator) = Comparator::new(&conf(&text(":.", 2), COMPARATOR, &options)) else { continue };
        let mut keys: Vec<_> = (0..30).map(|_| encoded(&comparator, text("001-.::a\0", 8))).collect();
        keys.sort();
        keys.dedup();
        assert!(keys.windows(2).all(|pair| !pair[1].starts_with(&pair[0])), "{options}");
    }
}
