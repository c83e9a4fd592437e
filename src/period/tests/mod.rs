mod cycles;
mod identifying;

use std::sync::atomic::AtomicBool;

static KEEP_GOING: AtomicBool = AtomicBool::new(false);
