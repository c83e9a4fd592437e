//! Advances the root by one step, or does as much of that step as there is time for.

use super::evolve::{self, EvolveRequest};
use super::leaf::{CellFilter, LeafStepper};
use super::node::NodeId;
use super::torus::Torus;
use super::{HashLifeUniverse, edges, torus};
use crate::platform::clock::{Duration, Instant};
use crate::platform::threads;
use crate::universe::{Progress, Step};
use crate::{Error, Result};

/// A step that is done sooner than this is not worth waking other threads for.
const TIME_BEFORE_USING_THREADS: Duration = Duration::from_micros(300);

impl HashLifeUniverse {
    pub(super) fn advance_root(&mut self, step: Step) -> Result<Progress> {
        if let Some(period) =
            self.root_cycle.period.filter(|&period| period <= step.max_generations)
        {
            let generations = step.max_generations / period * period;
            return Ok(Progress { generations, ..Progress::default() });
        }
        let started = Instant::now();
        self.tree.store.max_cache_bytes = step.max_cache_bytes;
        let starts_odd = self.rule.phase_at(step.first_generation) == 1;
        let length =
            self.next_step_generations(if starts_odd { 1 } else { step.max_generations })?;
        let mut progress = Progress::default();
        let deadline = started + step.timeout;
        let root =
            self.evolve_root_until(length, starts_odd, deadline, &mut progress.cell_updates)?;
        self.step_length.adjust_after_step(length, started.elapsed(), root.is_some());
        if let Some(root) = root {
            (self.tree.root, progress.generations) = (root, length);
            self.memory_pressure.record_finished_step();
            self.root_cycle.record_step(&mut self.tree, self.rule, length);
        }
        Ok(progress)
    }

    /// The next step's length. No cell can reach an edge that the tree cannot run in that time.
    /// It fails if cells are at such an edge already.
    fn next_step_generations(&mut self, most: u64) -> Result<u64> {
        let length =
            torus::max_step_length(self.tree.footprint, most.min(self.step_length.max_generations));
        let (size, edge, cycle) = (self.size, self.edge, &mut self.root_cycle);
        if length <= cycle.generations_before_edge {
            return Ok(length);
        }
        let bounds = self.tree.bounds(CellFilter::OCCUPIED);
        cycle.generations_before_edge = edges::distance_to_unsupported_edge(size, edge, bounds);
        match cycle.generations_before_edge {
            0 => Err(Error::UnsupportedBoard { size, edge }),
            clearance if clearance < length => Ok(1 << clearance.ilog2()),
            _ => Ok(length),
        }
    }

    /// The root after `length` generations, unless the deadline comes first.
    fn evolve_root_until(
        &mut self,
        length: u64,
        starts_odd: bool,
        deadline: Instant,
        cell_updates: &mut u128,
    ) -> Result<Option<NodeId>> {
        let tree = &mut self.tree;
        let torus = Torus::for_step(tree, self.size, self.edge, length);
        let stepper =
            self.leaf_stepper.get_or_insert_with(|| LeafStepper::new(self.simd, self.rule));
        let alone_until = deadline.min(Instant::now() + TIME_BEFORE_USING_THREADS);
        let mut is_alone = true;
        loop {
            let request: EvolveRequest = tree.build_with_retries(tree.root, |writer, root| {
                let request =
                    torus::request_for_tiled_board(writer, root, torus, length, starts_odd)?;
                let node = writer.with_earlier_layers(request.node, request.level)?;
                Ok(EvolveRequest { node, ..request })
            })?;
            // Windows are tested from an even generation.
            let max_stream_level =
                if starts_odd { 0 } else { self.memory_pressure.max_stream_level };
            let (threads, until) =
                if is_alone { (1, alone_until) } else { (threads::count(), deadline) };
            let attempt = evolve::evolve_until_deadline(
                &tree.store,
                stepper,
                request,
                max_stream_level,
                threads,
                until,
            );
            *cell_updates += attempt.cell_updates;
            if let Some(result) = attempt.result {
                let root = tree.build_with_retries(result, |writer, id| {
                    torus::crop_result_to_board(writer, request, id, torus)
                });
                return root.map(Some);
            }
            self.memory_pressure.make_room_after(tree, attempt, request.level)?;
            if Instant::now() >= deadline {
                return Ok(None);
            }
            is_alone &= Instant::now() < alone_until;
        }
    }
}
