//! Gosper's recursion, which computes a node's result from those of 13 nodes of the level below.
//!
//! Nine of them overlap in a three by three grid that covers the node, and their results go half of
//! the way in time. Those results are regrouped into four nodes, whose results go the other half
//! and are the four quarters of the answer.
//!
//! Threads share the work without a queue. Each runs the whole recursion, *claims* the nodes that
//! it is working on, and defers those that another thread has claimed. When only deferred nodes are
//! left, the thread enters them too, and so helps with their children. If two threads compute the
//! same result, they get the same node, so no harm is done.
//!
//! The recursion can be interrupted anywhere. Finished results are cached, so the next attempt
//! quickly gets back to the same point.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{array, hint};

use parking_lot::Mutex;

use super::active::SparseGrid;
use super::leaf::LeafStepper;
use super::node::{NodeId, Quarters, TimeSpan};
use super::store::{NodeStore, NodeWriter, StoreFull};
use super::{streams, table};
use crate::backend::cpu::chunk::grid::indices_of_set_bits;
use crate::backend::cpu::prefetch;
use crate::backend::cpu::square::{Square, SquareScratch};
use crate::platform::clock::Instant;

/// Only nodes at least this many levels above the leaves are claimed. Smaller ones are too little
/// work to be worth it.
const MIN_HEIGHT_FOR_THREAD_CLAIM: u32 = 3;
/// How long to wait for another thread to finish a node of `MIN_HEIGHT_FOR_THREAD_CLAIM`. The wait is
/// limited because that thread may have been descheduled.
const MAX_SPIN_WAITS: u32 = 2000;
const NODES_BETWEEN_CLOCK_READINGS: u32 = 64;

/// A node whose result is wanted, and for how many generations.
#[derive(Clone, Copy)]
pub struct EvolveRequest {
    pub node: NodeId,
    pub level: u32,
    pub span: TimeSpan,
}

/// The outcome of working on a request until it was done or had to stop.
#[derive(Default)]
pub struct EvolveOutcome {
    /// `None` if the deadline passed or the store filled up.
    pub result: Option<NodeId>,
    pub is_store_full: bool,
    /// The nodes that were being worked on. Garbage collection must keep them and their results, or
    /// the next attempt would start from nothing.
    pub nodes_in_progress: Vec<NodeId>,
    pub cell_updates: u128,
}

/// Works on `request` with this many `threads`, until it is done, the store is full, or the
/// `deadline` passes.
pub fn evolve_until_deadline(
    store: &NodeStore,
    stepper: &LeafStepper,
    request: EvolveRequest,
    max_stream_level: u32,
    threads: usize,
    deadline: Instant,
) -> EvolveOutcome {
    let (should_stop, outcome) = (AtomicBool::new(false), Mutex::new(EvolveOutcome::default()));
    let work = |thread_index: usize| {
        let mut evolver = Evolver {
            store,
            writer: store.writer(),
            stepper,
            scratch: SquareScratch::default(),
            leaf_level: store.format.level(),
            request,
            max_stream_level,
            thread_index,
            is_multithreaded: threads > 1,
            should_stop: &should_stop,
            deadline,
            nodes_visited: 0,
            nodes_in_progress: Vec::new(),
            stream_test_budget: streams::TestBudget::default(),
            sparse_grid: None,
            cell_updates: 0,
        };
        let result = evolver.flat_result();
        should_stop.store(true, Ordering::Relaxed);
        let mut outcome = outcome.lock();
        match result {
            Ok(result) => outcome.result = Some(result),
            Err(halt) => outcome.is_store_full |= matches!(halt, StopReason::StoreFull),
        }
        outcome.nodes_in_progress.append(&mut evolver.nodes_in_progress);
        outcome.cell_updates += u128::from(evolver.cell_updates);
    };
    if threads == 1 {
        work(0);
    } else {
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|index| scope.spawn(move |_| work(index)));
            work(0);
        });
    }
    outcome.into_inner()
}

