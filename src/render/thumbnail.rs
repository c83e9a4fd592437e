//! Draws the small pictures in the window's lists of patterns.

use super::frame::Frame;
use super::raster::{CountedBlocks, Rasteriser, unpack};
use super::{Image, PictureStyle, Theme};
use crate::geometry::Blocks;
use crate::universe::counts::BlockCounts;
use crate::{Cells, Rect, Result, Rule};

/// A picture of `cells` alone, of at most `max_side` pixels a side and `max_cell_size` to a cell.
pub fn draw(
    cells: &Cells,
    rule: Rule,
    theme: Theme,
    max_side: u32,
    max_cell_size: u32,
) -> Result<Image> {
    let area = cells.bounds().unwrap_or(Rect::of_cell((0, 0)));
    let (frame, _) = Frame::shot_within(area, area, max_side, rule.is_hexagonal());
    let frame = Frame { pixels_per_cell: frame.pixels_per_cell.min(max_cell_size), ..frame };
    let camera = frame.camera(rule.is_hexagonal());
    let blocks = Blocks::new(frame.area, frame.cells_per_pixel, rule.planes());
    let counts = &BlockCounts::of(blocks, [Ok(cells.clone())].into_iter())?.values;
    // With no samples, even a dense pattern is shaded as a lone one is, and stays bright.
    let blocks = CountedBlocks {
        frame,
        counts,
        heat: &[],
        contrast: frame.contrast(&[], &[], 0.0),
        generation: 0,
    };
    let rasteriser =
        Rasteriser::new(&PictureStyle { theme: Some(theme), ..Default::default() }, rule, false);
    let [width, height] = camera.size();
    let pixels = rasteriser.draw(&camera, blocks, 0..height).into_iter().map(unpack).collect();
    Ok(Image { width, height, pixels })
}
