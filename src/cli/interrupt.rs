//! Ctrl+C and SIGTERM. SIGHUP is left alone, so that `nohup` works.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub const EXIT_CODE: u8 = 130;

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAS_NOTHING_TO_SAVE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// From now on a signal exits at once, with the code for an interruption.
pub fn listen() -> anyhow::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, EXIT_CODE.into(), HAS_NOTHING_TO_SAVE.clone())?;
        flag::register(signal, STOP.clone())?;
    }
    // Passing `ulimit -f` would kill the process. With a handler, it only fails the write.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// From now on a signal only sets this flag, so that the run can stop and save. A second one does
/// no more: an impatient Ctrl+C must not lose a night's work.
pub fn stop_flag() -> &'static AtomicBool {
    HAS_NOTHING_TO_SAVE.store(false, Ordering::Relaxed);
    &STOP
}
