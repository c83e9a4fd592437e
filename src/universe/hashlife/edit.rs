//! Changes cells. Nodes never change, so an edit builds a new root, which replaces the old one only
//! if the whole edit succeeds.

use rustc_hash::FxHashMap;

use super::footprint::NodeFootprint;
use super::node::NodeId;
use super::store::{NodeStore, NodeWriter, StoreFull};
use super::tree::Tree;
use crate::geometry::key::{Seed, soup_state};
use crate::geometry::tile::plane_mask_of_state;
use crate::platform::threads;
use crate::{Cells, Rect, Result};

/// A paste is added to the tree about this many leaves at a time, so that it needs only a few
/// megabytes.
const MAX_PENDING_LEAVES: usize = 1 << 16;

/// An edit of one leaf: the leaf's `z_order`, and the edit's rows for each plane in turn.
type LeafEdit<'a> = (u128, &'a [u32]);

/// Computes a new row of one plane. Its arguments are the old row, the edit's row, and a mask of
/// the cells that the edit touches.
pub type RowCombiner = fn(u32, u32, u32) -> u32;
pub const PASTE: RowCombiner = |old, new, edited| old & !edited | new;
pub const FLIP: RowCombiner = |old, new, _| old ^ new;

impl Tree {
    /// Combines `cells`, moved by `dx` and `dy`, with the tree's cells.
    pub fn draw_cells(
        &mut self,
        cells: &Cells,
        dx: i64,
        dy: i64,
        blend: RowCombiner,
    ) -> Result<()> {
        let (footprint, mut root) = (self.footprint, self.root);
        let (side, leaf_level) = (footprint.leaf_format.side(), footprint.leaf_format.level());
        // `starts` maps a leaf's column and row to the index in `rows` at which its rows start.
        let (mut starts, mut rows) = (FxHashMap::<[i64; 2], usize>::default(), Vec::new());
        let rows_per_leaf = cells.planes() * side;
        let mut words = cells.words().enumerate().peekable();
        while let Some((index, (x, cells_y, _))) = words.next() {
            let (x, y) = (x + dx - footprint.x, cells_y + dy - footprint.y);
            for plane in 0..cells.planes() {
                let mut rest =
                    u128::from(cells.word_of_plane(plane, index)) << (x & (side as i64 - 1));
                for column in (x >> leaf_level..).take(64 / side + 1) {
                    let bits = (rest & ((1 << side) - 1)) as u32;
                    if bits != 0 {
                        let leaf = [column, y >> leaf_level];
                        let start = *starts.entry(leaf).or_insert_with(|| {
                            rows.resize(rows.len() + rows_per_leaf, 0);
                            rows.len() - rows_per_leaf
                        });
                        rows[start + plane * side + (y as usize & (side - 1))] |= bits;
                    }
                    rest >>= side;
                }
            }
            let leaf_row = |y: i64| (y + dy - footprint.y) >> leaf_level;
            let is_last = |&(_, (_, next_y, _)): &(usize, (i64, i64, u64))| {
                starts.len() >= MAX_PENDING_LEAVES && leaf_row(next_y) > leaf_row(cells_y)
            };
            if words.peek().is_none_or(is_last) {
                let edit = |(leaf, start)| (z_order(leaf), &rows[start..start + rows_per_leaf]);
                let mut all: Vec<LeafEdit> = starts.drain().map(edit).collect();
                all.sort_unstable_by_key(|&(place, _)| place);
                root = self.build_with_retries(root, |writer, root| {
                    apply_edits(writer, root, footprint.level, &all, blend)
                })?;
                rows.clear();
            }
        }
        self.root = root;
        Ok(())
    }

    pub fn erase(&mut self, area: Rect) -> Result<()> {
        let footprint = self.footprint;
        self.root = self.build_with_retries(self.root, |writer, root| {
            AreaClipper::new(area, false).apply(writer, root, footprint)
        })?;
        Ok(())
    }

    /// Replaces `area` with random cells, whose live states run from 1 to `states`.
    pub fn fill_soup(&mut self, area: Rect, seed: Seed, threshold: u32, states: u32) -> Result<()> {
        if threshold == 0 {
            return self.erase(area);
        }
        let (footprint, leaves) = (self.footprint, area.area() >> (2 * self.store.format.level()));
        // The limit is more than any store holds, and keeps the count of bytes from overflowing.
        let leaves = usize::try_from(leaves.min(1 << 52)).unwrap_or(usize::MAX / 2);
        // Fail early if the soup cannot fit. Nearly every leaf of a soup is distinct, unless the
        // soup is almost empty or almost full.
        let is_mixed = (1 << 22..511 << 22).contains(&(threshold % (1 << 31)));
        let distinct = if is_mixed { leaves } else { 0 };
        self.store.lease.check_can_grow_to(NodeStore::bytes_for([leaves / 3, distinct]))?;
        let planes = |cell| {
            let seed = seed.for_square_at(cell);
            u32::from(seed.is_alive(cell, threshold))
                * plane_mask_of_state(soup_state(seed.key(cell) as u32, states))
        };
        self.root = self.build_with_retries(self.root, |writer, root| {
            fill_with_soup(writer, root, footprint, area, &planes)
        })?;
        Ok(())
    }
}

