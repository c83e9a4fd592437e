//! A thread of the host. It finishes the soups that GPUs have run, and may run others by itself.

use std::ops::RangeInclusive;
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, PoisonError};

use super::claims::Claims;
use super::dictionary::Dictionary;
use super::feeder::Delivery;
use super::haul::{Haul, HaulBuilder};
use super::reader::ReportReader;
use super::runner::{Fate, SoupRunner};
use super::soups::Soups;
use crate::backend::gpu::soups::Outcome;
use crate::platform::clock::{Duration, Instant, ThreadTime};

/// A worker claims as many soups as take about this long, so that it can stop promptly.
const CLAIM_TIME: Duration = Duration::from_millis(10);

pub struct SoupWorker {
    pub runner: SoupRunner,
    claim: u64,
}

/// What the workers of one round share.
pub struct Work<'a> {
    pub soups: &'a Soups,
    pub old_age: u64,
    /// `None` if only the GPUs start soups.
    pub claims: Option<&'a Claims<'a>>,
    pub dictionary: &'a Dictionary,
}

impl SoupWorker {
    pub fn new(runner: SoupRunner) -> Self {
        Self { runner, claim: 1 }
    }

    /// Works until the round and its feeders are done. Reports come first, so that no GPU waits.
    pub fn run(&mut self, work: &Work, deliveries: &Mutex<Receiver<Delivery>>) -> Haul {
        let mut builder = HaulBuilder::after(work.old_age);
        let deliveries = || deliveries.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let waiting = work.claims.and_then(|_| deliveries().try_recv().ok());
            if waiting.is_none()
                && let Some(numbers) = work.claims.and_then(|claims| claims.take(self.claim))
            {
                self.run_soups(work.soups, numbers, &mut builder);
            } else if let Some(delivery) = waiting.or_else(|| deliveries().recv().ok()) {
                self.finish_soups(work, &delivery, &mut builder);
            } else {
                return builder.into_haul(&self.runner.catalogue);
            }
        }
    }

    fn run_soups(
        &mut self,
        soups: &Soups,
        numbers: RangeInclusive<u64>,
        builder: &mut HaulBuilder,
    ) {
        let (started, work) = (Instant::now(), ThreadTime::now());
        let count = numbers.end() - numbers.start() + 1;
        for number in numbers {
            let fate = self.runner.run(&soups.get(number));
            builder.add_soup(number, fate, &self.runner.objects, &self.runner.catalogue);
        }
        builder.haul.host_seconds += work.elapsed().as_secs_f64();
        let fits = (count as f64 * CLAIM_TIME.div_duration_f64(started.elapsed())) as u64;
        self.claim = fits.clamp(self.claim.div_ceil(2), 2 * self.claim);
    }

    fn finish_soups(&mut self, work: &Work, delivery: &Delivery, builder: &mut HaulBuilder) {
        let (started, (numbers, reports)) = (ThreadTime::now(), &*delivery.batch);
        let Some(reports) = reports else {
            let numbers = &numbers[delivery.indices.clone()];
            return numbers
                .iter()
                .for_each(|&number| self.run_soups(work.soups, number..=number, builder));
        };
        let mut reader = ReportReader::new(&mut self.runner, work.dictionary);
        for index in delivery.indices.clone() {
            let (number, report) = (numbers[index], reports.get(index));
            if delivery.has_larger_arena && report.outcome() == Outcome::Outgrown {
                continue;
            }
            let fate = if reader.count(&report).is_some() {
                builder.haul.finished_on_gpu += 1;
                Fate::Settles(report.generation())
            } else {
                let carried_on = reader.restore(&report).and_then(|()| reader.runner.carry_on());
                carried_on.unwrap_or_else(|| reader.runner.run(&work.soups.get(number)))
            };
            builder.add_soup(number, fate, &reader.runner.objects, &reader.runner.catalogue);
        }
        builder.haul.host_seconds += started.elapsed().as_secs_f64();
    }
}
