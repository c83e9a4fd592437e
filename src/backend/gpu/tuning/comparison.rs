//! Times two kernels in turn, on empty tiles on the spare device. A circuit takes the same time
//! whatever the cells are.

use super::spare;
use crate::Result;
use crate::backend::gpu::pace::Pace;
use crate::backend::gpu::shader::{Shader, StepVariant};
use crate::backend::gpu::{GpuBackend, GpuSetup, KernelShape};
use crate::backend::{Backend, Job, Passes};
use crate::geometry::tile::TILE;
use crate::platform::clock::{Duration, Instant};

/// Each kernel is timed once in a round, and the median of the rounds' speedups counts. A ratio of
/// neighbouring timings is not misled when the adapter's clock rate or its other load changes.
const ROUNDS: usize = 7;
/// The new kernel must be this many times as fast to win, so that noise does not change the shape.
const MIN_SPEEDUP: f64 = 1.04;
/// A new kernel that takes this many times as long in each of the first two rounds has lost.
const MAX_SLOWDOWN: f64 = 2.5;
/// The board runs for at least this long between rounds.
const ROUND_INTERVAL: Duration = Duration::from_millis(80);
const MAX_PASSES: u32 = 256;

/// The work that is timed. It is what the board does in one submission, on at most `max_tiles`.
#[derive(Clone, Copy)]
pub struct TimedWork {
    tiles: u32,
    passes: Passes,
    pace: Pace,
}

impl TimedWork {
    pub fn like(board: &GpuBackend, max_tiles: u32) -> Self {
        let (pace, generations_per_pass) = (board.stream().pace, board.max_pass_length());
        let windows = (pace.work_per_submission / board.work_per_job()).max(1);
        let tiles = board.jobs.count.min(max_tiles).min(windows);
        let pass_count = (windows / tiles).min(MAX_PASSES);
        Self {
            tiles,
            passes: Passes { pass_count, generations_per_pass, first_generation: 0 },
            pace,
        }
    }
}

pub struct Comparison {
    backend: GpuBackend,
    work: TimedWork,
    /// The fastest kernel so far, and then the new one.
    variants: [StepVariant; 2],
    /// For each round so far, how many times as fast the new kernel was, in increasing order.
    speedups: Vec<f64>,
    last_round: Instant,
}

impl Comparison {
    /// Compiles both kernels, and lays out the tiles. That may take long.
    pub fn prepare(spare: &GpuSetup, variants: [StepVariant; 2], work: TimedWork) -> Result<Self> {
        let variants @ [StepVariant { rule, edge, .. }, _] =
            [spare::compile(spare, variants[0])?, spare::compile(spare, variants[1])?];
        let mut backend = GpuBackend::new(spare.clone(), rule, edge)?;
        let (tiles, planes) = (work.tiles, rule.planes() as u32);
        backend.resize(tiles * planes)?;
        // The tiles are a square torus, in which each row continues in the next.
        let side = tiles.isqrt();
        let job = |tile: u32| {
            let slot = |at: u32| (tile + at / 3 * side + at % 3 + 2 * tiles - side - 1) % tiles;
            let slots = std::array::from_fn(|at| slot(at as u32) * planes);
            let [width, height, west_width, north_height] = [TILE; 4];
            Job { slots, width, height, west_width, north_height, walls: 0 }
        };
        backend.set_jobs((0..tiles).map(job).collect())?;
        let (speedups, last_round) = (Vec::new(), Instant::now());
        let mut comparison = Self { backend, work, variants, speedups, last_round };
        // Buffers are cleared when they are first used, which must not be timed.
        comparison.time(variants[0]).map(|_| comparison)
    }

    pub fn shapes(&self) -> [KernelShape; 2] {
        self.variants.map(|variant| variant.shape)
    }

    pub fn is_round_due(&self) -> bool {
        self.last_round.elapsed() >= ROUND_INTERVAL
    }

    /// Times each kernel once, and returns the faster one's shape if that is now known. The adapter
    /// must have no other work.
    pub fn run_round(&mut self) -> Result<Option<KernelShape>> {
        let [old_time, new_time] = [self.time(self.variants[0])?, self.time(self.variants[1])?];
        self.speedups.push(old_time.div_duration_f64(new_time));
        self.speedups.sort_by(f64::total_cmp);
        self.last_round = Instant::now();
        let is_far_slower = matches!(self.speedups[..], [_, best] if best * MAX_SLOWDOWN < 1.0);
        if self.speedups.len() < ROUNDS && !is_far_slower {
            return Ok(None);
        }
        let ([old, new], speedup) = (self.shapes(), self.speedups[self.speedups.len() / 2]);
        log::info!("{new} is {speedup:.2} times as fast as {old}");
        Ok(Some(if speedup > MIN_SPEEDUP { new } else { old }))
    }

    fn time(&mut self, variant: StepVariant) -> Result<Duration> {
        self.backend.stream().pace = self.work.pace;
        let started = Instant::now();
        self.backend.run(Shader::Step(variant), self.work.passes)?;
        // A browser's clock is so coarse that it may not have moved.
        self.backend.finish().map(|()| started.elapsed().max(Duration::from_micros(1)))
    }
}
