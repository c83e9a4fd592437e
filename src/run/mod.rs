//! Drives a board. Every command, the window and Python advance one through a [`Runner`].
//!
//! The runner times each batch, answers cancelling, lets `auto` move the board or skip its cycles,
//! and shows the board to a `Watch`, which looks for a repeat. `cycle` then proves that repeat.

pub mod auto;
mod close_watch;
mod cycle;
mod hash_sampler;
mod runner;
mod sampling;
mod seen;
#[cfg(test)]
mod tests;

pub use close_watch::CloseWatch;
pub use cycle::{Cycle, find_cycle, first_generation_where};
pub use runner::Runner;
pub use seen::SeenStates;
#[cfg(feature = "workbench")]
pub use {cycle::confirm, hash_sampler::HashSampler, seen::Watch};
