//! The framing of a picture: which rectangle of cells it shows, and at what scale.

use super::contrast::{self, Contrast};
use super::flight::Viewpoint;
use super::hexagons;
use super::view::Camera;
use crate::geometry::Blocks;
use crate::geometry::tile::plane_mask_of_state;
use crate::{Board, Rect, Result};

pub const MAX_SIDE_PIXELS: u32 = 4096;
/// Blocks of more cells a side than this are aligned with the nodes of HashLife's tree. Each node
/// knows its population, so such blocks are quick to count.
const MAX_UNALIGNED_BLOCK_SIDE: u32 = 32;
/// Small patterns are enlarged towards this many pixels a side.
const PREFERRED_SIDE_PIXELS: u32 = 800;
const MAX_PIXELS_PER_CELL: u32 = 16;
/// A board this small is shown whole, however little of it is alive.
const MAX_SIDE_SHOWN_WHOLE: u64 = 256;
/// The tips of the top and bottom rows of hexagons together reach this far beyond their rows, in
/// widths of a cell.
const HEXAGON_TIPS: f64 = 0.3;
/// The contrast is chosen from about this many of a picture's blocks at most.
const MAX_CONTRAST_SAMPLES: usize = 1 << 15;

/// The rectangle of cells that a picture shows, and its scale. The cells are counted in square
/// blocks of `cells_per_pixel` a side. Zoomed out, a block is one pixel. Zoomed in, a block is one
/// cell, and is drawn `pixels_per_cell` wide.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub area: Rect,
    /// At least one of `pixels_per_cell` and `cells_per_pixel` is 1.
    pub pixels_per_cell: u32,
    pub cells_per_pixel: u64,
}

impl Frame {
    /// A frame that shows `area` of the `board` in at most `max_side` blocks a side.
    pub fn new(area: Rect, board: Rect, max_side: u32) -> Self {
        if area.width.max(area.height) <= u64::from(max_side * MAX_UNALIGNED_BLOCK_SIDE) {
            Self::fitted_to_area(area, max_side)
        } else {
            Self::aligned_to_power_of_two(area, board, max_side)
        }
    }

    /// The blocks of the `board` that `camera` sees. Their side is a power of two, and at least
    /// `min_side`. If it sees none, this is one block beyond the board.
    pub fn seen_by(camera: &Camera, board: Rect, min_side: u64) -> Self {
        let (area, level) = match camera.visible_region(board) {
            Some(region) => (region.area, region.level),
            None => (Rect::of_cell((board.right(), board.bottom())), 0),
        };
        Self { area: board, pixels_per_cell: 1, cells_per_pixel: min_side.max(1 << level) }
            .blocks_covering(area)
    }

    /// The frame and the camera that show `area` as large as fits in `max_side` pixels.
    pub fn shot_within(
        area: Rect,
        board: Rect,
        max_side: u32,
        is_hexagonal: bool,
    ) -> (Self, Camera) {
        // Rows of hexagons lean, which makes the picture wider.
        let width = area.width as f64 + if is_hexagonal { area.height as f64 / 2.0 } else { 0.0 };
        let share = (area.width.max(area.height) as f64 / width).min(1.0);
        let blocks = ((f64::from(max_side) * share) as u32).max(1);
        let max = (u64::from(blocks) / area.width.max(area.height)) as u32;
        let frame = Self {
            pixels_per_cell: max.clamp(1, MAX_PIXELS_PER_CELL),
            ..Self::new(area, board, blocks)
        };
        let mut camera = frame.camera(is_hexagonal);
        camera.viewport = camera.viewport.map(|pixels| pixels.min(max_side.into()));
        (frame, camera)
    }

    fn fitted_to_area(area: Rect, max_side: u32) -> Self {
        let side = area.width.max(area.height);
        let pixels_per_cell =
            ((u64::from(PREFERRED_SIDE_PIXELS) / side) as u32).clamp(1, MAX_PIXELS_PER_CELL);
        Self { area, pixels_per_cell, cells_per_pixel: side.div_ceil(max_side.into()) }
    }

    /// A frame that covers `area` with blocks whose side is a power of two, on a grid that starts
    /// at the board's corner. The blocks of two such frames never straddle each other, so `merge_counts_from`
    /// can sum the smaller blocks into the larger.
    pub fn aligned_to_power_of_two(area: Rect, board: Rect, max_side: u32) -> Self {
        let mut block = 1;
        loop {
            let frame = Self { area: board, pixels_per_cell: 1, cells_per_pixel: block }
                .blocks_covering(area);
            if frame.blocks_across_and_down().iter().all(|&blocks| blocks <= max_side as usize) {
                return if block == 1 { Self::fitted_to_area(area, max_side) } else { frame };
            }
            block *= 2;
        }
    }

