//! The clocks. `std::time::Instant` does not work in a browser, so every other module imports its
//! clock from here.

#[cfg(feature = "workbench")]
pub use std::time::SystemTime;
pub use std::time::{Duration, Instant};

pub use cpu_time::ThreadTime;
