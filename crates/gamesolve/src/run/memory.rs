//! How much memory there is, and how much the process holds.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The limit that was `given`, or four fifths of what is free; and in either case no more than
/// `ulimit -v` allows.
pub(crate) fn limit(given: Option<u64>) -> u64 {
    #[cfg(unix)]
    let address_space = rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    let address_space: Option<u64> = None;
    // Stacks and the allocator's arenas take address space long before they take memory.
    let usable =
        address_space.map(|bytes| (bytes.saturating_sub(256 << 20) / 5 * 4).max(bytes / 16));
    let allowed = given.or_else(|| free().map(|bytes| bytes / 5 * 4));
    allowed.into_iter().chain(usable).min().unwrap_or(u64::MAX)
}

/// What the machine has free, and the process's own control group: a container, a Slurm job or a
/// systemd unit.
fn free() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only);
        system.process(pid)?.cgroup_limits()
    });
    let group = own.or_else(|| system.cgroup_limits());
    // On macOS, what is called available includes memory that other programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let in_group = group.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    [system.available_memory(), unused].into_iter().chain(in_group).filter(|&bytes| bytes > 0).min()
}

/// The bytes of this process that are in memory.
pub(super) fn resident() -> Option<u64> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem as u64)
}
