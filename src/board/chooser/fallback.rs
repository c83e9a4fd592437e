//! Moves a board to another engine without risk, and finds one that works after a failure.

use super::{Chooser, EngineKind, randomness};
use crate::universe::Step;
use crate::{Board, Engine, Error, Result};

/// An edit, or a batch of generations. If it fails, it can be done again on another engine.
type BoardOperation<'a> = &'a dyn Fn(&mut Board) -> Result<()>;

impl Chooser {
    /// Does `work` on the `preferred` engine if that can do it, or else where the board is, or
    /// else on any other engine. Each engine that the board has to do without gets one notice.
    pub(super) fn run_on_preferred_engine(
        &mut self,
        board: &mut Board,
        preferred: Option<EngineKind>,
        work: BoardOperation,
    ) -> Result<()> {
        let mut failures = Vec::new();
        let has_moved = match preferred {
            Some(target) => self.try_move(board, target, work, &mut failures)?.is_ok(),
            None => false,
        };
        if !has_moved {
            if preferred.is_some() {
                self.run.hashlife_allowance.forgive_lost_time(self.run.elapsed_seconds);
            }
            self.run_with_fallback(board, work, &mut failures)?;
        }
        warn_of_failed_engines(&failures, board);
        Ok(())
    }

    fn run_with_fallback(
        &mut self,
        board: &mut Board,
        work: BoardOperation,
        failures: &mut Vec<String>,
    ) -> Result<()> {
        let mut error = match work(board) {
            Err(Error::OutOfMemory { .. }) if self.drop_board_copies() => {
                return self.run_with_fallback(board, work, failures);
            }
            Err(error @ (Error::OutOfMemory { .. } | Error::UnsupportedBoard { .. })) => error,
            Err(error) if is_past_border(&error) && can_grow_on_hashlife(board) => {
                return self.try_move(board, EngineKind::HashLife, work, failures)?;
            }
            outcome => return outcome,
        };
        let here = EngineKind::of(board);
        // Cells that reach an edge are an ordinary reason to leave HashLife, and need no notice.
        if matches!(error, Error::OutOfMemory { .. }) && !self.engines_warned_about.contains(&here)
        {
            self.engines_warned_about.push(here);
            failures.push(board.engine.failure_message(&error));
        }
        let others = match here {
            EngineKind::Gpu => &[EngineKind::Gpu, EngineKind::Cpu, EngineKind::HashLife][..],
            EngineKind::Cpu => &[EngineKind::HashLife, EngineKind::Gpu],
            EngineKind::HashLife => &[EngineKind::Cpu, EngineKind::Gpu],
        };
        self.failed_gpus += usize::from(here == EngineKind::Gpu);
        for &target in others {
            // A tree of random cells takes more memory than their tiles do.
            if target == EngineKind::HashLife
                && randomness::is_dense_and_random(board, board.extent()?)?
            {
                continue;
            }
            match self.try_move(board, target, work, failures)? {
                Ok(()) => {
                    self.drop_board_copies();
                    self.run.earliest_move_seconds = 2.0 * self.run.elapsed_seconds;
                    return Ok(());
                }
                Err(later @ Error::OutOfMemory { .. })
                    if !matches!(error, Error::OutOfMemory { .. }) =>
                {
                    error = later;
                }
                Err(_) => {}
            }
        }
        Err(error)
    }

    /// Frees the copies of the board that the chooser keeps, and says whether there were any.
    pub(super) fn drop_board_copies(&mut self) -> bool {
        self.run.hashlife_allowance.reset_for_dropped_trial();
        self.run.hashlife_trial.take().is_some() | self.run.cycle_skipper.drop_board_copy()
    }

