//! The parts of the window that are not dialogs. Each panel draws itself from the `State`, and adds
//! what the user asked for to the frame's `Actions`. No panel changes the state itself.

mod aiming_lines;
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
mod own_parts;
mod pattern_row;
mod recovery;
mod states;
pub mod status;
pub mod timeline;
pub mod toolbar;

/// In a narrower window, such as an upright phone's, each bar takes two rows, and a side panel goes
/// below the board.
pub const MIN_WIDTH_FOR_ONE_ROW: f32 = 600.0;
