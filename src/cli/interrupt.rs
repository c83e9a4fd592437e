//! Ctrl+C and SIGTERM. SIGHUP is left alone, so that `nohup` works.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::low_level;

use crate::platform::cancel::SIGNALLED;
use crate::platform::clock::{Duration, Instant};
use crate::platform::threads;

pub const EXIT_CODE: u8 = 130;

/// After a signal, work that has nothing to save gets this long to stop in good order.
const GRACE_PERIOD: Duration = Duration::from_millis(700);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

static EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);

/// From now on a signal exits at once, with the code for an interruption.
#[cfg(unix)]
pub fn listen() -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::flag;

    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, EXIT_CODE.into(), EXITS_AT_ONCE.clone())?;
        flag::register(signal, SIGNALLED.clone())?;
    }
    // Passing `ulimit -f` would kill the process. With a handler, it only fails the write.
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Windows tells of Ctrl+C through the console. The signals that its C library makes of that lose their
/// handler each time, and crash under Wine.
#[cfg(windows)]
pub fn listen() -> anyhow::Result<()> {
    use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};

    extern "system" fn on_event(event: u32) -> i32 {
        if event == CTRL_C_EVENT {
            if EXITS_AT_ONCE.load(Ordering::Relaxed) {
                low_level::exit(EXIT_CODE.into());
            }
            SIGNALLED.store(true, Ordering::Relaxed);
        }
        (event == CTRL_C_EVENT).into()
    }

    // SAFETY: the handler is a plain function, so it lasts as long as the process.
    let is_set = unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } != 0;
    if is_set { Ok(()) } else { Err(std::io::Error::last_os_error().into()) }
}

/// From now on a signal sets this flag. Unless there is work to save, the process is ended if it is
/// still running a moment later, whatever it is doing.
pub fn stop_flag() -> &'static AtomicBool {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| drop(threads::spawn(exit_after_grace)));
    EXITS_AT_ONCE.store(false, Ordering::Relaxed);
    &SIGNALLED
}

/// While there is work to save, no signal ends the process: an impatient second Ctrl+C must not lose
/// a night's work.
pub fn set_work_to_save(has_work: bool) {
    HAS_WORK_TO_SAVE.store(has_work, Ordering::Relaxed);
    stop_flag();
}

fn exit_after_grace() {
    let mut grace_start = Instant::now();
    while grace_start.elapsed() < GRACE_PERIOD {
        threads::sleep(POLL_INTERVAL);
        if !SIGNALLED.load(Ordering::Relaxed) || HAS_WORK_TO_SAVE.load(Ordering::Relaxed) {
            grace_start = Instant::now();
        }
    }
    log::error!("interrupted");
    low_level::exit(EXIT_CODE.into());
}
