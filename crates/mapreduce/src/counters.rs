//! Named totals that tasks add to.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The most counters that a job may have. Each is kept in memory, printed and recorded.
const LIMIT: usize = 100_000;

/// A counter that every job reports, under Hadoop's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Counter {
    MapInputRecords,
    MapOutputRecords,
    MapOutputBytes,
    CombineInputRecords,
    CombineOutputRecords,
    ReduceInputGroups,
    ReduceShuffleBytes,
    ReduceInputRecords,
    ReduceOutputRecords,
    /// Records written to disk by the shuffle. Hadoop writes them all; Howdah only what does not fit in memory.
    SpilledRecords,
    LaunchedMaps,
    LaunchedReduces,
    BytesRead,
    BytesWritten,
}

impl Counter {
    /// The group and the name.
    pub fn label(self) -> (&'static str, &'static str) {
        const FRAMEWORK: &str = "Map-Reduce Framework";
        match self {
            Self::MapInputRecords => (FRAMEWORK, "Map input records"),
            Self::MapOutputRecords => (FRAMEWORK, "Map output records"),
            Self::MapOutputBytes => (FRAMEWORK, "Map output bytes"),
            Self::CombineInputRecords => (FRAMEWORK, "Combine input records"),
            Self::CombineOutputRecords => (FRAMEWORK, "Combine output records"),
            Self::ReduceInputGroups => (FRAMEWORK, "Reduce input groups"),
            Self::ReduceShuffleBytes => (FRAMEWORK, "Reduce shuffle bytes"),
            Self::ReduceInputRecords => (FRAMEWORK, "Reduce input records"),
            Self::ReduceOutputRecords => (FRAMEWORK, "Reduce output records"),
            Self::SpilledRecords => (FRAMEWORK, "Spilled Records"),
            Self::LaunchedMaps => ("Job Counters", "Launched map tasks"),
            Self::LaunchedReduces => ("Job Counters", "Launched reduce tasks"),
            Self::BytesRead => ("File Input Format Counters", "Bytes Read"),
            Self::BytesWritten => ("File Output Format Counters", "Bytes Written"),
        }
    }

    /// In the order in which Hadoop prints them.
    pub(crate) const ALL: [Self; 14] = [
        Self::LaunchedMaps,
        Self::LaunchedReduces,
        Self::MapInputRecords,
        Self::MapOutputRecords,
        Self::MapOutputBytes,
        Self::CombineInputRecords,
        Self::CombineOutputRecords,
        Self::ReduceInputGroups,
        Self::ReduceShuffleBytes,
        Self::ReduceInputRecords,
        Self::ReduceOutputRecords,
        Self::SpilledRecords,
        Self::BytesRead,
        Self::BytesWritten,
    ];
}

/// A job's counters, by group and name. They print as Hadoop's do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Counters {
    groups: BTreeMap<String, BTreeMap<String, i64>>,
}

impl From<BTreeMap<String, BTreeMap<String, i64>>> for Counters {
    fn from(groups: BTreeMap<String, BTreeMap<String, i64>>) -> Self {
        Self { groups }
    }
}

impl Counters {
    /// A counter's total, or 0 if nothing added to it.
    pub fn get(&self, group: &str, name: &str) -> i64 {
        self.find(group, name).unwrap_or(0)
    }

    /// A standard counter's total.
    pub fn standard(&self, counter: Counter) -> i64 {
        let (group, name) = counter.label();
        self.get(group, name)
    }

    /// Each group, name and total: the standard counters in Hadoop's order, then the job's own by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, i64)> {
        let labels = Counter::ALL.map(Counter::label);
        let standard = labels.into_iter().filter_map(|(group, name)| Some((group, name, self.find(group, name)?)));
        let all = self.groups.iter().flat_map(|(group, names)| names.iter().map(|(name, &n)| (&**group, &**name, n)));
        standard.chain(all.filter(move |&(group, name, _)| !labels.contains(&(group, name))))
    }

    fn find(&self, group: &str, name: &str) -> Option<i64> {
        self.groups.get(group)?.get(name).copied()
    }

    /// Adds to a counter, and tells whether it is a new one.
    fn add(&mut self, group: &str, name: &str, amount: i64) -> bool {
        if let Some(total) = self.groups.get_mut(group).and_then(|names| names.get_mut(name)) {
            *total = total.wrapping_add(amount);
            return false;
        }
        self.groups.entry(group.to_owned()).or_default().insert(name.to_owned(), amount);
        true
    }

    pub(crate) fn add_standard(&mut self, counter: Counter, amount: u64) {
        let (group, name) = counter.label();
        self.add(group, name, amount as i64);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (group, name, amount) in other.iter() {
            self.add(group, name, amount);
        }
    }
}

impl fmt::Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Counters: {}", self.iter().count())?;
        let mut current = None;
        for (group, name, total) in self.iter() {
            if current.replace(group) != Some(group) {
                write!(f, "\n\t{group}")?;
            }
            write!(f, "\n\t\t{name}={total}")?;
        }
        Ok(())
    }
}

/// One thread's counters, which take no lock.
#[derive(Default)]
pub(crate) struct Tally {
    standard: [u64; Counter::ALL.len()],
    own: Counters,
    own_len: usize,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, counter: Counter, amount: u64) {
        self.standard[counter as usize] += amount;
    }

    pub fn add_own(&mut self, group: &str, name: &str, amount: i64) -> Result<()> {
        self.own_len += usize::from(self.own.add(group, name, amount));
        if self.own_len > LIMIT {
            return Err(Error::new(format!("a job may have {LIMIT} counters; write such totals as records instead")));
        }
        Ok(())
    }

    /// Adds the other's standard counts.
    pub fn merge(&mut self, other: &Self) {
        self.standard.iter_mut().zip(other.standard).for_each(|(total, amount)| *total += amount);
    }

    /// Moves these counts into `totals`.
    pub fn drain_into(&mut self, totals: &mut Counters) {
        let Self { standard, own, .. } = std::mem::take(self);
        totals.merge(&own);
        for counter in Counter::ALL.into_iter().filter(|&counter| standard[counter as usize] > 0) {
            totals.add_standard(counter, standard[counter as usize]);
        }
    }
}
