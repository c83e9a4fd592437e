//! Part of a board at one generation, as a texture. Each texel holds the density of a square block
//! of cells, or a cell's state when a block is one cell.

use super::VisibleRegion;
use crate::backend::gpu::{Gpu, render_pass};
use crate::geometry::Blocks;
use crate::universe::Shading;
use crate::{Board, Rect, Result};

#[derive(Clone)]
pub struct DensityMap {
    pub(super) texture: wgpu::TextureView,
    pub(super) region: VisibleRegion,
    pub generation: u64,
    pub has_heat: bool,
}

impl DensityMap {
    /// A paused board's map gets a wide margin, so that panning seldom needs a new map. A running
    /// board's map is soon replaced anyway, so its margin is narrow.
    pub const MARGIN_WHEN_PAUSED: f64 = 0.5;
    pub const MARGIN_WHEN_RUNNING: f64 = 0.1;

    /// Draws `region`, with a margin on every side so that the view can pan without a new map.
    /// `margin` is a fraction of the region's size.
    pub fn draw(gpu: &Gpu, board: &Board, region: VisibleRegion, margin: f64) -> Result<Self> {
        let max_texels = gpu.device.limits().max_texture_dimension_2d;
        let area = area_to_draw(board.rect(), region, margin, max_texels.into());
        let blocks = Blocks::new(area, 1 << region.level, board.rule().planes());
        let texture = match board.block_densities(blocks)? {
            Shading::Densities(texture) => texture,
            Shading::Counts(counts) => upload(gpu, blocks, counts)?,
        };
        let region = VisibleRegion { area: blocks.area, ..region };
        Ok(Self { texture, region, generation: board.generation(), has_heat: false })
    }

    pub fn covers(&self, region: VisibleRegion) -> bool {
        self.region.level == region.level && self.region.area.contains(region.area)
    }
}

/// The cells of the blocks that cover a region and its margin, with at most `max` blocks a side.
/// The grid of blocks starts at the board's corner.
fn area_to_draw(
    board: Rect,
    VisibleRegion { area, level }: VisibleRegion,
    margin: f64,
    max: i64,
) -> Rect {
    let along = |start: i64, length: u64, board_length: u64| {
        let (first, end) = (start >> level, ((start + length as i64 - 1) >> level) + 1);
        let extra = (((end - first) as f64 * margin) as i64).min((max - (end - first)) / 2);
        let board_end = ((board_length as i64 - 1) >> level) + 1;
        let (first, end) = ((first - extra).max(0), (end + extra).min(board_end));
        (first << level, ((end - first).min(max) as u64) << level)
    };
    let (x, width) = along(area.x - board.x, area.width, board.width);
    let (y, height) = along(area.y - board.y, area.height, board.height);
    Rect { x: board.x + x, y: board.y + y, width, height }
}

/// Makes the texture from counts, for an engine whose cells are not on the GPU.
fn upload(gpu: &Gpu, blocks: Blocks, counts: Vec<u32>) -> Result<wgpu::TextureView> {
    let cells = Blocks::full_count(blocks.side);
    let densities = counts.iter().map(|&count| count as f32 / cells);
    let texels: Vec<f32> = if blocks.planes > 1 {
        let blocks = densities.zip(blocks.majority_states(&counts));
        blocks.flat_map(|(density, state)| [density, 0.0, 0.0, state.into()]).collect()
    } else {
        densities.collect()
    };
    let texture = render_pass::image(gpu, blocks.across_and_down(), &texels)?;
    Ok(texture.create_view(&Default::default()))
}
