//! `auto`: times a board's batches, moves it to the engine that suits it, and skips its cycles.

mod jump;
mod race;
mod randomness;
mod selector;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::mem;

use crate::board::RunMemory;
use crate::board::engine::table::{ENGINES, EngineChoice};
use crate::platform::clock::{Duration, Instant};
use crate::platform::threads;
use crate::{Board, Engine, Error, Result};
use jump::Repetition;
pub use selector::{CPU_RATE, FEWEST_SHARED_CELLS, GPU_START_UP};
use selector::{EngineSelector, Lap, SHORTEST_HASHLIFE_STEP, Situation};

pub const NO_GPU_NOTICE: &str = "no hardware GPU found; using the CPU engine";
/// How long a batch may keep its caller waiting, on an engine that can break one off.
pub const PATIENCE: Duration = Duration::from_millis(40);
/// A rival that has remembered this much without getting ahead is dropped. The next may take twice as
/// much.
const MOST_RIVAL_BYTES: u64 = 256 << 20;

/// What `auto` has learnt of a board's run. The board keeps it from one call to the next.
#[derive(Default)]
pub struct Auto {
    selector: EngineSelector,
    lap: Lap,
    repetition: Repetition,
    gpu_has_refused: bool,
    /// While the board is on tiles, a copy on HashLife that races it. See `race.rs`.
    rival: Option<Board>,
    rivals_outgrown: u32,
    /// In the rival's turn, the two take batches alternately, so that the board keeps moving.
    rival_ran_last: bool,
    /// For each `EngineChoice`, the generation at which it last ran out of memory.
    exhausted_at: [Option<u64>; 3],
}

impl RunMemory for Auto {
    fn note_edit(&mut self) {
        (self.repetition, self.exhausted_at) = Default::default();
        self.drop_rival();
    }
}

/// Under `auto`, moves the board to a GPU if there is one that can take it.
pub fn prefer_gpu(board: &mut Board) {
    if board.engine().choice() == Some(EngineChoice::Cpu) {
        _ = Auto::with(board, |auto, board| auto.try_move(board, EngineChoice::Gpu));
    }
}

impl Auto {
    /// Calls `work` with the board and its `Auto`, which is taken out of the board meanwhile.
    pub fn with<T>(board: &mut Board, work: impl FnOnce(&mut Self, &mut Board) -> T) -> T {
        let kept = board.run_memory.take().and_then(|it| (it as Box<dyn Any>).downcast().ok());
        let mut auto: Box<Self> = kept.unwrap_or_default();
        if mem::take(&mut board.starts_on_hashlife) {
            auto.selector.note_start_on_hashlife(board.rule());
        }
        let outcome = work(&mut auto, board);
        board.run_memory = Some(auto);
        outcome
    }

    /// Skips whole cycles, or else runs one batch, which may end with a move. `destination` is the
    /// generation that the run is sure to reach.
    pub fn advance(
        &mut self,
        board: &mut Board,
        most: u64,
        destination: Option<u64>,
    ) -> Result<()> {
        if let skipped @ 1.. = self.repetition.generations_to_skip(most) {
            board.skip(skipped);
            self.drop_rival();
            return Ok(());
        }
        let most = most.min(self.repetition.longest_batch(board));
        let is_rivals_turn = self.selector.race.is_rivals_turn() && most >= SHORTEST_HASHLIFE_STEP;
        self.rival_ran_last = is_rivals_turn && !self.rival_ran_last;
        if self.rival_ran_last {
            return self.advance_rival(board, most);
        }
        let lap_left = self.selector.lap_length() - self.lap.seconds;
        let (started, generation, updates) =
            (Instant::now(), board.generation(), board.cell_updates());
        match board.advance_batch(most, Duration::from_secs_f64(lap_left).min(PATIENCE)) {
            Err(Error::OutOfMemory { .. }) if self.find_room(board)? => return Ok(()),
            outcome => outcome?,
        }
        if started.elapsed().as_secs_f64() >= lap_left {
            // The lap's time must include the work that a GPU has still to do.
            board.finish()?;
        }
        self.lap.seconds += started.elapsed().as_secs_f64();
        self.lap.batches += 1;
        self.lap.generations += board.generation() - generation;
        self.lap.cell_updates += board.cell_updates() - updates;
        self.lap.longest_offer = self.lap.longest_offer.max(most);
        if self.lap.seconds >= self.selector.lap_length() {
            self.end_lap(board, destination)?;
        }
        self.repetition.after_batch(board, started.elapsed())
    }

    /// Gives the rival one batch, and lets it take over if it is then far enough ahead. A rival that
    /// fails is only dropped.
    fn advance_rival(&mut self, board: &mut Board, most: u64) -> Result<()> {
        let (started, goal) = (Instant::now(), board.generation() + most);
        let outcome = self.step_rival(board, goal);
        let (pace, race) = (self.selector.tile_pace, &mut self.selector.race);
        race.charge(started.elapsed().as_secs_f64());
        let most_bytes = (MOST_RIVAL_BYTES << self.rivals_outgrown.min(20)).max(8 * board.memory());
        match outcome {
            Ok(rival)
                if race.is_won_by(
                    rival.generation().saturating_sub(board.generation()) as f64 * pace,
                ) =>
            {
                self.selector.note_move(EngineChoice::Cpu, EngineChoice::HashLife, 0.0);
                self.lap = Lap::default();
                board.replace_with(rival);
                return self.repetition.after_batch(board, started.elapsed());
            }
            Ok(rival) if rival.memory() <= most_bytes => {
                self.rival = Some(rival);
                if !race.keeps_rival() {
                    self.drop_rival();
                }
            }
            _ => {
                self.rivals_outgrown += 1;
                race.note_failure();
            }
        }
        Ok(())
    }

