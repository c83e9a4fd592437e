//! The threads of one process's search: a worker for each CPU core, and a dispatcher for each GPU.
//! They all claim soups from one queue.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};

use fearless_simd::Level;
use parking_lot::Mutex;

use super::abort_flag::AbortFlag;
use super::dictionary::ShapeDictionary;
use super::findings::{Findings, FindingsBuilder};
use super::gpu_dispatcher::{GpuDispatcher, WorkerJob};
use super::kernel_setup;
use super::round::{Round, SoupQueue};
use super::runner::{SoupFate, SoupRunner};
use super::soups::SoupSource;
use super::worker::{RoundContext, SoupWorker};
use crate::Result;
use crate::backend::gpu::soups::SoupKernel;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::platform::threads::{self, Task, unwrap_joined};
use crate::universe::tiles::Processor;

/// Before a GPU starts, the CPU runs this many soups to learn the rule's commonest objects. It
/// stops early at a soup that never settles.
const SOUPS_TO_LEARN_COMMON_OBJECTS: u64 = 128;
/// A GPU's dispatcher blocks once this many jobs per worker are waiting.
const MAX_JOBS_PER_WORKER: usize = 64;
/// How often to check whether a GPU's kernels have finished compiling.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The search stops using the GPUs after this many rounds in a row that were slower than the CPU
/// alone.
const MAX_ROUNDS_SLOWER_WITH_GPU: u32 = 2;

pub struct WorkerPool {
    soups: SoupSource,
    workers: Vec<SoupWorker>,
    gpus: Vec<GpuState>,
    /// `None` if the CPU starts no soups of its own, and only finishes those of the GPUs.
    cpu_only_speed: Option<CpuOnlySpeed>,
    /// How often each apgcode has been seen, which decides what goes in the dictionary.
    count_by_apgcode: BTreeMap<String, u64>,
    dictionary: Arc<ShapeDictionary>,
    abort_flag: AbortFlag,
}

enum GpuState {
    Compiling(Task<Result<SoupKernel>>),
    Running(GpuDispatcher),
    GivenUp,
}

/// The speed of the CPU alone, which the search must beat for the GPUs to be worth using.
#[derive(Default)]
struct CpuOnlySpeed {
    /// The CPU's rate without a GPU, in soups a second, once it has been measured.
    soups_per_second: Option<f64>,
    /// How many rounds in a row have been slower with the GPUs than `soups_per_second`.
    rounds_slower_with_gpu: u32,
}

impl WorkerPool {
    /// If `processors` includes a CPU, the workers start soups of their own too. The search then
    /// begins without waiting for any GPU's kernels to compile.
    pub fn new(soups: &SoupSource, processors: &[Processor], control: Control) -> Self {
        let mut pool = Self::without_gpus(soups, processors, threads::count());
        for processor in processors {
            if let Processor::Gpu(setup) = processor {
                // Training only makes the search faster, so it does no harm if a stop cuts it
                // short.
                let abort_flag = pool.abort_flag.clone();
                _ = abort_flag.run_abortable(control, || pool.build_first_dictionary());
                let task = kernel_setup::start_compiling(
                    setup.clone(),
                    soups.clone(),
                    pool.dictionary.clone(),
                );
                pool.gpus.push(GpuState::Compiling(task));
            }
        }
        pool
    }

    /// A pool with one device that is ready, whose workers start no soups of their own.
    #[cfg(test)]
    pub(super) fn with_dispatcher(
        soups: &SoupSource,
        dispatcher: GpuDispatcher,
        workers: usize,
    ) -> Self {
        let mut pool = Self::without_gpus(soups, &[], workers);
        pool.build_first_dictionary();
        Self { gpus: vec![GpuState::Running(dispatcher)], ..pool }
    }

    fn without_gpus(soups: &SoupSource, processors: &[Processor], count: usize) -> Self {
        let level = processors.iter().find_map(|processor| match processor {
            Processor::Cpu(level) => Some(*level),
            Processor::Gpu(_) => None,
        });
        let abort_flag = AbortFlag::default();
        let new_runner =
            SoupRunner::factory(level.unwrap_or_else(Level::new), soups.rule, abort_flag.clone());
        Self {
            soups: soups.clone(),
            workers: (0..count).map(|_| SoupWorker::new(new_runner())).collect(),
            gpus: Vec::new(),
            cpu_only_speed: level.map(|_| CpuOnlySpeed::default()),
            count_by_apgcode: BTreeMap::new(),
            dictionary: Arc::default(),
            abort_flag,
        }
    }

    /// Whether a GPU's kernels are still compiling, so that dropping the pool would block.
    #[cfg(any(test, feature = "cli"))]
    pub fn is_compiling(&self) -> bool {
        self.gpus.iter().any(|gpu| matches!(gpu, GpuState::Compiling(it) if !it.is_finished()))
    }

    /// Runs one round. If the round ends early, the findings cover its first soups, with no gaps.
    pub fn run(&mut self, round: &Round) -> Result<Findings> {
        self.soups.user_soups.clone_from(&round.user_soups);
        self.abort_flag
            .clone()
            .run_abortable(round.control, || self.run_and_update_gpu_use(round))?
    }

