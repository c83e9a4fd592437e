//! Finds, cuts out and puts back the square in the middle of a root.
//!
//! The unbounded board's root is 2^62 cells a side, and its pattern is usually far smaller. So a step
//! takes only a square in the middle that the pattern cannot leave, and runs that as a torus.

use std::array;

use super::node::{NodeId, Quarters};
use super::store::{NodeStore, NodeWriter, StoreFull};
use super::tree::Tree;

impl Tree {
    /// The level of the smallest square in the middle of the root that holds all the cells. Its
    /// quarters are never leaves.
    pub fn level_of_occupied_middle(&self) -> u32 {
        let (mut quarters, mut level) = (self.store.quarters(self.root), self.footprint.level);
        let has_only_inner_cells = |(at, quarter): (usize, NodeId)| {
            let mut parts = self.store.quarters(quarter).into_iter().enumerate();
            parts.all(|(index, part)| index == 3 - at || part == NodeId::EMPTY)
        };
        while level > self.store.format.level() + 2
            && quarters.into_iter().enumerate().all(has_only_inner_cells)
        {
            (quarters, level) = (quarters_of_middle(&self.store, quarters, 1), level - 1);
        }
        level
    }
}

/// The quarters of the square in the middle of a node, and `depth` levels below it.
pub fn quarters_of_middle(store: &NodeStore, node: Quarters, depth: u32) -> Quarters {
    (0..depth).fold(node, |outer, _| array::from_fn(|at| store.quarters(outer[at])[3 - at]))
}

/// A node `height` levels above `middle`, which has only `middle` in it.
pub fn surrounded_by_empty_space(
    writer: &mut NodeWriter,
    middle: NodeId,
    height: u32,
) -> Result<NodeId, StoreFull> {
    let mut quarters = writer.store.quarters(middle);
    for _ in 0..height {
        let in_inner_corner = |at: usize| {
            array::from_fn(|index| if index == 3 - at { quarters[at] } else { NodeId::EMPTY })
        };
        quarters = writer.make_branches(array::from_fn(in_inner_corner))?;
    }
    writer.make_branch(quarters)
}
