//! Blocks a thread until the GPU has finished. A browser cannot block in the same way, so every
//! wait for wgpu goes through this module.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{Receiver, RecvError};

pub use pollster::block_on;

/// Work that has been submitted.
pub type Submission = wgpu::SubmissionIndex;

pub fn submit(queue: &wgpu::Queue, commands: wgpu::CommandBuffer) -> Submission {
    queue.submit([commands])
}

/// Waits until the device has finished `submission`. If it never will, the error says why.
pub fn until_done(device: &wgpu::Device, submission: Submission) -> Result<(), String> {
    let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
    // wgpu panics if the device is lost during the wait.
    let polled = panic::catch_unwind(AssertUnwindSafe(|| device.poll(wait)));
    polled.map_err(|_| "the device was lost")?.map(drop).map_err(|error| error.to_string())
}

/// Waits for what one of wgpu's callbacks sends.
pub fn receive<T>(receiver: &Receiver<T>) -> Result<T, RecvError> {
    receiver.recv()
}
