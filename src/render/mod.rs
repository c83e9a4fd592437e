//! Draws boards. `view` draws on the GPU for the window. Its twin, `raster`, draws on the CPU for
//! still pictures (`image`) and for GIFs and videos (`film`). The two share one camera and one palette.
//!
//! Both work in two stages. First the cells are counted in square *blocks*, about one block to a
//! pixel, so that the cost of the second stage does not depend on the size of the board. Then each
//! block gets a colour from its density, its commonest state, and its *heat*: how recently it
//! changed.

pub mod batch_image;
mod colour_table;
mod contrast;
pub mod film;
pub mod flight;
pub mod frame;
mod heat;
pub mod hexagons;
mod icon_atlas;
pub mod image;
pub mod labels;
pub mod palette;
#[cfg(feature = "front-end")]
mod plot;
#[cfg(feature = "front-end")]
pub mod populations;
mod raster;
pub mod script;
mod style;
mod theme;
#[cfg(any(test, feature = "workbench"))]
pub mod thumbnail;
pub mod view;

pub use image::Image;
pub use style::PictureStyle;
pub use theme::Theme;
pub use view::Renderer;
