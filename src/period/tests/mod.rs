mod cycles;
mod identifying;
mod tori;

use std::sync::atomic::AtomicBool;

static KEEP_GOING: AtomicBool = AtomicBool::new(false);
