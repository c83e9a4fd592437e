//! Time. A browser has no clock for one thread, so that is the ordinary one.

pub use web_time::{Duration, Instant, Instant as ThreadTime};
