//! The render pass that puts a script's labels on a `Renderer`'s picture. The CPU writes them, as it
//! does for files, and `shaders/labels.wgsl` copies them.

use std::sync::OnceLock;

use super::Camera;
use crate::Result;
use crate::backend::gpu::{Gpu, render_pass};
use crate::render::labels::Canvas;
use crate::render::raster::{PackedColour, Rasteriser};

const SOURCE: &str = include_str!("../../../shaders/labels.wgsl");
const NO_LABEL: PackedColour = 1 << 24;

pub struct LabelPass {
    format: wgpu::TextureFormat,
    /// It is compiled when a picture first has labels.
    pipeline: OnceLock<wgpu::RenderPipeline>,
}

impl LabelPass {
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self { format, pipeline: OnceLock::new() }
    }

    /// Makes a texture of the labels that `camera` sees at `generation`.
    pub fn write(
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

    pub fn draw(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        labels: &wgpu::TextureView,
        target: &wgpu::TextureView,
    ) {
        let compile =
            || render_pass::pipeline(gpu, "copy_labels", SOURCE, None, self.format.into());
        let pipeline = self.pipeline.get_or_init(compile);
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(labels),
        }];
        let descriptor = wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        };
        let mut pass = render_pass::begin(encoder, target);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.device.create_bind_group(&descriptor), &[]);
        pass.draw(0..3, 0..1);
    }
}
