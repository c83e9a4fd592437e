//! `--backend auto`: the CPU engine, until the job proves long enough to be worth loading a driver.

use std::time::{Duration, Instant};

use crate::setup::Setup;
use crate::{Board, Engine, Error, Result};

/// About what it takes to load a GPU's driver and compile the kernels.
const GPU_START_UP: Duration = Duration::from_secs(1);
/// A middling processor's cell updates a second, for each thread.
const CPU_RATE: f64 = 50e9;
/// The work of making a soup and hashing the result, in generations.
const SOUP_OVERHEAD: u64 = 100;
/// A file this large takes longer to read than a driver to load, and may not fit the host.
const LARGE_FILE_BYTES: u64 = 16 << 20;
/// With fewer cells awake than this, a GPU has too little to share out to beat the CPU.
const FEWEST_CELLS: u128 = 1 << 20;
/// Between batches the host may read the board back, which a shorter batch would not make up for.
const SHORTEST_BATCH: Duration = Duration::from_millis(1);
/// The pace is judged over at least this long, so that one slow batch does not decide.
const OBSERVATION: Duration = Duration::from_millis(50);

/// Whether a job needs a GPU, from what is known before its board is made.
pub fn is_surely_long(setup: &Setup, generations: u64) -> bool {
    let soup_cells = setup.soup.and(setup.overrides.size).map_or(0, |size| size.rect().area());
    let updates = soup_cells as f64 * generations.saturating_add(SOUP_OVERHEAD) as f64;
    let seconds = updates / CPU_RATE / rayon::current_num_threads() as f64;
    let file = setup.pattern.as_ref().and_then(|path| path.metadata().ok());
    u128::from(soup_cells) >= FEWEST_CELLS && seconds > GPU_START_UP.as_secs_f64()
        || file.is_some_and(|file| file.len() >= LARGE_FILE_BYTES)
}

/// The best hardware GPU. It says so if there is none.
pub fn find_gpu() -> Option<Engine> {
    let gpu = Some(Engine::auto()).filter(|engine| engine.adapter().is_some());
    if gpu.is_none() {
        log::warn!("no hardware GPU found; using the CPU engine");
    }
    gpu
}

/// Watches a run on the CPU, and moves its board to a GPU once that is likely to save time.
pub struct Handover<'a> {
    /// `None` once it has been tried.
    find_gpu: Option<Box<dyn FnOnce() -> Option<Engine> + 'a>>,
    started: Option<Instant>,
    observed_since: Option<Milestone>,
    batches: u32,
}

#[derive(Clone, Copy)]
struct Milestone {
    time: Instant,
    generation: u64,
    cell_updates: u128,
}

impl<'a> Handover<'a> {
    pub fn new(find_gpu: impl FnOnce() -> Option<Engine> + 'a) -> Self {
        Self { find_gpu: Some(Box::new(find_gpu)), ..Self::never() }
    }

    pub fn never() -> Self {
        Self { find_gpu: None, started: None, observed_since: None, batches: 0 }
    }

    /// Call it between batches. `target` is the generation that the run is sure to reach.
    pub fn consider(
        &mut self,
        board: &mut Board,
        target: Option<u64>,
        time: Instant,
    ) -> Result<()> {
        let now =
            Milestone { time, generation: board.generation(), cell_updates: board.cell_updates() };
        let (started, then) =
            (*self.started.get_or_insert(time), *self.observed_since.get_or_insert(now));
        let span = time - then.time;
        self.batches += 1;
        if self.find_gpu.is_none() || span < OBSERVATION {
            return Ok(());
        }
        let generations = now.generation.saturating_sub(then.generation).max(1);
        let suits_gpu = span / self.batches >= SHORTEST_BATCH
            && (now.cell_updates - then.cell_updates) / u128::from(generations) >= FEWEST_CELLS;
        // A run that may end at any time is expected to last as long again.
        let seconds_left = target.map_or((time - started).as_secs_f64(), |target| {
            span.as_secs_f64() * (target - now.generation) as f64 / generations as f64
        });
        (self.observed_since, self.batches) = (Some(now), 0);
        if suits_gpu && seconds_left > GPU_START_UP.as_secs_f64() {
            self.move_now(board)
        } else {
            Ok(())
        }
    }

    /// The board stays where it is if there is no GPU, or none that can take it.
    pub fn move_now(&mut self, board: &mut Board) -> Result<()> {
        let Some(gpu) = self.find_gpu.take().and_then(|find| find()) else { return Ok(()) };
        match board.move_to(&gpu) {
            Err(error @ (Error::OutOfMemory { .. } | Error::Gpu(_))) => {
                log::info!("{error}");
                log::warn!("the GPU cannot take the board; using the CPU engine");
                Ok(())
            }
            other => other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{gpu_engine, size, soup};

    /// The engine that a soup is on after ten batches of 8 generations, of `milliseconds` each.
    fn engine_after(
        side: u32,
        milliseconds: u64,
        target: Option<u64>,
        gpu: Engine,
    ) -> &'static str {
        let [mut board, mut unmoved] = [(); 2].map(|()| soup(&Engine::cpu(), size(side, side), 1));
        let (mut handover, started) = (Handover::new(|| Some(gpu)), Instant::now());
        for batch in 0..10 {
            let time = started + Duration::from_millis(batch * milliseconds);
            handover.consider(&mut board, target, time).unwrap();
            board.step(8).unwrap();
        }
        unmoved.step(80).unwrap();
        assert_eq!(board.summary().unwrap(), unmoved.summary().unwrap());
        board.engine().name()
    }

    #[test]
    fn a_board_moves_only_if_it_is_large_and_has_long_to_go() {
        assert_eq!(engine_after(1100, 10, Some(10_000), gpu_engine()), "gpu");
        assert_eq!(engine_after(1100, 10, Some(500), gpu_engine()), "cpu");
        assert_eq!(engine_after(300, 10, Some(10_000), gpu_engine()), "cpu");
        assert_eq!(engine_after(1100, 10, None, gpu_engine()), "cpu");
        assert_eq!(engine_after(1100, 200, None, gpu_engine()), "gpu");
    }

    #[test]
    fn a_board_that_the_gpu_cannot_hold_carries_on_where_it_is() {
        assert_eq!(
            engine_after(1100, 10, Some(10_000), gpu_engine().with_memory_limit(1000)),
            "cpu"
        );
    }
}
