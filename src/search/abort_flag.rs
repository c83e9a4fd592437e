//! Aborts the soups that are still running, if they keep a stopped search waiting.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};

use crate::platform::clock::Duration;
use crate::platform::control::Cancelled;
use crate::platform::control::Control;
use crate::platform::threads;

/// After a stop, running soups get this long to finish. Nearly all do, and then no work is lost.
const GRACE_PERIOD: Duration = Duration::from_millis(400);
/// How often the stop flag is checked.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A flag that several soup runners share. While it is set they return at once, and their results
/// must be discarded.
#[derive(Clone, Default)]
pub struct AbortFlag(Arc<AtomicBool>);

impl AbortFlag {
    pub fn control(&self) -> Control<'_> {
        Control::from(&*self.0)
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Calls `work`. If that is still running [`GRACE_PERIOD`] after `control` has said to stop, this sets the
    /// abort flag, and returns an error in place of the result.
    pub fn run_abortable<T>(
        &self,
        control: Control,
        work: impl FnOnce() -> T,
    ) -> Result<T, Cancelled> {
        self.0.store(false, Relaxed);
        let (working, ended) = mpsc::channel::<()>();
        let result = threads::scope(|scope| {
            scope.spawn(move || {
                let goes_on_for = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                while goes_on_for(POLL_INTERVAL) {
                    self.0.fetch_or(control.is_stopped() && goes_on_for(GRACE_PERIOD), Relaxed);
                }
            });
            let _working = working;
            work()
        });
        self.control().check().map(|()| result)
    }
}
