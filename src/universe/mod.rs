//! The ways to hold and step cells.

mod budget;
pub mod tiles;

pub use budget::{Budget, Lease};
