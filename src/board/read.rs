//! Asking a board what is on it.

use super::Board;
use crate::backend::{Placed, Slot, Tally};
use crate::pattern::CellsBuilder;
use crate::tile::{self, HALO, Row, TileRows};
use crate::{Cells, Rect, Result};

/// Keeps each read-back to a few megabytes.
const TILES_AT_ONCE: usize = 512;

/// A whole board in a few numbers, worked out where the cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many cells are alive.
    pub population: u64,
    /// The smallest rectangle round them, or `None` if there are none.
    pub bounds: Option<Rect>,
    /// A fingerprint of the live cells' positions, and of nothing else. It is 0 for an empty board.
    pub hash: u64,
}

impl Board {
    /// The population, bounds and hash.
    pub fn summary(&self) -> Result<Summary> {
        let Tally { population, bounds, hash } = self.tally(true)?;
        Ok(Summary { population, bounds, hash })
    }

    /// How many cells are alive. It is several times quicker than [`summary`](Self::summary).
    pub fn population(&self) -> Result<u64> {
        Ok(self.tally(false)?.population)
    }

    /// The live cells in `area`.
    pub fn read(&self, area: Rect) -> Result<Cells> {
        let mut builder = CellsBuilder::default();
        for band in self.tile_bands(area) {
            self.read_band(&band, area, &mut builder)?;
        }
        builder.finish()
    }

    /// The population and bounds, without the cost of the hash.
    pub(crate) fn census(&self) -> Result<(u64, Option<Rect>)> {
        self.tally(false).map(|tally| (tally.population, tally.bounds))
    }

    /// The live cells in `area`, a few rows of tiles at a time from the top.
    pub(crate) fn bands(&self, area: Rect) -> impl Iterator<Item = Result<Cells>> {
        self.tile_bands(area).into_iter().map(move |band| {
            let mut builder = CellsBuilder::default();
            self.read_band(&band, area, &mut builder)?;
            builder.finish()
        })
    }

    /// Compares cell for cell with a board of the same size, a few tiles at a time.
    pub(crate) fn has_same_cells(&self, other: &Self) -> Result<bool> {
        let corner = |tile: &Placed| (tile.y, tile.x);
        let mut tiles: Vec<Placed> = self.tiles.all().chain(other.tiles.all()).collect();
        tiles.sort_unstable_by_key(corner);
        tiles.dedup_by_key(|tile| corner(tile));
        for tiles in tiles.chunks(TILES_AT_ONCE) {
            if self.read_tiles(tiles)? != other.read_tiles(tiles)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Each GPU buffer of current cells that holds part of `area`, with the tiles that do.
    #[cfg(feature = "app")]
    pub(crate) fn buffers_holding(&self, area: Rect) -> Vec<(&wgpu::Buffer, Vec<Placed>)> {
        let visible = area.intersection(self.size.rect()).zip(self.tiles.backend.as_gpu());
        visible.map(|(area, gpu)| gpu.buffers_holding(&self.tiles.within(area))).unwrap_or_default()
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        self.tiles.backend.tally(&self.tiles.all().collect::<Vec<_>>(), with_hash)
    }

    /// The tiles that touch `area`, in reading order, in groups of whole rows.
    fn tile_bands(&self, area: Rect) -> Vec<Vec<Placed>> {
        let mut tiles = area
            .intersection(self.size.rect())
            .map(|area| self.tiles.within(area))
            .unwrap_or_default();
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        let mut bands: Vec<Vec<Placed>> = Vec::new();
        for row in tiles.chunk_by(|a, b| a.y == b.y) {
            match bands.last_mut() {
                Some(band) if band.len() + row.len() <= TILES_AT_ONCE => band.extend(row),
                _ => bands.push(row.to_vec()),
            }
        }
        bands
    }

    fn read_band(&self, band: &[Placed], area: Rect, builder: &mut CellsBuilder) -> Result<()> {
        let contents = self.read_tiles(band)?;
        let parts = band
            .iter()
            .zip(&contents)
            .map(|(tile, rows)| (tile, rows, tile::span(tile.part_in(area)[0].clone())));
        for row_of_tiles in parts.collect::<Vec<_>>().chunk_by(|a, b| a.0.y == b.0.y) {
            let [_, lines] = row_of_tiles[0].0.part_in(area);
            for y in lines {
                for (tile, rows, mask) in
                    row_of_tiles.iter().filter(|(_, rows, _)| rows[y as usize] != Row::default())
                {
                    let plain = tile::gather(std::array::from_fn(|word| {
                        rows[y as usize][word] & mask[word]
                    }));
                    for (x, word) in (i64::from(tile.x) - i64::from(HALO)..).step_by(64).zip(plain)
                    {
                        builder.add_word(x, i64::from(tile.y) + i64::from(y), word)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// This board's cells where `tiles` lie. Their slots may be another board's.
    fn read_tiles(&self, tiles: &[Placed]) -> Result<Vec<TileRows>> {
        let slot =
            |tile: &Placed| self.tiles.slot(self.tiles.grid.key_at(tile.x.into(), tile.y.into()));
        let mut present: Vec<(Slot, usize)> =
            tiles.iter().zip(0..).filter_map(|(tile, index)| Some((slot(tile)?, index))).collect();
        present.sort_unstable();
        let mut contents = vec![[Row::default(); _]; tiles.len()];
        for present in present.chunks(TILES_AT_ONCE) {
            let slots: Vec<Slot> = present.iter().map(|&(slot, _)| slot).collect();
            for (&(_, index), rows) in present.iter().zip(&self.tiles.backend.read(&slots)?) {
                contents[index] = *rows;
            }
        }
        Ok(contents)
    }
}
