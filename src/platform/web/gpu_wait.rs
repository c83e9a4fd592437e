//! Waits for the GPU in a browser, by suspending the calling thread so that the browser's event
//! loop can run.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvError, TryRecvError};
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

/// Work that has been submitted. It holds whether that work is done.
#[derive(Clone)]
pub struct Submission(Arc<AtomicBool>);

/// A browser can only say when all the work so far is done. Asking at once lets a thread later wait
/// for this submission alone, while the GPU already has the next one.
pub fn submit(queue: &wgpu::Queue, commands: wgpu::CommandBuffer) -> Submission {
    queue.submit([commands]);
    let is_done = Arc::new(AtomicBool::new(false));
    let submission = Submission(is_done.clone());
    queue.on_submitted_work_done(move || {
        is_done.store(true, Ordering::Relaxed);
        Signal::Gpu.give();
    });
    submission
}

/// Waits until the device has finished `submission`, or is lost. On WebGL it returns at once,
/// because that is used only for drawing, which happens in order anyway.
pub fn until_done(device: &wgpu::Device, submission: Submission) -> Result<(), String> {
    let is_done = || submission.0.load(Ordering::Relaxed);
    while !is_done() && device.adapter_info().backend != wgpu::Backend::Gl {
        scheduler::wait_for(&Signal::Gpu.within(Duration::MAX));
    }
    Ok(())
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
