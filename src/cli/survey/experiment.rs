//! Runs the same soups under each rule, and counts how many die, settle or stay active.

use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::rules::{self, SurveyRule};
use crate::backend::batch::try_zeroed_vec;
use crate::backend::wire;
use crate::batch::fill_soup;
use crate::{Batch, Edge, Engine, Packing, Result, Size, Updating};

/// A soup counts as settled if its cells are the same again after this many generations. The common
/// periods all divide it.
const GENERATIONS_TO_TEST_SETTLING: u64 = 120;
/// A batch has about this many cells. That is enough to keep a GPU busy, and takes a CPU a few
/// seconds.
const TARGET_CELLS_PER_BATCH: u64 = 1 << 28;

/// The survey's settings, which are the same for every rule.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    /// How many soups are run under each rule.
    pub soups: u32,
    #[serde(with = "wire::text")]
    pub size: Size,
    #[serde(with = "wire::text")]
    pub edge: Edge,
    pub density: f64,
    pub seed: u64,
    pub generations: u64,
}

/// What became of one rule's soups. A checkpoint stores it as an array of these four numbers.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(into = "[u64; 4]")]
pub struct RuleTotals {
    /// How many soups ended with no cells.
    pub died: u32,
    /// How many soups ended with cells that repeat.
    pub settled: u32,
    /// The live cells of all the soups, at the last generation.
    pub live_cells: u64,
    /// The cells of all the soups that changed in the last generation.
    pub changed_cells: u64,
}

impl From<RuleTotals> for [u64; 4] {
    fn from(totals: RuleTotals) -> Self {
        [totals.died.into(), totals.settled.into(), totals.live_cells, totals.changed_cells]
    }
}

impl Experiment {
    pub fn cells_per_rule(&self) -> u64 {
        self.size.rect().area().saturating_mul(self.soups.into())
    }

    pub fn rules_per_batch(&self) -> usize {
        (TARGET_CELLS_PER_BATCH / self.cells_per_rule().max(256)).max(1) as usize
    }

    /// Makes a batch with all the soups of each of `rules`. Soup n has the same cells as `gpulife
    /// run --soup` gives with the seed plus n.
    pub fn new_batch(&self, engine: &Engine, rules: &[SurveyRule]) -> Result<Batch> {
        let Self { size, edge, density, seed, .. } = *self;
        let (soups, area) = (self.soups as usize, size.rect().area() as usize);
        let batch_rules = rules::batch_rules(rules, soups);
        let fill = |soup: usize, cells: &mut [u8]| {
            fill_soup(size, density, seed.wrapping_add(soup as u64), cells)
        };
        if rules.len() == 1 {
            return Batch::from_fn(engine, soups, size, edge, &batch_rules, &fill);
        }
        // Every rule gets the same soups, so they are made once and then copied.
        let mut all = try_zeroed_vec(soups * area)?;
        all.chunks_mut(area).enumerate().for_each(|(soup, cells)| fill(soup, cells));
        Batch::from_fn(engine, rules.len() * soups, size, edge, &batch_rules, &|board, cells| {
            cells.copy_from_slice(&all[board % soups * area..][..area])
        })
    }

    /// Runs the soups of `rules` in one batch, and returns the totals of each rule.
    pub fn run(
        &self,
        engine: &Engine,
        rules: &[SurveyRule],
        stop: &AtomicBool,
    ) -> Result<Vec<RuleTotals>> {
        let (mut batch, updating) = (self.new_batch(engine, rules)?, Updating::default());
        batch.step(self.generations - 1, updating, stop)?;
        let last = batch.record_counts(1, updating, stop)?;
        let frames = batch.record(
            GENERATIONS_TO_TEST_SETTLING,
            GENERATIONS_TO_TEST_SETTLING,
            Packing::Bits,
            updating,
            stop,
        )?;
        let mut totals = vec![RuleTotals::default(); rules.len()];
        for (board, both) in frames.chunks(frames.len() / batch.count()).enumerate() {
            let total = &mut totals[board / self.soups as usize];
            let (populations, (now, later)) =
                (&last.populations[2 * board..][..2], both.split_at(both.len() / 2));
            // Under B0 an empty board may flash, and so be empty only in every other generation.
            let has_died = populations.contains(&0) && now == later;
            total.died += u32::from(has_died);
            total.settled += u32::from(now == later && !has_died);
            total.live_cells += u64::from(populations[1]);
            total.changed_cells += u64::from(last.changes[board]);
        }
        Ok(totals)
    }
}