/// A leaf's position in a depth-first walk of the tree (its Morton code).
fn z_order([column, row]: [i64; 2]) -> u128 {
    // Each round moves the upper half of every group of bits up by its own width.
    let spread = |bits: i64| {
        [32, 16, 8, 4, 2, 1].into_iter().fold(bits as u128, |bits, width| {
            (bits | bits << width) & (u128::MAX / ((1 << width) + 1))
        })
    };
    spread(column) | spread(row) << 1
}

fn apply_edits(
    writer: &mut NodeWriter,
    node: NodeId,
    level: u32,
    mut edits: &[LeafEdit],
    blend: RowCombiner,
) -> Result<NodeId, StoreFull> {
    let Some(&(_, edited)) = edits.first() else { return Ok(node) };
    let (leaf_level, side) = (writer.store.format.level(), writer.store.format.side());
    if level == leaf_level {
        return writer.edited_leaf(node, |plane, rows| {
            let new = |y: usize| edited.get(plane * side + y).copied().unwrap_or(0);
            (0..side).for_each(|y| rows[y] = blend(rows[y], new(y), edited[y]));
        });
    }
    let (quarters, shift) = (writer.store.quarters(node), 2 * (level - 1 - leaf_level));
    writer.branch_from_fn(|writer, index| {
        let own;
        (own, edits) = edits
            .split_at(edits.partition_point(|&(place, _)| place >> shift & 3 <= index as u128));
        apply_edits(writer, quarters[index], level - 1, own, blend)
    })
}

fn fill_with_soup(
    writer: &mut NodeWriter,
    node: NodeId,
    footprint: NodeFootprint,
    area: Rect,
    planes: &impl Fn((i64, i64)) -> u32,
) -> Result<NodeId, StoreFull> {
    if footprint.rect().intersection(area).is_none() {
        return Ok(node);
    }
    if !footprint.is_leaf() {
        threads::allow_frames();
        let quarters = writer.store.quarters(node);
        return writer.branch_from_fn(|writer, index| {
            fill_with_soup(writer, quarters[index], footprint.quarter(index), area, planes)
        });
    }
    writer.edited_leaf(node, |plane, rows| {
        for ((row, mask), y) in
            rows.iter_mut().zip(footprint.row_masks_within(area)).zip(footprint.y..)
        {
            let cell = |x: i64| (planes((footprint.x + x, y)) >> plane & 1) << x;
            *row = *row & !mask | (0..1 << footprint.level).map(cell).sum::<u32>() & mask;
        }
    })
}

/// Kills either all the cells inside an area, or all those outside it.
pub struct AreaClipper {
    area: Rect,
    keeps_inside: bool,
    /// The masked node, for each node and each part of it that the area covers. A long border cuts
    /// equal nodes in the same way many times.
    cached_results: FxHashMap<(NodeId, [u64; 4]), NodeId>,
}

impl AreaClipper {
    pub fn new(area: Rect, keeps_inside: bool) -> Self {
        Self { area, keeps_inside, cached_results: FxHashMap::default() }
    }

    pub fn apply(
        &mut self,
        writer: &mut NodeWriter,
        node: NodeId,
        footprint: NodeFootprint,
    ) -> Result<NodeId, StoreFull> {
        let inside = footprint.rect().intersection(self.area);
        let Some(cut) = inside.filter(|&part| part != footprint.rect() && node != NodeId::EMPTY)
        else {
            return Ok(if inside.is_some() == self.keeps_inside { node } else { NodeId::EMPTY });
        };
        let (left, top) = ((cut.x - footprint.x) as u64, (cut.y - footprint.y) as u64);
        let key = (node, [left, top, cut.width, cut.height]);
        if let Some(&masked) = self.cached_results.get(&key) {
            return Ok(masked);
        }
        let masked = if footprint.is_leaf() {
            writer.edited_leaf(node, |_, rows| {
                for (row, mask) in rows.iter_mut().zip(footprint.row_masks_within(cut)) {
                    *row &= if self.keeps_inside { mask } else { !mask };
                }
            })?
        } else {
            let quarters = writer.store.quarters(node);
            writer.branch_from_fn(|writer, index| {
                self.apply(writer, quarters[index], footprint.quarter(index))
            })?
        };
        self.cached_results.insert(key, masked);
        Ok(masked)
    }
}
