//! The parts of the window. Each reads the state, and says what the user asked for.

pub mod banners;
mod browser;
pub mod canvas;
mod census;
pub mod gallery;
pub mod graph;
mod icons;
mod identity;
pub mod inspector;
pub mod library;
mod menus;
pub mod overlays;
mod pattern_row;
mod states;
pub mod status;
pub mod timeline;
pub mod toolbar;
