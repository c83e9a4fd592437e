//! The window.
//!
//! The main thread handles input and draws frames. The board lives on another thread, in
//! `simulation`, so nothing that a board does can keep the window from answering.
//!
//! `panels` and `dialogs` read the `state` and return `action`s. Only `apply` carries those out.

mod action;
mod apply;
#[cfg(feature = "app")]
mod desktop;
mod dialogs;
mod editor;
mod file_chooser;
mod folder;
mod frame;
mod gallery_entry;
mod glide;
mod gpu_test;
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
pub use desktop::{Launch, WindowEngine, run};
