//! Moves streams of ships without stepping them.
//!
//! A self-constructing pattern keeps its instructions in long, irregular streams of gliders. Plain
//! HashLife is slow on those in two ways. It makes a new copy of a stream, down to the leaves, for
//! each position that the stream passes through. And where two streams pass each other, their offset
//! keeps changing, so every square that holds both is new. This module adds two shortcuts:
//!
//! - If everything in a node moves one way, its result is cut out of the node itself, at an offset.
//! - If everything moves one way or the opposite way, on lanes that keep apart, the node is split
//!   into a layer for each direction, and each layer is advanced alone. The result stays in layers
//!   (`layers.rs`). This is the idea of Adam P. Goucher's StreamLife.
//!
//! # Why the shortcuts are exact
//!
//! Nothing is assumed about the rule, except that a cell depends only on its three by three
//! neighbourhood and that empty space stays empty. No ship is recognised by its shape. Instead the
//! node is covered with overlapping *windows* of 64 by 64 cells, and each window is stepped for four
//! generations under the rule at hand (`window.rs`). Cells outside a window can affect only its outer
//! four cells in that time, and the windows overlap by more than that. So together they show the first
//! four generations of the whole node, except near the node's own edge.
//!
//! **One direction.** Suppose that after four generations the cells are the same as before, but moved
//! by one offset. The rule is the same everywhere, so the moved cells do the same again in the next
//! four generations, and so on. What happens outside the node spreads inwards by at most one cell a
//! generation, so it does not reach the node's result in time, just as in plain HashLife.
//!
//! **Two directions.** A *lane* is a line of cells along the direction of travel. A node's lanes are
//! those on which any cell is alive in any of the four generations, or has a live neighbour. Suppose
//! that one layer passes the first test moving forward, that the other passes it moving backward, and
//! that they have no lane in common. Each layer alone keeps on moving, and so keeps to its lanes. No
//! cell ever has live neighbours from both, so each evolves as if the other were not there.
//!
//! That proof holds however the cells were divided between the layers. So the division is only a guess,
//! made from windows that tile the node without overlapping. This matters for speed: a square that holds
//! both streams is nearly always new, while the squares of each layer have been tested before.
//!
//! A node that fails these tests is advanced by the ordinary recursion, which tests its parts in turn.

mod budget;
mod lanes;
mod window;

use super::evolve::{self, Evolver, StopReason};
use super::node::{NodeId, Note, Quarters, TimeSpan};
use super::store::{NodeWriter, StoreFull};
pub use budget::TestBudget;
use lanes::{Axis, Direction, Lanes, LanesBuilder, Motion};
use window::{WINDOW_LEVEL, Window};

/// Smaller nodes are not tested for streams, and lose any layers that they have. In a smaller node's
/// full span, a glider would move by less than a whole leaf.
pub const MIN_LEVEL: u32 = 9;
/// The lanes of a larger node would not fit in 32 bits.
pub const MAX_LEVEL: u32 = 29;

