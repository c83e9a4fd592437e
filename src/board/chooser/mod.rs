//! Chooses the engine for a board under `auto`: on loading, during the run, and after a failure.
//!
//! Every edit and every batch of generations is *work* that passes through [`Chooser::perform`].
//! The chooser may first prefer another engine for that work:
//!
//! - For an edit, `form.rs` looks at the new cells. Sparse ones suit a tree, and dense ones tiles.
//! - For a batch, `speed.rs` predicts the tile engines' speeds from the timings so far. HashLife's
//!   speed cannot be predicted, so `allowance.rs` gives it a share of the time in which to show it.
//!
//! A move is always made in the same way, in `fallback.rs`: the cells are copied, the work is done
//! on the copy, and only then is the old board dropped. So a move that fails loses nothing. If work
//! fails where the board is, the other engines are tried in that way too.

mod allowance;
mod fallback;
mod form;
mod randomness;
mod speed;
#[cfg(test)]
mod tests;

use std::mem;
use std::sync::Arc;

use super::Board;
use super::engine::candidates::Candidates;
use super::repeats::CycleSkipper;
use crate::Result;
use crate::platform::clock::{Duration, Instant};
use crate::universe::{Step, hashlife};
use allowance::HashLifeAllowance;
pub use form::Addition;
use speed::{TileSpeeds, TimingSample};

/// A timing sample lasts an eighth of the run so far, within these bounds. They are in seconds, as
/// are all times in this module.
const SAMPLE_TIME: [f64; 2] = [0.5e-3, 0.25];
/// HashLife has little to gain where it must take fewer generations than this at a time.
const MIN_HASHLIFE_STEP: u64 = 64;

/// One of the engines that a board can move to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    Cpu,
    /// The best GPU that has not failed with this board.
    Gpu,
    HashLife,
}

impl Target {
    fn of(board: &Board) -> Self {
        match board.engine.entry {
            entry if entry.needs_gpu => Self::Gpu,
            entry if entry.has_tiles => Self::Cpu,
            _ => Self::HashLife,
        }
    }
}

/// What `auto` has learnt of one board. The board keeps it from one call to the next.
pub struct Chooser {
    candidates: Arc<Candidates>,
    /// How many generations the caller means to run, if it said so before it filled the board.
    pub generations: Option<u64>,
    /// How many of the candidates' GPUs have failed with this board. They are not tried again.
    failed_gpus: usize,
    /// The engines that the board has had to leave, so that each gets only one notice.
    reported: Vec<Target>,
    run: Run,
}

/// What is known of the run since the last edit.
#[derive(Default)]
struct Run {
    /// All the time that its batches have taken, with moves and trials.
    elapsed: f64,
    sample: TimingSample,
    speeds: TileSpeeds,
    allowance: HashLifeAllowance,
    /// While the board is on tiles, a copy on HashLife. It takes over as soon as it is ahead.
    hashlife_trial: Option<Board>,
    /// During the trial's turn, the trial and the board take batches alternately. So the board
    /// keeps moving for someone who is watching it.
    trial_ran_last: bool,
    /// After a move, or one that failed, the board stays where it is until `elapsed` reaches this.
    no_move_before: f64,
    cycle: CycleSkipper,
}

impl Chooser {
    pub fn new(candidates: Arc<Candidates>) -> Self {
        let (reported, run) = Default::default();
        Self { candidates, generations: None, failed_gpus: 0, reported, run }
    }

    pub fn has_proved_cycle(&self) -> bool {
        matches!(self.run.cycle, CycleSkipper::Proved { .. })
    }

