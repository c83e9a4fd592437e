//! Keeps one GPU busy with batches of soups, and sends their reports to the CPU's workers.
//!
//! The next batch is always queued while one runs. The kernel runs each soup in an *arena*, a
//! square of fixed size. A soup that outgrows its arena starts again in the next larger one, but
//! first waits until there are enough such soups to fill a batch.

use std::mem;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use rayon::prelude::*;

use super::dictionary::ShapeDictionary;
use super::round::SoupQueue;
use super::soups::SoupSource;
use crate::Result;
use crate::backend::gpu::pace::Pace;
use crate::backend::gpu::soups::{
    Arena, PendingReports, Reports, SoupBatch, SoupDevice, SoupStatus,
};
use crate::pattern::soup_start::SoupStart;
use crate::platform::clock::{Duration, ThreadTime};

/// The time that a batch should take. It is far below any driver's timeout, but a few times as long
/// as the longest-lived soup needs.
const TARGET_BATCH_TIME: Duration = Duration::from_millis(48);
/// The most memory that a batch's buffers may take. Every adapter allows this much.
const MAX_BATCH_BYTES: usize = 32 << 20;
/// A worker gets this many reports in one job, if they come from the smallest arena. Each larger
/// arena's jobs are a quarter as long, since its reports leave the CPU more to do.
const REPORTS_PER_WORKER_JOB: usize = 256;

/// Sends batches of soups to one GPU. It runs on a thread of its own.
pub struct GpuDispatcher {
    device: Box<dyn SoupDevice>,
    /// One stage for each size of arena, from the smallest up.
    arena_stages: Vec<ArenaStage>,
}

/// The soups that wait to run in one size of arena, and what decides the size of their batches.
struct ArenaStage {
    arena: Arena,
    batch_size_pace: Pace,
    /// The fraction of the last batch's soups that were unfinished, and had cells to send back.
    unfinished_fraction: f64,
    /// The numbers of the soups that wait for a batch.
    waiting_soups: Vec<u64>,
    /// The cells of those soups. It stays empty if they are collisions, which the GPU makes itself.
    waiting_cells: Vec<SoupStart>,
    /// The longest side of any soup that this stage has had, which sets the memory for each soup.
    max_soup_side: usize,
}

/// A batch that has been sent to the GPU, and whose reports have not been read yet.
struct RunningBatch {
    arena_index: usize,
    soup_numbers: Vec<u64>,
    soups: Vec<SoupStart>,
    reports: PendingReports,
}

/// A job for a CPU worker: to finish and count some of the soups of one batch.
pub struct WorkerJob {
    /// The numbers of all the batch's soups, and the GPU's reports on them. Soups that are too
    /// large for every arena have no reports, and the worker runs them from the start.
    pub numbers_and_reports: Arc<(Vec<u64>, Option<Reports>)>,
    /// Which of the batch's soups this job covers.
    pub indices_in_batch: Range<usize>,
    /// Whether the soups that outgrew the arena will run in a larger one.
    pub has_larger_arena: bool,
}

impl ArenaStage {
    fn batch_size(&self) -> usize {
        let fitting = MAX_BATCH_BYTES
            / self.arena.bytes_per_soup(self.max_soup_side, self.fraction_with_room_for_cells());
        fitting.min(self.batch_size_pace.work_per_submission as usize)
    }

    /// The fraction of a batch's soups that get room to send their cells back. If more soups than
    /// that are unfinished, the CPU runs the others again from the start.
    fn fraction_with_room_for_cells(&self) -> f64 {
        (1.5 * self.unfinished_fraction).min(1.0)
    }
}

impl GpuDispatcher {
    pub fn new(device: Box<dyn SoupDevice>) -> Self {
        let pace = Pace::new(device.min_batch_size(), TARGET_BATCH_TIME);
        let stage = |arena| ArenaStage {
            arena,
            batch_size_pace: pace,
            unfinished_fraction: 1.0,
            waiting_soups: Vec::new(),
            waiting_cells: Vec::new(),
            max_soup_side: 0,
        };
        Self { arena_stages: device.arenas().into_iter().map(stage).collect(), device }
    }

    /// Runs soups until the round is over and all their reports have gone to the workers. Returns
    /// the processor time spent on generating the soups.
    pub fn run(
        &mut self,
        soups: &SoupSource,
        dictionary: &ShapeDictionary,
        queue: &SoupQueue,
        workers: &SyncSender<WorkerJob>,
    ) -> Result<Duration> {
        let (mut running, mut host_time) = (None::<RunningBatch>, Duration::ZERO);
        for stage in &mut self.arena_stages {
            stage.waiting_soups.clear();
            stage.waiting_cells.clear();
        }
        loop {
            let has_whole_batch =
                |stage: &ArenaStage| stage.waiting_soups.len() >= stage.batch_size();
            if !self.arena_stages.iter().any(has_whole_batch)
                && let Some(numbers) = queue.claim(self.arena_stages[0].batch_size() as u64)
            {
                if let Some(collisions) = &soups.collisions {
                    self.enqueue_collisions(numbers, collisions.side, workers);
                } else {
                    let (new, time) = make_soups(soups, numbers);
                    host_time += time;
                    self.enqueue(new, workers);
                }
                if !queue.is_round_over() && !self.arena_stages.iter().any(has_whole_batch) {
                    continue;
                }
            }
            // At the end of the round, the waiting soups go in partial batches, smallest arena
            // first. A stage waits while a batch of a smaller arena runs, since that batch may send
            // it more soups.
            let last_closed = running.as_ref().map_or(usize::MAX, |running| running.arena_index);
            let first_waiting =
                self.arena_stages.iter().position(|stage| !stage.waiting_soups.is_empty());
            let partial_batch = first_waiting.filter(|&stage| stage <= last_closed);
            let stage = self.arena_stages.iter().rposition(has_whole_batch).or(partial_batch);
            let next = stage.map(|stage| self.start(stage, dictionary)).transpose()?;
            match mem::replace(&mut running, next) {
                Some(finished) => self.finish_batch(finished, workers)?,
                None if running.is_none() => return Ok(host_time),
                None => {}
            }
        }
    }

