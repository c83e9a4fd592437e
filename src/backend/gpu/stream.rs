//! One board's queue of GPU work. It collects dispatches into submissions of a few milliseconds
//! each, and reads results back.
//!
//! Some drivers report failed work as done. So every submission ends with a tiny shader that adds
//! one to a counter on the GPU, the *receipt*. Each read-back includes that counter, and fails if
//! it differs from the host's count of submissions.

use std::ops::Range;
use std::sync::{Arc, mpsc};

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::Gpu;
use super::pace::Pace;
use super::shader::Shader;
use crate::Result;
use crate::platform::clock::Instant;
use crate::platform::gpu_wait;

/// The bytes of the uniform buffer that each dispatch gets. Every adapter accepts offsets with this
/// alignment.
const UNIFORM_STRIDE: usize = 256;
const MAX_DISPATCHES: usize = 256;
/// Uploads are submitted once this many bytes are waiting. They wait in memory that both the host
/// and the GPU can reach, and many cards have only 256 MiB of that.
const MAX_STAGED_BYTES: usize = 8 << 20;
const RECEIPT_BYTES: u64 = 4;

pub const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// A kernel with its buffers bound, ready to dispatch.
#[derive(Clone)]
pub struct BoundKernel {
    pipeline: wgpu::ComputePipeline,
    buffers: wgpu::BindGroup,
}

/// Bytes of a buffer to read back.
pub type BufferRange<'a> = (&'a wgpu::Buffer, Range<u64>);

/// A submission that the GPU may still be running.
struct InFlight {
    index: gpu_wait::Submission,
    /// The estimated cost of the submission, in the units of `Pace`.
    work: u32,
    started: Instant,
}

pub struct Stream {
    gpu: Arc<Gpu>,
    pub pace: Pace,
    uniforms: wgpu::Buffer,
    /// The dispatches for the next submission, each with its number of workgroups.
    dispatches: Vec<(BoundKernel, u32)>,
    uniform_bytes: Vec<u8>,
    work: u32,
    staged_bytes: usize,
    /// The GPU's count of submissions. It differs from `submissions` if the driver has dropped
    /// work.
    receipts: wgpu::Buffer,
    submissions: u32,
    in_flight: Option<InFlight>,
}

impl Stream {
    pub fn new(gpu: Arc<Gpu>) -> Result<Self> {
        let uniform_size = ((MAX_DISPATCHES + 1) * UNIFORM_STRIDE) as u64;
        let uniform_usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Ok(Self {
            uniforms: gpu.buffer("uniforms", uniform_size, uniform_usage)?,
            receipts: gpu.buffer("receipts", RECEIPT_BYTES, STORAGE)?,
            gpu,
            pace: Pace::default(),
            dispatches: Vec::new(),
            uniform_bytes: Vec::new(),
            work: 0,
            staged_bytes: 0,
            submissions: 0,
            in_flight: None,
        })
    }

    pub fn upload<T: Pod>(&mut self, label: &str, items: &[T]) -> Result<wgpu::Buffer> {
        if self.staged_bytes > MAX_STAGED_BYTES {
            self.submit(&|_| {})?;
        }
        self.staged_bytes += size_of_val(items);
        self.gpu.upload(label, items, STORAGE)
    }

    pub fn bind(&self, shader: Shader, storage: &[&wgpu::Buffer]) -> BoundKernel {
        let kernel = self.gpu.kernels.get(&self.gpu.device, shader);
        let uniform = self.uniforms.slice(..UNIFORM_STRIDE as u64);
        let uniform = uniform.try_into().expect("the slice is not empty");
        let storage = storage.iter().map(|buffer| buffer.as_entire_binding());
        let buffers = self.gpu.bind_group(&kernel.layout, [uniform].into_iter().chain(storage));
        BoundKernel { pipeline: kernel.pipeline, buffers }
    }

