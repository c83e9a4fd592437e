//! An open GPU, which all the boards on it share. It records the first error from the driver, and
//! after that it reports every result as a failure.

use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use itertools::Itertools;
use parking_lot::{Mutex, MutexGuard};
use wgpu::BufferUsages;

use super::adapter::{self, unusable};
use super::kernel::Kernels;
use super::pace::{Pace, ScreenWaits};
use super::shader::Shader;
use super::trial_results::TrialResults;
use super::tuning::Tuner;
use crate::platform::gpu_wait;
use crate::{Error, Result};

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub(super) kernels: Kernels,
    /// The pipelines of the render pass that draws densities for the window, and the amount of that
    /// work to put in one submission.
    pub(super) density_pipelines: [OnceLock<wgpu::RenderPipeline>; 2],
    pub(super) density_pace: Mutex<Pace>,
    pub trials: TrialResults,
    pub(super) tuner: Tuner,
    pub screen_waits: ScreenWaits,
    /// The first error from the driver. After it, no result can be trusted.
    fault: Arc<OnceLock<String>>,
    submitting: Mutex<()>,
    /// Lets a test simulate a card with only this many bytes.
    #[cfg(test)]
    pub capacity: OnceLock<u64>,
}

impl Gpu {
    /// The optional features that are used where an adapter has them.
    pub(super) const USEFUL_FEATURES: wgpu::Features =
        wgpu::Features::SUBGROUP.union(wgpu::Features::PIPELINE_CACHE);

    /// Opens the best adapter that works, among those whose names contain `name`.
    pub fn find(name: Option<&str>) -> Result<Arc<Self>> {
        let adapters = adapter::matching(&adapter::all(&adapter::instance()), name)?;
        adapter::first_that_opens(&mut adapters.into_iter(), Self::open_for_computing)
    }

    /// Opens `adapter`, and fails if its driver refuses the small kernel that all work needs. Some
    /// drivers claim to have compute shaders, but compile none.
    pub fn open_for_computing(adapter: &wgpu::Adapter) -> Result<Arc<Self>> {
        let gpu = Self::open(adapter)?;
        gpu.kernels.get(&gpu.device, Shader::Receipt);
        match gpu.fault.get() {
            Some(fault) => {
                Err(unusable(&gpu.info, format!("its driver compiles no compute shader ({fault})")))
            }
            None => Ok(gpu),
        }
    }

