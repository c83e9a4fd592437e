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
use std::sync::{Mutex, PoisonError};
use std::{array, hint};

use super::leaf::LeafStepper;
use super::node::{Id, Quarters, Span};
use super::store::{Store, StoreFull, Writer};
use super::table;
use crate::backend::cpu::prefetch;
use crate::backend::cpu::square::{Square, SquareScratch};
use crate::platform::clock::Instant;

/// Only nodes at least this many levels above the leaves are claimed. Smaller ones are too little
/// work to be worth it.
const MIN_CLAIMED_HEIGHT: u32 = 3;
/// How long to wait for another thread to finish a node of `MIN_CLAIMED_HEIGHT`. The wait is
/// limited because that thread may have been descheduled.
const MAX_SPINS: u32 = 2000;
const NODES_BETWEEN_CLOCK_READINGS: u32 = 64;

/// A node whose result is wanted, and for how many generations.
#[derive(Clone, Copy)]
pub struct Request {
    pub node: Id,
    pub level: u32,
    pub span: Span,
}

/// The outcome of working on a request until it was done or had to stop.
#[derive(Default)]
pub struct Attempt {
    /// `None` if the deadline passed or the store filled up.
    pub result: Option<Id>,
    pub is_store_full: bool,
    /// The nodes that were being worked on. Garbage collection must keep them and their results, or
    /// the next attempt would start from nothing.
    pub pinned: Vec<Id>,
    pub cell_updates: u128,
}

