//! Chooses the engine for a board under `auto`: on loading, during the run, and after a failure.
//!
//! Every edit and every batch of generations is *work* that passes through [`Chooser::perform`].
//! The chooser may first prefer another engine for that work:
//!
//! - For an edit, `tree_or_tiles.rs` looks at the new cells. Sparse ones suit a tree, and dense ones tiles.
//! - For a batch, `speed.rs` predicts the tile engines' speeds from the timings so far. HashLife's
//!   speed cannot be predicted, so `allowance.rs` gives it a share of the time in which to show it.
//!
//! A move is always made in the same way, in `fallback.rs`: the cells are copied, the work is done
//! on the copy, and only then is the old board dropped. So a move that fails loses nothing. If work
//! fails where the board is, the other engines are tried in that way too. That is also how the unbounded
//! board gets to HashLife, when its cells are about to leave the part that tiles can hold.

mod allowance;
mod fallback;
mod randomness;
mod speed;
#[cfg(test)]
mod tests;
mod tree_or_tiles;

use std::mem;
use std::sync::Arc;

use super::Board;
use super::engine::candidates::CandidateEngines;
use super::repeats::CycleSkipper;
use crate::Result;
use crate::platform::clock::{Duration, Instant};
use crate::universe::{Step, hashlife};
use allowance::HashLifeAllowance;
use speed::{TileEngineSpeeds, TimingSample};
pub use tree_or_tiles::AddedCells;

/// A timing sample lasts an eighth of the run so far, within these bounds. They are in seconds, as
/// are all times in this module.
const SAMPLE_SECONDS_RANGE: [f64; 2] = [0.5e-3, 0.25];
/// HashLife has little to gain where it must take fewer generations than this at a time.
const MIN_GENERATIONS_FOR_HASHLIFE: u64 = 64;

/// One of the engines that a board can move to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EngineKind {
    Cpu,
    /// The best GPU that has not failed with this board.
    Gpu,
    HashLife,
}

impl EngineKind {
    fn of(board: &Board) -> Self {
        match board.engine.table_entry {
            entry if entry.needs_gpu => Self::Gpu,
            entry if entry.has_tiles => Self::Cpu,
            _ => Self::HashLife,
        }
    }
}

/// What `auto` has learnt of one board. The board keeps it from one call to the next.
pub struct Chooser {
    candidates: Arc<CandidateEngines>,
    /// How many generations the caller means to run, if it said so before it filled the board.
    pub planned_generations: Option<u64>,
    /// How many of the candidates' GPUs have failed with this board. They are not tried again.
    failed_gpus: usize,
    /// The engines that the board has had to leave, so that each gets only one notice.
    engines_warned_about: Vec<EngineKind>,
    run: RunSinceEdit,
}

/// What is known of the run since the last edit.
#[derive(Default)]
struct RunSinceEdit {
    /// All the time that its batches have taken, with moves and trials.
    elapsed_seconds: f64,
    timing_sample: TimingSample,
    tile_speeds: TileEngineSpeeds,
    hashlife_allowance: HashLifeAllowance,
    /// While the board is on tiles, a copy on HashLife. It takes over as soon as it is ahead.
    hashlife_trial: Option<Board>,
    /// During the trial's turn, the trial and the board take batches alternately. So the board
    /// keeps moving for someone who is watching it.
    trial_ran_last: bool,
    /// After a move, or one that failed, the board stays where it is until `elapsed_seconds` reaches this.
    earliest_move_seconds: f64,
    cycle_skipper: CycleSkipper,
}

impl Chooser {
    pub fn new(candidates: Arc<CandidateEngines>) -> Self {
        let (engines_warned_about, run) = Default::default();
        Self { candidates, planned_generations: None, failed_gpus: 0, engines_warned_about, run }
    }

    /// Makes an edit, on the engine that suits the board with `addition` in it.
    pub fn edit(
        &mut self,
        board: &mut Board,
        addition: AddedCells,
        edit: &dyn Fn(&mut Board) -> Result<()>,
    ) -> Result<()> {
        // The run starts afresh, but for the engines' speeds and any time that HashLife has lost.
        let (tile_speeds, hashlife_allowance) = (
            mem::take(&mut self.run.tile_speeds),
            self.run.hashlife_allowance.after_edit(self.run.elapsed_seconds),
        );
        self.run = RunSinceEdit { tile_speeds, hashlife_allowance, ..RunSinceEdit::default() };
        let preferred = self.engine_for_added_cells(board, addition)?;
        let edited = self.run_on_preferred_engine(board, preferred, edit);
        // A move from HashLife leaves a copy there, which lacks the edit.
        self.drop_board_copies();
        edited
    }

