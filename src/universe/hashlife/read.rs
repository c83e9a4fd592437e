//! Reads the tree's cells, and counts them in blocks for pictures.

use std::{iter, mem};

use super::footprint::NodeFootprint;
use super::leaf::CellFilter;
use super::measure::LEVEL_OF_TILE_SIZED_NODE;
use super::node::NodeId;
use super::tree::Tree;
use crate::backend::cpu::square::{Square, SquareRows};
use crate::geometry::Blocks;
use crate::pattern::CellsBuilder;
use crate::universe::BlockCounts;
use crate::{Cells, Rect, Result, invalid};

/// An area that touches more nodes than this is read in several pieces. A piece then takes at most
/// about 20 MB.
const MAX_NODES_READ_AT_ONCE: usize = 1 << 15;

/// The cells of an area are not listed if they would need more tiles than this. No tile engine has
/// the memory for so many, and listing them would take from many minutes to centuries.
const MAX_TILES_LISTED: u64 = 1 << 28;

/// The nodes with cells in one row of a level, from west to east.
type NodeRow = Vec<(NodeId, NodeFootprint)>;

impl Tree {
    /// Halves `area` until each piece is small enough, and reads the pieces in turn. `cuts_across`
    /// says whether to cut an area into top and bottom, or else into left and right.
    pub fn read_in_pieces(
        &self,
        area: Rect,
        cuts_across: fn(Rect) -> bool,
    ) -> impl Iterator<Item = Result<Cells>> {
        let (mut waiting, mut is_size_checked) = (vec![area], false);
        iter::from_fn(move || {
            loop {
                let area = waiting.pop()?;
                if self.touches_too_many_nodes(area) {
                    if !mem::replace(&mut is_size_checked, true) && self.is_too_large_to_list(area)
                    {
                        return Some(Err(invalid!(
                            "there are too many cells to list one by one; only .mc and .gpulife files, and pictures, can hold them"
                        )));
                    }
                    waiting.extend(split_in_half(area, cuts_across(area)).into_iter().rev());
                    continue;
                }
                let mut cells = CellsBuilder::default();
                let added = self
                    .leaf_rows(area)
                    .try_for_each(|row| self.add_leaves(&row, area, &mut cells));
                match added.and_then(|()| cells.finish()) {
                    Ok(cells) if cells.is_empty() => {}
                    cells => return Some(cells),
                }
            }
        })
    }

    /// Whether the cells in `area` would need more than `MAX_TILES_LISTED` tiles.
    fn is_too_large_to_list(&self, area: Rect) -> bool {
        if area.area() >> (2 * LEVEL_OF_TILE_SIZED_NODE) <= MAX_TILES_LISTED {
            return false;
        }
        let measures = self.measure_with_cache(CellFilter::OCCUPIED).1;
        let mut tiles = 0;
        self.walk(self.root, self.footprint, area, &mut |node, footprint| {
            if footprint.level <= LEVEL_OF_TILE_SIZED_NODE {
                tiles += 1;
            } else if area.contains(footprint.rect()) {
                tiles += measures.occupied_tiles(node);
            } else {
                return tiles <= MAX_TILES_LISTED;
            }
            false
        });
        tiles > MAX_TILES_LISTED
    }

    /// Whether more than `MAX_NODES_READ_AT_ONCE` non-empty nodes touch `area`.
    fn touches_too_many_nodes(&self, area: Rect) -> bool {
        let mut nodes = 0;
        self.walk(self.root, self.footprint, area, &mut |_, _| {
            nodes += 1;
            nodes <= MAX_NODES_READ_AT_ONCE
        });
        nodes > MAX_NODES_READ_AT_ONCE
    }

    /// Calls `visit` on `node`, unless it is empty or does not touch `area`. If `visit` returns true,
    /// the node's quarters are then walked in the same way.
    pub fn walk(
        &self,
        node: NodeId,
        footprint: NodeFootprint,
        area: Rect,
        visit: &mut impl FnMut(NodeId, NodeFootprint) -> bool,
    ) {
        let is_in_area = node != NodeId::EMPTY && footprint.rect().intersection(area).is_some();
        if is_in_area && visit(node, footprint) && !footprint.is_leaf() {
            for (index, quarter) in self.store.quarters(node).into_iter().enumerate() {
                self.walk(quarter, footprint.quarter(index), area, visit);
            }
        }
    }

