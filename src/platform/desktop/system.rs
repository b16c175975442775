//! The size of memory, the processor's name, random numbers, and a quiet search for graphics drivers.

use std::sync::LazyLock;

/// Returns the bytes of memory that the machine has, or its container's limit if that is lower.
pub(crate) fn total_memory() -> u64 {
    static TOTAL: LazyLock<u64> = LazyLock::new(|| {
        const WHEN_UNKNOWN: u64 = 4 << 30;
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        match system.total_memory() {
            0 => WHEN_UNKNOWN,
            machine => system.cgroup_limits().map_or(machine, |limits| limits.total_memory.min(machine)),
        }
    });
    *TOTAL
}

pub(crate) fn processor_name() -> String {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    system.cpus().first().map_or("processor", |cpu| cpu.brand().trim()).into()
}

/// Runs `search`, which looks for graphics drivers, and hides a misleading message that it would cause on Linux.
///
/// Mesa looks for a Wayland display even where none is wanted. If `XDG_RUNTIME_DIR` is not set, as in containers and
/// cron jobs, libwayland then prints an "error:" line. In that case standard error is discarded during the search.
#[cfg(feature = "gpu")]
pub(crate) fn probe_drivers<T>(search: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    if !std::env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| std::path::Path::new(&folder).is_absolute()) {
        // Other threads' messages wait on this lock until the search is over, so they are not discarded too.
        let _lock = std::io::stderr().lock();
        let _silence = gag::Gag::stderr();
        return search();
    }
    search()
}

/// Returns an unpredictable number, made from the random keys of the standard library's hash maps.
pub(crate) fn random_number() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(())
}
