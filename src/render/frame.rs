//! Which cells a picture shows, and the shade of each of its pixels.

use super::palette::{self, Palette};
use crate::geometry::Blocks;
use crate::{Board, Rect, Result};

/// Small patterns are enlarged towards this many pixels a side.
const COMFORTABLE_SIDE: u32 = 800;
const MOST_PIXELS_PER_CELL: u32 = 16;
/// A board this small is shown whole, however little of it is alive.
const SMALL_BOARD_SIDE: u32 = 256;

/// Which cells a picture shows, and how large. They are counted in square blocks, one to a pixel.
#[derive(Clone, Copy)]
pub struct Frame {
    pub area: Rect,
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

    /// A frame round `area` whose blocks are a power of two a side, and lie on a grid that starts
    /// at the board's corner. Each is then made of whole blocks of any such frame within it.
    pub fn aligned(area: Rect, board: Rect, longest_side: u32) -> Self {
        let mut block = 1;
        loop {
            let frame = Self { area: board, pixels_per_cell: 1, cells_per_pixel: block }.part(area);
            if frame.blocks().iter().all(|&blocks| blocks <= longest_side as usize) {
                return if block == 1 { Self::new(area, longest_side) } else { frame };
            }
            block *= 2;
        }
    }

    /// Those of its blocks that touch `area`.
    pub fn part(self, area: Rect) -> Self {
        let block = i64::from(self.cells_per_pixel);
        let snapped = |cell: i64, origin: i64| cell - (cell - origin) % block;
        let (left, top) = (snapped(area.x, self.area.x), snapped(area.y, self.area.y));
        Self { area: Rect::from_edges(left, top, area.right(), area.bottom()), ..self }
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

    /// The frame cut into slices from the top down, each of at most `rows` rows of blocks.
    pub fn slices(self, rows: u32) -> impl Iterator<Item = Self> {
        let height = rows * self.cells_per_pixel;
        (0..self.area.height).step_by(height as usize).map(move |above| {
            let height = height.min(self.area.height - above);
            Self { area: Rect { height, ..self.area.moved(0, above.into()) }, ..self }
        })
    }

    /// How many cells are alive in each block, in reading order.
    pub fn count(self, board: &Board) -> Result<Vec<u32>> {
        board.count(Blocks { area: self.area, side: self.cells_per_pixel })
    }

    /// Its own counts, from those of a frame within it whose blocks do not straddle its own.
    pub fn recount(self, inner: Self, inner_counts: &[u32]) -> Vec<u32> {
        let ([columns, rows], [inner_columns, _]) = (self.blocks(), inner.blocks());
        let outer = |index: usize, offset: i64| {
            (offset as usize + index * inner.cells_per_pixel as usize)
                / self.cells_per_pixel as usize
        };
        let mut counts = vec![0u32; columns * rows];
        for (index, &count) in inner_counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let column = outer(index % inner_columns, inner.area.x - self.area.x);
            let row = outer(index / inner_columns, inner.area.y - self.area.y);
            let total = &mut counts[row * columns + column];
            let is_state = inner.cells_per_pixel == 1 && self.cells_per_pixel > 1;
            *total = total.saturating_add(if is_state { 1 } else { count });
        }
        counts
    }

    pub fn colours(self, palette: &Palette) -> Vec<u8> {
        palette.indexed(self.cells_per_pixel)
    }

    /// A byte for each pixel, which is its place in `colours`. `mean_density` is that of the whole picture.
    pub fn pixels(self, counts: &[u32], palette: &Palette, mean_density: f64) -> Vec<u8> {
        if palette.states_of.is_some() && self.cells_per_pixel == 1 {
            return self
                .enlarged(counts.iter().map(|&state| state as u8).collect(), self.blocks()[0]);
        }
        let full_density = palette::full_density(mean_density, self.cells_per_pixel);
        let cells = (self.cells_per_pixel as f32).powi(2);
        let shade =
            |&count: &u32| (palette::shade(count as f32 / cells, full_density) * 255.0 + 0.5) as u8;
        self.enlarged(counts.iter().map(shade).collect(), self.blocks()[0])
    }

    /// Across and down.
    pub fn blocks(self) -> [usize; 2] {
        [self.area.width, self.area.height]
            .map(|cells| cells.div_ceil(self.cells_per_pixel) as usize)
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, size};
    use crate::{Edge, Engine, Rule};

    fn any_area() -> impl Strategy<Value = Rect> {
        (-500..200i64, -450..100i64, 1..300u32, 1..300u32).prop_map(|(x, y, width, height)| Rect {
            x,
            y,
            width,
            height,
        })
    }

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn counts_taken_in_parts_are_those_of_the_whole_frame(
            live in any_area(),
            later in any_area(),
            longest_side in 2..700u32,
        ) {
            let size = size(1001, 903);
            let mut board = Board::new(&Engine::cpu(), size, Edge::Torus, Rule::default()).unwrap();
            board.fill_soup(live, 0.3, 1).unwrap();
            let early = Frame::aligned(live, size.rect(), longest_side).part(live);
            let last = Frame::aligned(live.union(later), size.rect(), longest_side);
            let counts = last.count(&board).unwrap();
            prop_assert_eq!(u64::from(counts.iter().sum::<u32>()), board.population().unwrap());
            prop_assert_eq!(&last.recount(early, &early.count(&board).unwrap()), &counts);
            let slices = last.slices(7).flat_map(|slice| slice.count(&board).unwrap());
            prop_assert_eq!(slices.collect::<Vec<_>>(), counts);
        }
    }
}
