//! Copies all the tiles of another `TileUniverse`, which may be on a different backend.

use super::TileUniverse;
use super::grid::Key;
use super::set::MAX_TILES_PER_TRANSFER;
use crate::Result;
use crate::backend::{Brush, Patch, Placed, Slot};
use crate::geometry::tile::TileRows;

impl TileUniverse {
    pub(super) fn copy_tiles_from(&mut self, other: &Self) -> Result<()> {
        let tiles: Vec<Placed> = other.tiles.all().collect();
        // Assign slots in reading order, so that on a GPU most neighbours share a bank of buffers.
        let mut keys: Vec<Key> = tiles.iter().map(|tile| other.tiles.key(tile.slot)).collect();
        keys.sort_unstable();
        self.tiles.add(&keys)?;
        let chunks_of =
            |plane| tiles.chunks(MAX_TILES_PER_TRANSFER).map(move |tiles| (plane, tiles));
        for (plane, tiles) in (0..self.tiles.planes).flat_map(chunks_of) {
            let patch = |(old, rows): (&Placed, TileRows)| {
                let slot = self.tiles.slot(other.tiles.key(old.slot)).expect("the tile was added");
                let cells = rows[..old.height as usize].to_vec();
                let tile = Placed { slot, ..*old };
                Patch { tile, columns: 0..tile.width, rows: 0..tile.height, cells }
            };
            let slots: Vec<Slot> = tiles.iter().map(|tile| tile.in_plane(plane).slot).collect();
            let patches = tiles.iter().zip(other.tiles.backend.read(&slots)?).map(patch).collect();
            self.paint(plane, patches, Brush::Set)?;
        }
        Ok(())
    }
}
