//! Runs a fragment shader on every pixel of a texture, as each of the view's render passes does.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::backend::gpu::{Gpu, render_pass};

pub struct FullScreenShader {
    source: &'static str,
    format: wgpu::TextureFormat,
    /// The pipeline for each of the shader's entry points, compiled when it is first needed.
    pipelines: Mutex<FxHashMap<&'static str, wgpu::RenderPipeline>>,
}

impl FullScreenShader {
    /// `format` is that of the textures that it will draw on.
    pub fn new(source: &'static str, format: wgpu::TextureFormat) -> Self {
        Self { source, format, pipelines: Mutex::default() }
    }

    /// Draws on all of `target`, and returns the pass so that more can be drawn on top. `resources`
    /// are the shader's bindings, from 0 on.
    pub fn draw<'a, 'b>(
        &self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        entry_point: &'static str,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'b>>,
    ) -> wgpu::RenderPass<'a> {
        let mut pipelines = self.pipelines.lock();
        let pipeline = pipelines.entry(entry_point).or_insert_with(|| {
            render_pass::pipeline(gpu, entry_point, self.source, None, self.format.into())
        });
        let bindings = gpu.bind_group(&pipeline.get_bind_group_layout(0), resources.into_iter());
        let mut pass = render_pass::begin(encoder, target);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
        pass
    }
}