    fn run_and_update_gpu_use(&mut self, round: &Round) -> Result<Findings> {
        if self.gpus.is_empty() {
            return self.run_with_gpus(round, 0);
        }
        // The CPU first runs a short round alone, to measure the speed that the GPUs have to beat.
        let started = Instant::now();
        let findings =
            if self.cpu_only_speed.as_ref().is_some_and(|alone| alone.soups_per_second.is_none()) {
                self.run_with_gpus(&Round { time_limit: round.time_limit / 8, ..round.clone() }, 0)
            } else {
                self.run_with_gpus(round, self.gpus.len())
            }?;
        let rate = findings.soups as f64 / started.elapsed().as_secs_f64();
        let had_gpu = findings.finished_on_gpu > 0;
        if self.cpu_only_speed.as_mut().is_some_and(|it| it.beats_gpus(rate, had_gpu)) {
            log::info!("the search is faster without a GPU");
            self.gpus.retain(|gpu| matches!(gpu, GpuState::Compiling(_)));
        }
        self.update_dictionary(&findings);
        Ok(findings)
    }

    /// Runs a round on all the workers, and on the first `gpus` GPUs.
    fn run_with_gpus(&mut self, round: &Round, gpus: usize) -> Result<Findings> {
        let (soups, dictionary, queue) = (&self.soups, &*self.dictionary, &SoupQueue::new(round));
        let has_cpu = self.cpu_only_speed.is_some();
        let context = &RoundContext {
            soups,
            dictionary,
            min_lifespan: round.min_lifespan,
            queue: has_cpu.then_some(queue),
        };
        let (sender, receiver) = mpsc::sync_channel(MAX_JOBS_PER_WORKER * self.workers.len());
        threads::scope(|scope| {
            let receivers = std::iter::repeat_n(Arc::new(Mutex::new(receiver)), self.workers.len());
            let workers = self.workers.iter_mut().zip(receivers);
            let workers = Vec::from_iter(
                workers
                    .map(|(worker, receiver)| scope.spawn(move || worker.run(context, &receiver))),
            );
            let dispatchers = Vec::from_iter(self.gpus[..gpus].iter_mut().map(|gpu| {
                let sender = sender.clone();
                scope.spawn(move || gpu.run_round(context, queue, &sender))
            }));
            drop(sender);
            let mut findings = Findings::default();
            workers.into_iter().for_each(|worker| findings.merge(unwrap_joined(worker.join())));
            for dispatcher in dispatchers {
                findings.host_seconds += unwrap_joined(dispatcher.join())?.as_secs_f64();
            }
            Ok(findings)
        })
    }

    /// Builds the first dictionary from a few soups, unless that has been done.
    fn build_first_dictionary(&mut self) {
        if !self.count_by_apgcode.is_empty() {
            return;
        }
        let (runner, mut builder) = (&mut self.workers[0].runner, FindingsBuilder::default());
        for number in 0..SOUPS_TO_LEARN_COMMON_OBJECTS {
            let fate = runner.run(&self.soups.generated(number));
            builder.add_soup(number, fate, runner);
            if fate == SoupFate::NeverSettles {
                break;
            }
        }
        let findings = builder.into_findings(&runner.catalogue);
        self.update_dictionary(&findings);
    }

    /// Adds `findings` to the totals, and rebuilds the GPUs' dictionary. Its shapes come from the
    /// first worker's catalogue, which soon has every common object.
    fn update_dictionary(&mut self, findings: &Findings) {
        for (code, found) in &findings.objects {
            *self.count_by_apgcode.entry(code.clone()).or_default() += found.count;
        }
        self.dictionary =
            ShapeDictionary::new(&mut self.workers[0].runner.catalogue, &self.count_by_apgcode)
                .into();
    }
}

impl GpuState {
    /// Waits for the GPU's kernels to compile, and then runs soups on it for the rest of the round.
    /// Returns the processor time spent on generating those soups.
    fn run_round(
        &mut self,
        context: &RoundContext,
        queue: &SoupQueue,
        workers: &SyncSender<WorkerJob>,
    ) -> Result<Duration> {
        while matches!(self, Self::Compiling(it) if !it.is_finished()) {
            if queue.is_round_over() {
                return Ok(Duration::ZERO);
            }
            threads::sleep(POLL_INTERVAL);
        }
        *self = match std::mem::replace(self, Self::GivenUp) {
            Self::Compiling(task) => match task.join() {
                Ok(kernel) => Self::Running(GpuDispatcher::new(Box::new(kernel))),
                Err(error) if context.queue.is_none() => return Err(error),
                Err(error) => {
                    log::warn!("the search goes on without a GPU: {error}");
                    Self::GivenUp
                }
            },
            unchanged => unchanged,
        };
        let Self::Running(dispatcher) = self else { return Ok(Duration::ZERO) };
        dispatcher.run(context.soups, context.dictionary, queue, workers)
    }
}

impl CpuOnlySpeed {
    /// Records a round's `rate`, and says whether the CPU alone has now proved to be faster.
    fn beats_gpus(&mut self, rate: f64, had_gpu: bool) -> bool {
        let alone = self.soups_per_second.get_or_insert(rate);
        if !had_gpu {
            *alone = alone.max(rate);
        }
        self.rounds_slower_with_gpu =
            if had_gpu && rate < *alone { self.rounds_slower_with_gpu + 1 } else { 0 };
        self.rounds_slower_with_gpu >= MAX_ROUNDS_SLOWER_WITH_GPU
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gpus_are_given_up_only_after_two_slower_rounds_in_a_row() {
        let mut cpu = CpuOnlySpeed::default();
        let rounds = [(80.0, false), (100.0, false), (90.0, true), (900.0, true), (90.0, true)];
        assert!(!rounds.into_iter().any(|(rate, had_gpu)| cpu.beats_gpus(rate, had_gpu)));
        assert!(cpu.beats_gpus(95.0, true));
    }
}
