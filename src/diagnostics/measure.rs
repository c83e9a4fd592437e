//! Times one engine on one soup.

use anyhow::Result;

use crate::backend::gpu::adapter;
use crate::geometry::tile::HALO;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Edge, Engine, Rule, Size};

const MAX_RUNS: usize = 5;
/// Engines are compared after this many generations, unless `-g` is given.
pub const CHECKED_GENERATIONS: u64 = 43;
const MIN_RUN_TIME: Duration = Duration::from_millis(200);
/// A slow engine gets fewer runs, since no more are started after this time.
const MAX_TOTAL_TIME: Duration = Duration::from_millis(1500);

/// A board that is half alive, and on which nothing sleeps.
#[derive(Clone, Copy)]
pub struct Workload {
    pub size: Size,
    pub edge: Edge,
    pub rule: Rule,
}

impl Workload {
    pub const DENSITY: f64 = 0.5;
    pub const SEED: u64 = 1;

    pub fn on(self, engine: &Engine) -> crate::Result<Board> {
        let mut board = Board::new(engine, self.size, self.edge, self.rule)?;
        board.fill_soup(self.size.rect(), Self::DENSITY, Self::SEED)?;
        board.never_sleep();
        Ok(board)
    }
}

/// The fewest generations in which the tile engines reach their full speed under `rule`.
pub fn pass_length(rule: Rule) -> u64 {
    if rule.range() == 1 { HALO.into() } else { 1 }
}

/// Whether the engines get faster as a soup settles, because they skip cells with no change nearby.
/// Their rates can then be compared only over the same generations.
pub fn speeds_up_as_soup_settles(rule: Rule) -> bool {
    rule.range() == 1 && !rule.has_circuit()
}

/// The speeds of the timed runs. All but `generations_per_second` are in cell updates a second.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Rates {
    /// The number of generations in each timed run.
    pub generations: u64,
    pub runs: usize,
    pub generations_per_second: f64,
    #[serde(rename = "cell_updates_per_second")]
    pub median: f64,
    pub slowest: f64,
    pub fastest: f64,
}

impl Rates {
    /// Times several runs of a board. Each has `fixed` generations, or else enough to take a fifth
    /// of a second, or one pass if the rule [`speeds_up_as_soup_settles`]. The board must already
    /// have run, so that its kernels are compiled.
    pub fn measure(
        board: &mut Board,
        fixed: Option<u64>,
        generations_per_call: u64,
    ) -> Result<Self> {
        let pass = pass_length(board.rule());
        let fixed = fixed.or(speeds_up_as_soup_settles(board.rule()).then_some(pass));
        Self::of_runs(fixed, pass, &mut |generations| {
            let before = board.cell_updates();
            run_to_end(board, generations, generations_per_call)?;
            Ok((board.cell_updates() - before) as f64)
        })
    }

    /// Times several calls of `run`, which takes a number of generations and returns how many cell
    /// updates it made. That number is `fixed`, or else a multiple of `min_generations`.
    pub fn of_runs(
        fixed: Option<u64>,
        min_generations: u64,
        run: &mut dyn FnMut(u64) -> Result<f64>,
    ) -> Result<Self> {
        let min_time = if fixed.is_some() { Duration::ZERO } else { MIN_RUN_TIME };
        let (generations, seconds, updates) =
            double_until(min_time, fixed.unwrap_or(min_generations), run)?;
        let mut runs = vec![(seconds, updates)];
        let has_time = |runs: &[(f64, f64)]| {
            let total: f64 = runs.iter().map(|(seconds, _)| seconds).sum();
            fixed.is_some() || total < MAX_TOTAL_TIME.as_secs_f64()
        };
        while runs.len() < MAX_RUNS && has_time(&runs) {
            let started = Instant::now();
            let updates = run(generations)?;
            runs.push((started.elapsed().as_secs_f64(), updates));
        }
        let rate = |(seconds, updates): (f64, f64)| updates / seconds;
        runs.sort_by(|&a, &b| rate(a).total_cmp(&rate(b)));
        let middle = runs[runs.len() / 2];
        Ok(Self {
            generations,
            runs: runs.len(),
            generations_per_second: generations as f64 / middle.0,
            median: rate(middle),
            slowest: rate(runs[0]),
            fastest: rate(runs[runs.len() - 1]),
        })
    }
}

/// Calls `run` with `amount`, then with twice as much, and so on, until a call takes `min_time`. Returns
/// that call's amount, seconds and result.
pub fn double_until(
    min_time: Duration,
    mut amount: u64,
    run: &mut dyn FnMut(u64) -> Result<f64>,
) -> Result<(u64, f64, f64)> {
    loop {
        let started = Instant::now();
        let (result, took) = (run(amount)?, started.elapsed());
        if took >= min_time {
            return Ok((amount, took.as_secs_f64(), result));
        }
        amount *= 2;
    }
}

/// Advances the board, and waits until the engine has really done the work.
pub fn run_to_end(board: &mut Board, generations: u64, generations_per_call: u64) -> Result<()> {
    let target = board.generation_after(generations)?;
    Runner::new(board, Control::NONE).run(target, |_| anyhow::Ok(generations_per_call))?;
    Ok(board.finish()?)
}

/// An adapter's name and API for a report of rates, with a warning if it is a software adapter.
pub fn describe_adapter(info: &wgpu::AdapterInfo) -> String {
    let caveat =
        if adapter::is_software(info) { " - SOFTWARE: these are not a GPU's rates" } else { "" };
    format!("{}, {}{caveat}", info.name, info.backend)
}
