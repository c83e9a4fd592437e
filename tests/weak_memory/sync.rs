//! loom's models, with the interfaces of `hashlife/sync.rs` and `platform::pages`.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use loom::cell::UnsafeCell;

macro_rules! atomics {
    ($($name:ident($value:ty)),+) => {$(
        /// It is `None` only inside an entry that has never been written.
        pub struct $name(Option<Box<loom::sync::atomic::$name>>);

        impl $name {
            pub fn new(value: $value) -> Self {
                Self(Some(Box::new(value.into())))
            }
        }

        // SAFETY: all zeros are `None`.
        unsafe impl Zeroable for $name {
            fn zeroed() -> Self {
                Self::new(Default::default())
            }
        }

        impl Deref for $name {
            type Target = loom::sync::atomic::$name;

            fn deref(&self) -> &Self::Target {
                self.0.as_ref().expect("the entry has been written")
            }
        }
    )+};
}
atomics!(AtomicBool(bool), AtomicU16(u16), AtomicU32(u32), AtomicU64(u64));

pub struct SharedCell<T>(Option<Box<UnsafeCell<T>>>);

// SAFETY: all zeros are `None`.
unsafe impl<T: Zeroable> Zeroable for SharedCell<T> {
    fn zeroed() -> Self {
        Self(Some(Box::new(UnsafeCell::new(T::zeroed()))))
    }
}

impl<T> SharedCell<T> {
    fn cell(&self) -> &UnsafeCell<T> {
        self.0.as_ref().expect("it was made by `zeroed`")
    }

    pub unsafe fn read(&self) -> &T {
        // SAFETY: loom runs one thread at a time, and panics first if this read would race.
        self.cell().with(|value| unsafe { &*value })
    }

    pub unsafe fn write(&self, value: T) {
        // SAFETY: as for `read`.
        self.cell().with_mut(|old| unsafe { *old = value })
    }

    pub fn get_mut(&mut self) -> &mut T {
        // SAFETY: the borrow is exclusive.
        self.cell().with_mut(|value| unsafe { &mut *value })
    }
}

pub struct GrowableArray<T>(Vec<T>);

impl<T: Zeroable> GrowableArray<T> {
    pub fn new(length: usize) -> io::Result<Self> {
        let mut pages = Self(Vec::new());
        pages.grow(length).map(|()| pages)
    }

    pub fn grow(&mut self, length: usize) -> io::Result<()> {
        self.0.resize_with(length, T::zeroed);
        Ok(())
    }
}

impl<T> Deref for GrowableArray<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for GrowableArray<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
