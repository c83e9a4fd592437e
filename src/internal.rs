//! What this project's own binary and benchmarks need. It is not part of the public API.

use crate::backend::cpu::simd::SimdLevel;
#[cfg(feature = "cli")]
pub use crate::cli::main;
pub use crate::render::view::Offscreen;
use crate::{Board, Engine};

/// Turns off sleeping, allocation and scans for activity, to measure what they cost.
pub fn never_sleep(board: &mut Board) {
    board.never_sleep();
}

/// The CPU engine with each set of vector instructions that this processor has, from the best down.
pub fn cpu_engines() -> Vec<(&'static str, Engine)> {
    SimdLevel::all().into_iter().map(|it| (it.name, Engine::on_cpu(it.level))).collect()
}