    /// Skips whole cycles, or else runs one batch of at most `most` generations. `destination` is
    /// the generation at which the run will end, if that is known.
    pub fn advance(
        &mut self,
        board: &mut Board,
        most: u64,
        destination: Option<u64>,
    ) -> Result<()> {
        if let skipped @ 1.. = self.run.cycle_skipper.generations_to_skip(most) {
            board.generation += skipped;
            return Ok(());
        }
        let started = self.now();
        let preferred = match self.run.timing_sample.seconds >= self.sample_seconds() {
            true => self.reconsider_engine(board, most, destination)?,
            false => None,
        };
        let run = &mut self.run;
        let step = board.step_request(most.min(run.cycle_skipper.generations_until_check(board)));
        let step = Step { max_cache_bytes: run.hashlife_allowance.max_cache_bytes(), ..step };
        run.trial_ran_last = run.hashlife_allowance.turn_seconds_left > 0.0 && !run.trial_ran_last;
        if run.trial_ran_last {
            self.advance_trial(board, step);
        } else {
            self.advance_board(board, preferred, step)?;
        }
        let time = self.now() - started;
        self.run.elapsed_seconds += time.as_secs_f64();
        if preferred.is_some() {
            self.run.earliest_move_seconds = self.run.elapsed_seconds + time.as_secs_f64();
        }
        self.run.cycle_skipper.after_batch(board, time)
    }

    /// Runs a batch of the board itself, and adds it to the timing sample.
    fn advance_board(
        &mut self,
        board: &mut Board,
        preferred: Option<EngineKind>,
        step: Step,
    ) -> Result<()> {
        let time_left = self.sample_seconds() - self.run.timing_sample.seconds;
        let step = Step { timeout: step.timeout.min(Duration::from_secs_f64(time_left)), ..step };
        let (started, here, updates) = (self.now(), EngineKind::of(board), board.cell_updates);
        let needs_kernel = std::cell::Cell::new(false);
        self.run_on_preferred_engine(board, preferred, &|board| {
            // After a move the old board still exists, so a failed compile would lose nothing.
            let may_compile_kernel = EngineKind::of(board) != here;
            needs_kernel.set(
                board.step_universe(Step { may_compile_kernel, ..step })?.needs_kernel_compiled,
            );
            Ok(())
        })?;
        if needs_kernel.get() {
            return self.step_with_backup(board, step);
        }
        let generations = board.generation - step.first_generation;
        if here == EngineKind::HashLife {
            let tile_seconds = generations as f64 * self.run.tile_speeds.seconds_per_generation;
            self.run.hashlife_allowance.credit_progress(tile_seconds, self.run.elapsed_seconds);
        }
        // The time of a batch that came with a move says nothing of either engine's speed.
        if preferred.is_some() || EngineKind::of(board) != here {
            self.run.timing_sample = TimingSample::default();
            return Ok(());
        }
        if self.seconds_since(started) >= time_left {
            // The sample must include the work that a GPU has still to do.
            board.finish()?;
        }
        let seconds = self.seconds_since(started);
        self.run.timing_sample.add(
            seconds,
            generations,
            board.cell_updates - updates,
            step.max_generations,
        );
        if here != EngineKind::HashLife {
            self.run.hashlife_allowance.credit_progress(seconds, f64::INFINITY);
        }
        Ok(())
    }

    /// Gives the HashLife trial one batch, and lets it take over if it is then further ahead of the
    /// board than the tiles would have got in that time. A trial that fails is only dropped.
    fn advance_trial(&mut self, board: &mut Board, step: Step) {
        let (started, run) = (self.now(), &mut self.run);
        let turn_left = Duration::from_secs_f64(run.hashlife_allowance.turn_seconds_left);
        let mut advanced = || -> Result<Board> {
            let mut trial = match run.hashlife_trial.take() {
                Some(trial) => trial,
                None => {
                    run.hashlife_allowance.record_copy_time(run.elapsed_seconds);
                    board.copy_on(&self.candidates.hashlife())?
                }
            };
            // A trial may be past the goal, if the caller allowed longer batches before.
            let goal = step.first_generation + step.max_generations;
            let is_due = trial.generation <= step.first_generation
                && run.hashlife_allowance.is_fresh_copy_due(run.elapsed_seconds);
            if is_due || trial.generation > goal {
                run.hashlife_allowance.record_copy_time(run.elapsed_seconds);
                trial.copy_state_from(board)?;
            }
            let (first_generation, timeout) = (trial.generation, step.timeout.min(turn_left));
            if first_generation < goal {
                trial.step_universe(Step {
                    first_generation,
                    max_generations: goal - first_generation,
                    timeout,
                    ..step
                })?;
            }
            Ok(trial)
        };
        let trial = advanced().ok();
        let seconds = self.seconds_since(started);
        let run = &mut self.run;
        run.hashlife_allowance.turn_seconds_left -= seconds;
        let ahead = trial.as_ref().map_or(0, |it| it.generation.saturating_sub(board.generation));
        let lead = ahead as f64 * run.tile_speeds.seconds_per_generation;
        match trial {
            Some(trial) if lead > seconds => {
                run.hashlife_allowance.credit_progress(lead, run.elapsed_seconds);
                run.hashlife_allowance.end_trial_turn();
                run.tile_speeds.record_move_to_hashlife(board.tile_count());
                run.timing_sample = TimingSample::default();
                board.replace_with(trial);
            }
            Some(trial) if run.hashlife_allowance.is_trial_worth_keeping() => {
                run.hashlife_trial = Some(trial)
            }
            _ => run.hashlife_allowance.reset_for_dropped_trial(),
        }
    }

