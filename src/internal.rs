//! What this project's own binary, benchmarks and Python package need. It is not part of the
//! public API.

use crate::Board;
pub use crate::cli::main;
#[cfg(feature = "app")]
pub use crate::render::{Theme, view::Offscreen};

/// Turns off sleeping, allocation and surveys, to measure what they cost.
pub fn never_sleep(board: &mut Board) {
    board.never_sleep();
}
