//! Copies out the tiles that other shards need, and replaces this shard's *rim*, which is its copy of
//! their cells.

use rustc_hash::FxHashSet;

use super::set::MAX_TILES_PER_TRANSFER;
use super::{Key, TileUniverse};
use crate::backend::raw::RawPlanes;
use crate::backend::{Brush, Pending, Placed};
use crate::{Rect, Result};

/// Some of one shard's tiles, on their way to the rim of another.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct RimTiles {
    keys: Vec<Key>,
    /// The planes of each tile in turn.
    planes: RawPlanes,
}

impl TileUniverse {
    /// Starts to copy out the tiles that touch `area`, a few megabytes at a time.
    pub fn read_for_rim(&self, area: Rect) -> Result<Vec<Pending<RimTiles>>> {
        let planes = self.tiles.planes;
        let start = |tiles: &[Placed]| -> Result<Pending<RimTiles>> {
            let keys = tiles.iter().map(|tile| self.tiles.key(tile.slot)).collect();
            let planes_of = |&tile: &Placed| (0..planes).map(move |plane| tile.in_plane(plane));
            let wait =
                self.tiles.backend.read_raw(&Vec::from_iter(tiles.iter().flat_map(planes_of)))?;
            Ok(Box::new(|| Ok(RimTiles { keys, planes: wait()? })))
        };
        self.tiles.within(area).chunks(MAX_TILES_PER_TRANSFER / planes).map(start).collect()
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
