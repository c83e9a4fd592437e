//! Predicts the speeds of the two tile engines, the CPU and the GPU.
//!
//! A *pace* is the seconds that one generation takes. It is a fixed overhead, plus a time for each
//! cell that is awake. The constants here describe middling hardware under Life. An engine's
//! *slowness* is how many times as long its cells really take, on this machine and under this rule.

use super::Target;
use crate::Rule;
use crate::geometry::tile::TILE;
use crate::platform::threads;

/// Cell updates a second: on one of the CPU's threads, and on a GPU.
const THREAD_RATE: f64 = 130e9;
const GPU_RATE: f64 = 5e12;
/// More threads than this only wait for memory.
const MAX_USEFUL_THREADS: usize = 16;
/// Each thread needs about this many cells awake to be worth waking.
const MIN_CELLS_PER_THREAD: f64 = 5e5;
/// The seconds that a generation takes however few cells are awake.
const CPU_OVERHEAD: f64 = 0.3e-6;
const GPU_OVERHEAD: f64 = 3e-6;
/// The seconds for which the host waits if it reads a result back from the GPU after a batch.
const GPU_ROUND_TRIP: f64 = 0.3e-3;
/// The seconds that it takes to copy one plane of one tile to another engine.
const COPY_TIME_PER_TILE: f64 = 30e-6;
/// The other tile engine must promise to be this many times as fast before the board moves there.
const MIN_SPEED_UP: f64 = 1.5;
/// A soup is expected to stay active for this many generations, whatever the length of the run.
const SOUP_LIFETIME: u64 = 4096;
/// Where a soup is made depends on at most this many of its generations. In a longer run the copy to
/// a GPU costs little, so that can wait until the CPU has been timed.
const SOUP_LOOKAHEAD: u64 = 1000;
/// Making a soup and hashing the result take about as long as this many generations.
const SOUP_OVERHEAD: u64 = 100;
/// A run that has been on a GPU for this many seconds can afford to time the CPU too.
const TIME_BEFORE_TRYING_CPU: f64 = 60.0;

const TILE_CELLS: f64 = (TILE * TILE) as f64;

/// The totals of some consecutive batches, which are timed together.
#[derive(Clone, Copy, Default)]
pub struct TimingSample {
    pub seconds: f64,
    generations: u64,
    cell_updates: u128,
    /// The most generations that the caller allowed for one batch.
    max_batch: u64,
}

impl TimingSample {
    pub fn add(&mut self, seconds: f64, generations: u64, cell_updates: u128, max_batch: u64) {
        self.seconds += seconds;
        self.generations += generations;
        self.cell_updates += cell_updates;
        self.max_batch = self.max_batch.max(max_batch);
    }
}

/// What a tile engine has to do for the board.
#[derive(Clone, Copy)]
pub struct Load {
    awake_cells: f64,
    pub generations_per_batch: u64,
    rule: Rule,
}

#[derive(Default)]
pub struct TileSpeeds {
    /// The latest slowness that was measured on the CPU, and on the GPU.
    slowness: [Option<f64>; 2],
    /// The least slowness that was measured on either. An engine that has not been timed is
    /// assumed to have it too.
    least_slowness: Option<f64>,
    last_awake_cells: f64,
    /// How many more cells the board's tiles had than were awake, when the board went to HashLife.
    sleeping_cells: f64,
    /// The board's pace on tiles at the last review: measured if it was on them, and else predicted.
    pub last_pace: f64,
}

impl TileSpeeds {
    /// Learns from a sample of a board that is on the engine `here` and covers this many `tiles`.
    pub fn take_in(&mut self, sample: TimingSample, here: Target, tiles: u64, rule: Rule) -> Load {
        let load =
            |awake_cells| Load { awake_cells, generations_per_batch: sample.max_batch, rule };
        if here == Target::HashLife {
            return load((tiles as f64 * TILE_CELLS - self.sleeping_cells).max(TILE_CELLS));
        }
        let generations = sample.generations.max(1) as f64;
        self.last_awake_cells = sample.cell_updates as f64 / generations;
        self.last_pace = sample.seconds / generations;
        let load = load(self.last_awake_cells);
        let (overhead, cell_time) =
            model(here, Load { awake_cells: load.awake_cells.max(1.0), ..load });
        let slowness = (self.last_pace - overhead).max(self.last_pace / 4.0) / cell_time;
        self.slowness[usize::from(here == Target::Gpu)] = Some(slowness);
        self.least_slowness = Some(self.least_slowness.map_or(slowness, |it| it.min(slowness)));
        load
    }

