//! Builds quadtrees, and rebuilds a tree so that its root covers a different square. The cells stay
//! where they are, but every node is cut along new lines. Each distinct square is rebuilt only
//! once, so the cost follows the number of nodes and not the number of cells.

use std::array;

use rustc_hash::FxHashMap;

use super::{LEAF_LEVEL, Planes, QuadNode, Quadtree, StateBits};

/// Builds a tree in which equal squares are always the same node.
pub struct QuadtreeBuilder {
    nodes: Vec<QuadNode>,
    two_state_leaf_numbers: FxHashMap<u64, u32>,
    /// The leaves that have cells above state 1.
    multi_state_leaf_numbers: FxHashMap<Planes, u32>,
    /// The number of each branch, keyed by its children. The children imply the level, so one map
    /// serves all levels.
    branch_numbers: FxHashMap<[u32; 4], u32>,
}

impl Default for QuadtreeBuilder {
    fn default() -> Self {
        Self {
            nodes: vec![QuadNode::default()],
            two_state_leaf_numbers: FxHashMap::from_iter([(0, 0)]),
            multi_state_leaf_numbers: FxHashMap::default(),
            branch_numbers: FxHashMap::from_iter([([0; 4], 0)]),
        }
    }
}

impl QuadtreeBuilder {
    pub fn leaf(&mut self, planes: Planes) -> u32 {
        let [cells, state_bits @ ..] = planes;
        let add = || {
            self.nodes.push(QuadNode::of_bitmap(LEAF_LEVEL, cells));
            self.nodes.len() as u32 - 1
        };
        match state_bits == StateBits::default() {
            true => *self.two_state_leaf_numbers.entry(cells).or_insert_with(add),
            false => *self.multi_state_leaf_numbers.entry(planes).or_insert_with(add),
        }
    }

    pub fn branch(&mut self, level: u32, children: [u32; 4]) -> u32 {
        *self.branch_numbers.entry(children).or_insert_with(|| {
            self.nodes.push(QuadNode::branch(level, children, &self.nodes));
            self.nodes.len() as u32 - 1
        })
    }

    /// The caller must have added the root after every other node.
    pub fn finish(self, corner: (i64, i64)) -> Quadtree {
        let with_states = self.multi_state_leaf_numbers.into_iter();
        let state_bits = with_states.map(|([_, bits @ ..], number)| (number, bits)).collect();
        Quadtree { nodes: self.nodes, corner, state_bits }
    }
}

impl Quadtree {
    /// A new tree whose root has `level` and its top-left at `corner`. Cells outside it are lost.
    pub fn with_root_square(mut self, corner: (i64, i64), level: u32) -> Self {
        for level in self.level() + 1..=level {
            self.nodes.push(QuadNode::branch(level, [self.root(), 0, 0, 0], &self.nodes));
        }
        let offset = [corner.0 - self.corner.0, corner.1 - self.corner.1];
        let [column, row] = offset.map(|offset| offset >> level);
        let old_block = [0, 1, 2, 3].map(|at| self.node_at(level, column + at % 2, row + at / 2));
        let (new_tree, node_cache) = Default::default();
        let mut realigner =
            TreeRealigner { old_tree: &self, corner_offset: offset, new_tree, node_cache };
        realigner.build_node(level, old_block);
        realigner.new_tree.finish(corner)
    }

    /// The node of `level` at `column` and `row`, counted in such nodes from the root's corner.
    fn node_at(&self, level: u32, column: i64, row: i64) -> u32 {
        let depth = self.level() - level;
        if (column | row) >> depth != 0 {
            return 0;
        }
        (0..depth).rev().fold(self.root(), |node, bit| {
            self.node(node).children[((row >> bit & 1) << 1 | column >> bit & 1) as usize]
        })
    }
}

/// The working state of `Quadtree::with_root_square`.
struct TreeRealigner<'a> {
    old_tree: &'a Quadtree,
    /// The distance from the old root's corner to the new root's.
    corner_offset: [i64; 2],
    new_tree: QuadtreeBuilder,
    /// The new node that was built from each 2 by 2 block of old nodes.
    node_cache: FxHashMap<[u32; 4], u32>,
}

impl TreeRealigner<'_> {
    /// Makes the new node of `level` that overlaps `old_block`, a 2 by 2 block of old nodes.
    fn build_node(&mut self, level: u32, old_block: [u32; 4]) -> u32 {
        let [x, y] = self.corner_offset.map(|offset| offset & !(-1 << level));
        let is_overlapped = [true, x > 0, y > 0, x > 0 && y > 0];
        let old_block = array::from_fn(|at| if is_overlapped[at] { old_block[at] } else { 0 });
        let nodes = old_block.map(|number| self.old_tree.node(number));
        if nodes.iter().all(|node| node.is_empty()) {
            return 0;
        }
        if level == LEAF_LEVEL {
            let (planes, from_west) =
                (old_block.map(|it| self.old_tree.planes(it)), u64::from_le_bytes([0xff >> x; 8]));
            return self.new_tree.leaf(array::from_fn(|plane| {
                let [nw, ne, sw, se] = planes.each_ref().map(|planes| u128::from(planes[plane]));
                let [west, east] =
                    [(nw, sw), (ne, se)].map(|(top, low)| ((top | low << 64) >> (8 * y)) as u64);
                west >> x & from_west | east << (8 - x) & !from_west
            }));
        }
        if let Some(&number) = self.node_cache.get(&old_block) {
            return number;
        }
        let [left, top] = [x, y].map(|offset| (offset >> (level - 1)) as usize);
        let at = |x: usize, y: usize| nodes[y / 2 * 2 + x / 2].children[y % 2 * 2 + x % 2];
        let children = array::from_fn(|quarter| {
            let (x, y) = (left + quarter % 2, top + quarter / 2);
            self.build_node(level - 1, [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)])
        });
        let number = self.new_tree.branch(level, children);
        self.node_cache.insert(old_block, number);
        number
    }
}
