//! The clocks. `std::time::Instant` does not work in a browser, so every other module imports its
//! clock from here.

pub use std::time::{Duration, Instant, SystemTime};

pub use cpu_time::ThreadTime;
