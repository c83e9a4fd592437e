//! A page keeps no cache of its own. The browser keeps the compiled shaders.

use std::hash::Hash;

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
