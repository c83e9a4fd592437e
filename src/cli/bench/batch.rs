//! Times a batch of small boards.

use anyhow::Result;

use crate::diagnostics::measure::{Rates, Workload};
use crate::platform::control::NEVER_STOP;
use crate::platform::numbers;
use crate::{Batch, BatchRules, Edge, Engine, Rule, Size, Updating};

/// With fewer generations in a run, loading the cells would take much of the time.
const MIN_GENERATIONS: u64 = 16;

#[derive(Clone, Copy)]
pub struct BatchWorkload {
    pub boards: u32,
    /// The rule of all the boards, or `None` to give each its own.
    pub rule: Option<Rule>,
}

pub struct BatchMeasurement {
    pub rates: Rates,
    /// Each board's population after two generations, by which the engines are compared.
    pub populations: Vec<u32>,
}

impl BatchWorkload {
    /// The side of each board.
    pub const SIDE: u32 = 64;

    pub fn name(self) -> String {
        let (boards, side) = (numbers::count(self.boards), Self::SIDE);
        let rules = if self.rule.is_some() { "one rule" } else { "a rule each" };
        format!("batch of {boards} boards of {side}x{side}, {rules}")
    }

    /// Each timed run has `fixed` generations, if that is given.
    pub fn measure(self, engine: &Engine, fixed: Option<u64>) -> Result<BatchMeasurement> {
        let Self { boards, rule } = self;
        let spread_out =
            (0..boards).map(|board| board * (Rule::BS_RULE_COUNT / boards) + board % 4);
        let rules = rule.map_or_else(|| BatchRules::Each(spread_out.collect()), BatchRules::All);
        let (size, density) = (Size::new(Self::SIDE, Self::SIDE)?, Workload::DENSITY);
        let mut batch = Batch::soups(
            engine,
            boards as usize,
            size,
            Edge::Torus,
            &rules,
            density,
            Workload::SEED,
        )?;
        batch.step(2, Updating::default(), &NEVER_STOP)?;
        let populations = batch.populations()?;
        let rates = Rates::of_runs(fixed, MIN_GENERATIONS, &mut |generations| {
            batch.step(generations, Updating::default(), &NEVER_STOP)?;
            Ok(f64::from(boards * Self::SIDE * Self::SIDE) * generations as f64)
        })?;
        Ok(BatchMeasurement { rates, populations })
    }
}
