//! How much memory this process may use.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

/// The least of the machine's memory, the limits of this process's control groups, and half its address space.
pub fn memory() -> u64 {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let address_space = [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current);
    cgroup_limits(&groups, Path::new("/sys/fs/cgroup"))
        .chain(address_space.map(|bytes| bytes / 2))
        .fold(physical(), u64::min)
}

#[allow(unsafe_code)]
fn physical() -> u64 {
    // SAFETY: `sysconf` only reads a setting.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    u64::try_from(pages).map_or(1 << 30, |pages| pages * rustix::param::page_size() as u64)
}

/// The limits of the groups in `groups`, which is as `/proc/self/cgroup`, and of all above them. In a container the
/// group's own folder may be mounted as the root, which is then the only one that exists.
fn cgroup_limits<'a>(groups: &'a str, root: &'a Path) -> impl Iterator<Item = u64> + 'a {
    let memory_groups = groups.lines().filter_map(move |line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => Some((root.to_owned(), group, &["memory.max", "memory.high"][..])),
        [_, "memory", group] => Some((root.join("memory"), group, &["memory.limit_in_bytes"][..])),
        _ => None,
    });
    let files = memory_groups.flat_map(|(mount, group, names)| {
        let folders = Path::new(group.trim_start_matches('/')).ancestors().map(move |group| mount.join(group));
        folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)))
    });
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_of_any_group_above_counts() {
        let root = tempfile::tempdir().unwrap();
        let files = [
            ("jobs/mine/memory.max", "max\n"),
            ("jobs/memory.max", "3000\n"),
            ("other/memory.max", "5\n"),
            ("memory/memory.limit_in_bytes", "2000\n"),
        ];
        for (name, text) in files {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), text).unwrap();
        }
        assert_eq!(cgroup_limits("0::/jobs/mine\n", root.path()).min(), Some(3000));
        assert_eq!(cgroup_limits("5:cpu:/other\n4:memory:/docker/1f\n", root.path()).min(), Some(2000));
        assert_eq!(cgroup_limits("", root.path()).min(), None);
    }
}
