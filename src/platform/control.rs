//! The one handle that long work is given. Through it the work learns that it should stop, reports
//! its progress, and lets a browser's other tasks run.

use std::cell::Cell;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::threads;

/// A flag that nobody sets, for the public calls that take one.
pub static NEVER_STOP: AtomicBool = AtomicBool::new(false);

/// The command sets this on Ctrl+C. The library never sets it.
pub static CTRL_C_PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

type Poll = Option<Box<dyn FnMut()>>;

thread_local! {
    static STOP_FLAG_POLL: Cell<Poll> = const { Cell::new(None) };
}

/// Runs `work`, and calls `poll` each time that gpulife is about to look at a stop flag on this
/// thread. `poll` may set that flag, so a program can stop long work without a second thread.
///
/// Searches, collisions, `census_each` and `identify_each` do their work on other threads, and may not call `poll`.
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering};
///
/// static STOP: AtomicBool = AtomicBool::new(false);
/// let (gun, poll) = (gpulife::Pattern::open("gosper-gun")?, || STOP.store(true, Ordering::Relaxed));
/// assert!(gpulife::with_stop_flag_poll(poll, || gun.identify(u64::MAX, &STOP)).is_err());
/// # Ok::<(), gpulife::Error>(())
/// ```
pub fn with_stop_flag_poll<T>(poll: impl FnMut() + 'static, work: impl FnOnce() -> T) -> T {
    /// Puts the previous function back, even after a panic.
    struct Restorer(Poll);

    impl Drop for Restorer {
        fn drop(&mut self) {
            STOP_FLAG_POLL.set(self.0.take());
        }
    }

    let _restorer = Restorer(STOP_FLAG_POLL.replace(Some(Box::new(poll))));
    work()
}

/// Long work calls [`check`](Self::check) often, and gives up if that fails. The public API takes a
/// plain flag, which converts into this.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    stop_condition: &'a (dyn StopCondition + 'a),
    on_progress: &'a (dyn Fn(u64) + Sync),
}

/// A flag that another thread sets, or a function that says when to stop.
pub trait StopCondition: Sync {
    fn is_met(&self) -> bool;
}

impl StopCondition for AtomicBool {
    fn is_met(&self) -> bool {
        // The function is taken out while it runs, in case it starts more work.
        if let Some(mut poll) = STOP_FLAG_POLL.take() {
            poll();
            STOP_FLAG_POLL.set(Some(poll));
        }
        self.load(Ordering::Relaxed)
    }
}

impl<F: Fn() -> bool + Sync> StopCondition for F {
    fn is_met(&self) -> bool {
        self()
    }
}

/// `?` turns it into `Error::Cancelled`.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

impl<'a> Control<'a> {
    /// For work that nobody will cancel or watch.
    pub const NONE: Self = Self { stop_condition: &|| false, on_progress: &|_| {} };

    /// The same, but `on_progress` is told how much of the work is done.
    #[cfg(feature = "front-end")]
    pub fn with_progress(self, on_progress: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self { on_progress, ..self }
    }

    pub fn is_stopped(self) -> bool {
        self.stop_condition.is_met()
    }

    /// Fails if the work should stop.
    pub fn check(self) -> Result<(), Cancelled> {
        if self.is_stopped() { Err(Cancelled) } else { Ok(()) }
    }

    /// Like `check`, but in a browser it first lets other tasks run. The caller must hold no lock,
    /// and must not be inside a rayon job.
    pub fn yield_and_check(self) -> Result<(), Cancelled> {
        threads::share_time();
        self.check()
    }

    /// Reports how much is done, in the units that the work's documentation names.
    pub fn report_progress(self, done: u64) {
        (self.on_progress)(done);
    }
}

impl<'a, S: StopCondition> From<&'a S> for Control<'a> {
    fn from(stop_condition: &'a S) -> Self {
        Self { stop_condition, ..Self::NONE }
    }
}

/// A stream whose reads and writes fail once the work should stop.
pub struct CancellableStream<'a, T> {
    pub stream: T,
    pub control: Control<'a>,
}

impl<T> CancellableStream<'_, T> {
    fn check(&mut self) -> io::Result<&mut T> {
        // The error's kind must not be `Interrupted`, since callers try again after that.
        self.control.check().map_err(io::Error::other)?;
        Ok(&mut self.stream)
    }
}

impl<T: Read> Read for CancellableStream<'_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.check()?.read(buffer)
    }
}

impl<T: Write> Write for CancellableStream<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.check()?.flush()
    }
}
