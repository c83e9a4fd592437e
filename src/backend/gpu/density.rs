//! The host's side of `shaders/density.wgsl`, the render pass that turns tiles into a texture of how
//! many cells are alive in each block.

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::{Gpu, TILE_ACCESS, render_pass, shader};
use crate::Result;
use crate::backend::Placed;
use crate::geometry::Blocks;
use crate::platform::clock::Instant;

/// The entry point and the format for densities alone, and for densities with states.
const OUTPUTS: [(&str, wgpu::TextureFormat); 2] = [
    ("block_density", wgpu::TextureFormat::R16Float),
    ("block_density_and_state", wgpu::TextureFormat::Rgba16Float),
];

#[repr(C, align(8))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Texels {
    pub origin: [i32; 2],
    pub count: [u32; 2],
    pub level: u32,
    pub planes: u32,
}

/// Draws a texel for each block. `buffers` pairs each buffer of cells with the tiles to draw.
pub fn draw(
    gpu: &Gpu,
    buffers: Vec<(&wgpu::Buffer, Vec<Placed>)>,
    planes: u32,
    blocks: Blocks,
) -> Result<wgpu::TextureView> {
    let output = usize::from(blocks.planes > 1);
    let (entry_point, format) = OUTPUTS[output];
    let pipeline = gpu.density_pipelines[output].get_or_init(|| pipeline(gpu, entry_point, format));
    let mut pace = gpu.density_pace.lock();
    let count = blocks.across_and_down();
    let texture = render_pass::canvas(gpu, count, format)?.create_view(&Default::default());
    let origin = [blocks.area.x as i32, blocks.area.y as i32];
    let texels = Texels { origin, count, level: blocks.side.ilog2(), planes };
    let texels = gpu.upload("texels", &[texels], BufferUsages::UNIFORM)?;

    for (cells, tiles) in buffers {
        let bindings = render_pass::bind(gpu, pipeline, &texels, &[cells.as_entire_binding()]);
        let instances = gpu.upload("tiles in view", &tiles, BufferUsages::VERTEX)?;
        // Submissions are kept short, so that a huge board does not hold up the window's frames.
        let mut first = 0;
        while first < tiles.len() as u32 {
            let work = TILE_ACCESS * blocks.planes as u32;
            let count = (pace.work_per_submission / work).max(1).min(tiles.len() as u32 - first);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut pass = render_pass::begin(&mut encoder, &texture);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            let offset = u64::from(first) * size_of::<Placed>() as u64;
            pass.set_vertex_buffer(0, instances.slice(offset..));
            pass.draw(0..4, 0..count);
            drop(pass);
            let started = Instant::now();
            gpu.wait_for(gpu.submit(encoder))?;
            let took = gpu.screen_waits.work_time(started, Instant::now());
            pace.observe(count * work, took);
            first += count;
        }
    }
    Ok(texture)
}

pub fn source() -> String {
    shader::with_tile_layout(shader::wgsl!("common/density", "density"))
}

fn pipeline(gpu: &Gpu, entry_point: &str, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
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
        blend: Some(wgpu::BlendState {
            color: add,
            alpha: wgpu::BlendComponent { operation: wgpu::BlendOperation::Max, ..add },
        }),
        ..format.into()
    };
    render_pass::pipeline(gpu, entry_point, &source(), Some(tiles), target)
}
