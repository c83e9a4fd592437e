//! The render pass that puts a script's labels on a `Renderer`'s picture. The CPU writes them, as it
//! does for files, and `shaders/labels.wgsl` copies them.

use super::Camera;
use crate::Result;
use crate::backend::gpu::{Gpu, render_pass};
use crate::render::labels::Canvas;
use crate::render::raster::{PackedColour, Rasteriser};

pub const SOURCE: &str = include_str!("../../../shaders/labels.wgsl");
const NO_LABEL: PackedColour = 1 << 24;

/// Makes a texture of the labels that `camera` sees at `generation`.
pub fn texture_of_labels(
    gpu: &Gpu,
    rasteriser: &Rasteriser,
    camera: &Camera,
    generation: u64,
) -> Result<wgpu::TextureView> {
    let size = camera.size();
    let (mut pixels, width) = (vec![NO_LABEL; (size[0] * size[1]) as usize], size[0] as usize);
    rasteriser.draw_labels(Canvas { pixels: &mut pixels, width }, camera, 0, generation);
    let texels = Vec::from_iter(pixels.into_iter().map(|colour| colour as f32));
    Ok(render_pass::image(gpu, size, &texels)?.create_view(&Default::default()))
}