    /// Takes the rival out of `self`, or makes one, and returns it a batch nearer to `goal`.
    fn step_rival(&mut self, board: &Board, goal: u64) -> Result<Board> {
        let race = &mut self.selector.race;
        // A rival that is past the goal was made for an earlier and longer offer.
        let mut rival = match self.rival.take().filter(|rival| rival.generation() <= goal) {
            Some(mut rival) if race.wants_cells() && rival.generation() < board.generation() => {
                race.note_start();
                rival.catch_up_with(board).map(|()| rival)?
            }
            Some(rival) => rival,
            None => {
                race.note_start();
                board.copy_on(&board.engine().at(EngineChoice::HashLife).expect("auto has it"))?
            }
        };
        if let most @ 1.. = goal - rival.generation() {
            rival.advance_batch(most, Duration::from_secs_f64(race.turn_left()).min(PATIENCE))?;
        }
        Ok(rival)
    }

    fn drop_rival(&mut self) {
        self.rival = None;
        self.selector.race.note_no_rival();
    }

    fn end_lap(&mut self, board: &mut Board, destination: Option<u64>) -> Result<()> {
        let (lap, tiles) = (mem::take(&mut self.lap), board.tile_count());
        let Some(here) = board.engine().choice() else { return Ok(()) };
        if here != EngineChoice::HashLife && self.selector.race.wants_look() {
            self.selector.race.note_look(randomness::is_dense_and_random(board)?);
        }
        let situation = Situation {
            here,
            options: &self.options(board, tiles),
            has_looked_for_gpu: board.engine().has_looked_for_gpu(),
            tiles,
            planes: board.rule().planes(),
            threads: threads::count(),
            generations_left: destination.and_then(|end| end.checked_sub(board.generation())),
        };
        let Some(choice) = self.selector.decide(lap, situation) else { return Ok(()) };
        if !self.try_move(board, choice)? && choice != EngineChoice::Gpu {
            self.selector.note_refusal();
        }
        Ok(())
    }

    /// The other engines that might take the board, which has this many `tiles`.
    fn options(&self, board: &Board, tiles: u64) -> Vec<EngineChoice> {
        let (engine, rule) = (board.engine(), board.rule());
        let could_take = |&choice: &EngineChoice| {
            let entry = choice.entry();
            // The host's engines share one budget, which gets back what the board has now.
            let freed = if entry.needs_gpu || engine.entry.needs_gpu { 0 } else { board.memory() };
            let has_room = |other: Engine| {
                other.memory_for(tiles, rule) <= other.spare_memory().saturating_add(freed)
            };
            match choice {
                _ if engine.choice() == Some(choice)
                    || choice == EngineChoice::HashLife && rule.range() > 1 =>
                {
                    false
                }
                EngineChoice::HashLife => true,
                EngineChoice::Gpu if self.gpu_has_refused => false,
                // Looking for a GPU is slow, so one is assumed to exist until a move to it is worth trying.
                EngineChoice::Gpu if !engine.has_looked_for_gpu() => true,
                _ => engine.at(choice).is_some_and(has_room),
            }
        };
        ENGINES.iter().filter_map(|entry| entry.choice).filter(could_take).collect()
    }

    /// After the board has run out of memory, frees some or moves it. Returns false if that cannot help.
    fn find_room(&mut self, board: &mut Board) -> Result<bool> {
        let has_copy = matches!(self.repetition, Repetition::Suspected { .. });
        if self.rival.take().is_some() || has_copy {
            self.repetition = Repetition::default();
            self.selector.race.note_failure();
            return Ok(true);
        }
        let (Some(here), now) = (board.engine().choice(), Some(board.generation())) else {
            return Ok(false);
        };
        self.exhausted_at[here as usize] = now;
        for choice in self.options(board, board.tile_count()) {
            let is_hopeless = self.exhausted_at[choice as usize] == now
                || choice == EngineChoice::HashLife && randomness::is_dense_and_random(board)?;
            if !is_hopeless && self.try_move(board, choice)? {
                self.drop_rival();
                self.selector.note_refusal();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns whether the board moved. If it did not, it is intact on its old engine.
    fn try_move(&mut self, board: &mut Board, choice: EngineChoice) -> Result<bool> {
        let Some(here) = board.engine().choice() else { return Ok(false) };
        let (started, had_looked) = (Instant::now(), board.engine().has_looked_for_gpu());
        let engine = board.engine().at(choice);
        let shares_memory = choice != EngineChoice::Gpu && here != EngineChoice::Gpu;
        let has_moved = match engine.as_ref().map(|engine| (board.move_to(engine), engine)) {
            Some((Ok(old), _)) => {
                // HashLife keeps what it has learnt, and may yet finish its step and win.
                if here == EngineChoice::HashLife {
                    self.rival = Some(old);
                }
                true
            }
            Some((Err(Error::OutOfMemory { .. }), engine)) if shares_memory => {
                board.move_through_file(engine)?
            }
            _ => false,
        };
        if has_moved {
            self.selector.note_move(here, choice, started.elapsed().as_secs_f64());
        } else if choice == EngineChoice::Gpu {
            self.gpu_has_refused = true;
            self.selector.reset_deficit();
            match engine {
                _ if here != EngineChoice::Cpu => {}
                Some(_) => log::warn!("the GPU cannot take the board; using the CPU engine"),
                None if !had_looked => log::warn!("{NO_GPU_NOTICE}"),
                None => {}
            }
        }
        Ok(has_moved)
    }
}
