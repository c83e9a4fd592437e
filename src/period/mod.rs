//! Finding out that a board repeats, and what a pattern is.

mod cycle;
mod growing;
mod identify;
mod identity;
mod landmarks;
mod sampling;
mod search;
mod series;
mod settling;
#[cfg(test)]
mod tests;
mod torus;
mod watch;

pub use cycle::Cycle;
#[cfg(feature = "app")]
pub(crate) use cycle::confirm;
pub use identity::{Identity, Kind};
pub(crate) use watch::Watch;
