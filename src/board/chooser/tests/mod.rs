//! Tests of the choice of engine.

mod real_engines;
mod simulated;
