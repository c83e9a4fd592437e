//! The panels round the board.

mod banners;
mod graph;
mod library;
mod status;
mod toolbar;

pub use library::Library;
