//! Runs work that calls a graphics driver, such as compiling, on threads that nothing waits for.
//!
//! On Unix, `exit` destroys a driver's global state while other threads still run, which would
//! crash such a thread. So there `exit` is made to wait for them. A program that does not want to
//! wait asks `is_running`, and ends with `_exit`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};

static THREADS: AtomicUsize = AtomicUsize::new(0);

/// Counts a thread in `THREADS` until it is dropped, even by a panic.
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        THREADS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Starts `work`, and returns the channel on which its result will come.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    #[cfg(unix)]
    make_exit_wait();
    THREADS.fetch_add(1, Ordering::SeqCst);
    let (running, (sender, receiver)) = (Running, mpsc::channel());
    // If no thread can be started, the sender is dropped, which the receiver sees.
    _ = std::thread::Builder::new().spawn(move || {
        let _running = running;
        // The sender goes first, as it may be the last owner of the result.
        let sender = sender;
        _ = sender.send(work());
    });
    receiver
}

pub fn is_running() -> bool {
    THREADS.load(Ordering::SeqCst) > 0
}

/// A browser can compile a kernel ahead of its use. wgpu has no way to do that here.
pub fn precompile(
    _: &wgpu::Device,
    _: impl FnOnce() -> String,
    _: (u32, u32),
) -> Result<(), String> {
    Ok(())
}

/// Exit handlers run last to first. The driver is loaded by now, so this one runs before its own.
#[cfg(unix)]
fn make_exit_wait() {
    static PROCESS: std::sync::OnceLock<u32> = std::sync::OnceLock::new();

    extern "C" fn wait() {
        // A forked child has this handler, but none of the threads.
        while is_running() && PROCESS.get() == Some(&std::process::id()) {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }

    // SAFETY: this is the signature of C's `atexit`, which takes any function that returns.
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
    }

    if PROCESS.set(std::process::id()).is_ok() {
        atexit(wait);
    }
}