/// Two by two of a node's sixteenths, starting from the one in column `x` and row `y`.
#[inline(always)]
pub fn window(sixteenths: &[Quarters; 4], x: usize, y: usize) -> Quarters {
    let at = |x: usize, y: usize| sixteenths[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
    [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]
}

/// Why a thread left the recursion without a result.
pub enum StopReason {
    StoreFull,
    /// The deadline has passed, or another thread has finished or halted.
    Stopped,
}

impl From<StoreFull> for StopReason {
    fn from(_: StoreFull) -> Self {
        Self::StoreFull
    }
}

/// One thread's state during an attempt.
pub struct Evolver<'a> {
    pub store: &'a NodeStore,
    pub writer: NodeWriter<'a>,
    pub stepper: &'a LeafStepper,
    pub scratch: SquareScratch,
    leaf_level: u32,
    pub request: EvolveRequest,
    /// Nodes above this level are not tested for streams.
    max_stream_level: u32,
    thread_index: usize,
    is_multithreaded: bool,
    should_stop: &'a AtomicBool,
    deadline: Instant,
    nodes_visited: u32,
    nodes_in_progress: Vec<NodeId>,
    pub stream_test_budget: streams::TestBudget,
    pub sparse_grid: Option<SparseGrid>,
    pub cell_updates: u64,
}

