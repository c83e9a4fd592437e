//! Runs a batch of soups on a GPU. Those that outgrow one arena start again in the next, and the few
//! that the kernel cannot finish go to the host's runner.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Soups;
use super::dictionary::Dictionary;
use super::haul::Ledger;
use super::plane::Flight;
use super::runner::{Fate, Runner};
use crate::Result;
use crate::backend::cpu::chunk::PASS;
use crate::backend::gpu::GpuSetup;
use crate::backend::gpu::soups::{Outcome, Report, Reports, SoupKernel};
use crate::census::plane::set_bits;
use crate::objects::{CodeId, Point};
use crate::pattern::soup::SoupRows;

/// The host runs this many first, to learn the commonest objects. It stops at one that never settles.
const TRAINING_SOUPS: u64 = 128;

pub struct Batcher {
    kernel: SoupKernel,
    /// Held by whichever worker has the GPU.
    turn: Arc<Mutex<()>>,
    /// How many of each object the host has seen.
    totals: Vec<u64>,
    flights: Vec<Flight>,
    cells: Vec<Point>,
}

impl Batcher {
    pub fn new(
        setup: &GpuSetup,
        turn: Arc<Mutex<()>>,
        soups: &Soups,
        runner: &mut Runner,
    ) -> Result<Self> {
        let kernel = SoupKernel::new(setup, soups.rule)?;
        let mut batcher =
            Self { kernel, turn, totals: Vec::new(), flights: Vec::new(), cells: Vec::new() };
        for number in 0..TRAINING_SOUPS {
            if runner.run(&soups.get(number)) == Fate::NeverSettles {
                break;
            }
            runner.objects.iter().for_each(|&code| batcher.note(code, 1));
        }
        Ok(batcher)
    }

    /// Returns how long it waited for the GPU.
    pub fn run(
        &mut self,
        soups: &Soups,
        numbers: Range<u64>,
        runner: &mut Runner,
        ledger: &mut Ledger,
    ) -> Result<Duration> {
        let batch = Vec::from_iter(numbers.clone().map(|number| soups.get(number)));
        let dictionary = Dictionary::new(&runner.catalogue, &self.totals);
        let started = Instant::now();
        let stages = self.run_stages(&batch, &dictionary)?;
        let waited = started.elapsed();

        // Each stage has the soups that outgrew the one before, in the same order.
        let mut stages = Vec::from_iter(stages.iter().map(Reports::iter));
        for (number, soup) in numbers.zip(&batch) {
            let report = stages
                .iter_mut()
                .filter_map(Iterator::next)
                .find(|it| it.outcome() != Outcome::Outgrown);
            let settled = report.filter(|it| {
                it.outcome() == Outcome::Settled && self.count_the_rest(it, &dictionary, runner)
            });
            let fate =
                settled.map_or_else(|| runner.run(soup), |it| Fate::Settles(it.generation()));
            if let Some(report) = settled {
                ledger.haul.finished_on_gpu += 1;
                for (&code, &count) in
                    dictionary.common.iter().zip(report.counts()).filter(|it| *it.1 > 0)
                {
                    ledger.add(number, code, count.into());
                    self.note(code, count.into());
                }
            }
            runner.objects.iter().for_each(|&code| self.note(code, 1));
            ledger.add_soup(number, fate, &runner.objects, &runner.catalogue);
        }
        Ok(waited)
    }

    fn run_stages(&mut self, batch: &[SoupRows], dictionary: &Dictionary) -> Result<Vec<Reports>> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut stages, mut outgrown) = (Vec::<Reports>::new(), None::<Vec<SoupRows>>);
        for arena in self.kernel.arenas() {
            let soups = outgrown.as_deref().unwrap_or(batch);
            if soups.is_empty() {
                break;
            }
            let reports = self.kernel.run(arena, soups, &dictionary.entries)?;
            let rest =
                reports.iter().zip(soups).filter(|(it, _)| it.outcome() == Outcome::Outgrown);
            outgrown = Some(rest.map(|(_, soup)| *soup).collect());
            stages.push(reports);
        }
        Ok(stages)
    }

    /// Puts a soup's ships and rarer objects in the runner's list, unless two of its ships will meet.
    fn count_the_rest(
        &mut self,
        report: &Report,
        dictionary: &Dictionary,
        runner: &mut Runner,
    ) -> bool {
        runner.objects.clear();
        self.flights.clear();
        for (slot, origin, generation) in report.ships() {
            let flight =
                Flight::new(&runner.catalogue, (dictionary.shapes[slot], origin), generation);
            if self.flights.iter().any(|other| flight.meets(other)) {
                return false;
            }
            runner.count(flight.shape);
            self.flights.push(flight);
        }
        report.other_shapes().iter().all(|rows| {
            self.cells.clear();
            for (y, &row) in (0..).zip(rows) {
                self.cells.extend(set_bits(row.into()).map(|x| (x as i64, y)));
            }
            runner
                .catalogue
                .find(&self.cells, PASS as u64)
                .map(|(shape, _)| runner.count(shape))
                .is_some()
        })
    }

    fn note(&mut self, code: CodeId, count: u64) {
        self.totals.resize(self.totals.len().max(code + 1), 0);
        self.totals[code] += count;
    }
}