    /// Opens `adapter` with all its limits, and with the optional features that it has.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Arc<Self>> {
        Self::open_with(adapter, adapter.features() & Self::USEFUL_FEATURES, adapter.limits())
    }

    pub fn open_with(
        adapter: &wgpu::Adapter,
        features: wgpu::Features,
        limits: wgpu::Limits,
    ) -> Result<Arc<Self>> {
        check_limits(&adapter.get_info(), &limits)?;
        Self::open_for_drawing(adapter, features, limits)
    }

    /// Opens an adapter that may have no compute shaders, as WebGL has none.
    pub fn open_for_drawing(
        adapter: &wgpu::Adapter,
        features: wgpu::Features,
        limits: wgpu::Limits,
    ) -> Result<Arc<Self>> {
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features,
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = gpu_wait::block_on(adapter.request_device(&descriptor))
            .map_err(|error| unusable(&info, error))?;

        let gpu = Self::of(device, queue);
        let (on_error, on_loss) = (gpu.fault.clone(), gpu.fault.clone());
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            // wgpu puts each cause on a line of its own, but a notice has only one line.
            _ = on_error.set(error.to_string().split_whitespace().join(" "));
        }));
        gpu.device.set_device_lost_callback(move |reason, message| {
            _ = on_loss
                .set(format!("the device was lost ({reason:?}) {message}").trim_end().to_owned());
        });
        Ok(gpu)
    }

    /// Uses a device that is open already, and leaves its error handlers as they are.
    pub fn sharing(device: wgpu::Device, queue: wgpu::Queue) -> Result<Arc<Self>> {
        check_limits(&device.adapter_info(), &device.limits())?;
        Ok(Self::of(device, queue))
    }

    fn of(device: wgpu::Device, queue: wgpu::Queue) -> Arc<Self> {
        let info = device.adapter_info();
        Arc::new(Self {
            device,
            queue,
            info,
            kernels: Kernels::default(),
            density_pipelines: Default::default(),
            density_pace: Mutex::default(),
            trials: TrialResults::default(),
            tuner: Tuner::default(),
            screen_waits: ScreenWaits::default(),
            fault: Arc::default(),
            submitting: Mutex::new(()),
            #[cfg(test)]
            capacity: OnceLock::new(),
        })
    }

    #[cfg(feature = "workbench")]
    pub fn can_compute(&self) -> bool {
        check_limits(&self.info, &self.device.limits()).is_ok()
    }

    /// Fails if the driver has reported an error, or the device has been lost.
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::Gpu(fault.clone())))
    }

    /// Runs `action`, whose failure cannot harm a board (presenting a frame, for example). Returns
    /// `None` if wgpu found it invalid.
    pub fn recoverably<T>(&self, action: impl FnOnce() -> T) -> Option<T> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let result = action();
        let error = gpu_wait::block_on(scope.pop()).inspect(|error| log::info!("{error}"));
        error.is_none().then_some(result)
    }

    /// Records that the GPU can no longer be trusted.
    pub(super) fn fail(&self, reason: impl ToString) -> Error {
        Error::Gpu(self.fault.get_or_init(|| reason.to_string()).clone())
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> gpu_wait::Submission {
        let _turn = self.hold_submissions();
        gpu_wait::submit(&self.queue, encoder.finish())
    }

    /// Blocks other threads' submissions until the guard is dropped. Configuring a window's surface
    /// fails if another thread submits at the same time.
    pub fn hold_submissions(&self) -> MutexGuard<'_, ()> {
        self.submitting.lock()
    }

    pub fn wait_for(&self, submission: gpu_wait::Submission) -> Result<()> {
        self.check()?;
        gpu_wait::until_done(&self.device, submission).map_err(|reason| self.fail(reason))?;
        self.check()
    }

    /// The size of the largest buffer that a kernel can read or write.
    pub fn max_binding_bytes(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    /// A zeroed buffer.
    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        if size > self.device.limits().max_buffer_size {
            return Err(Error::OutOfMemory { needed: size, limit: None });
        }
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.allocate(size, |device| device.create_buffer(&descriptor))
    }

    /// A buffer that holds `items` from the next submission on. It is never empty.
    pub fn upload<T: Pod>(
        &self,
        label: &str,
        items: &[T],
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let size = size_of_val(items).max(size_of::<T>()) as u64;
        let buffer = self.buffer(label, size, usage | BufferUsages::COPY_DST)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        Ok(buffer)
    }

    /// Binds `resources` in order, from binding 0 on.
    pub fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl Iterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    #[cfg(test)]
    pub fn bytes_in_use(&self) -> u64 {
        self.device.generate_allocator_report().expect("Vulkan reports").total_allocated_bytes
    }

    /// Calls `create`, which allocates `bytes` on the GPU. If memory runs out, this returns an
    /// error and the device stays usable.
    pub fn allocate<T>(&self, bytes: u64, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        #[cfg(test)]
        if self.capacity.get().is_some_and(|&capacity| self.bytes_in_use() + bytes > capacity) {
            return Err(Error::OutOfMemory { needed: bytes, limit: None });
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create(&self.device);
        match gpu_wait::block_on(scope.pop()) {
            Some(_) => Err(Error::OutOfMemory { needed: bytes, limit: None }),
            None => self.check().map(|()| created),
        }
    }
}

fn check_limits(info: &wgpu::AdapterInfo, limits: &wgpu::Limits) -> Result<()> {
    if limits.max_storage_buffers_per_shader_stage < 5
        || limits.max_compute_invocations_per_workgroup < 256
    {
        return Err(unusable(info, "it needs 5 storage buffers and workgroups of 256"));
    }
    Ok(())
}
