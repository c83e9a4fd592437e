//! Groups nearby awake tiles into `Region`s, for a wide rule (Larger than Life). Such a rule may
//! count cells far beyond a tile's halo, so the backend gathers the surrounding cells once for a
//! whole region.

use std::collections::BTreeMap;

use super::store::Tiles;
use crate::Rect;
use crate::backend::{Placed, Region, Slot};

pub fn of(tiles: &Tiles, awake: &[Slot]) -> Vec<Region> {
    // A wider range means a wider margin to read, so more tiles should share that cost.
    let side = (4 + tiles.range / 64).min(8);
    let mut groups: BTreeMap<_, Vec<Placed>> = BTreeMap::new();
    for &slot in awake {
        let key = tiles.key(slot);
        let group = groups.entry((key.row / side, key.column / side)).or_default();
        group.push(tiles.grid.placed(key, slot));
    }
    groups.into_values().map(|targets| region(tiles, targets)).collect()
}

fn region(tiles: &Tiles, targets: Vec<Placed>) -> Region {
    let bounds = targets.iter().map(Placed::rect).reduce(Rect::union).unwrap_or_default();
    let (area, board) = (bounds.grown(tiles.range.into()), tiles.grid.board());
    let from_corner = |tile: Placed, corner: Rect| {
        let place = tile.rect().moved(-corner.x, -corner.y);
        Placed { x: place.x as i32, y: place.y as i32, ..tile }
    };
    // A torus is at least as wide as the range, so the area wraps round at most once each way.
    let wrap_counts = if tiles.grid.wraps() { -1..=1 } else { 0..=0 };
    let mut sources = Vec::new();
    for down in wrap_counts.clone() {
        for across in wrap_counts.clone() {
            let area = area.moved(across * board.width as i64, down * board.height as i64);
            let touching = area.intersection(board).into_iter().flat_map(|part| tiles.within(part));
            sources.extend(touching.map(|tile| from_corner(tile, area)));
        }
    }
    let mut targets = Vec::from_iter(targets.into_iter().map(|tile| from_corner(tile, area)));
    for tiles in [&mut sources, &mut targets] {
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
    }
    Region { width: area.width as u32, height: area.height as u32, sources, targets }
}
