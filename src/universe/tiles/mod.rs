//! Sparse tiles that sleep, on a GPU or the CPU.

pub mod grid;
pub mod schedule;
pub mod store;
