//! Runs the library's calls for Python. They release the GIL, stop on Ctrl+C, and turn errors into
//! exceptions.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{OnceLock, mpsc};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use gpulife::{Error, Result};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How often to check for a signal. A check takes the GIL, which another thread may hold for some
/// milliseconds.
const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub fn to_python_error(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Io(error) => error.into(),
        error @ Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        error @ (Error::NoAdapter(_) | Error::Gpu(_) | Error::BoardLost { .. }) => {
            PyRuntimeError::new_err(error.to_string())
        }
        error => PyValueError::new_err(error.to_string()),
    }
}

/// Runs `work` without the GIL.
pub fn without_gil<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    check_not_forked()?;
    let result = py.detach(work);
    // Logging a notice runs Python code, so a signal's handler may have raised an exception there.
    PyErr::take(py).map_or(result.map_err(to_python_error), Err)
}

/// Runs `work` without the GIL, and gives it a flag that is set if a signal's handler raises an
/// exception. Signals are checked when the work looks at that flag on this thread.
pub fn run_interruptibly<T: Send>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send,
) -> PyResult<T> {
    let mut exception = None;
    let result = without_gil(py, || {
        let watcher = Rc::new(SignalWatcher::new());
        let poller = watcher.clone();
        let result = gpulife::with_stop_flag_poll(move || poller.poll(), || work(&watcher.stop));
        exception = watcher.exception.take();
        result
    });
    exception.map_or(result, Err)
}

/// Like `run_interruptibly`, for `work` that may wait long for other threads. It runs on a new thread
/// while this one checks for signals, because Python handles them only on its main thread.
pub fn run_interruptibly_on_thread<T: Send>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send,
) -> PyResult<T> {
    let mut exception = None;
    let result = without_gil(py, || {
        let watcher = SignalWatcher::new();
        let result = thread::scope(|scope| {
            let ((running, ended), stop) = (mpsc::channel::<()>(), &watcher.stop);
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work(stop)
            })?;
            while ended.recv_timeout(SIGNAL_CHECK_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout)
            {
                watcher.poll();
            }
            worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        });
        exception = watcher.exception.take();
        result
    });
    exception.map_or(result, Err)
}

/// Runs Python's signal handlers now and then, and sets `stop` if one raises an exception.
struct SignalWatcher {
    stop: AtomicBool,
    exception: Cell<Option<PyErr>>,
    last_check: Cell<Instant>,
}

impl SignalWatcher {
    fn new() -> Self {
        Self { stop: false.into(), exception: Cell::new(None), last_check: Instant::now().into() }
    }

    fn poll(&self) {
        if !self.stop.load(Ordering::Relaxed)
            && self.last_check.get().elapsed() >= SIGNAL_CHECK_INTERVAL
        {
            let raised = Python::attach(|py| PyErr::take(py).or_else(|| py.check_signals().err()));
            self.stop.store(raised.is_some(), Ordering::Relaxed);
            self.exception.set(raised);
            self.last_check.set(Instant::now());
        }
    }
}

/// Fails in a fork of a process that has used gpulife. The fork lacks its parent's worker threads,
/// and would wait for them for ever.
fn check_not_forked() -> PyResult<()> {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    if *FIRST_PROCESS.get_or_init(process::id) == process::id() {
        return Ok(());
    }
    Err(PyRuntimeError::new_err(
        "gpulife cannot run in a fork of a process that has used it; \
         use multiprocessing.get_context(\"spawn\")",
    ))
}
