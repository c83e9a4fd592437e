//! A board in rectangles, each on a device of its own, in this process or in many.
//!
//! A shard keeps a copy of the tiles round it, its rim, and runs alone until that has gone stale.
//! A leader gives the orders, and holds no cells. Rims go straight from worker to worker.

pub mod bands;
mod layout;
