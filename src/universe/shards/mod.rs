//! Splits a board into rectangles, called *shards*, so that several devices can step it. The devices
//! may be in this process, or in the processes of an MPI job.
//!
//! This is halo exchange with a deep halo. Each shard keeps a copy of the cells round it, its *rim*.
//! Each generation makes the outermost valid ring of the rim stale, so the shard can run alone for as
//! many generations as the rim is deep. Then the shards send each other fresh rims.
//!
//! A *leader*, which holds no cells, sends *orders* to one *worker* for each device. A `Team` carries
//! the orders and the replies. Rims go straight from worker to worker.

pub mod bands;
mod layout;
mod leader;
#[cfg(feature = "mpi")]
pub mod mpi_team;
mod orders;
#[cfg(feature = "mpi")]
pub mod rank;
mod speed;
mod team;
mod worker;

use crate::geometry::tile::TILE;
use crate::{Result, Rule};
pub use leader::ShardedUniverse;
use orders::{Order, unwrap_reply};
pub use team::{Team, ThreadTeam};

/// The depth of a shard's rim, in cells. A rim takes whole tiles, so a shallower one would save
/// nothing. A deeper one would be exchanged less often, but it would be larger in proportion, and
/// cost more to step.
fn rim_depth(rule: Rule) -> u32 {
    TILE.max(rule.range())
}

/// Each worker's speed, in thousandths of the fastest. All are timed at once, so that workers which
/// share a device get only their share of its speed.
pub fn measure_speeds(team: &dyn Team) -> Result<Vec<u32>> {
    let speeds = speed::compare(|| {
        let orders = (0..team.size()).map(|worker| (worker, Order::MeasureSpeed)).collect();
        team.ask(0, orders).into_iter().map(|reply| reply.map(unwrap_reply!(Number))).collect()
    })?;
    log::info!("the shards' speeds, in thousandths of the fastest: {speeds:?}");
    Ok(speeds)
}
