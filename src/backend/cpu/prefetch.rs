//! Asks for memory ahead of time, while other work keeps the processor busy.

use std::ptr;

const CACHE_LINE_BYTES: usize = 64;

#[inline(always)]
pub fn whole<T>(item: &T) {
    part_of(item, 0, 1);
}

/// Cuts `item` into `parts` equal parts, and starts loading part number `part` into the cache. Asking
/// for a large item all at once would stall the processor.
#[inline(always)]
pub fn part_of<T>(item: &T, part: usize, parts: usize) {
    let lines = size_of::<T>().div_ceil(CACHE_LINE_BYTES);
    for line in lines * part / parts..lines * (part + 1) / parts {
        prefetch(ptr::from_ref(item).cast::<i8>().wrapping_add(line * CACHE_LINE_BYTES));
    }
}

#[cfg(target_arch = "x86_64")]
fn prefetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch accesses no memory.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address) }
}

#[cfg(target_arch = "aarch64")]
fn prefetch(address: *const i8) {
    // SAFETY: a prefetch accesses no memory.
    unsafe {
        std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn prefetch(_: *const i8) {}
