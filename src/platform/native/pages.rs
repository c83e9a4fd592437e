//! A large zeroed array that grows without being copied, where the system allows.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::MmapMut;

/// An array in anonymous mapped memory. `T` must need no more than a page's alignment, and its
/// items are never dropped.
pub struct GrowableArray<T> {
    map: MmapMut,
    item: PhantomData<T>,
}

impl<T: Zeroable> GrowableArray<T> {
    pub fn new(length: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(length * size_of::<T>())?;
        // Ask for huge pages. The array is accessed at random, so with small pages most accesses
        // would miss the TLB. This is only a hint, so a failure does not matter.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, item: PhantomData })
    }

    #[cfg(target_os = "linux")]
    pub fn grow(&mut self, length: usize) -> io::Result<()> {
        let options = memmap2::RemapOptions::new().may_move(true);
        // SAFETY: the map is anonymous, so it has no file whose end it could pass.
        unsafe { self.map.remap(length * size_of::<T>(), options) }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn grow(&mut self, length: usize) -> io::Result<()> {
        let mut larger = Self::new(length)?;
        larger.map[..self.map.len()].copy_from_slice(&self.map);
        *self = larger;
        Ok(())
    }
}

impl<T: Zeroable> Deref for GrowableArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        let length = self.map.len() / size_of::<T>();
        // SAFETY: the map is aligned to a page, and holds only zeros and what was written as `T`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), length) }
    }
}

impl<T: Zeroable> DerefMut for GrowableArray<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        let length = self.map.len() / size_of::<T>();
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), length) }
    }
}
