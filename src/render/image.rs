//! Draws a board into a PNG file, with no GPU and no display.

use std::io::{self, Write};
use std::path::Path;

use super::PictureStyle;
use super::frame::{Frame, MAX_SIDE_PIXELS};
use super::raster::Rasteriser;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::control::Control;
use crate::{Board, Result};

/// The picture is counted and written this many rows of blocks at a time, which keeps its memory to
/// a few megabytes.
const ROWS_AT_ONCE: u32 = 256;
/// The contrast must be known before the first row is written, so it is chosen from this many rows,
/// spread evenly over the picture.
const ROWS_SAMPLED_FOR_CONTRAST: usize = 8;

/// Reports the percentage that is done to `control`.
pub fn save_png(board: &Board, path: &Path, style: &PictureStyle, control: Control) -> Result<()> {
    let (whole, (population, live)) = (board.rect(), board.population_and_extent()?);
    let all = Frame::area_to_show(whole, live);
    let (dx, dy) = style.view_offset_at(board.generation());
    let area = style.view_clipped_to(whole)?.map_or(all, |view| view.moved(dx, dy));
    let frame = Frame::new(area, whole, MAX_SIDE_PIXELS).with_cell_size(style.cell_size);
    let raster = Rasteriser::new(frame, style, board.rule());

    let mut file = AtomicFile::create(path)?;
    let (width, height) = raster.size(frame);
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(raster.colour_table());
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut rows = writer.stream_writer().map_err(io::Error::from)?;
    let spacing = frame.blocks_across_and_down()[1].div_ceil(ROWS_SAMPLED_FOR_CONTRAST);
    let sampled_rows = frame
        .horizontal_slices(1)
        .skip(spacing / 2)
        .step_by(spacing)
        .map(|row| Ok(row.live_counts(&row.count_cells(board)?).to_vec()));
    let sample = sampled_rows.collect::<Result<Vec<_>>>()?.concat();
    let contrast = frame.contrast(&sample, &[], all.density(population));
    // Rows of hexagons overlap, so draw them all at once. Hexagons are drawn only when zoomed in,
    // so there are never many rows.
    let rows_at_once = if raster.has_hexagons { frame.area.height as u32 } else { ROWS_AT_ONCE };
    for slice in frame.horizontal_slices(rows_at_once) {
        control.report_progress(
            (100.0 * (slice.area.y - frame.area.y) as f64 / frame.area.height as f64) as u64,
        );
        control.yield_and_check()?;
        let mut pixels = raster.colour_indices(slice, &slice.count_cells(board)?, &[], contrast);
        raster.add_labels(&mut pixels, slice, board.generation());
        rows.write_all(&pixels)?;
    }
    rows.finish().map_err(io::Error::from)?;
    writer.finish().map_err(io::Error::from)?;
    Ok(file.commit()?)
}
