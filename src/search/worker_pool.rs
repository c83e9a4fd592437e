//! The threads of one process, which share out a range of soups: a worker for each core, and a feeder
//! for each GPU.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};

use fearless_simd::Level;

use super::abandonment::Abandonment;
use super::claims::{Claims, Round};
use super::dictionary::Dictionary;
use super::feeder::{Delivery, Feeder};
use super::haul::{Haul, HaulBuilder};
use super::preparation;
use super::runner::{Fate, SoupRunner};
use super::soups::Soups;
use super::worker::{SoupWorker, Work};
use crate::Result;
use crate::backend::gpu::soups::SoupKernel;
use crate::platform::clock::{Duration, Instant};
use crate::platform::threads::{self, Task};
use crate::universe::tiles::Processor;

/// The host first runs this many soups, or until one never settles, to learn the commonest objects.
const TRAINING_SOUPS: u64 = 128;
/// The feeders block when this many deliveries for each worker are waiting.
const DELIVERIES_PER_WORKER: usize = 64;
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(5);
/// GPUs are given up after this many rounds in a row that were slower than the CPU alone.
const MOST_SLOWER_ROUNDS: u32 = 2;

pub struct WorkerPool {
    soups: Soups,
    workers: Vec<SoupWorker>,
    gpus: Vec<GpuState>,
    /// `None` if only the GPUs start soups.
    cpu_alone: Option<CpuAlone>,
    /// How many of each object have been seen.
    totals: BTreeMap<String, u64>,
    dictionary: Arc<Dictionary>,
    abandonment: Abandonment,
}

enum GpuState {
    Preparing(Task<Result<SoupKernel>>),
    Feeding(Feeder),
    GivenUp,
}

/// How the search compares with what the CPU did by itself.
#[derive(Default)]
struct CpuAlone {
    /// The CPU's rate without a GPU, in soups a second, once it has been measured.
    rate: Option<f64>,
    slower_rounds: u32,
}

impl WorkerPool {
    /// If a CPU is among `processors`, it searches too, and so nothing waits for a GPU's compiler.
    pub fn new(soups: &Soups, processors: &[Processor], stop: &AtomicBool) -> Self {
        let mut pool = Self::of_workers(soups, processors, threads::count());
        for processor in processors {
            if let Processor::Gpu(setup) = processor {
                // Training only saves time later, so it may as well be cut short.
                _ = pool.abandonment.clone().watch(stop, || pool.train());
                let preparation =
                    preparation::start(setup.clone(), soups.clone(), pool.dictionary.clone());
                pool.gpus.push(GpuState::Preparing(preparation));
            }
        }
        pool
    }

    /// A pool with one device that is ready, whose workers start no soups of their own.
    #[cfg(test)]
    pub(super) fn with_feeder(soups: &Soups, feeder: Feeder, workers: usize) -> Self {
        let mut pool = Self::of_workers(soups, &[], workers);
        pool.train();
        Self { gpus: vec![GpuState::Feeding(feeder)], ..pool }
    }

    fn of_workers(soups: &Soups, processors: &[Processor], count: usize) -> Self {
        let level = processors.iter().find_map(|processor| match processor {
            Processor::Cpu(level) => Some(*level),
            Processor::Gpu(_) => None,
        });
        let abandonment = Abandonment::default();
        let new_runner =
            SoupRunner::factory(level.unwrap_or_else(Level::new), soups.rule, abandonment.clone());
        Self {
            soups: soups.clone(),
            workers: (0..count).map(|_| SoupWorker::new(new_runner())).collect(),
            gpus: Vec::new(),
            cpu_alone: level.map(|_| CpuAlone::default()),
            totals: BTreeMap::new(),
            dictionary: Arc::default(),
            abandonment,
        }
    }

    /// Whether a GPU's kernels are still compiling, so that dropping the pool would block.
    pub fn is_compiling(&self) -> bool {
        self.gpus.iter().any(|gpu| matches!(gpu, GpuState::Preparing(it) if !it.is_finished()))
    }

    /// Runs one round. If that ends early, the haul covers its first soups, with no gaps.
    pub fn run(&mut self, round: &Round) -> Result<Haul> {
        self.soups.given.clone_from(&round.given);
        self.abandonment.clone().watch(round.stop, || self.run_to_the_end(round))?
    }

    fn run_to_the_end(&mut self, round: &Round) -> Result<Haul> {
        if self.gpus.is_empty() {
            return self.run_with(round, 0);
        }
        // The CPU has a short round to itself, which shows what the GPUs have to beat.
        let started = Instant::now();
        let haul = if self.cpu_alone.as_ref().is_some_and(|alone| alone.rate.is_none()) {
            self.run_with(&Round { time: round.time / 8, ..round.clone() }, 0)
        } else {
            self.run_with(round, self.gpus.len())
        }?;
        let rate = haul.soups as f64 / started.elapsed().as_secs_f64();
        if self.cpu_alone.as_mut().is_some_and(|it| it.is_faster(rate, haul.finished_on_gpu > 0)) {
            log::info!("the search is faster without a GPU");
            self.gpus.retain(|gpu| matches!(gpu, GpuState::Preparing(_)));
        }
        self.learn_from(&haul);
        Ok(haul)
    }