    /// Makes an edit, on the engine that suits the board with `addition` in it.
    pub fn edit(
        &mut self,
        board: &mut Board,
        addition: Addition,
        edit: &dyn Fn(&mut Board) -> Result<()>,
    ) -> Result<()> {
        // The run starts afresh, but for the engines' speeds and any time that HashLife has lost.
        let (speeds, allowance) =
            (mem::take(&mut self.run.speeds), self.run.allowance.after_edit(self.run.elapsed));
        self.run = Run { speeds, allowance, ..Run::default() };
        let preferred = self.target_for(board, addition)?;
        let edited = self.perform(board, preferred, edit);
        // A move from HashLife leaves a copy there, which lacks the edit.
        self.drop_copies();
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
        if let skipped @ 1.. = self.run.cycle.generations_to_skip(most) {
            board.generation += skipped;
            return Ok(());
        }
        let started = self.now();
        let preferred = match self.run.sample.seconds >= self.sample_time() {
            true => self.review(board, most, destination)?,
            false => None,
        };
        let run = &mut self.run;
        let step = board.next_step(most.min(run.cycle.max_batch(board)));
        let step = Step { max_cache_bytes: run.allowance.max_cache_bytes(), ..step };
        run.trial_ran_last = run.allowance.turn_left() > 0.0 && !run.trial_ran_last;
        if run.trial_ran_last {
            self.advance_trial(board, step);
        } else {
            self.advance_board(board, preferred, step)?;
        }
        let time = self.now() - started;
        self.run.elapsed += time.as_secs_f64();
        if preferred.is_some() {
            self.run.no_move_before = self.run.elapsed + time.as_secs_f64();
        }
        self.run.cycle.after_batch(board, time)
    }

    /// Runs a batch of the board itself, and adds it to the timing sample.
    fn advance_board(
        &mut self,
        board: &mut Board,
        preferred: Option<Target>,
        step: Step,
    ) -> Result<()> {
        let time_left = self.sample_time() - self.run.sample.seconds;
        let step = Step { timeout: step.timeout.min(Duration::from_secs_f64(time_left)), ..step };
        let (started, here, updates) = (self.now(), Target::of(board), board.cell_updates);
        let needs_kernel = std::cell::Cell::new(false);
        self.perform(board, preferred, &|board| {
            // After a move the old board still exists, so a failed compile would lose nothing.
            let may_compile = Target::of(board) != here;
            needs_kernel.set(board.step_universe(Step { may_compile, ..step })?.needs_kernel);
            Ok(())
        })?;
        if needs_kernel.get() {
            return self.step_with_backup(board, step);
        }
        let generations = board.generation - step.from;
        if here == Target::HashLife {
            let tile_seconds = generations as f64 * self.run.speeds.last_pace;
            self.run.allowance.credit(tile_seconds, self.run.elapsed);
        }
        // The time of a batch that came with a move says nothing of either engine's speed.
        if preferred.is_some() || Target::of(board) != here {
            self.run.sample = TimingSample::default();
            return Ok(());
        }
        if self.seconds_since(started) >= time_left {
            // The sample must include the work that a GPU has still to do.
            board.finish()?;
        }
        let seconds = self.seconds_since(started);
        self.run.sample.add(seconds, generations, board.cell_updates - updates, step.most);
        if here != Target::HashLife {
            self.run.allowance.credit(seconds, f64::INFINITY);
        }
        Ok(())
    }

