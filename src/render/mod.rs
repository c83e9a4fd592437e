//! Pictures of boards: on the GPU for the window, and on the host for files.

pub mod animation;
mod frame;
pub mod image;
pub mod palette;
#[cfg(feature = "app")]
pub mod view;
