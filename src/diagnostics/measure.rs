//! Times one engine on one soup.

use anyhow::Result;

use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Edge, Engine, Rule, Size};

pub const REPEATS: usize = 5;
/// Engines are compared after this many generations, unless `-g` is given.
pub const CHECKED_GENERATIONS: u64 = 43;
const MIN_RUN_TIME: Duration = Duration::from_millis(200);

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

/// The speeds of the timed runs, in cell updates a second.
#[derive(serde::Serialize)]
pub struct Rates {
    /// The number of generations in each timed run.
    #[serde(skip)]
    pub generations: u64,
    #[serde(rename = "cell_updates_per_second")]
    pub median: f64,
    pub slowest: f64,
    pub fastest: f64,
}

impl Rates {
    /// Times `REPEATS` runs. Each has `fixed` generations, or else enough to take a fifth of a
    /// second. The board must already have run, so that its kernels are compiled.
    pub fn measure(
        board: &mut Board,
        fixed: Option<u64>,
        generations_per_call: u64,
    ) -> Result<Self> {
        let run = |generations| time(board, generations, generations_per_call);
        let generations = match fixed {
            Some(generations) => generations,
            None => double_until(MIN_RUN_TIME, 8, run)?.0,
        };
        let rate = |_| {
            let before = board.cell_updates();
            let seconds = time(board, generations, generations_per_call)?.as_secs_f64();
            Ok((board.cell_updates() - before) as f64 / seconds)
        };
        let mut rates = (0..REPEATS).map(rate).collect::<Result<Vec<_>>>()?;
        rates.sort_by(f64::total_cmp);
        let [slowest, median, fastest] = [0, REPEATS / 2, REPEATS - 1].map(|rank| rates[rank]);
        Ok(Self { generations, slowest, median, fastest })
    }
}

/// Calls `run` with `amount`, then with twice as much, and so on, until a call takes `min_time`. Returns
/// that call's amount, seconds and result.
pub fn double_until<T>(
    min_time: Duration,
    mut amount: u64,
    mut run: impl FnMut(u64) -> Result<T>,
) -> Result<(u64, f64, T)> {
    loop {
        let started = Instant::now();
        let (result, took) = (run(amount)?, started.elapsed());
        if took >= min_time {
            return Ok((amount, took.as_secs_f64(), result));
        }
        amount *= 2;
    }
}

pub fn time(board: &mut Board, generations: u64, generations_per_call: u64) -> Result<Duration> {
    let (started, target) = (Instant::now(), board.generation_after(generations)?);
    Runner::new(board, Control::NONE).run(target, |_| anyhow::Ok(generations_per_call))?;
    board.finish()?;
    Ok(started.elapsed())
}
