//! Checks that an engine gets every cell right, and measures its speed.

pub mod checks;
pub mod measure;