    /// Gives the HashLife trial one batch, and lets it take over if it is then further ahead of the
    /// board than the tiles would have got in that time. A trial that fails is only dropped.
    fn advance_trial(&mut self, board: &mut Board, step: Step) {
        let (started, run) = (self.now(), &mut self.run);
        let turn_left = Duration::from_secs_f64(run.allowance.turn_left());
        let mut advanced = || -> Result<Board> {
            let mut trial = match run.hashlife_trial.take() {
                Some(trial) => trial,
                None => board.empty_on(&self.candidates.hashlife())?,
            };
            // A trial may be past the goal, if the caller allowed longer batches before.
            let goal = step.from + step.most;
            let is_due = trial.generation <= step.from && run.allowance.wants_copy(run.elapsed);
            if is_due || trial.generation > goal {
                run.allowance.note_copy(run.elapsed);
                trial.catch_up_with(board)?;
            }
            let (from, timeout) = (trial.generation, step.timeout.min(turn_left));
            if from < goal {
                trial.step_universe(Step { from, most: goal - from, timeout, ..step })?;
            }
            Ok(trial)
        };
        let trial = advanced().ok();
        let seconds = self.seconds_since(started);
        let run = &mut self.run;
        run.allowance.spend_turn(seconds);
        let ahead = trial.as_ref().map_or(0, |it| it.generation.saturating_sub(board.generation));
        let lead = ahead as f64 * run.speeds.last_pace;
        match trial {
            Some(trial) if lead > seconds => {
                run.allowance.credit(lead, run.elapsed);
                run.allowance.end_turn();
                run.speeds.note_tree(board.tile_count());
                run.sample = TimingSample::default();
                board.replace_with(trial);
            }
            Some(trial) if run.allowance.keeps_trial() => run.hashlife_trial = Some(trial),
            _ => run.allowance.note_trial_dropped(),
        }
    }

    /// Takes in the timing sample. It may start a turn of the HashLife trial, or else return an
    /// engine to move to.
    fn review(
        &mut self,
        board: &Board,
        most: u64,
        destination: Option<u64>,
    ) -> Result<Option<Target>> {
        let (here, tiles) = (Target::of(board), board.tile_count());
        let load =
            self.run.speeds.take_in(mem::take(&mut self.run.sample), here, tiles, board.rule);
        let gpu_start_up = self.candidates.gpu_start_up(self.failed_gpus);
        let run = &mut self.run;
        let tiles_to_beat = (here == Target::HashLife)
            .then(|| run.speeds.fastest_for_tree(load, gpu_start_up, run.elapsed));
        let sure_generations = destination.map_or(most, |end| end.saturating_sub(board.generation));
        let copying = speed::seconds_to_copy(tiles, board.rule);
        let tile_bytes = self.candidates.cpu().memory_for(tiles, board.rule);
        run.allowance.expect(sure_generations as f64 * run.speeds.last_pace, tile_bytes);

        let may_try = load.generations_per_batch >= MIN_HASHLIFE_STEP && board.rule.range() == 1;
        if (may_try || here == Target::HashLife) && run.allowance.wants_look(run.elapsed) {
            self.look_at(board)?;
        }
        let run = &mut self.run;
        let target = if here == Target::HashLife {
            tiles_to_beat.filter(|_| run.allowance.left(run.elapsed) < -copying)
        } else if may_try && run.allowance.start_turn(run.elapsed, copying) {
            None
        } else {
            let generations = if destination.is_some() { sure_generations } else { u64::MAX };
            let saving = run.speeds.saving_elsewhere(here, load, generations, run.elapsed);
            match here {
                Target::Gpu => (saving > copying).then_some(Target::Cpu),
                _ => {
                    gpu_start_up.filter(|start_up| saving > start_up + copying).map(|_| Target::Gpu)
                }
            }
        };
        Ok(target.filter(|_| run.elapsed >= run.no_move_before))
    }

    /// Samples the cells, to find out whether HashLife has any prospect with them.
    fn look_at(&mut self, board: &Board) -> Result<()> {
        let (started, extent) = (self.now(), board.extent()?);
        let has_room = hashlife::clearance(board.size, board.edge, extent) >= MIN_HASHLIFE_STEP;
        let is_promising = has_room && !randomness::is_dense_and_random(board, extent)?;
        let seconds = self.seconds_since(started);
        self.run.allowance.note_look(is_promising, self.run.elapsed, seconds);
        Ok(())
    }

    fn sample_time(&self) -> f64 {
        (self.run.elapsed / 8.0).clamp(SAMPLE_TIME[0], SAMPLE_TIME[1])
    }

    fn now(&self) -> Instant {
        (self.candidates.clock)()
    }

    fn seconds_since(&self, start: Instant) -> f64 {
        (self.now() - start).as_secs_f64()
    }
}
