//! `Quadtree`, a set of cells stored as a tree of squares, in which equal squares can share one
//! node. A small tree can therefore stand for far more cells than any memory could hold. Macrocell
//! files and some snapshots are read into such a tree, and HashLife imports and exports it without
//! listing the cells.

mod expand;
mod reframe;

use rustc_hash::FxHashMap;

use super::cells::{MAX_COORDINATE, too_far_error};
use crate::geometry::tile::{MAX_PLANES, highest_state};
use crate::{Rect, Result};
pub use reframe::QuadtreeBuilder;

/// The level of a leaf, which is 8 by 8 cells. A node of level k is 2^k cells a side.
pub const LEAF_LEVEL: u32 = 3;
/// A macrocell file's root is one row off centre, so it needs a level more than the unbounded board's 62.
pub const MAX_LEVEL: u32 = 63;

/// One square of a `Quadtree`. Nodes refer to each other by number, and number 0 is an empty square
/// of any level.
#[derive(Clone, Copy, Default)]
pub struct QuadNode {
    pub level: u32,
    /// For a node at or below `LEAF_LEVEL`, a bitmap of its cells with one byte for each row.
    pub cells: u64,
    /// For a node above `LEAF_LEVEL`, the numbers of its quarters: north-west, north-east,
    /// south-west and south-east.
    pub children: [u32; 4],
    /// How many non-empty leaves the node expands to, counting every copy of a shared leaf.
    occupied_leaf_count: u64,
}

impl QuadNode {
    pub fn of_bitmap(level: u32, cells: u64) -> Self {
        Self { level, cells, occupied_leaf_count: (cells != 0).into(), ..Self::default() }
    }

    /// Makes a node that a file describes, checking its children against the earlier `nodes`.
    pub fn checked_branch(level: u32, children: [u32; 4], nodes: &[Self]) -> Result<Self, String> {
        if !(1..=MAX_LEVEL).contains(&level) {
            return Err(format!("a node's level is from 1 to {MAX_LEVEL}"));
        }
        for number in children.into_iter().filter(|&number| number != 0) {
            let Some(child) = nodes.get(number as usize) else {
                let own = nodes.len();
                return Err(format!(
                    "node {own} refers to node {number}, which does not come before it"
                ));
            };
            if child.level != level - 1 {
                return Err(format!("node {number} has level {}, not {}", child.level, level - 1));
            }
        }
        Ok(Self::branch(level, children, nodes))
    }

    fn branch(level: u32, children: [u32; 4], nodes: &[Self]) -> Self {
        let quarters = children.map(|number| &nodes[number as usize]);
        if level <= LEAF_LEVEL {
            return Self::of_quarter_bitmaps(level, quarters.map(|quarter| quarter.cells));
        }
        let leaves =
            quarters.iter().map(|quarter| quarter.occupied_leaf_count).fold(0, u64::saturating_add);
        Self { level, cells: 0, children, occupied_leaf_count: leaves }
    }

    /// Makes a node at or below `LEAF_LEVEL` from the bitmaps of its four quarters.
    pub fn of_quarter_bitmaps(level: u32, quarters: [u64; 4]) -> Self {
        let placed = |at: usize| quarters[at] << ((at / 2 * 8 + at % 2) << (level - 1));
        Self::of_bitmap(level, (0..4).map(placed).sum())
    }

    pub fn is_empty(&self) -> bool {
        self.occupied_leaf_count == 0
    }
}

#[derive(Clone)]
pub struct Quadtree {
    /// The nodes, indexed by number. The first is the empty node, children come before their parents,
    /// and the root is last.
    pub nodes: Vec<QuadNode>,
    /// The position of the root's top-left cell.
    pub(super) corner: (i64, i64),
    /// The states of the nodes at or below `LEAF_LEVEL`, keyed by node number. Only a node with a
    /// state above 1 has an entry.
    pub(super) state_bits: FxHashMap<u32, StateBits>,
}

/// Planes 1 and up of a node at or below `LEAF_LEVEL`. Each is a bitmap like `QuadNode::cells`.
pub type StateBits = [u64; MAX_PLANES - 1];

/// The bitmaps of all the planes of a node at or below `LEAF_LEVEL`.
pub type Planes = [u64; MAX_PLANES];

