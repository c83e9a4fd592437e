//! Pictures of boards: on the GPU for the window, and on the host for files.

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
