//! Draws a board into a PNG file, with no GPU and no display.

use std::io;
use std::path::Path;

use super::frame::Frame;
use super::palette::Palette;
use crate::atomic_file::AtomicFile;
use crate::{Board, Result};

const LONGEST_PNG_SIDE: u32 = 4096;

pub fn save_png(board: &Board, path: &Path, palette: &Palette) -> Result<()> {
    let area = Frame::area_to_show(board.size().rect(), board.census()?.1);
    let frame = Frame::new(area, LONGEST_PNG_SIDE);
    let pixels = frame.draw(board.bands(area))?;

    let mut file = AtomicFile::create(path)?;
    let (width, height) = frame.size();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.ramp());
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    writer.write_image_data(&pixels).and_then(|()| writer.finish()).map_err(io::Error::from)?;
    Ok(file.commit()?)
}
