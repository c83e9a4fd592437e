//! Draws a board into a PNG file, with no GPU and no display.

use std::io::{self, Write};
use std::path::Path;

use super::frame::Frame;
use super::palette::Palette;
use crate::atomic_file::AtomicFile;
use crate::{Board, Result};

const LONGEST_PNG_SIDE: u32 = 4096;
/// A pixel of more cells a side than this is a node of HashLife's tree, whose count is known.
const MOST_UNALIGNED_CELLS: u32 = 32;
/// Keeps the counts in memory to a few megabytes.
const ROWS_AT_ONCE: u32 = 256;

pub fn save_png(board: &Board, path: &Path, palette: &Palette) -> Result<()> {
    let palette = &palette.under(board.rule());
    let (population, live) = board.population_and_extent()?;
    let area = Frame::area_to_show(board.size().rect(), live);
    let frame = if area.width.max(area.height) <= LONGEST_PNG_SIDE * MOST_UNALIGNED_CELLS {
        Frame::new(area, LONGEST_PNG_SIDE)
    } else {
        Frame::aligned(area, board.size().rect(), LONGEST_PNG_SIDE)
    };

    let mut file = AtomicFile::create(path)?;
    let (width, height) = frame.size();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(frame.colours(palette));
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut rows = writer.stream_writer().map_err(io::Error::from)?;
    for slice in frame.slices(ROWS_AT_ONCE) {
        rows.write_all(&slice.pixels(
            &slice.count(board)?,
            palette,
            frame.area.density(population),
        ))?;
    }
    rows.finish().map_err(io::Error::from)?;
    writer.finish().map_err(io::Error::from)?;
    Ok(file.commit()?)
}