impl Evolver<'_> {
    /// The result of the request, as a tree with no layers.
    fn flat_result(&mut self) -> Result<NodeId, StopReason> {
        let EvolveRequest { node, level, span } = self.request;
        let [result] = self.cached_or_new_results([node], level, span)?;
        self.flattened(result, level - 1).inspect_err(|_| self.nodes_in_progress.push(node))
    }

    /// Computes and caches a result that is not cached yet. The node's quarters must be branches.
    fn evolve(&mut self, node: NodeId, level: u32, span: TimeSpan) -> Result<NodeId, StopReason> {
        self.check_should_stop()?;
        let shortcut = match self.stepper {
            LeafStepper::Bytes(stepper) => self.follow_active_cells(stepper, node, level, span)?,
            _ if (streams::MIN_LEVEL..=self.max_stream_level).contains(&level) => {
                self.move_streams(node, level, span)?
            }
            _ => None,
        };
        let result = if let Some(result) = shortcut {
            result
        } else if node.has_layers() && level <= streams::MIN_LEVEL {
            let flat = self.flattened(node, level)?;
            self.cached_or_new_results([flat], level, span)?[0]
        } else {
            self.evolve_in_halves(node, level, span)?
        };
        self.store.branch(node).cache_result(span, result);
        Ok(result)
    }

    #[inline(always)]
    fn evolve_in_halves(
        &mut self,
        node: NodeId,
        level: u32,
        span: TimeSpan,
    ) -> Result<NodeId, StopReason> {
        let (quarters, below) = (self.writer.opened(node)?, level - 1);
        let sixteenths = self.writer.all_opened(quarters)?;

        // Nine overlapping nodes advance by the first half of the full span. If the wanted span
        // fits in the second half, their middles are taken without advancing.
        let half = 1 << (level - 3);
        let (mut nine, mut rest) = ([NodeId::EMPTY; 9], span);
        let middles = match span {
            TimeSpan::Part { generations, starts_odd } if generations <= half => {
                rest = TimeSpan::new(below, generations, starts_odd);
                let windows = array::from_fn(|index| window(&sixteenths, index % 3, index / 3));
                self.centre_nodes(windows, below)?
            }
            _ => {
                if let TimeSpan::Part { generations, .. } = span {
                    rest = TimeSpan::new(below, generations - half, false);
                }
                nine = self.nine_overlapping(quarters, &sixteenths)?;
                self.cached_or_new_results(nine, below, TimeSpan::Full)?
            }
        };
        let result = self.advance_second_half(middles, below, rest);
        result.inspect_err(|_| self.nodes_in_progress.extend(nine))
    }

    /// The nine overlapping nodes that cover a node, in reading order.
    #[inline(always)]
    pub fn nine_overlapping(
        &mut self,
        [nw, ne, sw, se]: Quarters,
        sixteenths: &[Quarters; 4],
    ) -> Result<[NodeId; 9], StoreFull> {
        let at = |x, y| window(sixteenths, x, y);
        let [n, w, c, e, s] =
            self.writer.make_branches([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)])?;
        Ok([nw, n, ne, w, c, e, sw, s, se])
    }

    /// Calls `work` with each of `nodes` and its index, until one call gives `None`. Every other
    /// thread starts from the end, and so finds half of the work cached when it gets there.
    #[inline(always)]
    pub fn for_each_node<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        mut work: impl FnMut(&mut Self, usize, NodeId) -> Result<Option<()>, StopReason>,
    ) -> Result<Option<()>, StopReason> {
        let is_reversed = self.thread_index % 2 == 1;
        for count in 0..N {
            let index = if is_reversed { N - 1 - count } else { count };
            if nodes[index] != NodeId::EMPTY {
                let outcome = work(self, index, nodes[index]);
                if outcome.inspect_err(|_| self.nodes_in_progress.extend(nodes))?.is_none() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(()))
    }

    /// Groups a three by three grid of `middles` into four overlapping nodes, advances those by
    /// `span`, and joins their results.
    #[inline(always)]
    fn advance_second_half(
        &mut self,
        middles: [NodeId; 9],
        level: u32,
        span: TimeSpan,
    ) -> Result<NodeId, StopReason> {
        let [nw, n, ne, w, c, e, sw, s, se] = middles;
        let four = [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]];
        let four = self.writer.make_branches(four)?;
        let results = self.cached_or_new_results(four, level, span)?;
        Ok(self.writer.make_branch(results).inspect_err(|_| self.nodes_in_progress.extend(four))?)
    }

    /// Cuts out the middles of nodes of `level`, without advancing them.
    fn centre_nodes(
        &mut self,
        mut nodes: [Quarters; 9],
        level: u32,
    ) -> Result<[NodeId; 9], StoreFull> {
        if level > self.leaf_level + 1 {
            for node in &mut nodes {
                let sixteenths = self.writer.all_opened(*node)?;
                *node = window(&sixteenths, 1, 1);
            }
            return self.writer.make_branches(nodes);
        }
        let mut leaves = [NodeId::EMPTY; 9];
        for (leaf, node) in leaves.iter_mut().zip(nodes).filter(|it| it.1 != [NodeId::EMPTY; 4]) {
            let squares = node.map(|id| self.store.leaf(id));
            *leaf = self.writer.make_leaf(&self.stepper.centre_after_stepping(
                squares,
                0..0,
                &mut self.scratch,
            ))?;
        }
        Ok(leaves)
    }

    /// The results of `nodes`, which are computed unless they are cached.
    #[inline(always)]
    pub fn cached_or_new_results<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        level: u32,
        span: TimeSpan,
    ) -> Result<[NodeId; N], StopReason> {
        let (mut results, mut unknown) = ([NodeId::EMPTY; N], 0);
        for (index, &node) in nodes.iter().enumerate().filter(|&(_, &node)| node != NodeId::EMPTY) {
            match self.store.branch(node).cached_result(span) {
                Some(result) => results[index] = result,
                None => unknown |= 1 << index,
            }
        }
        if unknown != 0 {
            let done = if level == self.leaf_level + 1 {
                self.step_leaves(&nodes, unknown, span, &mut results)
            } else {
                self.evolve_each(&nodes, unknown, level, span, &mut results)
            };
            done.inspect_err(|_| self.nodes_in_progress.extend(nodes))?;
        }
        Ok(results)
    }

    fn evolve_each(
        &mut self,
        nodes: &[NodeId],
        unknown_mask: u64,
        level: u32,
        span: TimeSpan,
        results: &mut [NodeId],
    ) -> Result<(), StopReason> {
        let (store, mut deferred) = (self.store, 0);
        let claims =
            self.is_multithreaded && level >= self.leaf_level + MIN_HEIGHT_FOR_THREAD_CLAIM;
        for quarter in
            indices_of_set_bits(unknown_mask).flat_map(|index| store.quarters(nodes[index]))
        {
            prefetch::whole(store.branch(quarter));
        }
        for index in indices_of_set_bits(unknown_mask) {
            let branch = store.branch(nodes[index]);
            match branch.cached_result(span) {
                Some(result) => results[index] = result,
                None if !claims => results[index] = self.evolve(nodes[index], level, span)?,
                None if branch.is_being_computed() => deferred |= 1 << index,
                None => {
                    branch.set_being_computed(true);
                    let result = self.evolve(nodes[index], level, span);
                    branch.set_being_computed(false);
                    results[index] = result?;
                }
            }
        }
        for index in indices_of_set_bits(deferred) {
            let branch = store.branch(nodes[index]);
            let spins = if level == self.leaf_level + MIN_HEIGHT_FOR_THREAD_CLAIM {
                MAX_SPIN_WAITS
            } else {
                0
            };
            (0..spins).take_while(|_| branch.is_being_computed()).for_each(|_| hint::spin_loop());
            results[index] = match branch.cached_result(span) {
                Some(result) => result,
                None => self.evolve(nodes[index], level, span)?,
            };
        }
        Ok(())
    }

    /// Computes the results of nodes whose quarters are leaves, by stepping their cells. Each
    /// result is inserted only after the next one has been computed, which gives the prefetch of
    /// its hash table slot time to finish.
    fn step_leaves(
        &mut self,
        nodes: &[NodeId],
        unknown_mask: u64,
        span: TimeSpan,
        results: &mut [NodeId],
    ) -> Result<(), StopReason> {
        let store = self.store;
        let generations = match span {
            TimeSpan::Full => 0..1 << (self.leaf_level - 1),
            TimeSpan::Part { generations, starts_odd } => {
                usize::from(starts_odd)..usize::from(starts_odd) + generations as usize
            }
        };
        for quarter in
            indices_of_set_bits(unknown_mask).flat_map(|index| store.quarters(nodes[index]))
        {
            prefetch::whole(store.leaf(quarter));
        }
        let mut waiting: Option<(usize, Square, u64)> = None;
        for index in indices_of_set_bits(unknown_mask).map(Some).chain([None]) {
            let stepped = index.map(|index| {
                let squares = store.quarters(nodes[index]).map(|id| store.leaf(id));
                let square = self.stepper.centre_after_stepping(
                    squares,
                    generations.clone(),
                    &mut self.scratch,
                );
                self.cell_updates += (generations.len() as u64) << (2 * self.leaf_level);
                let hash = table::hash(&square);
                store.leaves.prefetch(hash);
                (index, square, hash)
            });
            if let Some((index, square, hash)) = &waiting {
                results[*index] = self.writer.leaf_with_hash(square, *hash)?;
                store.branch(nodes[*index]).cache_result(span, results[*index]);
            }
            waiting = stepped;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn check_should_stop(&mut self) -> Result<(), StopReason> {
        self.nodes_visited = self.nodes_visited.wrapping_add(1);
        // The first check of the clock is skipped, so that every attempt makes some progress.
        let is_late = self.nodes_visited.is_multiple_of(NODES_BETWEEN_CLOCK_READINGS)
            && self.nodes_visited > NODES_BETWEEN_CLOCK_READINGS
            && Instant::now() >= self.deadline;
        if is_late || self.should_stop.load(Ordering::Relaxed) {
            Err(StopReason::Stopped)
        } else {
            Ok(())
        }
    }
}
