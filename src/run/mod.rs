//! Runs a board to a generation, or until it repeats. The commands, the window and Python all do so
//! through a [`Runner`].
//!
//! The runner advances the board in *batches* of some milliseconds each, and checks between them
//! whether it should stop. It can also show the board to a `RepeatDetector`, which compares hashes to notice
//! a repeat. Hashes can collide, so `cycle` then replays the run to prove the repeat cell for cell.

mod cycle;
mod populations;
mod recent_states;
mod runner;
mod sampling;
mod scheduled_detector;
mod small_pattern;
#[cfg(test)]
mod tests;

pub use crate::board::repeats::SeenStates;
#[cfg(feature = "workbench")]
pub use crate::board::repeats::{HashSampler, RepeatDetector};
#[cfg(feature = "workbench")]
pub use cycle::confirm_cycle;
pub use cycle::{Cycle, find_cycle, first_generation_where};
pub use populations::record_populations;
pub use runner::Runner;
pub use scheduled_detector::ScheduledRepeatDetector;
pub use small_pattern::advance_small_pattern;
