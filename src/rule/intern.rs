//! Keeps a rule's larger parts for as long as the program runs, so that a `Rule` can be `Copy`.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::{LazyLock, Mutex, PoisonError};

pub struct Interner<T: 'static>(LazyLock<Mutex<HashSet<&'static T>>>);

impl<T: Eq + Hash> Interner<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    /// Leaks `value`, unless an equal one has been kept already, and returns the kept one.
    pub fn intern(&self, value: T) -> &'static T {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.get(&value).copied();
        let value = known.unwrap_or_else(|| Box::leak(Box::new(value)));
        kept.insert(value);
        value
    }
}
