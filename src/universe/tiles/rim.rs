//! Copies out the tiles that other shards need, and replaces this shard's *rim*, which is its copy of
//! their cells.
//!
//! A GPU would stand idle while the tiles travel. So a shard whose tiles are all awake starts its next
//! pass at once, with the old rim. That *early pass* is right for all the inner tiles. When the new rim
//! is in place, the pass is repeated only for the rim and the tiles next to it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::set::MAX_TILES_PER_TRANSFER;
use super::{Key, TileUniverse};
use crate::backend::raw::RawPlanes;
use crate::backend::{Brush, NO_TILE, Passes, Pending, Placed};
use crate::{Rect, Result};

/// Some of one shard's tiles, on their way to the rim of another.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct RimTiles {
    keys: Vec<Key>,
    /// The planes of each tile in turn.
    planes: RawPlanes,
}

impl TileUniverse {
    /// Starts to copy out the tiles that touch `area`, a few megabytes at a time. It takes the
    /// memory for them from `spares`, as long as those last.
    pub fn read_for_rim(
        &self,
        area: Rect,
        spares: &mut Vec<RimTiles>,
    ) -> Result<Vec<Pending<RimTiles>>> {
        let planes = self.tiles.planes;
        let start = |tiles: &[Placed]| -> Result<Pending<RimTiles>> {
            let keys = tiles.iter().map(|tile| self.tiles.key(tile.slot)).collect();
            let planes_of = |&tile: &Placed| (0..planes).map(move |plane| tile.in_plane(plane));
            let wanted = Vec::from_iter(tiles.iter().flat_map(planes_of));
            let spare = spares.pop().map(|it| it.planes).unwrap_or_default();
            let wait = self.tiles.backend.read_raw(&wanted, spare)?;
            Ok(Box::new(|| Ok(RimTiles { keys, planes: wait()? })))
        };
        self.tiles.within(area).chunks(MAX_TILES_PER_TRANSFER / planes).map(start).collect()
    }

    /// Starts the early pass, if the shard and its backend can, and returns whether it did. The next
    /// step completes it, unless that step begins with another pass or an edit comes first.
    pub fn start_early_pass(&mut self, from: u64, max_generations: u64) -> Result<bool> {
        let generations = max_generations.min(self.tiles.max_pass_length()) as u32;
        let pass =
            Passes { pass_count: 1, generations_per_pass: generations, first_generation: from };
        let has_started = self.schedule.allows_early_pass(&self.tiles, generations)
            && self.tiles.backend.start_early_pass(pass)?;
        if has_started {
            let near_rim =
                self.rim_tiles().into_iter().flat_map(|tile| self.tiles.job(tile.slot).slots);
            let near_rim = BTreeSet::from_iter(near_rim.filter(|&slot| slot != NO_TILE));
            let outdated = near_rim.into_iter().map(|slot| self.tiles.job(slot)).collect();
            self.schedule.note_early_pass(pass, outdated);
        }
        Ok(has_started)
    }

    /// Replaces the whole rim by the tiles that have `arrived`. If this fails, the shard's own cells
    /// are unchanged.
    pub fn replace_rim(&mut self, arrived: &[RimTiles]) -> Result<()> {
        self.add_tiles_with_life(arrived)?;
        arrived.iter().try_for_each(|tiles| self.write_rim_tiles(tiles))?;
        // A tile that its owner did not send is empty.
        let sent = FxHashSet::from_iter(arrived.iter().flat_map(|tiles| &tiles.keys));
        let mut unsent = self.rim_tiles();
        unsent.retain(|tile| !sent.contains(&self.tiles.key(tile.slot)));
        self.paint_parts(&unsent, self.tiles.grid.board(), Brush::Clear)
    }

    fn rim_tiles(&self) -> Vec<Placed> {
        let grid = self.tiles.grid;
        let sides = grid.held_areas().flat_map(|area| area.without(grid.own));
        sides.flat_map(|side| self.tiles.within(side)).collect()
    }