    /// The non-empty leaves that touch `area`, one row of leaves at a time from the top down.
    fn leaf_rows(&self, area: Rect) -> impl Iterator<Item = NodeRow> {
        let mut stack = vec![vec![(self.root, self.footprint)]];
        iter::from_fn(move || {
            loop {
                let row = stack.pop()?;
                if row[0].1.is_leaf() {
                    return Some(row);
                }
                for half in [[2, 3], [0, 1]] {
                    let quarters = row.iter().flat_map(|&(node, footprint)| {
                        half.map(|at| (self.store.quarters(node)[at], footprint.quarter(at)))
                    });
                    let is_wanted = |&(node, footprint): &(NodeId, NodeFootprint)| {
                        node != NodeId::EMPTY && footprint.rect().intersection(area).is_some()
                    };
                    let row: NodeRow = quarters.filter(is_wanted).collect();
                    stack.extend((!row.is_empty()).then_some(row));
                }
            }
        })
    }

    fn add_leaves(&self, row: &NodeRow, area: Rect, cells: &mut CellsBuilder) -> Result<()> {
        let format = self.store.format;
        for plane in 0..format.planes() {
            let leaves = Vec::from_iter(
                row.iter().map(|&(leaf, at)| self.leaf_rows_within(leaf, plane, at, area)),
            );
            for y in 0..format.side() {
                for (rows, (_, at)) in leaves.iter().zip(row).filter(|(rows, _)| rows[y] != 0) {
                    cells.plane(plane).add_word(at.x, at.y + y as i64, rows[y].into())?;
                }
            }
        }
        Ok(())
    }

    fn leaf_rows_within(
        &self,
        leaf: NodeId,
        plane: usize,
        footprint: NodeFootprint,
        area: Rect,
    ) -> SquareRows {
        let mut rows = self.store.leaf_rows(leaf, CellFilter::Plane(plane));
        if !area.contains(footprint.rect()) {
            rows.iter_mut()
                .zip(footprint.row_masks_within(area))
                .for_each(|(row, mask)| *row &= mask);
        }
        rows
    }

    /// Counts the live cells in each block. It is quickest if the blocks line up with nodes.
    pub fn count_in_blocks(&self, blocks: Blocks) -> Vec<u32> {
        let (mut counts, Blocks { area, side, .. }) = (BlockCounts::new(blocks), blocks);
        for plane in 0..counts.planes_to_add(self.store.format.planes()) {
            // Blocks of one cell never use the cached populations, so there is no need to measure
            // each plane.
            let filter = if side == 1 { CellFilter::OCCUPIED } else { CellFilter::Plane(plane) };
            let measures = self.measure_with_cache(filter).1;
            self.walk(self.root, self.footprint, area, &mut |node, footprint| {
                if let Some(count) = counts.count_of_enclosing_block(footprint.rect(), plane) {
                    let population = measures.population(
                        &self.store,
                        CellFilter::Plane(plane),
                        node,
                        footprint.level,
                    );
                    *count = count.saturating_add(Blocks::count_of(population, side));
                    return false;
                }
                if footprint.is_leaf() {
                    let rows =
                        (footprint.y..).zip(self.leaf_rows_within(node, plane, footprint, area));
                    for (y, row) in rows.filter(|&(_, row)| row != 0) {
                        counts.add_word(footprint.x, y, row.into(), plane);
                    }
                }
                true
            });
        }
        counts.values
    }
}

/// The two halves of `area`, in reading order. A long side is cut on a boundary between leaves.
fn split_in_half(area: Rect, cuts_across: bool) -> [Rect; 2] {
    let middle = |start: i64, length: u64| {
        let (middle, side) = (start + (length / 2) as i64, Square::SIDE as i64);
        if length >= 2 * side as u64 { middle - middle.rem_euclid(side) } else { middle }
    };
    let (left, top, right, bottom) = (area.x, area.y, area.right(), area.bottom());
    if cuts_across {
        let y = middle(top, area.height);
        [Rect::from_edges(left, top, right, y), Rect::from_edges(left, y, right, bottom)]
    } else {
        let x = middle(left, area.width);
        [Rect::from_edges(left, top, x, bottom), Rect::from_edges(x, top, right, bottom)]
    }
}
