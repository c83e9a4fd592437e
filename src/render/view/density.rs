//! The render pass that reads the cells: `shaders/density.wgsl`.

use std::sync::Arc;
use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::{Sight, pipeline};
use crate::backend::Placed;
use crate::backend::gpu::{Gpu, Pace, TILE_ACCESS, shader};
use crate::{Board, Rect, Result};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R16Float;

#[repr(C, align(8))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Blocks {
    pub origin: [i32; 2],
    pub texels: [u32; 2],
    pub level: u32,
    pub padding: u32,
}

/// Part of a board at one moment, as a texture of densities.
#[derive(Clone)]
pub struct Picture {
    pub(super) texture: wgpu::TextureView,
    pub(super) sight: Sight,
}

impl Picture {
    /// A picture of still cells can be panned for long. One of a running board is soon replaced.
    pub const MARGIN_WHEN_STILL: f64 = 0.5;
    pub const MARGIN_WHEN_RUNNING: f64 = 0.1;

    pub fn covers(&self, sight: Sight) -> bool {
        self.sight.level == sight.level && self.sight.area.contains(sight.area)
    }
}

pub struct DensityPass {
    gpu: Arc<Gpu>,
    pipeline: wgpu::RenderPipeline,
    pace: Pace,
}

impl DensityPass {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        let tiles = wgpu::VertexBufferLayout {
            array_stride: size_of::<Placed>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Uint32, 1 => Sint32x2, 2 => Sint32x2],
        };
        let add = wgpu::BlendComponent {
            dst_factor: wgpu::BlendFactor::One,
            ..wgpu::BlendComponent::REPLACE
        };
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState { color: add, alpha: add }),
            ..FORMAT.into()
        };
        let pipeline =
            pipeline::pipeline(&gpu, "block_density", &Self::source(), Some(tiles), target);
        Self { gpu, pipeline, pace: Pace::default() }
    }

    pub(super) fn source() -> String {
        shader::with_tile_layout(include_str!("../../../shaders/density.wgsl"))
    }

    /// Draws `sight`, and `margin` times as much again on every side so that it can be panned.
    pub fn draw(&mut self, board: &Board, sight: Sight, margin: f64) -> Result<Picture> {
        let (area, texels) = self.area_to_draw(board.size().rect(), sight, margin);
        let texture = pipeline::canvas(&self.gpu, texels, FORMAT)?.create_view(&Default::default());
        let blocks = Blocks {
            origin: [area.x as i32, area.y as i32],
            texels,
            level: sight.level,
            padding: 0,
        };
        let blocks = self.gpu.upload("blocks", &[blocks], BufferUsages::UNIFORM)?;

        for (cells, tiles) in board.buffers_holding(area) {
            let bindings =
                pipeline::bind(&self.gpu, &self.pipeline, &blocks, cells.as_entire_binding());
            let instances = self.gpu.upload("tiles in view", &tiles, BufferUsages::VERTEX)?;
            // In short submissions, so that a huge board does not hold up the window's frames.
            let mut first = 0;
            while first < tiles.len() as u32 {
                let count =
                    (self.pace.work_per_submission / TILE_ACCESS).min(tiles.len() as u32 - first);
                let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
                let mut pass = pipeline::begin(&mut encoder, &texture);
                pass.set_pipeline(&self.pipeline);
                pass.set_bind_group(0, &bindings, &[]);
                pass.set_vertex_buffer(
                    0,
                    instances.slice(u64::from(first) * size_of::<Placed>() as u64..),
                );
                pass.draw(0..4, 0..count);
                drop(pass);
                let started = Instant::now();
                self.gpu.wait_for(self.gpu.submit(encoder))?;
                let took = self.gpu.screen_waits.work_time(started, Instant::now());
                self.pace.observe(count * TILE_ACCESS, took);
                first += count;
            }
        }
        Ok(Picture { texture, sight: Sight { area, ..sight } })
    }

    /// The cells and how many blocks they make. Blocks are counted from the board's corner.
    fn area_to_draw(
        &self,
        board: Rect,
        Sight { area, level }: Sight,
        margin: f64,
    ) -> (Rect, [u32; 2]) {
        let most_texels = i64::from(self.gpu.device.limits().max_texture_dimension_2d);
        let blocks = |start: i64, length: u32, board_length: u32| {
            let (first, end) = (start >> level, ((start + i64::from(length) - 1) >> level) + 1);
            let extra =
                (((end - first) as f64 * margin) as i64).min((most_texels - (end - first)) / 2);
            let (first, end) = (
                (first - extra).max(0),
                (end + extra).min(((i64::from(board_length) - 1) >> level) + 1),
            );
            (first << level, (end - first).min(most_texels) as u32)
        };
        let (x, width) = blocks(area.x - board.x, area.width, board.width);
        let (y, height) = blocks(area.y - board.y, area.height, board.height);
        (
            Rect { x: board.x + x, y: board.y + y, width: width << level, height: height << level },
            [width, height],
        )
    }
}
