//! Runs work that calls the GPU's driver in the background. The browser does the compiling, on
//! threads of its own.

use std::sync::mpsc::{self, Receiver};

use super::{host, scheduler};

/// Starts `work`, and returns the channel on which its result will come.
pub fn spawn<T: 'static>(work: impl FnOnce() -> T + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    scheduler::spawn(move || _ = sender.send(work()));
    receiver
}

/// Has the browser compile a kernel that reads and writes so many storage buffers, while the other
/// threads run. wgpu can only ask for a kernel in a way that holds up the device, but then finds
/// this one in the browser's cache.
pub fn precompile(
    device: &wgpu::Device,
    source: impl FnOnce() -> String,
    (read, written): (u32, u32),
) -> Result<(), String> {
    let device = device.as_webgpu().ok_or("only WebGPU has compute shaders")?;
    let error = scheduler::give_way_until(&host::precompile(device, &source(), read, written));
    error.as_string().map_or(Ok(()), Err)
}
