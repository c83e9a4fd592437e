//! Asks the operating system about the machine's memory and processor.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// The bytes that are free now, within the limit of this process's container, job or service.
pub fn free_memory() -> u64 {
    // On macOS, sysinfo's `available_memory` counts the pages that other programs are using.
    let free = |system: System| system.total_memory().saturating_sub(system.used_memory());
    system_with_memory().map_or(u64::MAX, free).min(cgroup_limit())
}

/// All of the memory that this process may have, in use or not.
pub fn total_memory() -> u64 {
    system_with_memory().map_or(u64::MAX, |system| system.total_memory()).min(cgroup_limit())
}

/// The lowest memory limit of this process's Linux control group and the groups above it, or
/// `u64::MAX` if there is none.
fn cgroup_limit() -> u64 {
    let limit = || {
        let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
        Some(system.process(own)?.cgroup_limits()?.total_memory)
    };
    limit().unwrap_or(u64::MAX)
}

/// The brand name of each core, including those that this process may not use.
#[cfg(feature = "cli")]
pub fn core_brand_names() -> Vec<String> {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing()),
    );
    system.iter().flat_map(System::cpus).map(|core| core.brand().trim().to_owned()).collect()
}

fn system_with_memory() -> Option<System> {
    System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()))
        .ok()
}