    fn run_with(&mut self, round: &Round, gpus: usize) -> Result<Haul> {
        let (soups, dictionary, claims) = (&self.soups, &*self.dictionary, &Claims::new(round));
        let has_cpu = self.cpu_alone.is_some();
        let work =
            &Work { soups, dictionary, old_age: round.old_age, claims: has_cpu.then_some(claims) };
        let (sender, receiver) = mpsc::sync_channel(DELIVERIES_PER_WORKER * self.workers.len());
        threads::scope(|scope| {
            let receivers = std::iter::repeat_n(Arc::new(Mutex::new(receiver)), self.workers.len());
            let workers = self.workers.iter_mut().zip(receivers);
            let workers = Vec::from_iter(
                workers.map(|(worker, receiver)| scope.spawn(move || worker.run(work, &receiver))),
            );
            let feeders = Vec::from_iter(self.gpus[..gpus].iter_mut().map(|gpu| {
                let sender = sender.clone();
                scope.spawn(move || gpu.feed(work, claims, &sender))
            }));
            drop(sender);
            let mut haul = Haul::default();
            workers
                .into_iter()
                .for_each(|worker| haul.merge(threads::unwrap_joined(worker.join())));
            for feeder in feeders {
                haul.host_seconds += threads::unwrap_joined(feeder.join())?.as_secs_f64();
            }
            Ok(haul)
        })
    }

    fn train(&mut self) {
        if !self.totals.is_empty() {
            return;
        }
        let (runner, mut builder) = (&mut self.workers[0].runner, HaulBuilder::default());
        for number in 0..TRAINING_SOUPS {
            let fate = runner.run(&self.soups.hashed(number));
            builder.add_soup(number, fate, &runner.objects, &runner.catalogue);
            if fate == Fate::NeverSettles {
                break;
            }
        }
        let haul = builder.into_haul(&runner.catalogue);
        self.learn_from(&haul);
    }

    /// Rebuilds the dictionary from the first worker's catalogue, which soon has every common
    /// object.
    fn learn_from(&mut self, haul: &Haul) {
        for (code, found) in &haul.objects {
            *self.totals.entry(code.clone()).or_default() += found.count;
        }
        self.dictionary =
            Dictionary::new(&mut self.workers[0].runner.catalogue, &self.totals).into();
    }
}

impl GpuState {
    /// Feeds the GPU from when its kernels are ready. Returns the host's time spent generating
    /// soups.
    fn feed(
        &mut self,
        work: &Work,
        claims: &Claims,
        workers: &SyncSender<Delivery>,
    ) -> Result<Duration> {
        while matches!(self, Self::Preparing(it) if !it.is_finished()) {
            if claims.are_over() {
                return Ok(Duration::ZERO);
            }
            threads::sleep(TIME_BETWEEN_LOOKS);
        }
        *self = match std::mem::replace(self, Self::GivenUp) {
            Self::Preparing(preparation) => match preparation.join() {
                Ok(kernel) => Self::Feeding(Feeder::new(Box::new(kernel))),
                Err(error) if work.claims.is_none() => return Err(error),
                Err(error) => {
                    log::warn!("the search goes on without a GPU: {error}");
                    Self::GivenUp
                }
            },
            unchanged => unchanged,
        };
        let Self::Feeding(feeder) = self else { return Ok(Duration::ZERO) };
        feeder.run(work.soups, work.dictionary, claims, workers)
    }
}

impl CpuAlone {
    /// Notes a round's rate, and says whether the GPUs have proved to be a hindrance.
    fn is_faster(&mut self, rate: f64, had_gpu: bool) -> bool {
        let alone = self.rate.get_or_insert(rate);
        if !had_gpu {
            *alone = alone.max(rate);
        }
        self.slower_rounds = if had_gpu && rate < *alone { self.slower_rounds + 1 } else { 0 };
        self.slower_rounds >= MOST_SLOWER_ROUNDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gpus_are_given_up_only_after_two_slower_rounds_in_a_row() {
        let mut cpu = CpuAlone::default();
        let rounds = [(80.0, false), (100.0, false), (90.0, true), (900.0, true), (90.0, true)];
        assert!(!rounds.into_iter().any(|(rate, had_gpu)| cpu.is_faster(rate, had_gpu)));
        assert!(cpu.is_faster(95.0, true));
    }
}
