//! Stores the large parts of rules for as long as the program runs. A `Rule` holds only a
//! `&'static` reference to such a part, and so can be `Copy`.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::LazyLock;

use parking_lot::Mutex;

/// A set of leaked values, in which equal values are stored once.
pub struct Interner<T: 'static>(LazyLock<Mutex<HashSet<&'static T>>>);

impl<T: Eq + Hash> Interner<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    /// Returns the stored value that equals `value`. If there is none yet, it leaks `value` and
    /// stores that.
    pub fn intern(&self, value: T) -> &'static T {
        let mut kept = self.0.lock();
        let value = kept.get(&value).copied().unwrap_or_else(|| Box::leak(Box::new(value)));
        kept.insert(value);
        value
    }
}
