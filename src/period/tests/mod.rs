mod cycles;
mod growing;
mod identifying;
mod settling;
mod tori;

use std::sync::atomic::AtomicBool;

static KEEP_GOING: AtomicBool = AtomicBool::new(false);
