//! Runs the library's calls for Python. They release the GIL, stop on Ctrl+C, and turn errors into
//! exceptions.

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

/// Runs `work` without the GIL, and gives it a stop flag and a function to call often. That
/// function sets the flag if a signal's handler has raised an exception.
pub fn with_signal_polling<T: Send>(
    py: Python,
    work: impl FnOnce(&AtomicBool, &mut dyn FnMut()) -> Result<T> + Send,
) -> PyResult<T> {
    let (stop, mut raised, mut last_check) = (AtomicBool::new(false), None, Instant::now());
    let mut poll = || {
        if raised.is_none() && last_check.elapsed() >= SIGNAL_CHECK_INTERVAL {
            raised = Python::attach(|py| PyErr::take(py).or_else(|| py.check_signals().err()));
            stop.store(raised.is_some(), Ordering::Relaxed);
            last_check = Instant::now();
        }
    };
    let result = without_gil(py, || work(&stop, &mut poll));
    raised.map_or(result, Err)
}

/// Like `with_signal_polling`, for `work` that watches a stop flag but has no callback to poll
/// from. The work runs on a new thread while this one polls, because Python handles signals only on
/// its main thread.
pub fn run_interruptibly<T: Send>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send,
) -> PyResult<T> {
    with_signal_polling(py, |stop, poll| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work(stop)
            })?;
            while ended.recv_timeout(SIGNAL_CHECK_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout)
            {
                poll();
            }
            worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    })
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