    fn add_tiles_with_life(&mut self, arrived: &[RimTiles]) -> Result<()> {
        let mut missing = Vec::new();
        for RimTiles { keys, planes } in arrived {
            for (&key, cells) in keys.iter().zip(planes.cells().iter().step_by(self.tiles.planes)) {
                if self.tiles.slot(key).is_none() && cells.iter().any(|&words| words != [0; 4]) {
                    missing.push(key);
                }
            }
        }
        missing.sort_unstable();
        self.tiles.add(&missing)
    }

    /// Writes those of the tiles that this shard has allocated.
    fn write_rim_tiles(&mut self, RimTiles { keys, planes: raw }: &RimTiles) -> Result<()> {
        let (planes, mut places) = (self.tiles.planes, Vec::new());
        for (index, &key) in keys.iter().enumerate() {
            let Some(slot) = self.tiles.slot(key) else { continue };
            let tile = self.tiles.grid.placed(key, slot);
            self.schedule.note_new_rim_tile(tile);
            places.extend((0..planes).map(|plane| (index * planes + plane, tile.in_plane(plane))));
        }
        places.sort_unstable_by_key(|(_, plane)| plane.slot);
        if places.is_empty() { Ok(()) } else { self.tiles.backend.write_raw(raw, &places) }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::Edge;
    use crate::backend::gpu::GpuSetup;
    use crate::geometry::key::{Seed, soup_threshold};
    use crate::geometry::tile::TILE;
    use crate::testing::{gpu_as_hardware, rule, size};
    use crate::universe::tiles::{Device, Grid};
    use crate::universe::{Edit, Universe};

    /// One shard of three by three tiles takes its rims from an unsplit copy of the board. Under these
    /// rules, the old rim is wrong right up to the shard's own cells.
    #[test]
    fn an_early_pass_is_completed_or_dropped_and_never_changes_the_cells() {
        let grid = Grid::new(size(6 * TILE, 6 * TILE), Edge::Torus);
        let own = Rect { width: 3 * u64::from(TILE), height: 3 * u64::from(TILE), ..grid.board() };
        let patch = Rect { width: 9, height: 9, ..own.moved(300, 300) };
        let soup = |area| Edit::Soup { area, seed: Seed::new(1), threshold: soup_threshold(0.3) };
        let in_banks = GpuSetup { tiles_per_bank: 20, ..gpu_as_hardware() };
        for (setup, rule) in [(gpu_as_hardware(), rule("B2/S")), (in_banks, rule("/2/3"))] {
            let shard_grid = grid.of_shard(own, TILE);
            let mut whole = Device::cpu(Level::new()).universe(grid, Edge::Torus, rule).unwrap();
            let mut shard = Device::gpu(setup).universe(shard_grid, Edge::Torus, rule).unwrap();
            for universe in [&mut whole, &mut shard] {
                universe.edit(soup(grid.board())).unwrap();
            }
            // The first two rounds have no plan that was made after a pass.
            let rounds =
                [(240, false), (240, false), (240, false), (3, false), (240, false), (8, true)];
            let mut from = 0;
            for (round, (generations, is_edited)) in rounds.into_iter().enumerate() {
                assert_eq!(shard.start_early_pass(from, 240).unwrap(), round >= 2, "{round}");
                let sides = shard_grid.held_areas().flat_map(|area| area.without(own));
                let reads =
                    sides.flat_map(|side| whole.read_for_rim(side, &mut Vec::new()).unwrap());
                shard.replace_rim(&Vec::from_iter(reads.map(|wait| wait().unwrap()))).unwrap();
                for universe in [&mut whole, &mut shard] {
                    if is_edited {
                        universe.edit(soup(patch)).unwrap();
                    }
                    universe.advance_fully(from..from + generations, || Ok(())).unwrap();
                }
                let [expected, actual] = [&whole, &shard].map(|it| it.export(own).unwrap().tiles);
                assert!(expected == actual, "{rule}, round {round}");
                from += generations;
            }
        }
    }
}
