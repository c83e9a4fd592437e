//! The clocks in a browser. It cannot measure one thread's processor time, so `ThreadTime` is the
//! ordinary clock.

pub use web_time::{Duration, Instant, Instant as ThreadTime, SystemTime};
