//! Draws a board on the GPU, in two steps.
//!
//! First the board's engine makes a `DensityMap` of the part in view: a texture with about one
//! texel to a pixel, each holding the density of a block of cells. Then the `ScreenPass` colours
//! that texture into the window. While the cells and the zoom stay the same, a frame needs only the
//! second step, whose cost depends only on the size of the window. A theme with age and trails adds
//! a heat pass between the two steps.

mod camera;
mod density_map;
mod full_screen;
mod heat;
mod label_pass;
mod offscreen;
mod painter;
mod renderer;
mod screen;
#[cfg(test)]
mod tests;

pub use camera::{Camera, Pixel, VisibleRegion};
pub use density_map::DensityMap;
pub use offscreen::Offscreen;
pub use painter::DensityPainter;
pub use renderer::Renderer;
pub use screen::{Scene, ScreenPass};
