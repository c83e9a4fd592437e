//! Keeps one GPU busy with batches of soups, and hands their reports to the workers.
//!
//! The next batch is always queued while one runs. A soup that outgrows an arena starts again in the
//! next, but first waits in a *pool* until there are enough like it for a whole batch.

use std::mem;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use rayon::prelude::*;

use super::claims::Claims;
use super::dictionary::Dictionary;
use super::soups::Soups;
use crate::Result;
use crate::backend::gpu::pace::Pace;
use crate::backend::gpu::soups::{Arena, Outcome, PendingReports, Reports, SoupBatch, SoupDevice};
use crate::pattern::soup_start::SoupStart;
use crate::platform::clock::{Duration, ThreadTime};

/// The time that a batch should take: far under any driver's watchdog, and yet a few times as long
/// as the longest-lived soup should need.
const BATCH_TIME: Duration = Duration::from_millis(48);
/// A batch's buffers take at most this, which is within every adapter's limits.
const MOST_BATCH_BYTES: usize = 32 << 20;
/// A worker takes this many reports from the first arena at a time, and a quarter as many from each
/// larger arena than from the one before, since those reports leave the host more to do.
const REPORTS_AT_A_TIME: usize = 256;

pub struct Feeder {
    device: Box<dyn SoupDevice>,
    stages: Vec<Stage>,
}

struct Stage {
    arena: Arena,
    pace: Pace,
    /// What share of the last batch left cells for the host.
    leftover_share: f64,
    pool: Vec<(u64, SoupStart)>,
    /// The greatest side of any soup that it has had.
    soup_side: usize,
}

struct Running {
    stage: usize,
    numbers: Vec<u64>,
    soups: Vec<SoupStart>,
    reports: PendingReports,
}

/// Some of the reports of one batch.
pub struct Delivery {
    /// The soups' numbers, and their reports. Soups that fit no arena have none, and the host runs them.
    pub batch: Arc<(Vec<u64>, Option<Reports>)>,
    pub indices: Range<usize>,
    /// Whether the soups that outgrew the arena will run in a larger one.
    pub has_larger_arena: bool,
}

impl Stage {
    fn batch_size(&self) -> usize {
        let fitting =
            MOST_BATCH_BYTES / self.arena.bytes_per_soup(self.soup_side, self.room_for_leftovers());
        fitting.min(self.pace.work_per_submission as usize)
    }

    /// The share of soups with room to return their cells. The host reruns any others from the
    /// start.
    fn room_for_leftovers(&self) -> f64 {
        (1.5 * self.leftover_share).min(1.0)
    }
}

impl Feeder {
    pub fn new(device: Box<dyn SoupDevice>) -> Self {
        let pace = Pace::new(device.smallest_batch(), BATCH_TIME);
        let stage =
            |arena| Stage { arena, pace, leftover_share: 1.0, pool: Vec::new(), soup_side: 0 };
        Self { stages: device.arenas().into_iter().map(stage).collect(), device }
    }

    /// Runs soups until there are none to claim and all their reports have been delivered. Returns
    /// the time that the host spent on generating the soups.
    pub fn run(
        &mut self,
        soups: &Soups,
        dictionary: &Dictionary,
        claims: &Claims,
        workers: &SyncSender<Delivery>,
    ) -> Result<Duration> {
        let (mut running, mut host_time) = (None::<Running>, Duration::ZERO);
        self.stages.iter_mut().for_each(|stage| stage.pool.clear());
        loop {
            let has_whole_batch = |stage: &Stage| stage.pool.len() >= stage.batch_size();
            if !self.stages.iter().any(has_whole_batch)
                && let Some(numbers) = claims.take(self.stages[0].batch_size() as u64)
            {
                let (new, time) = make_soups(soups, numbers);
                host_time += time;
                self.add_to_pools(new, workers);
                if !claims.are_over() && !self.stages.iter().any(has_whole_batch) {
                    continue;
                }
            }
            // At the end, partial batches empty the pools in order. A pool waits while a batch of
            // an earlier stage is running, since that may add to it.
            let last_closed = running.as_ref().map_or(usize::MAX, |running| running.stage);
            let first_waiting = self.stages.iter().position(|stage| !stage.pool.is_empty());
            let partial_batch = first_waiting.filter(|&stage| stage <= last_closed);
            let stage = self.stages.iter().rposition(has_whole_batch).or(partial_batch);
            let next = stage.map(|stage| self.start(stage, dictionary)).transpose()?;
            match mem::replace(&mut running, next) {
                Some(finished) => self.deliver(finished, workers)?,
                None if running.is_none() => return Ok(host_time),
                None => {}
            }
        }
    }