    /// Takes in the timing sample. It may start a turn of the HashLife trial, or else return an
    /// engine to move to.
    fn reconsider_engine(
        &mut self,
        board: &Board,
        most: u64,
        destination: Option<u64>,
    ) -> Result<Option<EngineKind>> {
        let (here, tiles) = (EngineKind::of(board), board.tile_count());
        let load = self.run.tile_speeds.learn_from_sample(
            mem::take(&mut self.run.timing_sample),
            here,
            tiles,
            board.rule,
        );
        let gpu_start_up = self.candidates.gpu_start_up_seconds(self.failed_gpus);
        let run = &mut self.run;
        let tiles_to_beat = (here == EngineKind::HashLife)
            .then(|| run.tile_speeds.fastest_tile_engine(load, gpu_start_up, run.elapsed_seconds));
        let sure_generations = destination.map_or(most, |end| end.saturating_sub(board.generation));
        let copying = speed::seconds_to_copy(tiles, board.rule);
        let tile_bytes = self.candidates.cpu().bytes_for_tiles(tiles, board.rule);
        run.hashlife_allowance.set_tile_forecast(
            sure_generations as f64 * run.tile_speeds.seconds_per_generation,
            tile_bytes,
        );

        let may_try =
            load.generations_per_batch >= MIN_GENERATIONS_FOR_HASHLIFE && board.rule.range() == 1;
        if (may_try || here == EngineKind::HashLife)
            && run.hashlife_allowance.is_cell_check_due(run.elapsed_seconds)
        {
            self.check_cells_suit_hashlife(board)?;
        }
        let run = &mut self.run;
        let target = if here == EngineKind::HashLife {
            tiles_to_beat
                .filter(|_| run.hashlife_allowance.seconds_left(run.elapsed_seconds) < -copying)
        } else if may_try
            && run.hashlife_allowance.try_start_trial_turn(run.elapsed_seconds, copying)
        {
            None
        } else {
            let generations = if destination.is_some() { sure_generations } else { u64::MAX };
            let saving = run.tile_speeds.seconds_saved_by_moving(
                here,
                load,
                generations,
                run.elapsed_seconds,
            );
            match here {
                EngineKind::Gpu => (saving > copying).then_some(EngineKind::Cpu),
                _ => gpu_start_up
                    .filter(|start_up| saving > start_up + copying)
                    .map(|_| EngineKind::Gpu),
            }
        };
        Ok(target.filter(|_| run.elapsed_seconds >= run.earliest_move_seconds))
    }

    /// Samples the cells, to find out whether HashLife has any prospect with them.
    fn check_cells_suit_hashlife(&mut self, board: &Board) -> Result<()> {
        let (started, extent) = (self.now(), board.extent()?);
        let has_room = hashlife::distance_to_unsupported_edge(board.size, board.edge, extent)
            >= MIN_GENERATIONS_FOR_HASHLIFE;
        let is_promising = has_room && !randomness::is_dense_and_random(board, extent)?;
        let seconds = self.seconds_since(started);
        self.run.hashlife_allowance.record_cell_check(
            is_promising,
            self.run.elapsed_seconds,
            seconds,
        );
        Ok(())
    }

    fn sample_seconds(&self) -> f64 {
        (self.run.elapsed_seconds / 8.0).clamp(SAMPLE_SECONDS_RANGE[0], SAMPLE_SECONDS_RANGE[1])
    }

    fn now(&self) -> Instant {
        (self.candidates.clock)()
    }

    fn seconds_since(&self, start: Instant) -> f64 {
        (self.now() - start).as_secs_f64()
    }
}
