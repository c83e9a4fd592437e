//! Predicts the speeds of the two tile engines, the CPU and the GPU.
//!
//! One generation takes a fixed overhead, plus a time for each cell that is awake. The constants
//! here describe middling hardware under Life. An engine's *slowdown* is how many times as long its
//! cells really take, on this machine and under this rule.

use super::EngineKind;
use crate::Rule;
use crate::geometry::tile::TILE;
use crate::platform::threads;

/// Cell updates a second: on one of the CPU's threads, and on a GPU.
const THREAD_CELL_UPDATES_PER_SECOND: f64 = 130e9;
const GPU_CELL_UPDATES_PER_SECOND: f64 = 5e12;
/// More threads than this only wait for memory.
const MAX_USEFUL_THREADS: usize = 16;
/// Each thread needs about this many cells awake to be worth waking.
const MIN_CELLS_PER_THREAD: f64 = 5e5;
/// The seconds that a generation takes however few cells are awake.
const CPU_OVERHEAD_SECONDS: f64 = 0.3e-6;
const GPU_OVERHEAD_SECONDS: f64 = 3e-6;
/// The seconds for which the host waits if it reads a result back from the GPU after a batch.
const GPU_READ_BACK_SECONDS: f64 = 0.3e-3;
/// The seconds that it takes to copy one plane of one tile to another engine.
const COPY_SECONDS_PER_TILE: f64 = 30e-6;
/// The other tile engine must promise to be this many times as fast before the board moves there.
const MIN_SPEED_UP_TO_MOVE: f64 = 1.5;
/// A soup is expected to stay active for this many generations, whatever the length of the run.
const SOUP_ACTIVE_GENERATIONS: u64 = 4096;
/// Where a soup is made depends on at most this many of its generations. In a longer run the copy to
/// a GPU costs little, so that can wait until the CPU has been timed.
const MAX_SOUP_GENERATIONS_PREDICTED: u64 = 1000;
/// Making a soup and hashing the result take about as long as this many generations.
const SOUP_SETUP_COST_IN_GENERATIONS: u64 = 100;
/// A run that has been on a GPU for this many seconds can afford to time the CPU too.
const SECONDS_BEFORE_TRYING_CPU: f64 = 60.0;
/// While threads start and memory is first touched, the tiles may run at a third of their speed. So
/// until they have been timed for this many seconds, they may be much faster than they seem.
const SECONDS_FOR_RELIABLE_TIMING: f64 = 0.1;

const CELLS_PER_TILE: f64 = (TILE * TILE) as f64;

/// The totals of some consecutive batches, which are timed together.
#[derive(Clone, Copy, Default)]
pub struct TimingSample {
    pub seconds: f64,
    generations: u64,
    cell_updates: u128,
    /// The most generations that the caller allowed for one batch.
    max_batch_generations: u64,
}

impl TimingSample {
    pub fn add(&mut self, seconds: f64, generations: u64, cell_updates: u128, max_batch: u64) {
        self.seconds += seconds;
        self.generations += generations;
        self.cell_updates += cell_updates;
        self.max_batch_generations = self.max_batch_generations.max(max_batch);
    }
}

/// What a tile engine has to do for the board.
#[derive(Clone, Copy)]
pub struct Workload {
    awake_cells: f64,
    pub generations_per_batch: u64,
    rule: Rule,
}

#[derive(Default)]
pub struct TileEngineSpeeds {
    /// The latest slowdown that was measured on the CPU, and on the GPU.
    slowdown_on_cpu_and_gpu: [Option<f64>; 2],
    /// The least slowdown that was measured on either. An engine that has not been timed is
    /// assumed to have it too.
    least_slowdown: Option<f64>,
    /// The total time of the samples on tiles.
    timed_seconds: f64,
    last_awake_cells: f64,
    /// How many more cells the board's tiles had than were awake, when the board went to HashLife.
    sleeping_cells: f64,
    /// The latest speed on tiles: measured if the board was on them, and else predicted.
    pub seconds_per_generation: f64,
}

impl TileEngineSpeeds {
    /// Learns from a sample of a board that is on the engine `here` and covers this many `tiles`.
    pub fn learn_from_sample(
        &mut self,
        sample: TimingSample,
        here: EngineKind,
        tiles: u64,
        rule: Rule,
    ) -> Workload {
        let load = |awake_cells| Workload {
            awake_cells,
            generations_per_batch: sample.max_batch_generations,
            rule,
        };
        if here == EngineKind::HashLife {
            return load((tiles as f64 * CELLS_PER_TILE - self.sleeping_cells).max(CELLS_PER_TILE));
        }
        let generations = sample.generations.max(1) as f64;
        self.timed_seconds += sample.seconds;
        self.last_awake_cells = sample.cell_updates as f64 / generations;
        self.seconds_per_generation = sample.seconds / generations;
        let load = load(self.last_awake_cells);
        let (overhead, cell_time) = overhead_and_cell_seconds(
            here,
            Workload { awake_cells: load.awake_cells.max(1.0), ..load },
        );
        let slowdown = (self.seconds_per_generation - overhead)
            .max(self.seconds_per_generation / 4.0)
            / cell_time;
        self.slowdown_on_cpu_and_gpu[usize::from(here == EngineKind::Gpu)] = Some(slowdown);
        self.least_slowdown = Some(self.least_slowdown.map_or(slowdown, |it| it.min(slowdown)));
        load
    }

