//! Helpers that make the pipelines, bindings and textures of the render passes.

use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use crate::Result;

/// A pipeline for one `fragment` entry point of `source`, drawing triangle strips.
pub fn pipeline(
    gpu: &Gpu,
    fragment: &str,
    source: &str,
    instances: Option<wgpu::VertexBufferLayout>,
    target: wgpu::ColorTargetState,
) -> wgpu::RenderPipeline {
    let (label, source) = (Some(fragment), wgpu::ShaderSource::Wgsl(source.into()));
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let buffers: Vec<_> = instances.into_iter().map(Some).collect();
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Binds `uniform` at binding 0, as every render shader expects, and `others` after it.
pub fn bind(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    uniform: &wgpu::Buffer,
    others: &[wgpu::BindingResource],
) -> wgpu::BindGroup {
    let resources = [uniform.as_entire_binding()].into_iter().chain(others.iter().cloned());
    gpu.bind_group(&pipeline.get_bind_group_layout(0), resources)
}

/// Begins a pass that draws on top of what `view` already holds. A new texture holds zeros.
pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}

/// A texture to draw into and read from.
pub fn canvas(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> Result<wgpu::Texture> {
    texture(gpu, size, format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC)
}

/// A texture that holds `texels`, in reading order. There must be either one number or four numbers
/// for each texel.
pub fn image(gpu: &Gpu, size: [u32; 2], texels: &[f32]) -> Result<wgpu::Texture> {
    let is_plain = texels.len() as u32 == size[0] * size[1];
    let format = if is_plain { TextureFormat::R32Float } else { TextureFormat::Rgba32Float };
    let texture = texture(gpu, size, format, TextureUsages::COPY_DST)?;
    let bytes_per_row = Some(size_of_val(texels) as u32 / size[1]);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    let bytes = bytemuck::cast_slice(texels);
    gpu.queue.write_texture(texture.as_image_copy(), bytes, layout, texture.size());
    Ok(texture)
}

fn texture(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> Result<wgpu::Texture> {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("canvas"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = u64::from(width * height * format.block_copy_size(None).unwrap_or(4));
    gpu.allocate(bytes, |device| device.create_texture(&descriptor))
}
