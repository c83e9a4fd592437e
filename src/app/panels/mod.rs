//! The panels round the board.

mod banners;
mod census;
mod graph;
mod library;
mod pattern_row;
mod states;
mod status;
mod toolbar;

pub use census::CensusPanel;
pub use library::Library;
