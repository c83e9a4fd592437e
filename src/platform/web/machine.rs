//! How much memory the browser's tab may use.

use super::host;

pub fn free_memory() -> u64 {
    total_memory()
}

pub fn total_memory() -> u64 {
    host::memory_limit() as u64
}
