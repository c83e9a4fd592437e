//! What gpulife needs of the operating system, so that a port has one place to change. It imports
//! nothing from the rest of the crate.

pub mod cancel;
mod native;
pub mod numbers;
pub mod piece;
pub mod threads;

pub use native::*;
