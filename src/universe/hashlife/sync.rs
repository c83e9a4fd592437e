//! The atomics and cells that the node tables share between threads. They are gathered here so that
//! `tests/weak_memory` can replace them with those of the model checker, loom.

use std::cell::UnsafeCell;
pub use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Zeroable;

/// A value that one thread writes, before any other may read it.
#[derive(Zeroable)]
#[repr(transparent)]
pub struct SharedCell<T>(UnsafeCell<T>);

impl<T> SharedCell<T> {
    /// # Safety
    ///
    /// Every write must happen before this, or after the reference is gone.
    #[inline(always)]
    pub unsafe fn read(&self) -> &T {
        // SAFETY: the caller promises that.
        unsafe { &*self.0.get() }
    }

    /// # Safety
    ///
    /// Nothing else may read or write the cell meanwhile.
    #[inline(always)]
    pub unsafe fn write(&self, value: T) {
        // SAFETY: the caller promises that.
        unsafe { self.0.get().write(value) }
    }

    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }
}