    /// Notes that the board goes to HashLife, with cells in this many `tiles`.
    pub fn record_move_to_hashlife(&mut self, tiles: u64) {
        self.sleeping_cells = tiles as f64 * CELLS_PER_TILE - self.last_awake_cells;
    }

    /// The tile engine that HashLife has to beat, whose speed becomes `seconds_per_generation`. A
    /// GPU counts once the run has taken as long as starting it would.
    pub fn fastest_tile_engine(
        &mut self,
        load: Workload,
        gpu_start_up: Option<f64>,
        elapsed: f64,
    ) -> EngineKind {
        let [mut cpu, gpu] = [EngineKind::Cpu, EngineKind::Gpu]
            .map(|engine| self.predict_generation_seconds(engine, load, elapsed));
        // It is safer to expect too much of the tiles, since the board then returns to them and they
        // are timed again. If too little is expected, nothing corrects that.
        if self.timed_seconds < SECONDS_FOR_RELIABLE_TIMING {
            cpu = cpu.min(Self::default().predict_generation_seconds(EngineKind::Cpu, load, 0.0));
        }
        let takes_gpu = gpu_start_up.is_some_and(|start_up| elapsed > start_up) && gpu < cpu;
        self.seconds_per_generation = if takes_gpu { gpu } else { cpu };
        if takes_gpu { EngineKind::Gpu } else { EngineKind::Cpu }
    }

    /// The seconds that the board would save in its next `generations` on the other tile engine.
    /// Of a long run, only as much counts as the board is likely to stay this active for.
    pub fn seconds_saved_by_moving(
        &self,
        here: EngineKind,
        load: Workload,
        generations: u64,
        elapsed: f64,
    ) -> f64 {
        let other = if here == EngineKind::Gpu { EngineKind::Cpu } else { EngineKind::Gpu };
        let seconds = |generations: u64| generations as f64 * self.seconds_per_generation;
        let likely =
            seconds(load.generations_per_batch.min(SOUP_ACTIVE_GENERATIONS)).max(2.0 * elapsed);
        let ratio = MIN_SPEED_UP_TO_MOVE * self.predict_generation_seconds(other, load, elapsed)
            / self.seconds_per_generation;
        likely.min(seconds(generations)) * (1.0 - ratio)
    }

    fn predict_generation_seconds(&self, engine: EngineKind, load: Workload, elapsed: f64) -> f64 {
        let is_worth_timing = engine == EngineKind::Cpu && elapsed > SECONDS_BEFORE_TRYING_CPU;
        let assumed = self.least_slowdown.filter(|_| !is_worth_timing);
        let slowdown =
            self.slowdown_on_cpu_and_gpu[usize::from(engine == EngineKind::Gpu)].or(assumed);
        let (overhead, cell_time) = overhead_and_cell_seconds(engine, load);
        overhead + cell_time * slowdown.unwrap_or_else(|| slowdown_relative_to_life(load.rule))
    }
}

/// The two parts of a generation's time, on middling hardware under Life.
fn overhead_and_cell_seconds(engine: EngineKind, load: Workload) -> (f64, f64) {
    if engine == EngineKind::Gpu {
        let round_trip = GPU_READ_BACK_SECONDS / load.generations_per_batch as f64;
        (GPU_OVERHEAD_SECONDS + round_trip, load.awake_cells / GPU_CELL_UPDATES_PER_SECOND)
    } else {
        (CPU_OVERHEAD_SECONDS, cpu_seconds_per_generation(load.awake_cells))
    }
}

/// The seconds that the CPU takes to update `cells` once under Life.
fn cpu_seconds_per_generation(cells: f64) -> f64 {
    let threads = threads::count().min(MAX_USEFUL_THREADS) as f64;
    cells / THREAD_CELL_UPDATES_PER_SECOND / (cells / MIN_CELLS_PER_THREAD).clamp(1.0, threads)
}

/// The seconds that the CPU would take to make a soup of `cells` and begin to run it for `generations`.
pub fn cpu_seconds_for_soup(cells: u64, generations: Option<u64>) -> f64 {
    let generations = generations.unwrap_or(u64::MAX).min(MAX_SOUP_GENERATIONS_PREDICTED);
    cpu_seconds_per_generation(cells as f64) * (SOUP_SETUP_COST_IN_GENERATIONS + generations) as f64
}

/// A guess at the slowdown under `rule`. A rule table of many states seldom has a circuit, so the
/// tiles look up each of its cells.
pub fn slowdown_relative_to_life(rule: Rule) -> f64 {
    if rule.lookup().is_some() && rule.states() > 4 { 100.0 } else { rule.planes() as f64 }
}

/// The seconds that it takes to copy a board of this many `tiles` to another engine.
pub fn seconds_to_copy(tiles: u64, rule: Rule) -> f64 {
    (tiles + 8) as f64 * rule.planes() as f64 * COPY_SECONDS_PER_TILE
}
