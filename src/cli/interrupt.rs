//! Handles Ctrl+C and SIGTERM. SIGHUP is left alone, so that `nohup` works.
//!
//! At first a signal exits the process at once. After `stop_flag` has been called, a signal only
//! asks the work to stop, and the process is ended if the work has not stopped within a grace
//! period. While there is work to save, the process waits for as long as saving takes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::low_level;

use crate::platform::clock::{Duration, Instant};
use crate::platform::control::{CTRL_C_PRESSED, Control};
use crate::platform::threads;

pub const EXIT_CODE: u8 = 130;

/// After a signal, work that has nothing to save gets this long to stop cleanly.
const GRACE_PERIOD: Duration = Duration::from_millis(700);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

static SIGNAL_EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);

/// Installs the signal handlers. From now on, a signal exits the process at once with `EXIT_CODE`.
#[cfg(unix)]
pub fn listen() -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::flag;

    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(
            signal,
            EXIT_CODE.into(),
            SIGNAL_EXITS_AT_ONCE.clone(),
        )?;
        flag::register(signal, CTRL_C_PRESSED.clone())?;
    }
    // Passing `ulimit -f` would kill the process. With a handler, it only fails the write.
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Installs a console handler for Ctrl+C. The C library on Windows can turn Ctrl+C into a signal,
/// but it resets the signal's handler each time, and crashes under Wine.
#[cfg(windows)]
pub fn listen() -> anyhow::Result<()> {
    use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};

    extern "system" fn on_event(event: u32) -> i32 {
        if event == CTRL_C_EVENT {
            if SIGNAL_EXITS_AT_ONCE.load(Ordering::Relaxed) {
                low_level::exit(EXIT_CODE.into());
            }
            CTRL_C_PRESSED.store(true, Ordering::Relaxed);
        }
        (event == CTRL_C_EVENT).into()
    }

    // SAFETY: the handler is a plain function, so it lasts as long as the process.
    let is_set = unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } != 0;
    if is_set { Ok(()) } else { Err(std::io::Error::last_os_error().into()) }
}

/// Returns a flag that a signal sets from now on, in place of exiting at once. If the process is
/// still running after `GRACE_PERIOD`, and has no work to save, it is ended whatever it is doing.
pub fn stop_flag() -> &'static AtomicBool {
    static START_GRACE_TIMER: Once = Once::new();
    START_GRACE_TIMER.call_once(|| drop(threads::spawn(exit_after_grace_period)));
    SIGNAL_EXITS_AT_ONCE.store(false, Ordering::Relaxed);
    &CTRL_C_PRESSED
}

/// Like `stop_flag`, for work that takes a `Control`.
pub fn signal_control() -> Control<'static> {
    stop_flag().into()
}

/// While there is work to save, no signal ends the process: an impatient second Ctrl+C must not lose
/// a night's work.
pub fn set_work_to_save(has_work: bool) {
    HAS_WORK_TO_SAVE.store(has_work, Ordering::Relaxed);
    stop_flag();
}

/// Runs on a thread of its own. It ends the process once `GRACE_PERIOD` has passed with a signal
/// pending and no work to save.
fn exit_after_grace_period() {
    let mut grace_start = Instant::now();
    while grace_start.elapsed() < GRACE_PERIOD {
        threads::sleep(POLL_INTERVAL);
        if !CTRL_C_PRESSED.load(Ordering::Relaxed) || HAS_WORK_TO_SAVE.load(Ordering::Relaxed) {
            grace_start = Instant::now();
        }
    }
    log::error!("interrupted");
    low_level::exit(EXIT_CODE.into());
}