    /// Notes that the board goes to HashLife, with cells in this many `tiles`.
    pub fn note_tree(&mut self, tiles: u64) {
        self.sleeping_cells = tiles as f64 * TILE_CELLS - self.last_awake_cells;
    }

    /// The tile engine that HashLife has to beat, whose pace becomes `last_pace`. A GPU counts once
    /// the run has taken as long as starting it would.
    pub fn fastest_for_tree(
        &mut self,
        load: Load,
        gpu_start_up: Option<f64>,
        elapsed: f64,
    ) -> Target {
        let [cpu, gpu] = [Target::Cpu, Target::Gpu].map(|engine| self.pace(engine, load, elapsed));
        let takes_gpu = gpu_start_up.is_some_and(|start_up| elapsed > start_up) && gpu < cpu;
        self.last_pace = if takes_gpu { gpu } else { cpu };
        if takes_gpu { Target::Gpu } else { Target::Cpu }
    }

    /// The seconds that the board would save in its next `generations` on the other tile engine.
    /// Of a long run, only as much counts as the board is likely to stay this active for.
    pub fn saving_elsewhere(
        &self,
        here: Target,
        load: Load,
        generations: u64,
        elapsed: f64,
    ) -> f64 {
        let other = if here == Target::Gpu { Target::Cpu } else { Target::Gpu };
        let seconds = |generations: u64| generations as f64 * self.last_pace;
        let likely = seconds(load.generations_per_batch.min(SOUP_LIFETIME)).max(2.0 * elapsed);
        let ratio = MIN_SPEED_UP * self.pace(other, load, elapsed) / self.last_pace;
        likely.min(seconds(generations)) * (1.0 - ratio)
    }

    fn pace(&self, engine: Target, load: Load, elapsed: f64) -> f64 {
        let is_worth_timing = engine == Target::Cpu && elapsed > TIME_BEFORE_TRYING_CPU;
        let assumed = self.least_slowness.filter(|_| !is_worth_timing);
        let slowness = self.slowness[usize::from(engine == Target::Gpu)].or(assumed);
        let (overhead, cell_time) = model(engine, load);
        overhead + cell_time * slowness.unwrap_or_else(|| usual_slowness(load.rule))
    }
}

/// The two parts of the pace on middling hardware under Life: the overhead, and the cells' time.
fn model(engine: Target, load: Load) -> (f64, f64) {
    if engine == Target::Gpu {
        let round_trip = GPU_ROUND_TRIP / load.generations_per_batch as f64;
        (GPU_OVERHEAD + round_trip, load.awake_cells / GPU_RATE)
    } else {
        (CPU_OVERHEAD, cpu_time(load.awake_cells))
    }
}

/// The seconds that the CPU takes to update `cells` once under Life.
fn cpu_time(cells: f64) -> f64 {
    let threads = threads::count().min(MAX_USEFUL_THREADS) as f64;
    cells / THREAD_RATE / (cells / MIN_CELLS_PER_THREAD).clamp(1.0, threads)
}

/// The seconds that the CPU would take to make a soup of `cells` and begin to run it for `generations`.
pub fn cpu_time_for_soup(cells: u64, generations: Option<u64>) -> f64 {
    let generations = generations.unwrap_or(u64::MAX).min(SOUP_LOOKAHEAD);
    cpu_time(cells as f64) * (SOUP_OVERHEAD + generations) as f64
}

/// A guess at the slowness under `rule`. A rule table of many states seldom has a circuit, so the
/// tiles look up each of its cells.
pub fn usual_slowness(rule: Rule) -> f64 {
    if rule.lookup().is_some() && rule.states() > 4 { 100.0 } else { rule.planes() as f64 }
}

/// The seconds that it takes to copy a board of this many `tiles` to another engine.
pub fn seconds_to_copy(tiles: u64, rule: Rule) -> f64 {
    (tiles + 8) as f64 * rule.planes() as f64 * COPY_TIME_PER_TILE
}
