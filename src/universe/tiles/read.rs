//! Reading cells back from the backend, a few megabytes at a time.

use super::TileUniverse;
use super::set::{MAX_TILES_PER_TRANSFER, cells_of, clip};
use crate::backend::{Placed, Slot};
use crate::geometry::tile::{Row, TileRows};
use crate::{Cells, Rect, Result};

/// A row of more than `MAX_TILES_PER_TRANSFER` tiles is read in several bands, but at most this many. Each
/// band reads every tile of the row again, so more bands would cost much time and save little
/// memory.
const MAX_BANDS_PER_ROW: usize = 16;

impl TileUniverse {
    /// The live cells in `area`, in bands of whole rows from the top down.
    pub(super) fn read_by_rows(&self, area: Rect) -> impl Iterator<Item = Result<Cells>> {
        self.tile_groups(area).into_iter().flat_map(move |tiles| {
            bands_of(&tiles, area).into_iter().map(move |band| self.read_part(&tiles, band))
        })
    }

    /// The live cells in `area`, a few megabytes at a time. On a very wide board this is quicker
    /// than `read_by_rows`, but the cells do not come in reading order.
    pub(super) fn read_by_tiles(&self, area: Rect) -> impl Iterator<Item = Result<Cells>> {
        self.tile_groups(area).into_iter().flat_map(move |tiles| {
            (0..tiles.len()).step_by(MAX_TILES_PER_TRANSFER).map(move |first| {
                self.read_part(&tiles[first..tiles.len().min(first + MAX_TILES_PER_TRANSFER)], area)
            })
        })
    }

    /// Compares cell for cell with a board of the same size, a few tiles at a time.
    pub(super) fn has_same_tiles(&self, other: &Self) -> Result<bool> {
        let corner = |tile: &Placed| (tile.y, tile.x);
        let mut tiles: Vec<Placed> = self.tiles.all().chain(other.tiles.all()).collect();
        tiles.sort_unstable_by_key(corner);
        tiles.dedup_by_key(|tile| corner(tile));
        for tiles in tiles.chunks(MAX_TILES_PER_TRANSFER) {
            if self.read_tiles(tiles)? != other.read_tiles(tiles)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The tiles that touch `area`, in reading order, in groups of whole rows. Only a group of one
    /// row has more than `MAX_TILES_PER_TRANSFER`.
    pub(super) fn tile_groups(&self, area: Rect) -> Vec<Vec<Placed>> {
        let tiles = self.in_reading_order(area);
        let mut groups: Vec<Vec<Placed>> = Vec::new();
        for row in tiles.chunk_by(|a, b| a.y == b.y) {
            match groups.last_mut() {
                Some(group) if group.len() + row.len() <= MAX_TILES_PER_TRANSFER => {
                    group.extend(row)
                }
                _ => groups.push(row.to_vec()),
            }
        }
        groups
    }

    /// The cells of `tiles` that lie in `area`. The tiles all touch it, and are in reading order.
    pub(super) fn read_part(&self, tiles: &[Placed], area: Rect) -> Result<Cells> {
        let mut parts = Vec::with_capacity(tiles.len());
        for tiles in tiles.chunks(MAX_TILES_PER_TRANSFER) {
            let contents = self.read_tiles(tiles)?;
            let contents = tiles.iter().zip(contents.chunks(self.tiles.planes));
            parts.extend(contents.map(|(&tile, planes)| clip(tile, planes, area)));
        }
        cells_of(&parts, area)
    }

    /// Reads all the planes of this board's tiles at the positions of `tiles`. Their slots are
    /// ignored, so they may come from another board. A missing tile reads as empty.
    pub(super) fn read_tiles(&self, tiles: &[Placed]) -> Result<Vec<TileRows>> {
        let slot =
            |tile: &Placed| self.tiles.slot(self.tiles.grid.key_at(tile.x.into(), tile.y.into()));
        let mut present: Vec<(Slot, usize)> =
            tiles.iter().zip(0..).filter_map(|(tile, index)| Some((slot(tile)?, index))).collect();
        present.sort_unstable();
        let planes = self.tiles.planes;
        let mut contents = vec![[Row::default(); _]; tiles.len() * planes];
        for present in present.chunks(MAX_TILES_PER_TRANSFER / planes) {
            let slots: Vec<Slot> = present.iter().map(|&(slot, _)| slot).collect();
            let read = self.tiles.backend.read(&self.tiles.with_planes(&slots))?;
            for (&(_, index), rows) in present.iter().zip(read.chunks(planes)) {
                contents[index * planes..][..planes].copy_from_slice(rows);
            }
        }
        Ok(contents)
    }
}

/// Cuts the part of `area` that a group of tiles holds into bands that are small enough to read.
fn bands_of(tiles: &[Placed], area: Rect) -> Vec<Rect> {
    let top = area.y.max(tiles[0].rect().y);
    let bottom = area.bottom().min(tiles[tiles.len() - 1].rect().bottom());
    let count = tiles.len().div_ceil(MAX_TILES_PER_TRANSFER).min(MAX_BANDS_PER_ROW);
    let height = ((bottom - top) as usize).div_ceil(count);
    let band = |y: i64| Rect { y, height: (height as i64).min(bottom - y) as u64, ..area };
    (top..bottom).step_by(height).map(band).collect()
}
