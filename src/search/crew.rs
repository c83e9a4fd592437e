//! The threads of one process, which share out a range of soups.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fearless_simd::Level;

use super::Soups;
use super::batch::Batcher;
use super::haul::{Haul, Ledger};
use super::runner::Runner;
use crate::backend::cpu::chunk::ChunkStepper;
use crate::universe::tiles::Processor;
use crate::{Engine, Result};

/// A worker takes about this long over the soups that it claims, so that it can soon stop.
const CLAIM_TIME_ON_CPU: Duration = Duration::from_millis(10);
const CLAIM_TIME_ON_GPU: Duration = Duration::from_millis(400);
const FIRST_CLAIM_ON_GPU: u64 = 64;
const LARGEST_CLAIM: u64 = 1 << 15;

pub struct Crew {
    soups: Soups,
    workers: Vec<Worker>,
}

/// A thread of the host. With a GPU, it runs only the soups that the GPU hands back.
struct Worker {
    runner: Runner,
    batcher: Option<Batcher>,
    claim: u64,
}

/// One stretch of a search.
pub struct Round<'a> {
    pub soups: Range<u64>,
    /// No soup that had settled before this generation can be among the longest lived.
    pub old_age: u64,
    /// No more soups are started after this long, or once `stop` is set.
    pub time: Duration,
    pub stop: &'a AtomicBool,
}

impl Crew {
    pub fn new(soups: &Soups, engine: &Engine) -> Result<Self> {
        let processors = engine.processors()?;
        let level = processors.iter().find_map(|processor| match processor {
            Processor::Cpu(level) => Some(*level),
            Processor::Gpu(_) => None,
        });
        let stepper = ChunkStepper::new(level.unwrap_or_else(Level::new), soups.rule, 0);
        // A GPU takes one worker's batch at a time, while the others count theirs.
        let turns = Vec::from_iter(processors.iter().map(|_| Arc::new(Mutex::new(()))));
        let worker = |(processor, turn): (&Processor, &Arc<Mutex<()>>)| {
            let mut runner = Runner::new(stepper.clone(), soups.rule);
            Ok(match processor {
                Processor::Cpu(_) => Worker { runner, batcher: None, claim: 1 },
                Processor::Gpu(setup) => {
                    let batcher = Some(Batcher::new(setup, turn.clone(), soups, &mut runner)?);
                    Worker { runner, batcher, claim: FIRST_CLAIM_ON_GPU }
                }
            })
        };
        let count = rayon::current_num_threads().max(processors.len());
        let workers = processors.iter().zip(&turns).cycle().take(count).map(worker);
        Ok(Self { soups: soups.clone(), workers: workers.collect::<Result<_>>()? })
    }

    /// The haul is of the first soups of the round, with no gaps.
    pub fn run(&mut self, round: &Round) -> Result<Haul> {
        let (started, unclaimed, soups) =
            (Instant::now(), Mutex::new(round.soups.clone()), &self.soups);
        let claim = |most: u64| {
            let mut unclaimed = unclaimed.lock().unwrap_or_else(PoisonError::into_inner);
            let is_over = started.elapsed() > round.time || round.stop.load(Ordering::Relaxed);
            let claimed = unclaimed.start..unclaimed.end.min(unclaimed.start.saturating_add(most));
            (!is_over && !claimed.is_empty()).then(|| {
                unclaimed.start = claimed.end;
                claimed
            })
        };
        let work = |worker: &mut Worker| -> Result<Haul> {
            let mut ledger = Ledger::after(round.old_age);
            while let Some(numbers) = claim(worker.claim) {
                worker.run(soups, numbers, &mut ledger)?;
            }
            Ok(ledger.into_haul(&worker.runner.catalogue))
        };
        thread::scope(|scope| {
            let threads =
                Vec::from_iter(self.workers.iter_mut().map(|it| scope.spawn(|| work(it))));
            let mut haul = Haul::default();
            for thread in threads {
                haul.merge(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(haul)
        })
    }
}

impl Worker {
    fn run(&mut self, soups: &Soups, numbers: Range<u64>, ledger: &mut Ledger) -> Result<()> {
        let (started, count) = (Instant::now(), numbers.end - numbers.start);
        let (mut on_gpu, mut target) = (Duration::ZERO, CLAIM_TIME_ON_CPU);
        if let Some(batcher) = &mut self.batcher {
            (on_gpu, target) =
                (batcher.run(soups, numbers, &mut self.runner, ledger)?, CLAIM_TIME_ON_GPU);
        } else {
            for number in numbers {
                let fate = self.runner.run(&soups.get(number));
                ledger.add_soup(number, fate, &self.runner.objects, &self.runner.catalogue);
            }
        }
        let took = started.elapsed();
        ledger.haul.host_seconds += took.saturating_sub(on_gpu).as_secs_f64();
        let fits = (count as f64 * target.div_duration_f64(took)) as u64;
        self.claim = fits.clamp(self.claim.div_ceil(2), 2 * self.claim).min(LARGEST_CLAIM);
        Ok(())
    }
}
