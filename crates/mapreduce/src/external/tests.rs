use std::collections::BTreeMap;
use std::sync::Arc;

use howdah_conf::Configuration;
use howdah_fs::{MemoryFs, Resolver};

use super::{KeyOrder, Shuffle};
use crate::execute::{Resources, Runtime};
use crate::shuffle::Pool;
use crate::writable::{Key, Ref, VLong, Writable, varint};
use crate::{Bytes, JobConf, Text};

const PLAIN: &str = "org.apache.hadoop.io.WritableComparator";

fn shuffle(order: KeyOrder, partitions: u32, memory: &str) -> Shuffle {
    let files = Resolver::in_memory(&MemoryFs::new());
    let mut conf = JobConf::new("test", files.clone(), Configuration::default());
    conf.set("howdah.memory", memory);
    let (resources, folder) = (Resources::of(&conf).unwrap(), files.resolve("/").unwrap());
    let runtime = Runtime::new("job".into(), conf, folder, resources, Arc::default(), Box::new(|_| ()));
    Shuffle::new(Arc::new(runtime), order, partitions, Pool::keeping(32 << 20))
}

fn serialised<K: Key>(key: Ref<K>) -> Vec<u8> {
    let mut bytes = Vec::new();
    K::write(key, &mut bytes);
    bytes
}

fn record(partition: u32, key: &[u8], value: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    varint::write(partition.into(), |byte| bytes.push(byte));
    bytes.extend(key);
    varint::write(value.len() as u64, |byte| bytes.push(byte));
    [&bytes, value].concat()
}

type Groups = Vec<(Vec<u8>, Vec<Vec<u8>>)>;

fn read(shuffle: &Shuffle, partition: u32) -> Groups {
    fn take(batch: &mut &[u8]) -> Vec<u8> {
        let len = varint::read(batch).unwrap() as usize;
        batch.split_off(..len).unwrap().to_vec()
    }
    let mut groups = Groups::new();
    let parse = |mut batch: &[u8]| {
        assert!(!batch.is_empty());
        while !batch.is_empty() {
            let (key, count) = (take(&mut batch), varint::read(&mut batch).unwrap());
            if count & 1 == 1 {
                groups.push((key.clone(), Vec::new()));
            }
            let (first_key, values) = groups.last_mut().unwrap();
            assert_eq!(*first_key, key);
            values.extend((0..count >> 1).map(|_| take(&mut batch)));
        }
        Ok(())
    };
    shuffle.read(partition, parse).unwrap();
    groups
}

/// `keys` are serialised, and in their order.
fn sorts(class: &str, comparator: &str, keys: &[Vec<u8>]) {
    let order = KeyOrder::find(class, comparator).unwrap();
    let mut rng = fastrand::Rng::with_seed(8);
    for (partitions, memory) in [(1, "64m"), (3, "128k"), (300, "1m")] {
        let (shuffle, mut spilled) = (shuffle(order, partitions, memory), 0);
        let mut expected: BTreeMap<(u32, usize), Vec<Vec<u8>>> = BTreeMap::new();
        let mut tasks = Vec::new();
        for task in 0..3 {
            let mut records = Vec::new();
            for _ in 0..600 {
                let (partition, key) = (rng.u32(..partitions), rng.usize(..keys.len()));
                let len = if rng.u8(..) == 0 { 20_000 } else { rng.usize(..200) / rng.usize(1..20) };
                let value = vec![rng.u8(..); len];
                records.push(record(partition, &keys[key], &value));
                expected.entry((partition, key)).or_default().push(value);
            }
            tasks.push((task, records));
        }
        for (task, records) in tasks.iter().rev() {
            let mut writer = shuffle.writer(*task).unwrap();
            records.chunks(70).for_each(|batch| writer.write(&batch.concat()).unwrap());
            spilled += writer.finish().unwrap();
        }
        assert!(if memory == "64m" { spilled == 0 } else { spilled > 0 || partitions == 300 });
        for partition in 0..partitions {
            let groups = expected.range((partition, 0)..(partition + 1, 0));
            let groups: Groups = groups.map(|((_, key), values)| (keys[*key].clone(), values.clone())).collect();
            assert!(read(&shuffle, partition) == groups, "{class}, partition {partition} of {partitions}");
        }
    }
}

#[test]
fn keys_come_back_in_order_with_their_values_by_task() {
    let long = [b'b'; 300];
    let texts: [&[u8]; 7] = [b"", b"\0", b"a", b"a\0", b"ab", &long, b"\xff"];
    sorts(Text::CLASS.unwrap(), "org.apache.hadoop.io.Text$Comparator", &texts.map(serialised::<Text>));
    sorts(Bytes::CLASS.unwrap(), PLAIN, &texts.map(serialised::<Bytes>));
    let numbers = [i64::MIN, -200, -1, 0, 1, 128, i64::MAX];
    sorts(VLong::CLASS.unwrap(), PLAIN, &numbers.map(serialised::<VLong>));
    let decreasing = "org.apache.hadoop.io.LongWritable$DecreasingComparator";
    sorts(i64::CLASS.unwrap(), decreasing, &numbers.map(|n| serialised::<i64>(!n)));
    sorts(f64::CLASS.unwrap(), PLAIN, &[f64::MIN, -0.0, 0.0, f64::INFINITY, f64::NAN].map(serialised::<f64>));
    sorts(<()>::CLASS.unwrap(), PLAIN, &[Vec::new()]);
}

#[test]
fn an_order_that_only_java_knows_is_not_found() {
    let text = Text::CLASS.unwrap();
    assert!(KeyOrder::find(text, "Reversed").is_none());
    assert!(KeyOrder::find(text, "org.apache.hadoop.io.BytesWritable$Comparator").is_none());
    assert!(KeyOrder::find("Pair", PLAIN).is_none());
    assert!(KeyOrder::find("Pair", "Pair$Comparator").is_none());
}

#[test]
fn a_damaged_batch_is_an_error_or_other_records() {
    let order = KeyOrder::find(Text::CLASS.unwrap(), PLAIN).unwrap();
    let sound = [record(0, b"\x02ab", b"value"), record(1, b"\x00", &[7; 130])].concat();
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut batch = sound[..rng.usize(1..=sound.len())].to_vec();
        let at = rng.usize(..batch.len().min(16));
        batch[at] = rng.u8(..);
        let shuffle = shuffle(order, 2, "1m");
        let mut writer = shuffle.writer(0).unwrap();
        refused += usize::from(writer.write(&batch).is_err());
        writer.finish().unwrap();
        (0..2).for_each(|partition| drop(read(&shuffle, partition)));
        assert!(shuffle.read(2, |_| Ok(())).is_err());
    }
    assert!(refused > 100);
}
