//! Which cells a picture shows, and the shade of each of its pixels.

use super::palette;
use crate::{Cells, Rect, Result};

/// Small patterns are enlarged towards this many pixels a side.
const COMFORTABLE_SIDE: u32 = 800;
const MOST_PIXELS_PER_CELL: u32 = 16;
/// A board this small is shown whole, however little of it is alive.
const SMALL_BOARD_SIDE: u32 = 256;

/// Which cells a picture shows, and how large.
#[derive(Clone, Copy)]
pub struct Frame {
    area: Rect,
    /// At least one of these is 1.
    pixels_per_cell: u32,
    cells_per_pixel: u32,
}

impl Frame {
    pub fn new(area: Rect, longest_side: u32) -> Self {
        let side = area.width.max(area.height);
        let pixels_per_cell = (COMFORTABLE_SIDE / side).clamp(1, MOST_PIXELS_PER_CELL);
        Self { area, pixels_per_cell, cells_per_pixel: side.div_ceil(longest_side) }
    }

    /// The whole board if it is small or mostly in use, and otherwise its live part.
    pub fn area_to_show(board: Rect, live: Option<Rect>) -> Rect {
        let live = live.unwrap_or_default();
        if board.width.max(board.height) <= SMALL_BOARD_SIDE || live.area() >= board.area() / 2 {
            return board;
        }
        live.grown(2 + i64::from(live.width.max(live.height) / 50))
            .intersection(board)
            .unwrap_or(board)
    }

    pub fn size(self) -> (u32, u32) {
        let pixels = |cells: u32| cells.div_ceil(self.cells_per_pixel) * self.pixels_per_cell;
        (pixels(self.area.width), pixels(self.area.height))
    }

    /// A byte for each pixel, which is its place in `Palette::ramp`. The cells lie within the frame.
    pub fn draw(self, bands: impl Iterator<Item = Result<Cells>>) -> Result<Vec<u8>> {
        let block = i64::from(self.cells_per_pixel);
        let [columns, rows] = [self.area.width, self.area.height]
            .map(|cells| cells.div_ceil(self.cells_per_pixel) as usize);
        let mut counts = vec![0u32; columns * rows];
        for band in bands {
            for (x, y, mut word) in band?.words() {
                let (x, row) = (x - self.area.x, ((y - self.area.y) / block) as usize);
                while word != 0 {
                    let column = (x + i64::from(word.trailing_zeros())) / block;
                    let beyond = word & u64::MAX.unbounded_shl(((column + 1) * block - x) as u32);
                    let count = &mut counts[row * columns + column as usize];
                    *count = count.saturating_add((word ^ beyond).count_ones());
                    word = beyond;
                }
            }
        }
        Ok(self.enlarged(self.shades(&counts), columns))
    }

    fn shades(self, counts: &[u32]) -> Vec<u8> {
        let population = counts.iter().map(|&count| u64::from(count)).sum();
        let full_density =
            palette::full_density(self.area.density(population), self.cells_per_pixel);
        let cells = (self.cells_per_pixel as f32).powi(2);
        let shade =
            |&count: &u32| (palette::shade(count as f32 / cells, full_density) * 255.0 + 0.5) as u8;
        counts.iter().map(shade).collect()
    }

    fn enlarged(self, shades: Vec<u8>, columns: usize) -> Vec<u8> {
        let scale = self.pixels_per_cell as usize;
        if scale == 1 {
            return shades;
        }
        // Large cells get a gap between them, so that they can be counted.
        let filled = scale - usize::from(scale >= 6);
        let mut pixels = vec![0; shades.len() * scale * scale];
        for (index, &shade) in shades.iter().enumerate().filter(|&(_, &shade)| shade > 0) {
            let (left, top) = (index % columns * scale, index / columns * scale);
            for y in top..top + filled {
                pixels[y * columns * scale + left..][..filled].fill(shade);
            }
        }
        pixels
    }
}
