//! `auto`: times a board's batches, and moves it to the engine that suits it.

mod choices;
mod jump;
mod pilot;
#[cfg(test)]
mod tests;

use std::mem;
use std::time::{Duration, Instant};

use super::{Board, PATIENCE};
use crate::Result;
use crate::pattern::Quadtree;
use crate::universe::hashlife::HashLifeUniverse;
pub(super) use choices::Choices;
use choices::Place;
use jump::Repetition;
pub(crate) use pilot::{CPU_RATE, FEWEST_SHARED_CELLS, GPU_START_UP};
use pilot::{Lap, Pilot, Situation};

/// A tree with fewer nodes is quick to take in, and to move on from if HashLife does not suit it.
const FEW_NODES: u64 = 1 << 20;

/// What `auto` has learnt of a board's run.
#[derive(Default)]
pub struct Auto {
    pilot: Pilot,
    lap: Lap,
    repetition: Repetition,
    /// The generation that the run is sure to reach.
    destination: Option<u64>,
    gpu_has_refused: bool,
}

impl Board {
    pub(crate) const NO_GPU_NOTICE: &str = "no hardware GPU found; using the CPU engine";

    /// Tells `auto` that the run will reach `generation`, in however many calls.
    pub(crate) fn expect_to_reach(&mut self, generation: u64) {
        self.auto.destination = Some(generation);
    }

    /// Under `auto`, moves the board to a GPU if there is one that can take it.
    pub(crate) fn prefer_gpu(&mut self) {
        if self.engine.place() == Some(Place::Cpu) {
            self.try_move(Place::Gpu);
        }
    }

    /// Under `auto`, moves an empty board to HashLife if that suits the tree which it is to hold.
    pub(super) fn prepare_for(&mut self, tree: &Quadtree) {
        let nodes = u64::from(tree.root());
        let suits_hashlife = nodes < FEW_NODES || tree.leaves() > 4 * nodes;
        if suits_hashlife && self.tile_count() == 0 && self.try_move(Place::HashLife) {
            self.auto.pilot.note_tree();
        }
    }

    /// One batch, which may end with a move.
    fn advance_piloted(&mut self, most: u64) -> Result<u64> {
        let Some(here) = self.engine.place() else { return self.advance_here(most, PATIENCE) };
        let lap_left = self.auto.pilot.lap_length() - self.auto.lap.seconds;
        let (started, updates_before) = (Instant::now(), self.cell_updates);
        let generations =
            self.advance_here(most, Duration::from_secs_f64(lap_left).min(PATIENCE))?;
        let ends_lap = started.elapsed().as_secs_f64() >= lap_left;
        if ends_lap {
            self.finish()?;
        }
        let lap = &mut self.auto.lap;
        lap.seconds += started.elapsed().as_secs_f64();
        lap.batches += 1;
        lap.generations += generations;
        lap.cell_updates += self.cell_updates - updates_before;
        lap.longest_offer = lap.longest_offer.max(most);
        if lap.seconds >= self.auto.pilot.lap_length() {
            self.end_lap(here);
        }
        Ok(generations)
    }

    fn end_lap(&mut self, here: Place) {
        let (lap, tiles) = (mem::take(&mut self.auto.lap), self.tile_count());
        let others = [Place::Cpu, Place::Gpu, Place::HashLife].into_iter().filter(|&it| it != here);
        let options: Vec<Place> = others.filter(|&place| self.could_move(place, tiles)).collect();
        let situation = Situation {
            here,
            options: &options,
            has_looked_for_gpu: self.has_looked_for_gpu(),
            tiles,
            threads: rayon::current_num_threads(),
            generations_left: self
                .auto
                .destination
                .and_then(|end| end.checked_sub(self.generation)),
        };
        let Some(place) = self.auto.pilot.decide(lap, situation) else { return };
        let started = Instant::now();
        if self.try_move(place) {
            self.auto.pilot.note_move(here, place, started.elapsed().as_secs_f64());
        } else if place != Place::Gpu {
            self.auto.pilot.note_refusal(started.elapsed().as_secs_f64());
        }
    }

    fn has_looked_for_gpu(&self) -> bool {
        self.engine.choices.as_ref().is_some_and(|choices| choices.has_looked_for_gpu())
    }

    fn could_move(&self, place: Place, tiles: u64) -> bool {
        let has_room_for = |copies: u64| {
            self.engine.at(place).is_some_and(|it| {
                it.memory_for(tiles, self.rule).saturating_mul(copies) <= it.spare_memory()
            })
        };
        match place {
            Place::Gpu if self.auto.gpu_has_refused => false,
            Place::Gpu if !self.has_looked_for_gpu() => true,
            Place::Cpu | Place::Gpu => has_room_for(1),
            // It may take half of the memory, and the way back must stay open.
            Place::HashLife => {
                HashLifeUniverse::check_can_run(self.size, self.edge, self.rule).is_ok()
                    && has_room_for(3)
            }
        }
    }

    /// Whether it moved. A board that did not is whole where it was.
    fn try_move(&mut self, place: Place) -> bool {
        let (was_on_cpu, had_looked) =
            (self.engine.place() == Some(Place::Cpu), self.has_looked_for_gpu());
        let outcome = self.engine.at(place).map(|engine| self.move_to(&engine));
        match &outcome {
            Some(Ok(())) => {
                log::info!("generation {}: moved to {}", self.generation, self.engine.name())
            }
            Some(Err(error)) => log::info!("generation {}: cannot move: {error}", self.generation),
            None => {}
        }
        let has_moved = matches!(outcome, Some(Ok(())));
        if place == Place::Gpu && !has_moved {
            self.auto.gpu_has_refused = true;
            self.auto.pilot.forgive();
            match outcome {
                Some(_) if was_on_cpu => {
                    log::warn!("the GPU cannot take the board; using the CPU engine")
                }
                None if was_on_cpu && !had_looked => log::warn!("{}", Self::NO_GPU_NOTICE),
                _ => {}
            }
        }
        has_moved
    }
}
