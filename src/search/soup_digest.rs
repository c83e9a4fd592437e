//! Identifies the user's own soups by their content, so that a checkpoint is resumed only on the
//! soups that it has counted.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::pattern::soup_start::SoupStart;

/// A chain of SHA-256 hashes over a series of soups. Checkpoints store it, so its value for a given
/// series must never change.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SoupDigest([u8; 32]);

impl SoupDigest {
    /// Adds the next soup of the series.
    pub fn add(&mut self, soup: &SoupStart) {
        let mut hasher = Sha256::new_with_prefix(self.0);
        match soup {
            SoupStart::Small(rows) => {
                hasher.update([0]);
                hasher.update(rows.map(u32::to_le_bytes).as_flattened());
            }
            SoupStart::Large(cells) => {
                hasher.update([1]);
                for &(x, y) in cells.iter() {
                    hasher.update([x, y].map(|it| (it as i16).to_le_bytes()).as_flattened());
                }
            }
        }
        self.0 = hasher.finalize().into();
    }
}

impl fmt::Display for SoupDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
