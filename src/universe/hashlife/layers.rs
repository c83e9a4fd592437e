//! Nodes that hold their cells in two layers, so that opposite streams of ships can stay apart from
//! one result to the next. `streams` says why that helps.
//!
//! An *overlay* stands for the union of the cells of two nodes of one level, which are its *layers*.
//! It is an entry in the table of branches, and so it caches results and is collected like any other
//! branch. It may be a quarter of a branch. Its own quarters are made only when they are needed.
//!
//! Layers exist only within a step. The step's result is *flattened* into an ordinary tree, whose
//! largest nodes remember their layered forms for the next step.

use super::evolve::{Evolver, StopReason};
use super::node::{NodeId, Note, Quarters};
use super::store::{NodeStore, NodeWriter, StoreFull};
use super::streams;

/// A step looks for the last step's layers in at most this many of the largest nodes.
const MAX_NODES_SEARCHED_FOR_LAYERS: u32 = 32;

impl NodeStore {
    /// The two layers of `node`, if it is an overlay.
    #[inline(always)]
    pub fn layers(&self, node: NodeId) -> Option<[NodeId; 2]> {
        let [one, other, mark, _] = self.quarters(node);
        (mark == NodeId::NOT_A_QUARTER).then_some([one, other])
    }
}

impl NodeWriter<'_> {
    /// A node that has the cells of both layers. Two leaves are merged at once.
    pub fn make_overlay(&mut self, [one, other]: [NodeId; 2]) -> Result<NodeId, StoreFull> {
        if one == NodeId::EMPTY {
            Ok(other)
        } else if other == NodeId::EMPTY {
            Ok(one)
        } else if one.is_leaf() {
            let store = self.store;
            self.make_leaf(&store.leaf(one).combine(store.leaf(other), |one, other| one | other))
        } else {
            self.make_branch([one, other, NodeId::NOT_A_QUARTER, NodeId::NOT_A_QUARTER])
        }
    }

    /// The quarters of a node that may be an overlay.
    #[inline(always)]
    pub fn opened(&mut self, node: NodeId) -> Result<Quarters, StoreFull> {
        match self.store.layers(node) {
            None => Ok(self.store.quarters(node)),
            Some(layers) => self.quarters_of_overlay(layers),
        }
    }

    #[inline(always)]
    pub fn all_opened(&mut self, [nw, ne, sw, se]: Quarters) -> Result<[Quarters; 4], StoreFull> {
        Ok([self.opened(nw)?, self.opened(ne)?, self.opened(sw)?, self.opened(se)?])
    }

    #[inline(never)]
    fn quarters_of_overlay(&mut self, [one, other]: [NodeId; 2]) -> Result<Quarters, StoreFull> {
        let (mut quarters, others) = (self.opened(one)?, self.opened(other)?);
        for (quarter, other) in quarters.iter_mut().zip(others) {
            *quarter = self.make_overlay([*quarter, other])?;
        }
        Ok(quarters)
    }

    /// A node with the same cells as `node`, which has the layers that the last step ended with.
    pub fn with_earlier_layers(&mut self, node: NodeId, level: u32) -> Result<NodeId, StoreFull> {
        self.search_for_layers(node, level, MAX_NODES_SEARCHED_FOR_LAYERS)
    }

    fn search_for_layers(
        &mut self,
        node: NodeId,
        level: u32,
        max_nodes: u32,
    ) -> Result<NodeId, StoreFull> {
        if node == NodeId::EMPTY || level <= streams::MIN_LEVEL || max_nodes == 0 {
            return Ok(node);
        }
        if let Some(layered) = self.store.branch(node).note(Note::Layered) {
            return Ok(layered);
        }
        let quarters = self.store.quarters(node);
        let occupied = quarters.iter().filter(|&&quarter| quarter != NodeId::EMPTY).count() as u32;
        let mut layered = quarters;
        for quarter in &mut layered {
            *quarter = self.search_for_layers(*quarter, level - 1, max_nodes / occupied)?;
        }
        if layered == quarters { Ok(node) } else { self.make_branch(layered) }
    }
}

impl Evolver<'_> {
    /// The node that has the same cells as `node`, and no layers.
    pub fn flattened(&mut self, node: NodeId, level: u32) -> Result<NodeId, StopReason> {
        if !node.has_layers() {
            return Ok(node);
        }
        if let Some(flat) = self.store.branch(node).note(Note::Flattened) {
            return Ok(flat);
        }
        self.check_should_stop()?;
        let mut quarters = self.writer.opened(node)?;
        self.for_each_node(quarters, |this, index, quarter| {
            quarters[index] = this.flattened(quarter, level - 1)?;
            Ok(Some(()))
        })?;
        let flat = self.writer.make_branch(quarters)?;
        self.store.branch(node).set_note(Note::Flattened, flat);
        if level > streams::MIN_LEVEL {
            self.store.branch(flat).set_note(Note::Layered, node);
        }
        Ok(flat)
    }
}
