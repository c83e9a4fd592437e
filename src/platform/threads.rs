//! Threads. Rayon's worker pool does the computing on cells. Work that blocks or runs in the
//! background gets a thread of its own, from `spawn` or `Task`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
pub use std::thread::scope;

use parking_lot::Mutex;
/// How many threads share the work on cells.
pub use rayon::current_num_threads as count;

use super::control::Control;
use super::scheduler::JoinHandle;
pub use super::scheduler::{allow_frames, share_time, sleep, spawn};
#[cfg(feature = "workbench")]
pub use super::scheduler::{receive, send};

/// Calls `allow_frames` now and then, for a loop whose turns are quicker than reading the clock.
/// `index` counts those turns.
#[inline]
pub fn allow_frames_at(index: usize) {
    if index % 4096 == 4095 {
        allow_frames();
    }
}

/// Returns the result of a joined thread. If that thread panicked, the panic continues in the
/// calling thread.
pub fn unwrap_joined<T>(joined: std::thread::Result<T>) -> T {
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Long work that runs on a thread of its own. Dropping the task asks the work to stop, and waits
/// until it has.
pub struct Task<T> {
    stop: Arc<AtomicBool>,
    result: Arc<Mutex<Option<T>>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce(Control) -> T + Send + 'static) -> Self {
        let (stop, result) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
        let mut task = Self { stop: stop.clone(), result: result.clone(), thread: None };
        task.thread = Some(spawn(move || {
            let outcome = work(Control::from(&*stop));
            *result.lock() = Some(outcome);
        }));
        task
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }

    pub fn join(mut self) -> T {
        unwrap_joined(self.thread.take().expect("only a task's end takes its thread").join());
        self.result.lock().take().expect("a thread that did not panic has left its result")
    }

    /// If the task in `slot` has finished, empties the slot and returns the task's result. Returns
    /// `None` if the task is still running, or has panicked.
    #[cfg(feature = "workbench")]
    pub fn take_result_if_finished(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(|task| task.is_finished())?.result.lock().take()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Runs `work` in a rayon pool of one thread. That suits a caller that already runs one such job on
/// each core.
pub fn on_one_core<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    Ok(rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .map_err(std::io::Error::other)?
        .install(work))
}
