//! A board in rectangles, each on a device of its own, in this process or in many.
//!
//! A shard keeps a copy of the tiles round it, its rim, and runs alone until that has gone stale.
//! A leader gives the orders, and holds no cells. Rims go straight from worker to worker.

pub mod bands;
mod layout;
mod orders;
mod speed;
mod team;
mod worker;

use crate::tile::TILE;

/// A rim takes whole tiles, so a shallower one saves nothing. A deeper one would be traded less
/// often but be larger by as much, and cost more to step.
const RIM_DEPTH: u32 = TILE;
