//! Starts threads, and passes messages between them. These are thin wrappers round the standard
//! library, with the same names as the browser's versions in `web/scheduler.rs`.

#[cfg(feature = "workbench")]
use std::sync::mpsc::{Receiver, RecvTimeoutError, SendError, Sender};
pub use std::thread::{JoinHandle, sleep};
#[cfg(feature = "workbench")]
use std::time::Duration;

/// Starts a thread. `work` is boxed, so that the standard library's large generic `spawn` is compiled
/// only once.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    std::thread::spawn(Box::new(work) as Box<dyn FnOnce() + Send>)
}

/// Lets other threads run in a browser, and does nothing here, where the operating system schedules
/// them. Long work calls it often, at points where it holds no lock and is not inside a rayon job.
#[inline]
pub fn share_time() {}

/// Lets a browser handle input and draw, and does nothing here. Every loop over a whole board's
/// cells calls it. Unlike `share_time`, it may be called inside a rayon job.
#[inline]
pub fn allow_frames() {}

/// Sends a message to a thread that waits in [`receive`].
#[cfg(feature = "workbench")]
pub fn send<T>(sender: &Sender<T>, message: T) -> Result<(), SendError<T>> {
    sender.send(message)
}

#[cfg(feature = "workbench")]
pub fn receive<T>(receiver: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(timeout)
}
