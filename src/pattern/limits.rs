//! How large a pattern file may be.

use super::cells::MAX_BYTES;

/// The readers refuse a file that exceeds these limits, and so the writers refuse to make one.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The cells of an RLE or plaintext file must take fewer bytes than this when packed.
    pub max_cell_bytes: u64,
    /// The most nodes that a macrocell file may have.
    pub max_macrocell_nodes: u64,
}

impl Limits {
    /// The limits that the readers enforce. Only tests use others.
    pub const STANDARD: Self = Self { max_cell_bytes: MAX_BYTES, max_macrocell_nodes: 1 << 25 };
}
