//! Draws boards. `view` draws on the GPU for the window, and the other modules draw on the CPU for
//! PNG files, GIFs and images in memory.
//!
//! Both work in two stages. First the cells are counted in square *blocks*, about one block to a
//! pixel, so that the cost of the second stage does not depend on the size of the board. Then each
//! block gets a colour from its density, its commonest state, and its *heat*: how recently it
//! changed.

pub mod animation;
pub mod contact_sheet;
mod contrast;
pub mod frame;
mod heat;
pub mod hexagons;
pub mod image;
mod labels;
pub mod palette;
mod raster;
mod rgb;
pub mod script;
mod style;
mod theme;
pub mod view;

pub use rgb::{Image, image_of};
pub use style::PictureStyle;
pub use theme::Theme;
pub use view::Renderer;
