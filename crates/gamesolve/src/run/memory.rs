//! How much memory there is, and how much the process holds.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// The stack of a thread that runs a user's code, which may recurse: as much as a main thread has,
/// or as `ulimit -s` allows, or as is `wanted`.
pub fn stack_bytes(wanted: usize) -> usize {
    const LEAST: usize = 8 << 20;
    #[cfg(unix)]
    let wanted = {
        use rustix::process::{Resource, getrlimit};

        // An unlimited stack must leave room under `ulimit -v`.
        let unlimited = getrlimit(Resource::As).current.map_or(1 << 30, |bytes| bytes / 64);
        wanted.max(getrlimit(Resource::Stack).current.unwrap_or(unlimited) as usize)
    };
    wanted.max(LEAST)
}

/// The limit that was `given`, or four fifths of what is free; and in either case no more than
/// `ulimit -v` and `ulimit -d` allow.
pub(crate) fn limit(given: Option<u64>) -> u64 {
    let allowed = given.or_else(|| free().map(|bytes| bytes / 5 * 4));
    allowed.into_iter().chain(within_ulimits()).min().unwrap_or(u64::MAX)
}

#[cfg(unix)]
fn within_ulimits() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    // Stacks and the allocator's arenas count against these long before they take memory.
    let usable = |(resource, reserved): (Resource, u64)| {
        let bytes = getrlimit(resource).current?;
        Some((bytes.saturating_sub(reserved) / 5 * 4).max(bytes / 16))
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let stacks = (threads * stack_bytes(0)) as u64;
    [(Resource::As, 256 << 20), (Resource::Data, (64 << 20) + stacks)]
        .into_iter()
        .filter_map(usable)
        .min()
}

#[cfg(not(unix))]
fn within_ulimits() -> Option<u64> {
    None
}

/// What the machine has free, and the process's control groups: a container, a Slurm job or a
/// systemd unit.
fn free() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // On macOS, what is called available includes memory that other programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let known = [system.available_memory(), unused].into_iter().filter(|&bytes| bytes > 0);
    known.chain(free_in_groups(&groups, Path::new("/sys/fs/cgroup"))).min()
}

/// The least that is free in the process's `groups`, as Linux lists them, and in their ancestors.
///
/// `sysinfo` sets an ancestor's limit against the process's own group alone, or else counts the
/// file cache, which gives way, as used.
fn free_in_groups(groups: &str, mount: &Path) -> Option<u64> {
    let free_in = |group: &Path, limit: &str, held: [&str; 2]| {
        let limit: u64 = fs::read_to_string(group.join(limit)).ok()?.trim().parse().ok()?;
        let counters = fs::read_to_string(group.join("memory.stat")).ok()?;
        let counters = counters.lines().filter_map(|line| line.split_once(' '));
        let held = counters.filter(|(name, _)| held.contains(name));
        Some(limit.saturating_sub(held.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum()))
    };
    let least_along = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let (root, limit, held) = match controllers {
            "" => (mount.into(), "memory.max", ["anon", "shmem"]),
            _ if controllers.split(',').any(|controller| controller == "memory") => {
                (mount.join(controllers), "memory.limit_in_bytes", ["total_rss", "total_shmem"])
            }
            _ => return None,
        };
        let ancestors = Path::new(path).ancestors();
        ancestors.filter_map(|group| free_in(&root.join(group), limit, held)).min()
    };
    groups.lines().filter_map(least_along).min()
}

/// The bytes of this process that are in memory.
pub fn resident() -> Option<u64> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem as u64)
}

#[test]
fn what_sibling_groups_hold_is_not_free() {
    let mount = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("job/memory.max", "1000\n"),
        ("job/memory.stat", "anon 700\nfile 290\nshmem 50\n"),
        ("job/task/memory.max", "max\n"),
        ("job/task/memory.stat", "anon 10\n"),
        ("memory/memory.limit_in_bytes", "500\n"),
        ("memory/memory.stat", "rss 1\ntotal_rss 100\n"),
    ] {
        let path = mount.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    assert_eq!(free_in_groups("0::/job/task\n", mount.path()), Some(250));
    assert_eq!(free_in_groups("5:cpu:/job\n4:memory:/docker/a\n", mount.path()), Some(400));
    assert_eq!(free_in_groups("0::/\n", mount.path()), None);
}