impl Quadtree {
    /// Keeps only the cells in odd states, and puts them all in state 1.
    pub fn odd_states(mut self) -> Self {
        for number in 1..self.nodes.len() {
            let QuadNode { level, cells, children, .. } = self.nodes[number];
            let even = self.state_bits.get(&(number as u32)).map_or(0, |bits| bits[0]);
            self.nodes[number] = match level {
                ..=LEAF_LEVEL => QuadNode::of_bitmap(level, cells & !even),
                _ => QuadNode::branch(level, children, &self.nodes),
            };
        }
        Self { state_bits: FxHashMap::default(), ..self }
    }

    /// The highest state in any node, even one that the root does not use, or 1 if there is none.
    pub fn highest_state(&self) -> u32 {
        let in_node = |bits: &StateBits| highest_state(u64::MAX, bits.iter().copied());
        self.state_bits.values().map(in_node).max().unwrap_or(1)
    }

    pub fn node(&self, number: u32) -> &QuadNode {
        &self.nodes[number as usize]
    }

    /// The cells of a node at or below `LEAF_LEVEL`, in every plane.
    pub fn planes(&self, number: u32) -> Planes {
        let mut planes = Planes::default();
        planes[0] = self.node(number).cells;
        if let Some(bits) = self.state_bits.get(&number) {
            planes[1..].copy_from_slice(bits);
        }
        planes
    }

    pub fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    /// How many 8 by 8 squares have cells.
    pub fn leaves(&self) -> u64 {
        self.node(self.root()).occupied_leaf_count
    }

    /// How many squares of `level` have cells.
    pub fn occupied_square_count(&self, level: u32) -> u64 {
        let mut counts: Vec<u64> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            counts.push(match node.level <= level {
                true => (!node.is_empty()).into(),
                false => {
                    node.children.iter().map(|&it| counts[it as usize]).fold(0, u64::saturating_add)
                }
            });
        }
        counts[self.root() as usize]
    }

    /// The smallest rectangle that holds all the cells, or `None` if there are none. Fails if a
    /// cell lies beyond `MAX_COORDINATE`.
    pub fn bounds(&self) -> Result<Option<Rect>> {
        if self.leaves() == 0 {
            return Ok(None);
        }
        let columns = |cells: u64| cells.to_le_bytes().into_iter().fold(0, |any, row| any | row);
        let ((x, y), side) = (self.corner, 1u64 << self.level());
        let end = |start: i64, margin: i64| start.saturating_add_unsigned(side - margin as u64);
        let left = x + self.margin_width([0, 2], [1, 3], |cells| columns(cells).trailing_zeros());
        let right =
            end(x, self.margin_width([1, 3], [0, 2], |cells| columns(cells).leading_zeros()));
        let top = y + self.margin_width([0, 1], [2, 3], |cells| cells.trailing_zeros() / 8);
        let bottom = end(y, self.margin_width([2, 3], [0, 1], |cells| cells.leading_zeros() / 8));
        if left.min(top) < -MAX_COORDINATE || right.max(bottom) > MAX_COORDINATE {
            return Err(too_far_error());
        }
        Ok(Some(Rect::from_edges(left, top, right, bottom)))
    }

    pub fn level(&self) -> u32 {
        self.node(self.root()).level.max(LEAF_LEVEL)
    }

    /// The width of the empty margin along one side of the root. `near` are the quarters on that
    /// side, `far` are the other two, and `of_leaf` measures the same margin within a leaf.
    fn margin_width(&self, near: [usize; 2], far: [usize; 2], of_leaf: impl Fn(u64) -> u32) -> i64 {
        let (mut outermost, mut margin) = (vec![self.root()], 0);
        for level in (LEAF_LEVEL..self.level()).rev() {
            let children = |half: [usize; 2]| -> Vec<u32> {
                let all =
                    outermost.iter().flat_map(|&it| half.map(|at| self.node(it).children[at]));
                all.filter(|&child| !self.node(child).is_empty()).collect()
            };
            let mut next = children(near);
            if next.is_empty() {
                (next, margin) = (children(far), margin + (1 << level));
            }
            next.sort_unstable();
            next.dedup();
            outermost = next;
        }
        let within = outermost.iter().map(|&leaf| of_leaf(self.node(leaf).cells)).min();
        margin + i64::from(within.unwrap_or(0))
    }
}