    /// Moves the board to `target` and does `work` there. The inner result says whether that could
    /// be done, and the board is whole in either case. The outer one fails only if it is lost.
    fn try_move(
        &mut self,
        board: &mut Board,
        target: EngineKind,
        work: BoardOperation,
        failures: &mut Vec<String>,
    ) -> Result<Result<()>> {
        if target != EngineKind::HashLife && board.has_cells_beyond_middle()? {
            return Ok(Err(Error::ReachedBorder));
        }
        let engine = match target {
            EngineKind::Cpu => self.candidates.cpu(),
            EngineKind::HashLife => self.candidates.hashlife(),
            EngineKind::Gpu => {
                while let Some(gpu) = self.candidates.nth_working_gpu(self.failed_gpus) {
                    match (!gpu.has_lost_gpu())
                        .then(|| self.run_on_copy_and_switch(board, &gpu, work))
                    {
                        Some(Ok(())) => return Ok(Ok(())),
                        // That is no fault of this GPU.
                        Some(Err(error)) if is_past_border(&error) => return Ok(Err(error)),
                        Some(Err(error)) => failures.push(gpu.failure_message(&error)),
                        None => {}
                    }
                    self.failed_gpus += 1;
                }
                return Ok(Err(crate::backend::gpu::adapter::none_found()));
            }
        };
        let moved = self.run_on_copy_and_switch(board, &engine, work);
        // The CPU engine and HashLife share the host's memory. The cells may fit either of them, but
        // not both at once.
        let needed = if target == EngineKind::Cpu {
            engine.bytes_for_tiles(board.tile_count(), board.rule)
        } else {
            0
        };
        let (held, spare) = (board.memory(), engine.spare_memory());
        let is_in_the_way =
            EngineKind::of(board) != EngineKind::Gpu && held > spare / 4 && needed <= held + spare;
        if matches!(moved, Err(Error::OutOfMemory { .. }))
            && is_in_the_way
            && board.move_through_file(&engine)?
        {
            return Ok(work(board));
        }
        Ok(moved)
    }

    /// Does `work` on a copy of the board on `engine`. Only if that succeeds, and every kernel that
    /// the copy needs has compiled, does the copy take the board's place.
    fn run_on_copy_and_switch(
        &mut self,
        board: &mut Board,
        engine: &Engine,
        work: BoardOperation,
    ) -> Result<()> {
        let mut copy = board.copy_on(engine)?;
        work(&mut copy)?;
        if engine.table_entry.needs_gpu {
            copy.universe.compile_kernels()?;
            copy.finish()?;
        }
        let old = board.replace_with(copy);
        // HashLife goes on as the trial, with what it remembers and any step that it has begun.
        if EngineKind::of(&old) == EngineKind::HashLife {
            self.run.hashlife_allowance.record_copy_time(self.run.elapsed_seconds);
            self.run.hashlife_trial = Some(old);
        } else if !engine.table_entry.has_tiles {
            self.drop_board_copies();
        }
        Ok(())
    }

    /// Runs a batch for which the board's GPU must compile another kernel. If the driver refuses
    /// that, the GPU is lost, so a copy of the cells is made on the host first if there is room.
    pub(super) fn step_with_backup(&mut self, board: &mut Board, step: Step) -> Result<()> {
        let most = step.first_generation + step.max_generations - board.generation;
        let backup = board.copy_on(&self.candidates.cpu());
        let stepped = board.step_universe(board.step_request(most)).and_then(|_| board.finish());
        match (stepped, backup) {
            (Err(error), Ok(backup)) => {
                self.failed_gpus += 1;
                self.drop_board_copies();
                let lost = board.replace_with(backup);
                warn_of_failed_engines(&[lost.engine.failure_message(&error)], board);
                Ok(())
            }
            (stepped, _) => stepped,
        }
    }
}

/// Whether the work failed because it needs cells where the engine cannot hold any.
fn is_past_border(error: &Error) -> bool {
    matches!(error, Error::ReachedBorder | Error::DoesNotFit { .. })
}

/// Whether HashLife runs the board's rule, and holds more of the board than its present engine does.
fn can_grow_on_hashlife(board: &Board) -> bool {
    board.rule.range() == 1 && board.held_rect() != board.rect()
}

fn warn_of_failed_engines(failures: &[String], board: &Board) {
    for failure in failures {
        log::warn!("{failure}; using {}", board.engine.description());
    }
}