    /// Each soup starts in the first arena that has room for it.
    fn add_to_pools(&mut self, soups: Vec<(u64, SoupStart)>, workers: &SyncSender<Delivery>) {
        let mut too_large = Vec::new();
        for (number, soup) in soups {
            let side = soup.side();
            match self.stages.iter().position(|stage| stage.arena.has_room_for(side)) {
                Some(first) => {
                    self.stages[first..]
                        .iter_mut()
                        .for_each(|it| it.soup_side = it.soup_side.max(side));
                    self.stages[first].pool.push((number, soup));
                }
                None => too_large.push(number),
            }
        }
        hand_over(too_large, None, 1, false, workers);
    }

    fn start(&mut self, index: usize, dictionary: &Dictionary) -> Result<Running> {
        let keeps_outgrown = index + 1 == self.stages.len();
        let stage = &mut self.stages[index];
        let count = stage.batch_size().min(stage.pool.len());
        let (numbers, soups): (Vec<_>, Vec<_>) = stage.pool.drain(..count).unzip();
        let reports = self.device.start(SoupBatch {
            arena: stage.arena,
            soups: &soups,
            dictionary: &dictionary.entries,
            most_generations: stage.arena.most_generations(),
            keeps_outgrown,
            most_leftovers: count.min(16 + (count as f64 * stage.room_for_leftovers()) as usize),
        })?;
        Ok(Running { stage: index, numbers, soups, reports })
    }

    fn deliver(&mut self, finished: Running, workers: &SyncSender<Delivery>) -> Result<()> {
        let Running { stage, numbers, soups, reports } = finished;
        let ((reports, took), count) = (reports()?, numbers.len());
        self.stages[stage].pace.observe(count as u32, took);
        self.stages[stage].leftover_share = reports.leftovers() as f64 / count as f64;

        let has_larger_arena = stage + 1 < self.stages.len();
        if has_larger_arena {
            let outgrown = (0..count).filter(|&at| reports.get(at).outcome() == Outcome::Outgrown);
            self.stages[stage + 1].pool.extend(outgrown.map(|at| (numbers[at], soups[at].clone())));
        }
        let length = REPORTS_AT_A_TIME >> (2 * stage);
        hand_over(numbers, Some(reports), length, has_larger_arena, workers);
        Ok(())
    }
}

/// Sends soups to the workers, `length` at a time.
fn hand_over(
    numbers: Vec<u64>,
    reports: Option<Reports>,
    length: usize,
    has_larger_arena: bool,
    workers: &SyncSender<Delivery>,
) {
    let (count, batch) = (numbers.len(), Arc::new((numbers, reports)));
    for first in (0..count).step_by(length) {
        let indices = first..count.min(first + length);
        let delivery = Delivery { batch: batch.clone(), indices, has_larger_arena };
        workers.send(delivery).expect("the workers outlast the feeders, unless they panic");
    }
}

/// Generates soups in parallel, to keep up with a GPU. Returns the total time of all the threads.
fn make_soups(soups: &Soups, numbers: RangeInclusive<u64>) -> (Vec<(u64, SoupStart)>, Duration) {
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
