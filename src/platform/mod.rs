//! What gpulife needs of the operating system or the browser, so that a port has one place to change. It imports
//! nothing from the rest of the crate.

pub mod cancel;
pub mod checksum;
#[cfg(not(target_family = "wasm"))]
mod native;
pub mod numbers;
pub mod piece;
pub mod threads;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use native::*;
#[cfg(target_family = "wasm")]
pub use web::*;
