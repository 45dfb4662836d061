//! Cutting the keys into ranges that are about equal work, by what the runs' indexes say.

use std::ops::Range;

use super::run::Run;
use super::sort::common_prefix;
use super::{GroupLen, Partitions};

/// The keys from `from` up to `to`, with their partitions' prefixes. No group of keys lies in two ranges.
#[derive(Clone, Debug)]
pub struct KeyRange {
    pub(super) from: Vec<u8>,
    pub(super) to: Option<Vec<u8>>,
}

impl KeyRange {
    pub fn partitions(numbers: Range<u32>, partitions: &Partitions) -> Self {
        let start = |number: u32| {
            let mut key = Vec::new();
            partitions.prefix(number).append_to(&mut key);
            key
        };
        Self { from: start(numbers.start), to: (numbers.end < partitions.count()).then(|| start(numbers.end)) }
    }

    /// How many bytes all its keys are sure to share.
    pub(super) fn shared_len(&self) -> usize {
        self.to.as_ref().map_or(0, |to| common_prefix(&self.from, to))
    }

    /// Cuts the range at those of the sorted `keys` that lie within it.
    pub fn cut(self, keys: &[Vec<u8>]) -> Vec<Self> {
        let within = keys[keys.partition_point(|key| *key <= self.from)..].iter();
        let within = within.take_while(|&key| self.to.as_ref().is_none_or(|to| key < to)).cloned();
        let starts = [self.from.clone()].into_iter().chain(within.clone());
        starts.zip(within.map(Some).chain([self.to.clone()])).map(|(from, to)| Self { from, to }).collect()
    }
}

/// Keys, in order, that have about `weight` between them. `prefix` is the length of a partition's.
pub fn boundaries(runs: &[Run], weight: u64, prefix: usize, group_len: Option<GroupLen>) -> Vec<Vec<u8>> {
    let spacing = (weight / 16).max(1);
    let mut samples: Vec<(&[u8], u64)> = Vec::new();
    for (run, n) in runs.iter().zip(0..) {
        // Runs with like keys are sampled at different places.
        let (mut counted, mut due) = (0, spacing * (n * 7 % 16 + 1) / 16);
        for mark in run.index.marks() {
            if mark.weight >= due {
                samples.push((run.index.key(mark), mark.weight - counted));
                (counted, due) = (mark.weight, mark.weight + spacing);
            }
        }
    }
    samples.sort_unstable();

    let (mut boundaries, mut since, mut scratch) = (Vec::<Vec<u8>>::new(), 0, Vec::new());
    for (key, sample_weight) in samples {
        since += sample_weight;
        if since >= weight && key.len() > prefix {
            let key = &key[..group_len.map_or(key.len(), |len| prefix + len(&key[prefix..], &mut scratch))];
            if boundaries.last().is_none_or(|last| last.as_slice() < key) {
                boundaries.push(key.to_vec());
                since = 0;
            }
        }
    }
    boundaries
}
