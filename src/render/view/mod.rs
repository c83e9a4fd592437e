//! Draws a board that is on the GPU, in two render passes.
//!
//! The first reads the current buffer of cells, and makes a `Picture` of the part in view with
//! about one texel to a pixel. The second colours that picture into the window. While the cells
//! stay the same, a frame needs only the second, whose cost depends on the window alone.

mod camera;
mod density;
mod offscreen;
mod pipeline;
mod screen;
#[cfg(test)]
mod tests;

pub use camera::{Camera, Sight};
pub use density::{DensityPass, Picture};
pub use offscreen::Offscreen;
pub use screen::{Scene, ScreenPass};