    /// Runs one workgroup for each of `items`, in as many dispatches and submissions as it takes.
    /// `uniform` is given each dispatch's first item. The last dispatches may wait for `flush`.
    pub fn dispatch<U: Pod>(
        &mut self,
        bound: &BoundKernel,
        mut items: Range<u32>,
        work_per_item: u32,
        uniform: impl Fn(u32) -> U,
    ) -> Result<()> {
        let max_workgroups = self.gpu.device.limits().max_compute_workgroups_per_dimension;
        while !items.is_empty() {
            let room =
                self.pace.work_per_submission.saturating_sub(self.work).div_ceil(work_per_item);
            let count = (items.len() as u32).min(room.max(1)).min(max_workgroups);
            self.uniform_bytes.extend(bytemuck::bytes_of(&uniform(items.start)));
            self.dispatches.push((bound.clone(), count));
            self.uniform_bytes.resize(self.dispatches.len() * UNIFORM_STRIDE, 0);
            self.work += count * work_per_item;
            items.start += count;
            let has_enough_work = self.work >= self.pace.work_per_submission;
            if has_enough_work || self.dispatches.len() == MAX_DISPATCHES {
                self.flush()?;
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.dispatches.is_empty() { Ok(()) } else { self.submit(&|_| {}) }
    }

    /// Submits the waiting dispatches, followed by `commands`. It then waits for the previous
    /// submission. So the GPU has its next submission ready when it finishes one, but the host
    /// never gets further ahead.
    pub fn submit(&mut self, commands: &dyn Fn(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.gpu.check()?;
        self.gpu.queue.write_buffer(&self.uniforms, 0, &self.uniform_bytes);
        self.uniform_bytes.clear();
        self.staged_bytes = 0;
        self.dispatches.push((self.bind(Shader::Receipt, &[&self.receipts]), 1));
        self.submissions = self.submissions.wrapping_add(1);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, (bound, workgroups)) in self.dispatches.drain(..).enumerate() {
            pass.set_pipeline(&bound.pipeline);
            pass.set_bind_group(0, &bound.buffers, &[(index * UNIFORM_STRIDE) as u32]);
            pass.dispatch_workgroups(workgroups, 1, 1);
        }
        drop(pass);
        commands(&mut encoder);
        let index = self.gpu.submit(encoder);
        self.wait()?;
        self.in_flight =
            Some(InFlight { index, work: std::mem::take(&mut self.work), started: Instant::now() });
        Ok(())
    }

    /// Waits for the latest submission, and tells `pace` how long that took.
    pub fn wait(&mut self) -> Result<()> {
        let Some(InFlight { index, work, started }) = self.in_flight.take() else {
            return self.gpu.check();
        };
        let before_wait = started.elapsed();
        self.gpu.wait_for(index)?;
        // If the work may have ended long before this wait began, `took` is only an upper bound.
        // That is useful only if it is under the target.
        let took = self.gpu.screen_waits.work_time(started, Instant::now());
        if work > 0 && (took > before_wait * 2 || took < Pace::TARGET) {
            self.pace.observe(work, took);
        }
        Ok(())
    }

    /// Finishes all work, and returns the contents of `sources`, concatenated.
    pub fn read<T: Pod>(&mut self, sources: &[BufferRange]) -> Result<Vec<T>> {
        let reading = self.start_reading(sources)?;
        self.wait()?;
        reading.finish()
    }

    /// Starts to read `sources` as they will be after the work queued so far. The caller may queue
    /// more work before it waits for the result.
    pub fn start_reading(&mut self, sources: &[BufferRange]) -> Result<Reading> {
        let receipts = self.receipts.clone();
        let sources = || sources.iter().cloned().chain([(&receipts, 0..RECEIPT_BYTES)]);
        let size = sources().map(|(_, bytes)| bytes.end - bytes.start).sum();
        let staging =
            self.gpu.buffer("staging", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let (sender, receiver) = mpsc::channel();
        self.submit(&|encoder| {
            let mut offset = 0;
            for (buffer, bytes) in sources() {
                let length = bytes.end - bytes.start;
                encoder.copy_buffer_to_buffer(buffer, bytes.start, &staging, offset, length);
                offset += length;
            }
            let sender = sender.clone();
            encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| {
                _ = sender.send(result)
            });
        })?;
        let submission = self.in_flight.as_ref().expect("it has just been submitted").index.clone();
        let (gpu, receipt) = (self.gpu.clone(), self.submissions);
        Ok(Reading { gpu, submission, staging, is_mapped: receiver, receipt })
    }
}

/// A read-back from the GPU that has been started.
pub struct Reading {
    gpu: Arc<Gpu>,
    submission: gpu_wait::Submission,
    /// The bytes, and then the GPU's count of submissions, which must equal `receipt`.
    staging: wgpu::Buffer,
    is_mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    receipt: u32,
}

impl Reading {
    pub fn finish<T: Pod>(self) -> Result<Vec<T>> {
        self.finish_into(Vec::new())
    }

    /// Like `finish`, but reuses the memory of `items`.
    pub fn finish_into<T: Pod>(self, mut items: Vec<T>) -> Result<Vec<T>> {
        let Self { gpu, submission, staging, is_mapped, receipt } = self;
        gpu.wait_for(submission)?;
        gpu_wait::receive(&is_mapped)
            .map_err(|error| gpu.fail(error))?
            .map_err(|error| gpu.fail(error))?;
        let mapped = staging.get_mapped_range(..).map_err(|error| gpu.fail(error))?;
        let (data, count) = mapped.split_at(mapped.len() - RECEIPT_BYTES as usize);
        if count != receipt.to_le_bytes() {
            return Err(gpu.fail("the driver dropped some work"));
        }
        items.resize(data.len().div_ceil(size_of::<T>()), T::zeroed());
        bytemuck::cast_slice_mut::<T, u8>(&mut items)[..data.len()].copy_from_slice(data);
        Ok(items)
    }
}
