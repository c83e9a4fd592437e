//! What this project's own binary and benchmarks need. It is not part of the public API.

use std::sync::Arc;

use crate::backend::cpu::simd::SimdLevel;
#[cfg(feature = "cli")]
pub use crate::cli::main;
use crate::geometry::key::{Seed, soup_threshold};
use crate::geometry::tile::TILE;
pub use crate::render::view::Offscreen;
use crate::universe::shards::{ShardedUniverse, ThreadTeam};
use crate::universe::{Edit, Universe};
use crate::{Board, Edge, Engine, Rect, Result, Rule, Size};

/// Turns off sleeping, allocation and scans for activity, to measure what they cost.
pub fn never_sleep(board: &mut Board) {
    board.never_sleep();
}

/// Splits a torus between two shards on `engine`, each with `rim_tiles` tiles of soup in its rim and no
/// cells elsewhere. Returns a function that exchanges their rims.
pub fn rim_exchange(engine: &Engine, rim_tiles: u32) -> Result<impl FnMut() -> Result<()> + use<>> {
    let side = rim_tiles / 2 * TILE;
    let (size, device) = (Size::new(2 * side, side)?, engine.single_device()?);
    let team = Arc::new(ThreadTeam::new(&[device.clone(), device]));
    let mut universe = ShardedUniverse::new(team, &[1, 1], size, Edge::Torus, Rule::default())?;
    for left in [0, side - TILE, side, 2 * side - TILE] {
        let area = Rect { width: TILE.into(), ..size.rect().moved(left.into(), 0) };
        universe.edit(Edit::Soup { area, seed: Seed::new(1), threshold: soup_threshold(0.5) })?;
    }
    Ok(move || universe.exchange_rims(0, 1).and_then(|()| universe.finish()))
}

/// The CPU engine with each set of vector instructions that this processor has, from the best down.
pub fn cpu_engines() -> Vec<(&'static str, Engine)> {
    SimdLevel::all().into_iter().map(|it| (it.name, Engine::on_cpu(it.level))).collect()
}
