//! The panels round the board.

mod banners;
mod graph;
mod library;
mod pattern_row;
mod states;
mod status;
mod toolbar;

pub use library::Library;
