//! What gpulife needs of the operating system, so that a port has one place to change. It imports
//! nothing from the rest of the crate.

pub mod atomic_file;
pub mod cache;
pub mod cancel;
pub mod clock;
#[cfg(feature = "app")]
pub mod file_dialog;
pub mod files;
pub mod gpu_wait;
pub mod machine;
pub mod numbers;
pub mod pages;
mod scheduler;
pub mod threads;
