//! Drives a board. Every command, the window and Python advance one through a [`Runner`].
//!
//! The runner asks the board for short batches of generations, and answers cancelling between them.
//! It can also show the board to a `Watch`, which looks for a repeat. `cycle` then proves that repeat.

mod close_watch;
mod cycle;
mod runner;
mod sampling;
#[cfg(test)]
mod tests;

pub use crate::board::repeats::SeenStates;
#[cfg(feature = "workbench")]
pub use crate::board::repeats::{HashSampler, Watch};
pub use close_watch::CloseWatch;
#[cfg(feature = "workbench")]
pub use cycle::confirm;
pub use cycle::{Cycle, find_cycle, first_generation_where};
pub use runner::Runner;