impl<'a> Evolver<'a> {
    /// The result of `node`, if one of the shortcuts applies to it.
    #[inline(always)]
    pub fn move_streams(
        &mut self,
        node: NodeId,
        level: u32,
        span: TimeSpan,
    ) -> Result<Option<NodeId>, StopReason> {
        if !self.stream_test_budget.allows_test() && !node.has_layers() {
            return Ok(None);
        }
        let motion = self.motion(node, level)?;
        self.stream_test_budget.record_test(motion != Motion::NONE);
        match (motion.offset(), motion.axis()) {
            (Some([dx, dy]), _) if span == TimeSpan::Full => {
                // In the full span, the cells move by the offset in sixteenths of the node's side.
                let corner = [4 - dx, 4 - dy].map(|sixteenths| sixteenths as usize);
                Ok(Some(cut_out(&mut self.writer, self.store.quarters(node), corner, 8)?))
            }
            (None, Some(axis)) => self.advance_layers_apart(node, level, span, axis),
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn advance_layers_apart(
        &mut self,
        node: NodeId,
        level: u32,
        span: TimeSpan,
        axis: Axis,
    ) -> Result<Option<NodeId>, StopReason> {
        let Some(lanes) = self.lanes(node, level, axis)? else { return Ok(None) };
        let layers = self.split(node, level, axis, &lanes.with_directions_chosen())?;
        if layers.contains(&NodeId::EMPTY) || !self.never_meet(layers, level, axis)? {
            return Ok(None);
        }
        let results = self.cached_or_new_results(layers, level, span)?;
        Ok(Some(self.writer.make_overlay(results)?))
    }

    /// Proves that the first layer moves forward and the second backward, on lanes that keep apart.
    fn never_meet(
        &mut self,
        layers: [NodeId; 2],
        level: u32,
        axis: Axis,
    ) -> Result<bool, StopReason> {
        let move_oppositely = self.for_each_node(layers, |this, index, layer| {
            Ok(this.motion(layer, level)?.has_direction(axis, Direction::BOTH[index]).then_some(()))
        })?;
        let mut builder = LanesBuilder::default();
        Ok(move_oppositely.is_some()
            && self.add_lanes_of_layers(&mut builder, layers, level, axis)?.is_some())
    }

    /// How the cells of `node` move.
    #[inline(always)]
    fn motion(&mut self, node: NodeId, level: u32) -> Result<Motion, StopReason> {
        match Motion::cached_in(self.store.branch(node)) {
            Some(motion) => Ok(motion),
            None => self.find_motion(node, level),
        }
    }

    fn find_motion(&mut self, node: NodeId, level: u32) -> Result<Motion, StopReason> {
        let (store, quarters) = (self.store, self.store.quarters(node));
        let mut motion;
        if let Some(layers) = store.layers(node) {
            motion = self.common_motion(layers, level)?.axes_only();
        } else if level == WINDOW_LEVEL {
            motion = self.window(node).motion();
        } else if quarters
            .iter()
            .any(|&it| Motion::cached_in(store.branch(it)) == Some(Motion::NONE))
        {
            motion = Motion::NONE;
        } else {
            motion = self.common_motion(quarters, level - 1)?;
            // If the quarters all move one way, the five nodes between them must prove that too. An axis
            // alone is only a guess, and needs no more tests.
            if motion.offset().is_some() {
                self.check_should_stop()?;
                let sixteenths = self.writer.all_opened(quarters)?;
                let nine = self.nine_overlapping(quarters, &sixteenths)?;
                motion = self.common_motion(nine, level - 1)?;
            }
        }
        motion.cache_in(store.branch(node));
        Ok(motion)
    }

    /// The ways of moving that all `nodes` have.
    #[inline(always)]
    fn common_motion<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        level: u32,
    ) -> Result<Motion, StopReason> {
        let mut motion = Motion::ANY;
        self.for_each_node(nodes, |this, _, node| {
            motion = motion.common(this.motion(node, level)?);
            Ok((motion != Motion::NONE).then_some(()))
        })?;
        Ok(motion)
    }

    /// The lanes of `node`, if all its cells seem to move along `axis` and opposite ones keep apart.
    /// They are complete if the node is proved to move one way, and are otherwise a guess.
    #[inline(always)]
    fn lanes(
        &mut self,
        node: NodeId,
        level: u32,
        axis: Axis,
    ) -> Result<Option<&'a Lanes>, StopReason> {
        let id = match self.store.branch(node).note(Note::Lanes(axis.number())) {
            Some(id) => id,
            None => self.find_lanes(node, level, axis)?,
        };
        Ok((id != NodeId::EMPTY).then(|| bytemuck::cast_ref(self.store.leaf(id))))
    }

    /// Caches the lanes in the table of leaves, and returns their id. It is `EMPTY` if there are none.
    fn find_lanes(&mut self, node: NodeId, level: u32, axis: Axis) -> Result<NodeId, StopReason> {
        self.check_should_stop()?;
        let (store, mut builder) = (self.store, LanesBuilder::default());
        let (quarters, motion) = (store.quarters(node), self.motion(node, level)?);
        let added = if let Some(layers) = store.layers(node) {
            self.add_lanes_of_layers(&mut builder, layers, level, axis)?
        } else if level == WINDOW_LEVEL {
            self.window(node).add_lanes_to(&mut builder, axis)
        } else if Direction::BOTH.into_iter().any(|it| motion.has_direction(axis, it)) {
            let sixteenths = self.writer.all_opened(quarters)?;
            let nine = self.nine_overlapping(quarters, &sixteenths)?;
            self.add_lanes_of_parts(&mut builder, nine, level, axis)?
        } else {
            self.add_lanes_of_parts(&mut builder, quarters, level, axis)?
        };
        let id = match added {
            Some(()) => self.writer.make_leaf(&bytemuck::cast(builder.finish()))?,
            None => NodeId::EMPTY,
        };
        store.branch(node).set_note(Note::Lanes(axis.number()), id);
        Ok(id)
    }

    /// Adds the lanes of a forward and a backward layer. It gives `None` if they have any in common.
    fn add_lanes_of_layers(
        &mut self,
        builder: &mut LanesBuilder,
        layers: [NodeId; 2],
        level: u32,
        axis: Axis,
    ) -> Result<Option<()>, StopReason> {
        Ok(self.lanes_of_each(layers, level, axis)?.and_then(|lanes| {
            (0..2).try_for_each(|at| builder.add_all(lanes[at], 0, Some(Direction::BOTH[at])))
        }))
    }

