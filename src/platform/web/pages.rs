//! A large zeroed array that can grow.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

pub struct GrowableArray<T>(Vec<T>);

impl<T: Zeroable> GrowableArray<T> {
    pub fn new(length: usize) -> io::Result<Self> {
        bytemuck::try_zeroed_vec(length).map(Self).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }

    pub fn grow(&mut self, length: usize) -> io::Result<()> {
        self.0.try_reserve_exact(length - self.0.len())?;
        self.0.resize_with(length, T::zeroed);
        Ok(())
    }
}

impl<T> Deref for GrowableArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for GrowableArray<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
