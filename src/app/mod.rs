//! The interactive window, on a desktop or in a web page. It is built on two ideas.
//!
//! The board lives on a thread of its own, in `simulation`. The main thread only handles input and
//! draws frames, so nothing that a board does can stop the window from responding.
//!
//! Data flows one way. In each frame, `panels` and `dialogs` read the `state` and return `action`s,
//! and only `apply` carries those out. `workbench` runs one such frame, and `desktop` and `page`
//! are the two event loops that call it.

mod action;
mod aiming;
mod apply;
#[cfg(feature = "app")]
mod desktop;
mod dialogs;
mod editor;
mod engine;
mod file_chooser;
mod folder;
mod frame;
mod gallery_entry;
mod glide;
mod gpu_test;
mod graph_points;
mod input_order;
mod inspection;
mod keys;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the page opens links"))]
mod link;
mod model;
#[cfg(target_family = "wasm")]
mod page;
mod panels;
mod paste;
mod period_map;
mod settings;
mod simulation;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod workbench;

#[cfg(feature = "app")]
pub use desktop::{Launch, run};
