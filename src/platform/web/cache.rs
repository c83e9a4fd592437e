//! The browser's cache of results, which is always empty. The browser itself caches compiled
//! shaders.

use std::hash::Hash;

/// This type has no values, so `new` can only return `None`.
pub enum CacheEntry {}

impl CacheEntry {
    pub fn new(_: &str, _: impl Hash) -> Option<Self> {
        None
    }

    pub fn load(&self) -> Option<Vec<u8>> {
        match *self {}
    }

    pub fn store(&self, _: &[u8]) {
        match *self {}
    }
}