    /// The same frame with `wanted` pixels to a cell, or as near to that as `MAX_SIDE_PIXELS` allows.
    pub fn with_cell_size(self, wanted: Option<u32>) -> Self {
        let Some(wanted) = wanted else { return self };
        let Rect { width, height, .. } = self.area;
        let max = (u64::from(MAX_SIDE_PIXELS) / width.max(height)) as u32;
        if wanted > max {
            log::warn!(
                "a picture is at most {MAX_SIDE_PIXELS} pixels a side, so its {width}x{height} cells are smaller than asked"
            );
        }
        Self { pixels_per_cell: wanted.min(max).max(1), ..self }
    }

    /// A frame with the same scale and grid as this one, made of the blocks that touch `area`. The
    /// area may lie outside this frame.
    pub fn blocks_covering(self, area: Rect) -> Self {
        let block = self.cells_per_pixel as i64;
        let snapped = |cell: i64, origin: i64| cell - (cell - origin).rem_euclid(block);
        let (left, top) = (snapped(area.x, self.area.x), snapped(area.y, self.area.y));
        Self { area: Rect::from_edges(left, top, area.right(), area.bottom()), ..self }
    }

    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { area: self.area.moved(dx, dy), ..self }
    }

    /// The top-left cell of the block at `index`. Blocks are numbered row by row.
    fn top_left_of_block(self, index: usize) -> (i64, i64) {
        let (columns, side) = (self.blocks_across_and_down()[0], self.cells_per_pixel as i64);
        let (column, row) = ((index % columns) as i64, (index / columns) as i64);
        (self.area.x + column * side, self.area.y + row * side)
    }

    /// The index of the block that holds a cell, or `None` if the cell is outside the frame.
    pub fn block_index_of(self, (x, y): (i64, i64)) -> Option<usize> {
        let block = |offset: i64| (offset as u64 / self.cells_per_pixel) as usize;
        let is_inside = self.area.contains(Rect::of_cell((x, y)));
        is_inside.then(|| {
            block(y - self.area.y) * self.blocks_across_and_down()[0] + block(x - self.area.x)
        })
    }

    /// The area to show if the user chose none: the whole board if it is small or mostly in use,
    /// and otherwise the `live` cells with a margin.
    pub fn area_to_show(board: Rect, live: Option<Rect>) -> Rect {
        let live = live.unwrap_or_default();
        let area = |it: Rect| u128::from(it.width) * u128::from(it.height);
        let is_mostly_in_use = area(live) >= area(board) / 2;
        if board.width.max(board.height) <= MAX_SIDE_SHOWN_WHOLE || is_mostly_in_use {
            return board;
        }
        let margin = 2 + (live.width.max(live.height) / 50) as i64;
        live.grown(margin).intersection(board).unwrap_or(board)
    }

    /// The camera that shows just this frame's blocks.
    pub fn camera(self, is_hexagonal: bool) -> Camera {
        let [width, height] =
            self.blocks_across_and_down().map(|blocks| blocks as u64 * self.cells_per_pixel);
        let zoom = f64::from(self.pixels_per_cell) / self.cells_per_pixel as f64;
        let viewpoint = Viewpoint::on_middle_of(Rect { width, height, ..self.area }, zoom);
        let [width, height] = [width as f64, height as f64];
        let slanted = [width + height / 2.0, height * hexagons::ROW_HEIGHT + HEXAGON_TIPS];
        let size = if is_hexagonal { slanted } else { [width, height] };
        Camera::for_picture(
            viewpoint,
            size.map(|cells| (cells * zoom).round().max(1.0) as u32),
            is_hexagonal,
        )
    }

    /// The frame cut into slices from the top down, each of at most `rows` rows of blocks.
    pub fn horizontal_slices(self, rows: u32) -> impl Iterator<Item = Self> {
        let height = self.cells_per_pixel.saturating_mul(rows.into());
        (0..self.area.height.div_ceil(height)).map(move |slice| {
            let above = slice * height;
            let height = height.min(self.area.height - above);
            Self { area: Rect { height, ..self.area.moved(0, above as i64) }, ..self }
        })
    }

    /// The number of live cells in each block, row by row. Under a rule with more states, the
    /// counts for each further bit plane of the cells' states follow, laid out in the same way.
    pub fn count_cells(self, board: &Board) -> Result<Vec<u32>> {
        let blocks = Blocks::new(self.area, self.cells_per_pixel, board.rule().planes());
        board.count_in_blocks(blocks)
    }

    /// The first part of the result of `count_cells`, which has the number of live cells in each block.
    pub fn live_counts(self, counts: &[u32]) -> &[u32] {
        &counts[..self.blocks_across_and_down().iter().product()]
    }

    /// Each block's commonest state.
    pub fn commonest_states(self, counts: &[u32]) -> impl Iterator<Item = u8> {
        let planes = counts.len() / self.live_counts(counts).len();
        Blocks::new(self.area, self.cells_per_pixel, planes).majority_states(counts)
    }

    /// The contrast for a picture whose blocks have these live `counts`, which may be only a
    /// sample. `heat` has each block's heat, or is empty. `mean_density` is the density of the
    /// whole pattern.
    pub fn contrast(self, counts: &[u32], heat: &[f32], mean_density: f64) -> Contrast {
        let cells = Blocks::full_count(self.cells_per_pixel);
        // An odd stride does not line up with a pattern whose spacing is a power of two.
        let indices = (0..counts.len()).step_by((counts.len() / MAX_CONTRAST_SAMPLES) | 1);
        let samples =
            indices.map(|at| (counts[at] as f32 / cells, heat.get(at).copied().unwrap_or(0.0)));
        // If each block is one cell, it is either dead or alive, so there are no shades to stretch.
        let samples = samples.take_while(|_| self.cells_per_pixel > 1);
        Contrast::of(samples, contrast::density_for_full_colour(mean_density, self.cells_per_pixel))
    }

    /// Sums `other_counts`, which were counted in the frame `other`, into this frame's blocks. No
    /// block of `other` may straddle two blocks of this frame.
    pub fn merge_counts_from(self, other: Self, other_counts: &[u32], planes: usize) -> Vec<u32> {
        if self == other {
            return other_counts.to_vec();
        }
        let is_state = other.cells_per_pixel == 1 && self.cells_per_pixel > 1;
        let planes = Blocks::new(self.area, self.cells_per_pixel, planes).planes;
        let [blocks, other_blocks] =
            [self, other].map(|it| it.blocks_across_and_down().iter().product::<usize>());
        let mut counts = vec![0u32; planes * blocks];
        for (index, &count) in other.live_counts(other_counts).iter().enumerate() {
            let Some(own) =
                (count > 0).then(|| self.block_index_of(other.top_left_of_block(index))).flatten()
            else {
                continue;
            };
            for (plane, total) in counts[own..].iter_mut().step_by(blocks).enumerate() {
                let count = if is_state {
                    plane_mask_of_state(count as u8) >> plane & 1
                } else {
                    other_counts[plane * other_blocks + index]
                };
                let cells = u128::from(count) * Blocks::cells_per_count(other.cells_per_pixel);
                *total = total.saturating_add(Blocks::count_of(cells, self.cells_per_pixel));
            }
        }
        counts
    }

    /// The number of blocks across and down.
    pub fn blocks_across_and_down(self) -> [usize; 2] {
        [self.area.width, self.area.height]
            .map(|cells| cells.div_ceil(self.cells_per_pixel).try_into().unwrap_or(usize::MAX))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, size};
    use crate::{Edge, Engine, Rule};

    fn any_area() -> impl Strategy<Value = Rect> {
        (-500..200i64, -450..100i64, 1..300u64, 1..300u64)
            .prop_map(|(x, y, width, height)| Rect::new(x, y, width, height))
    }

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn counts_taken_in_parts_are_those_of_the_whole_frame(
            live in any_area(),
            later in any_area(),
            max_side in 2..700u32,
        ) {
            let size = size(1001, 903);
            let mut board = Board::new(&Engine::cpu(), size, Edge::Torus, Rule::default()).unwrap();
            board.fill_soup(live, 0.3, 1).unwrap();
            let early = Frame::aligned_to_power_of_two(live, size.rect(), max_side).blocks_covering(live);
            let last = Frame::aligned_to_power_of_two(live.union(later), size.rect(), max_side);
            let counts = last.count_cells(&board).unwrap();
            prop_assert_eq!(u128::from(counts.iter().sum::<u32>()), board.population().unwrap());
            prop_assert_eq!(&last.merge_counts_from(early, &early.count_cells(&board).unwrap(), 1), &counts);
            let slices = last.horizontal_slices(7).flat_map(|slice| slice.count_cells(&board).unwrap());
            prop_assert_eq!(slices.collect::<Vec<_>>(), counts);
        }
    }
}
