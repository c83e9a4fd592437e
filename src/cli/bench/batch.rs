//! Times a batch of small boards with a rule each.

use anyhow::Result;

use crate::diagnostics::measure::double_until;
use crate::platform::clock::Duration;
use crate::platform::control::NEVER;
use crate::{Batch, BatchRules, Edge, Engine, Rule, Size, Updating};

const SIDE: u32 = 64;
const BOARDS: u32 = 32_768;
const MIN_RUN_TIME: Duration = Duration::from_millis(500);

pub struct BatchRate {
    pub cell_updates_per_second: f64,
    /// Each board's population after two generations, by which the engines are compared.
    pub checked_populations: Vec<u32>,
}

impl BatchRate {
    pub fn measure(engine: &Engine) -> Result<Self> {
        let rules = BatchRules::Each(
            (0..BOARDS).map(|board| board * (Rule::NUMBERS / BOARDS) + board % 8).collect(),
        );
        let size = Size::new(SIDE, SIDE)?;
        let mut batch = Batch::soups(engine, BOARDS as usize, size, Edge::Torus, &rules, 0.5, 1)?;
        batch.step(2, Updating::default(), &NEVER)?;
        let checked_populations = batch.populations()?;
        let step = |generations| Ok(batch.step(generations, Updating::default(), &NEVER)?);
        let (generations, seconds, ()) = double_until(MIN_RUN_TIME, 8, step)?;
        let updates = f64::from(BOARDS * SIDE * SIDE) * generations as f64;
        Ok(Self { cell_updates_per_second: updates / seconds, checked_populations })
    }
}