/// Works on `request` with this many `threads`, until it is done, the store is full, or the
/// `deadline` passes.
pub fn attempt(
    store: &Store,
    stepper: &LeafStepper,
    request: Request,
    threads: usize,
    deadline: Instant,
) -> Attempt {
    let (should_stop, outcome) = (AtomicBool::new(false), Mutex::new(Attempt::default()));
    let work = || {
        let mut evolver = Evolver {
            store,
            writer: store.writer(),
            stepper,
            scratch: SquareScratch::default(),
            leaf_level: store.format.level(),
            is_multithreaded: threads > 1,
            should_stop: &should_stop,
            deadline,
            nodes_visited: 0,
            pinned: Vec::new(),
            leaf_generations: 0,
        };
        let result = evolver.results([request.node], request.level, request.span);
        should_stop.store(true, Ordering::Relaxed);
        let mut outcome = outcome.lock().unwrap_or_else(PoisonError::into_inner);
        match result {
            Ok([result]) => outcome.result = Some(result),
            Err(halt) => outcome.is_store_full |= matches!(halt, Halt::StoreFull),
        }
        outcome.pinned.append(&mut evolver.pinned);
        outcome.cell_updates += u128::from(evolver.leaf_generations) << (2 * evolver.leaf_level);
    };
    if threads == 1 {
        work();
    } else {
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
    outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Why a thread left the recursion without a result.
enum Halt {
    StoreFull,
    /// The deadline has passed, or another thread has finished or halted.
    Stopped,
}

impl From<StoreFull> for Halt {
    fn from(_: StoreFull) -> Self {
        Self::StoreFull
    }
}

/// One thread's state during an attempt.
struct Evolver<'a> {
    store: &'a Store,
    writer: Writer<'a>,
    stepper: &'a LeafStepper,
    scratch: SquareScratch,
    leaf_level: u32,
    is_multithreaded: bool,
    should_stop: &'a AtomicBool,
    deadline: Instant,
    nodes_visited: u32,
    pinned: Vec<Id>,
    /// The generations computed so far, summed over all the leaves that were stepped.
    leaf_generations: u64,
}

impl Evolver<'_> {
    /// Computes and caches a result that is not cached yet. The node's quarters must be branches.
    fn evolve(&mut self, node: Id, level: u32, span: Span) -> Result<Id, Halt> {
        self.check_time()?;
        let (quarters, below) = (self.store.quarters(node), level - 1);
        let sixteenths = quarters.map(|quarter| self.store.quarters(quarter));
        let at = |x: usize, y: usize| sixteenths[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        let window = |x, y| [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];

        // Nine overlapping nodes advance by the first half of the full span. If the wanted span
        // fits in the second half, their middles are taken without advancing.
        let half = 1 << (level - 3);
        let (mut nine, mut rest) = ([Id::EMPTY; 9], span);
        let middles = match span {
            Span::Part { generations, starts_odd } if u64::from(generations) <= half => {
                rest = Span::new(below, generations.into(), starts_odd);
                self.middles(array::from_fn(|index| window(index % 3, index / 3)), below)?
            }
            _ => {
                if let Span::Part { generations, .. } = span {
                    rest = Span::new(below, u64::from(generations) - half, false);
                }
                let between =
                    [window(1, 0), window(0, 1), window(1, 1), window(2, 1), window(1, 2)];
                let ([nw, ne, sw, se], [n, w, c, e, s]) =
                    (quarters, self.writer.branches(between)?);
                nine = [nw, n, ne, w, c, e, sw, s, se];
                self.results(nine, below, Span::Full)?
            }
        };
        let result = self.second_half(middles, below, rest);
        let result = result.inspect_err(|_| self.pinned.extend(nine))?;
        self.store.branch(node).remember(span, result);
        Ok(result)
    }

    /// Groups a three by three grid of `middles` into four overlapping nodes, advances those by
    /// `span`, and joins their results.
    #[inline(always)]
    fn second_half(&mut self, middles: [Id; 9], level: u32, span: Span) -> Result<Id, Halt> {
        let from = |first: usize| [0, 1, 3, 4].map(|offset| middles[first + offset]);
        let four = self.writer.branches([0, 1, 3, 4].map(from))?;
        let results = self.results(four, level, span)?;
        Ok(self.writer.branch(results).inspect_err(|_| self.pinned.extend(four))?)
    }

    /// Cuts out the middles of nodes of `level`, without advancing them.
    fn middles(&mut self, nodes: [Quarters; 9], level: u32) -> Result<[Id; 9], StoreFull> {
        if level > self.leaf_level + 1 {
            let inner = |node: Quarters| array::from_fn(|at| self.store.quarters(node[at])[3 - at]);
            return self.writer.branches(nodes.map(inner));
        }
        let mut leaves = [Id::EMPTY; 9];
        for (leaf, node) in leaves.iter_mut().zip(nodes).filter(|it| it.1 != [Id::EMPTY; 4]) {
            let squares = node.map(|id| self.store.leaf(id));
            *leaf =
                self.writer.leaf(&self.stepper.middle_after(squares, 0..0, &mut self.scratch))?;
        }
        Ok(leaves)
    }

    /// The results of `nodes`, which are computed unless they are cached.
    #[inline(always)]
    fn results<const N: usize>(
        &mut self,
        nodes: [Id; N],
        level: u32,
        span: Span,
    ) -> Result<[Id; N], Halt> {
        let (mut results, mut unknown) = ([Id::EMPTY; N], 0);
        for (index, &node) in nodes.iter().enumerate().filter(|&(_, &node)| node != Id::EMPTY) {
            match self.store.branch(node).result(span) {
                Some(result) => results[index] = result,
                None => unknown |= 1 << index,
            }
        }
        if unknown != 0 {
            let unknown = Indices(unknown);
            let done = if level == self.leaf_level + 1 {
                self.step_leaves(&nodes, unknown, span, &mut results)
            } else {
                self.evolve_each(&nodes, unknown, level, span, &mut results)
            };
            done.inspect_err(|_| self.pinned.extend(nodes))?;
        }
        Ok(results)
    }

    fn evolve_each(
        &mut self,
        nodes: &[Id],
        unknown: Indices,
        level: u32,
        span: Span,
        results: &mut [Id],
    ) -> Result<(), Halt> {
        let (store, mut deferred) = (self.store, Indices(0));
        let claims = self.is_multithreaded && level >= self.leaf_level + MIN_CLAIMED_HEIGHT;
        for quarter in unknown.flat_map(|index| store.quarters(nodes[index])) {
            prefetch::whole(store.branch(quarter));
        }
        for index in unknown {
            let branch = store.branch(nodes[index]);
            match branch.result(span) {
                Some(result) => results[index] = result,
                None if !claims => results[index] = self.evolve(nodes[index], level, span)?,
                None if branch.is_claimed() => deferred.0 |= 1 << index,
                None => {
                    branch.set_claimed(true);
                    let result = self.evolve(nodes[index], level, span);
                    branch.set_claimed(false);
                    results[index] = result?;
                }
            }
        }
        for index in deferred {
            let branch = store.branch(nodes[index]);
            let spins = if level == self.leaf_level + MIN_CLAIMED_HEIGHT { MAX_SPINS } else { 0 };
            (0..spins).take_while(|_| branch.is_claimed()).for_each(|_| hint::spin_loop());
            results[index] = match branch.result(span) {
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
        nodes: &[Id],
        unknown: Indices,
        span: Span,
        results: &mut [Id],
    ) -> Result<(), Halt> {
        let store = self.store;
        let generations = match span {
            Span::Full => 0..1 << (self.leaf_level - 1),
            Span::Part { generations, starts_odd } => {
                usize::from(starts_odd)..usize::from(starts_odd) + generations as usize
            }
        };
        for quarter in unknown.flat_map(|index| store.quarters(nodes[index])) {
            prefetch::whole(store.leaf(quarter));
        }
        let mut waiting: Option<(usize, Square, u32)> = None;
        for index in unknown.map(Some).chain([None]) {
            let stepped = index.map(|index| {
                let squares = store.quarters(nodes[index]).map(|id| store.leaf(id));
                let square =
                    self.stepper.middle_after(squares, generations.clone(), &mut self.scratch);
                self.leaf_generations += generations.len() as u64;
                let hash = table::hash(&square);
                store.leaves.prefetch(hash);
                (index, square, hash)
            });
            if let Some((index, square, hash)) = &waiting {
                results[*index] = self.writer.hashed_leaf(square, *hash)?;
                store.branch(nodes[*index]).remember(span, results[*index]);
            }
            waiting = stepped;
        }
        Ok(())
    }

    #[inline(always)]
    fn check_time(&mut self) -> Result<(), Halt> {
        self.nodes_visited = self.nodes_visited.wrapping_add(1);
        // The first check of the clock is skipped, so that every attempt makes some progress.
        let is_late = self.nodes_visited.is_multiple_of(NODES_BETWEEN_CLOCK_READINGS)
            && self.nodes_visited > NODES_BETWEEN_CLOCK_READINGS
            && Instant::now() >= self.deadline;
        if is_late || self.should_stop.load(Ordering::Relaxed) {
            Err(Halt::Stopped)
        } else {
            Ok(())
        }
    }
}

/// A set of indices below 16, with one bit for each.
#[derive(Clone, Copy)]
struct Indices(u16);

impl Iterator for Indices {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        index
    }
}
