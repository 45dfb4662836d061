//! Keys that Hadoop has renamed. A configuration stores every value under the current name.

use std::sync::LazyLock;

/// Pairs of old and current name, sorted by old name.
static RENAMED: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("old_names.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' ')).collect()
});

/// The name that `key` has in Hadoop 3, which for most keys is `key` itself. Spaces around it do not count.
pub fn current_name(key: &str) -> &str {
    let key = key.trim();
    RENAMED.binary_search_by_key(&key, |(old, _)| old).map_or(key, |index| RENAMED[index].1)
}

/// The deprecated names of `key`, such as `mapred.reduce.tasks` for `mapreduce.job.reduces`.
pub fn old_names(key: &str) -> Vec<&'static str> {
    let key = current_name(key);
    RENAMED.iter().filter(|(_, current)| *current == key).map(|(old, _)| *old).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_old_name_leads_to_a_current_name_in_one_step() {
        assert!(RENAMED.len() > 200);
        for (old, current) in RENAMED.iter() {
            assert_eq!(current_name(old), *current);
            assert_eq!(current_name(current), *current);
            assert!(old_names(current).contains(old));
        }
    }
}
