//! Draws a board in the window, in two steps.
//!
//! The board's universe makes a `DensityMap` of the part in view, with about one texel to a pixel. A
//! render pass colours that picture into the window. While the cells stay the same, a frame needs
//! only that pass, whose cost depends on the window alone. A theme that shows the past puts one more
//! pass between the two.

mod camera;
mod density_map;
mod heat;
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
