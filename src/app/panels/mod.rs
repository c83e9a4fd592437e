//! The panels round the board.

mod banners;
mod graph;
mod library;
mod states;
mod status;
mod toolbar;

pub use library::Library;
