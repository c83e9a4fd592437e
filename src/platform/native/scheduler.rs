//! Starting threads, and waiting for them.

use std::sync::mpsc::{Receiver, RecvTimeoutError, SendError, Sender};
pub use std::thread::{JoinHandle, sleep, spawn};
use std::time::Duration;

/// Long work calls this where it holds no lock and is not within rayon. Here the system shares the time out.
#[inline]
pub fn share_time() {}

/// Sends a message to a thread that waits in [`receive`].
pub fn send<T>(sender: &Sender<T>, message: T) -> Result<(), SendError<T>> {
    sender.send(message)
}

pub fn receive<T>(receiver: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(timeout)
}
