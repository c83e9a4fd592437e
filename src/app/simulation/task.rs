//! Long work on a thread of its own, which stops when it is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

pub struct Task<T> {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce(&AtomicBool) -> T + Send + 'static) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        Self { stop: stop.clone(), thread: Some(thread::spawn(move || work(&stop))) }
    }

    /// Takes the result, and the task, out of `slot` if it has finished.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        let mut task =
            slot.take_if(|task| task.thread.as_ref().is_some_and(JoinHandle::is_finished))?;
        task.thread.take()?.join().ok()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
