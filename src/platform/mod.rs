//! Everything that gpulife needs from the operating system or the browser: files, threads, the
//! clock, memory, and waiting for the GPU.
//!
//! `native` and `web` have modules of the same names, and one of the two is re-exported here. So
//! the rest of the crate needs no `cfg`, and a port has one place to change. This module imports
//! nothing from the rest of the crate.

pub mod checksum;
pub mod control;
pub mod escape;
pub mod file_names;
#[cfg(not(target_family = "wasm"))]
mod native;
pub mod notices;
pub mod numbers;
pub mod piece;
pub mod threads;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use native::*;
#[cfg(target_family = "wasm")]
pub use web::*;
