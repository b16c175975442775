//! The machine and the process's surroundings.

use std::sync::LazyLock;

/// The bytes of memory that the machine or container has.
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

/// Runs a search for graphics drivers.
///
/// Mesa looks for a Wayland display even where none is wanted. If `XDG_RUNTIME_DIR` is not set, as in containers and
/// cron jobs, libwayland prints an "error:" line each time. So in that case standard error is closed off meanwhile.
#[cfg(feature = "gpu")]
pub(crate) fn probe_drivers<T>(search: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    if !std::env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| std::path::Path::new(&folder).is_absolute()) {
        // Holding the lock makes other threads' messages wait, where they would be lost.
        let _lock = std::io::stderr().lock();
        let _silence = gag::Gag::stderr();
        return search();
    }
    search()
}

pub(crate) fn random_number() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(())
}
