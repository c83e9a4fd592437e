//! Pictures of boards: on the GPU for the window, and on the host for files.

pub mod animation;
pub mod frame;
mod heat;
pub mod image;
pub mod palette;
mod raster;
mod rgb;
mod style;
mod theme;
#[cfg(feature = "app")]
pub mod view;

pub use rgb::Image;
pub use style::PictureStyle;
pub use theme::Theme;
