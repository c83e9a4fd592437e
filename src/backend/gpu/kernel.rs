//! Compiles each shader into a compute pipeline when it is first needed, and caches the pipelines.
//!
//! All shaders have the same order of bindings. Binding 0 is a small uniform that changes with each
//! dispatch. The storage buffers that are read come next, and then those that are written.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::pipeline_cache::PipelineCache;
use super::shader::Shader;

/// If the cache has more kernels than this, it drops all those that were compiled for a particular
/// rule.
const MAX_CACHED_KERNELS: usize = 64;

#[derive(Clone)]
pub struct ComputeKernel {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

#[derive(Default)]
pub struct Kernels {
    compiled: Mutex<HashMap<Shader, ComputeKernel>>,
    /// Whether kernels keep wgpu's run-time checks on indices and loops, which cost most of their
    /// speed. Only a test sets it, before any kernel is compiled.
    pub keeps_checks: AtomicBool,
    /// Lets a test simulate a faulty driver, by replacing the first piece of WGSL with the second.
    #[cfg(test)]
    pub miscompilation: std::sync::OnceLock<(&'static str, &'static str)>,
}

impl Kernels {
    #[cfg(test)]
    pub fn shaders(&self) -> Vec<Shader> {
        self.compiled.lock().keys().copied().collect()
    }

    /// Returns the kernel for `shader`, and compiles it if it is new.
    pub fn get(&self, device: &wgpu::Device, shader: Shader) -> ComputeKernel {
        let mut kernels = self.compiled.lock();
        if kernels.len() > MAX_CACHED_KERNELS {
            kernels.retain(|shader, _| {
                !matches!(
                    shader,
                    Shader::Step(_)
                        | Shader::StepWide(_)
                        | Shader::StepTree(_)
                        | Shader::StepLines(_)
                        | Shader::Soups(_)
                        | Shader::Batch(_)
                )
            });
        }
        let compiled = || {
            let source = shader.source();
            #[cfg(test)]
            let source = match self.miscompilation.get() {
                Some((right, wrong)) => source.replace(right, wrong),
                None => source,
            };
            compile(device, shader, source, self.keeps_checks.load(Ordering::Relaxed))
        };
        kernels.entry(shader).or_insert_with(compiled).clone()
    }
}

fn compile(device: &wgpu::Device, shader: Shader, source: String, checked: bool) -> ComputeKernel {
    let label = format!("{shader:?}");
    let label = Some(label.as_str());
    let cache = PipelineCache::open(device, &source, checked);
    let source =
        wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
    let checks = match checked {
        true => wgpu::ShaderRuntimeChecks::checked(),
        false => wgpu::ShaderRuntimeChecks::unchecked(),
    };
    // SAFETY: the shaders are our own. Every loop has a fixed bound or uses up the bits of a word,
    // no divisor is zero, and every index comes from a slot or a list that the host made
    // for these buffers. The checks stop compilers from keeping a tile in registers.
    let module = unsafe { device.create_shader_module_trusted(source, checks) };

    let (read, written) = shader.storage_buffers();
    let entry = |binding| {
        let ty = match binding {
            0 => wgpu::BufferBindingType::Uniform,
            _ => wgpu::BufferBindingType::Storage { read_only: binding <= read },
        };
        let has_dynamic_offset = binding == 0;
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let visibility = wgpu::ShaderStages::COMPUTE;
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = (0..=read + written).map(entry).collect();
    let layout = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layouts = wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&layout)],
        immediate_size: 0,
    };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&layouts)),
        module: &module,
        entry_point: None,
        // Every shader writes its workgroup memory before it reads it.
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &[],
            zero_initialize_workgroup_memory: false,
        },
        cache: cache.as_ref().map(|kept| &kept.cache),
    });
    if let Some(cache) = cache {
        cache.save();
    }
    ComputeKernel { pipeline, layout }
}
