//! Time. A browser has no `std::time::Instant`, so every other module takes its clock from here.

pub use std::time::{Duration, Instant};

pub use cpu_time::ThreadTime;
