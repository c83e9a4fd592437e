//! A second device on a board's adapter, on which the tuner compiles and times kernels. wgpu loses
//! a device whose driver refuses a shader, and some drivers hold up a device's queue while they
//! compile, so the board's own device is not used for that. Every function here may take long, and
//! belongs on a background thread.

use std::sync::Arc;

use crate::backend::gpu::shader::{Shader, StepVariant};
use crate::backend::gpu::{Gpu, GpuSetup, adapter, trial};
use crate::platform::clock::{Duration, Instant};
use crate::platform::driver_work;
use crate::{Error, Result};

/// How much of the card's memory must be free before a spare device is opened. It covers that
/// device, its tiles, and the room that the board needs for its uploads.
const MIN_FREE_BYTES: u64 = 512 << 20;

/// Whether the adapter of `gpu` can take a spare device now. OpenGL never can, because all its
/// devices wait while one compiles.
pub fn is_possible(gpu: &Gpu) -> bool {
    let bytes = MIN_FREE_BYTES.min(gpu.device.limits().max_buffer_size);
    gpu.info.backend != wgpu::Backend::Gl
        && gpu.buffer("room for tuning", bytes, wgpu::BufferUsages::STORAGE).is_ok()
}

/// Opens a device with the same adapter, features, limits and settings as `original`.
pub fn open(original: GpuSetup) -> Result<GpuSetup> {
    let Gpu { device, info, .. } = &*original.gpu;
    let gpu = if info.backend == wgpu::Backend::BrowserWebGpu {
        // A browser compiles ahead without harm to the device, and caches kernels by device.
        with_no_kernels(&original.gpu)?
    } else {
        let backends = info.backend.into();
        let instance = wgpu::InstanceDescriptor { backends, ..adapter::instance_descriptor() };
        let mut adapters = adapter::installed(&wgpu::Instance::new(instance)).into_iter();
        let same = adapters.find(|it| it.get_info() == *info).ok_or_else(adapter::none_found)?;
        Gpu::open_with(&same, device.features() & Gpu::USEFUL_FEATURES, device.limits())?
    };
    Ok(GpuSetup { gpu, ..original.with_fixed_kernel(original.shape) })
}

/// Compiles `variant` and tests it. Returns it, or the same without shuffles if they fail.
pub fn compile(spare: &GpuSetup, variant: StepVariant) -> Result<StepVariant> {
    let shader = Shader::Step(variant);
    let (device, bindings) = (&spare.gpu.device, shader.storage_buffers());
    driver_work::precompile(device, || shader.source(), bindings).map_err(Error::Gpu)?;
    trial::working(spare, variant)
}

/// How long it takes to compile and test `variant` a second time, when the driver's caches have
/// it. The board's own device will take about as long.
pub fn time_to_recompile(spare: &GpuSetup, variant: StepVariant) -> Result<Duration> {
    compile(spare, variant)?;
    let setup = GpuSetup { gpu: with_no_kernels(&spare.gpu)?, ..spare.clone() };
    let started = Instant::now();
    trial::working(&setup, variant)?;
    spare.gpu.check().map(|()| started.elapsed())
}

fn with_no_kernels(gpu: &Gpu) -> Result<Arc<Gpu>> {
    Gpu::sharing(gpu.device.clone(), gpu.queue.clone())
}