    /// Adds the lanes of the `parts` of a node of `level`: its quarters, or its nine overlapping nodes.
    #[inline(always)]
    fn add_lanes_of_parts<const N: usize>(
        &mut self,
        builder: &mut LanesBuilder,
        parts: [NodeId; N],
        level: u32,
        axis: Axis,
    ) -> Result<Option<()>, StopReason> {
        let columns = N.isqrt();
        let spacing = (1 << (level - 1)) / (columns as i32 - 1);
        Ok(self.lanes_of_each(parts, level - 1, axis)?.and_then(|lanes| {
            (0..N).try_for_each(|at| {
                let corner = [at % columns, at / columns].map(|it| it as i32 * spacing);
                builder.add_all(lanes[at], axis.lane_of(corner), None)
            })
        }))
    }

    #[inline(always)]
    fn lanes_of_each<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        level: u32,
        axis: Axis,
    ) -> Result<Option<[&'a Lanes; N]>, StopReason> {
        let mut all = [&Lanes::EMPTY; N];
        let found = self.for_each_node(nodes, |this, index, node| {
            Ok(this.lanes(node, level, axis)?.map(|lanes| all[index] = lanes))
        })?;
        Ok(found.map(|()| all))
    }

    /// Splits `node` into the cells that move forward and those that move backward. `lanes` are the
    /// node's own, with one direction chosen for each.
    fn split(
        &mut self,
        node: NodeId,
        level: u32,
        axis: Axis,
        lanes: &Lanes,
    ) -> Result<[NodeId; 2], StopReason> {
        let store = self.store;
        match (store.layers(node), lanes.only_direction()) {
            (Some(layers), _) => return Ok(layers),
            (_, Some(Direction::Forward)) => return Ok([node, NodeId::EMPTY]),
            (_, Some(Direction::Backward)) => return Ok([NodeId::EMPTY, node]),
            (_, None) => self.check_should_stop()?,
        }
        // The answer depends on the lanes too, so it is cached in an entry that has both as its key.
        let lanes_id = self.writer.make_leaf(&bytemuck::cast(*lanes))?;
        let entry =
            self.writer.make_branch([node, lanes_id, NodeId::EMPTY, NodeId::NOT_A_QUARTER])?;
        if let Some(overlay) = store.branch(entry).cached_result(TimeSpan::Full) {
            return Ok(store.layers(overlay).expect("only overlays are cached here"));
        }
        let mut parts = [[NodeId::EMPTY; 2]; 4];
        self.for_each_node(store.quarters(node), |this, index, quarter| {
            let corner = [index % 2, index / 2].map(|at| (at as i32) << (level - 1));
            parts[index] = if level == WINDOW_LEVEL {
                let [forward, backward] =
                    window::split_leaf(store.leaf(quarter), corner, axis, lanes);
                [this.writer.make_leaf(&forward)?, this.writer.make_leaf(&backward)?]
            } else {
                let own = this.lanes(quarter, level - 1, axis)?.expect("the whole node has lanes");
                let own = own.with_directions_of(lanes, axis.lane_of(corner));
                this.split(quarter, level - 1, axis, &own)?
            };
            Ok(Some(()))
        })?;
        let layers =
            self.writer.make_branches([0, 1].map(|layer| parts.map(|part| part[layer])))?;
        if !layers.contains(&NodeId::EMPTY) {
            store.branch(entry).cache_result(TimeSpan::Full, self.writer.make_overlay(layers)?);
        }
        Ok(layers)
    }

    fn window(&mut self, node: NodeId) -> Window<'_> {
        let leaves = self.store.quarters(node).map(|id| self.store.leaf(id));
        Window::new(leaves, self.stepper, &mut self.scratch)
    }
}

/// Cuts a square the size of one quarter out of four `quarters`, which have no layers. Its `corner`
/// is within the first quarter, in units of which a quarter has `side` each way.
fn cut_out(
    writer: &mut NodeWriter,
    quarters: Quarters,
    corner: [usize; 2],
    side: usize,
) -> Result<NodeId, StoreFull> {
    if corner == [0, 0] || quarters == [NodeId::EMPTY; 4] {
        return Ok(quarters[0]);
    }
    let (sixteenths, half) = (quarters.map(|quarter| writer.store.quarters(quarter)), side / 2);
    writer.branch_from_fn(|writer, index| {
        let [x, y] = [corner[0] / half + index % 2, corner[1] / half + index / 2];
        cut_out(writer, evolve::window(&sixteenths, x, y), corner.map(|at| at % half), half)
    })
}
