//! Waits for the GPU in a browser, by suspending the calling thread so that the browser's event
//! loop can run.

use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvError, TryRecvError};
use std::task::{Context, Poll, Wake, Waker};

use super::clock::Duration;
use super::scheduler::{self, Signal};

/// How often `receive` checks its channel. A wgpu callback that only sends a message does not wake
/// the waiting thread.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

struct GpuWaker;

impl Wake for GpuWaker {
    fn wake(self: Arc<Self>) {
        Signal::Gpu.give();
    }
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let (mut future, waker) = (pin!(future), Waker::from(Arc::new(GpuWaker)));
    loop {
        let woken = Signal::Gpu.within(Duration::MAX);
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(result) => return result,
            Poll::Pending => _ = scheduler::wait_for(&woken),
        }
    }
}

/// Waits until the device has finished all the work that was submitted. On WebGL it returns at
/// once, because that is used only for drawing, which happens in order anyway.
pub fn until_done(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    _: wgpu::SubmissionIndex,
) -> Result<(), String> {
    if device.adapter_info().backend == wgpu::Backend::Gl {
        return Ok(());
    }
    let (sender, receiver) = mpsc::channel();
    queue.on_submitted_work_done(move || {
        _ = sender.send(());
        Signal::Gpu.give();
    });
    receive(&receiver).map_err(|_| "the device was lost".to_owned())
}

/// Waits for what one of wgpu's callbacks sends.
pub fn receive<T>(receiver: &Receiver<T>) -> Result<T, RecvError> {
    loop {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => _ = scheduler::wait_for(&Signal::Gpu.within(POLL_INTERVAL)),
            received => return received.map_err(|_| RecvError),
        }
    }
}
