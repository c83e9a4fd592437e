//! Carries a board over to another engine.

use super::read::TILES_AT_ONCE;
use super::{Board, Engine};
use crate::Result;
use crate::backend::{Brush, Patch, Placed, Slot};
use crate::tile::TileRows;
use crate::universe::tiles::grid::Key;

impl Board {
    /// If it fails, the board is still whole on its old engine.
    pub(crate) fn move_to(&mut self, engine: &Engine) -> Result<()> {
        *self = self.copy_on(engine)?;
        Ok(())
    }

    pub(super) fn copy_on(&self, engine: &Engine) -> Result<Self> {
        let mut moved = Self::new(engine, self.size, self.edge, self.rule)?;
        let tiles: Vec<Placed> = self.tiles.all().collect();
        // Tiles in reading order have few neighbours in other banks.
        let mut keys: Vec<Key> = tiles.iter().map(|tile| self.tiles.key(tile.slot)).collect();
        keys.sort_unstable();
        moved.tiles.add(&keys)?;
        for tiles in tiles.chunks(TILES_AT_ONCE) {
            let patch = |(old, rows): (&Placed, TileRows)| {
                let slot = moved.tiles.slot(self.tiles.key(old.slot)).expect("the tile was added");
                let cells = rows[..old.height as usize].to_vec();
                Patch {
                    tile: Placed { slot, ..*old },
                    columns: 0..old.width,
                    rows: 0..old.height,
                    cells,
                }
            };
            let slots: Vec<Slot> = tiles.iter().map(|tile| tile.slot).collect();
            let patches = tiles.iter().zip(self.tiles.backend.read(&slots)?).map(patch).collect();
            moved.paint(patches, Brush::Set)?;
        }
        moved.finish()?;
        Ok(Self { generation: self.generation, cell_updates: self.cell_updates, ..moved })
    }
}