    /// Queues each soup for the smallest arena that has room for it, or else sends it to the
    /// workers.
    fn enqueue(&mut self, soups: Vec<(u64, SoupStart)>, workers: &SyncSender<WorkerJob>) {
        let mut too_large = Vec::new();
        for (number, soup) in soups {
            let side = soup.side();
            match self.arena_stages.iter().position(|stage| stage.arena.has_room_for(side)) {
                Some(first) => {
                    for stage in &mut self.arena_stages[first..] {
                        stage.max_soup_side = stage.max_soup_side.max(side);
                    }
                    self.arena_stages[first].waiting_soups.push(number);
                    self.arena_stages[first].waiting_cells.push(soup);
                }
                None => too_large.push(number),
            }
        }
        send_to_workers(too_large, None, 1, false, workers);
    }

    /// Like `enqueue`, for collisions that start in a square of this `side`.
    fn enqueue_collisions(
        &mut self,
        numbers: RangeInclusive<u64>,
        side: usize,
        workers: &SyncSender<WorkerJob>,
    ) {
        match self.arena_stages.iter_mut().find(|it| it.arena.has_room_for_collisions(side)) {
            Some(stage) => stage.waiting_soups.extend(numbers),
            None => send_to_workers(numbers.collect(), None, 1, false, workers),
        }
    }

    /// Sends the GPU a batch of the soups that wait at stage `index`.
    fn start(&mut self, index: usize, dictionary: &ShapeDictionary) -> Result<RunningBatch> {
        let keeps_outgrown = index + 1 == self.arena_stages.len();
        let stage = &mut self.arena_stages[index];
        let count = stage.batch_size().min(stage.waiting_soups.len());
        let numbers = Vec::from_iter(stage.waiting_soups.drain(..count));
        let soups =
            Vec::from_iter(stage.waiting_cells.drain(..count.min(stage.waiting_cells.len())));
        let reports = self.device.start(SoupBatch {
            arena: stage.arena,
            numbers: &numbers,
            soups: &soups,
            dictionary: &dictionary.entries,
            max_generations: stage.arena.max_generations(),
            keeps_outgrown,
            max_leftovers: count
                .min(16 + (count as f64 * stage.fraction_with_room_for_cells()) as usize),
        })?;
        Ok(RunningBatch { arena_index: index, soup_numbers: numbers, soups, reports })
    }

    /// Waits for a batch's reports. Soups that outgrew their arena are queued for the next, and the
    /// reports go to the workers.
    fn finish_batch(
        &mut self,
        finished: RunningBatch,
        workers: &SyncSender<WorkerJob>,
    ) -> Result<()> {
        let RunningBatch { arena_index: stage, soup_numbers: numbers, soups, reports } = finished;
        let ((reports, took), count) = (reports()?, numbers.len());
        self.arena_stages[stage].batch_size_pace.observe(count as u32, took);
        self.arena_stages[stage].unfinished_fraction = reports.leftovers() as f64 / count as f64;

        let has_larger_arena = stage + 1 < self.arena_stages.len();
        if has_larger_arena {
            let larger = &mut self.arena_stages[stage + 1];
            for at in (0..count).filter(|&at| reports.get(at).status() == SoupStatus::Outgrown) {
                larger.waiting_soups.push(numbers[at]);
                larger.waiting_cells.extend(soups.get(at).cloned());
            }
        }
        let length = REPORTS_PER_WORKER_JOB >> (2 * stage);
        send_to_workers(numbers, Some(reports), length, has_larger_arena, workers);
        Ok(())
    }
}

/// Sends soups to the workers, in jobs of `length` soups each.
fn send_to_workers(
    numbers: Vec<u64>,
    reports: Option<Reports>,
    length: usize,
    has_larger_arena: bool,
    workers: &SyncSender<WorkerJob>,
) {
    let (count, batch) = (numbers.len(), Arc::new((numbers, reports)));
    for first in (0..count).step_by(length) {
        let indices = first..count.min(first + length);
        let job = WorkerJob {
            numbers_and_reports: batch.clone(),
            indices_in_batch: indices,
            has_larger_arena,
        };
        workers.send(job).expect("the workers outlast the dispatchers, unless they panic");
    }
}

/// Generates soups in parallel, to keep up with a GPU. Returns the numbered soups, and the
/// processor time of all the threads together.
fn make_soups(
    soups: &SoupSource,
    numbers: RangeInclusive<u64>,
) -> (Vec<(u64, SoupStart)>, Duration) {
    let mut new =
        Vec::from_iter(numbers.map(|number| (number, SoupStart::Small(Default::default()))));
    let make = |some: &mut [(u64, SoupStart)]| {
        let started = ThreadTime::now();
        some.iter_mut().for_each(|(number, soup)| *soup = soups.get(*number));
        started.elapsed()
    };
    let time = new.par_chunks_mut(1024).map(make).sum();
    (new, time)
}
