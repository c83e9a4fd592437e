//! One CPU thread of a search. It finishes the soups that GPUs have run, and may run others itself.

use std::ops::RangeInclusive;
use std::sync::mpsc::Receiver;

use parking_lot::Mutex;

use super::dictionary::ShapeDictionary;
use super::findings::{Findings, FindingsBuilder};
use super::gpu_dispatcher::WorkerJob;
use super::report_reader::ReportReader;
use super::round::SoupQueue;
use super::runner::{SoupFate, SoupRunner};
use super::soups::SoupSource;
use crate::backend::gpu::soups::SoupStatus;
use crate::platform::clock::{Duration, Instant, ThreadTime};

/// A worker claims as many soups at once as take about this long to run, so that it can stop
/// promptly.
const TARGET_TIME_PER_CLAIM: Duration = Duration::from_millis(10);

pub struct SoupWorker {
    pub runner: SoupRunner,
    /// How many soups to claim next time.
    soups_per_claim: u64,
}

/// What the workers of one round share.
pub struct RoundContext<'a> {
    pub soups: &'a SoupSource,
    pub min_lifespan: u64,
    /// Where the workers claim new soups. It is `None` if only the GPUs start soups.
    pub queue: Option<&'a SoupQueue<'a>>,
    pub dictionary: &'a ShapeDictionary,
}

impl SoupWorker {
    pub fn new(runner: SoupRunner) -> Self {
        Self { runner, soups_per_claim: 1 }
    }

    /// Works until the round is over and the GPUs have no more jobs to send. Their jobs come before
    /// new soups, so that no GPU has to wait.
    pub fn run(&mut self, context: &RoundContext, jobs: &Mutex<Receiver<WorkerJob>>) -> Findings {
        let mut builder = FindingsBuilder::new(context.soups, context.min_lifespan);
        let jobs = || jobs.lock();
        loop {
            let waiting = context.queue.and_then(|_| jobs().try_recv().ok());
            if waiting.is_none()
                && let Some(numbers) =
                    context.queue.and_then(|queue| queue.claim(self.soups_per_claim))
            {
                self.run_soups(context.soups, numbers, &mut builder);
            } else if let Some(job) = waiting.or_else(|| jobs().recv().ok()) {
                self.finish_gpu_soups(context, &job, &mut builder);
            } else {
                return builder.into_findings(&self.runner.catalogue);
            }
        }
    }

    /// Runs soups from their start, and uses their time to set the size of the next claim.
    fn run_soups(
        &mut self,
        soups: &SoupSource,
        numbers: RangeInclusive<u64>,
        builder: &mut FindingsBuilder,
    ) {
        let (started, thread_time) = (Instant::now(), ThreadTime::now());
        let count = numbers.end() - numbers.start() + 1;
        for number in numbers {
            let fate = self.runner.run(&soups.get(number));
            builder.add_soup(number, fate, &mut self.runner);
        }
        builder.findings.host_seconds += thread_time.elapsed().as_secs_f64();
        let fits =
            (count as f64 * TARGET_TIME_PER_CLAIM.div_duration_f64(started.elapsed())) as u64;
        self.soups_per_claim =
            fits.clamp(self.soups_per_claim.div_ceil(2), 2 * self.soups_per_claim);
    }

    /// Counts the soups of a GPU's job, after running on any that the GPU did not finish.
    fn finish_gpu_soups(
        &mut self,
        context: &RoundContext,
        job: &WorkerJob,
        builder: &mut FindingsBuilder,
    ) {
        let (started, (numbers, reports)) = (ThreadTime::now(), &*job.numbers_and_reports);
        let Some(reports) = reports else {
            for &number in &numbers[job.indices_in_batch.clone()] {
                self.run_soups(context.soups, number..=number, builder);
            }
            return;
        };
        let mut reader = ReportReader::new(&mut self.runner, context.dictionary);
        for index in job.indices_in_batch.clone() {
            let (number, report) = (numbers[index], reports.get(index));
            if job.has_larger_arena && report.status() == SoupStatus::Outgrown {
                continue;
            }
            let fate = if reader.count_objects(&report).is_some() {
                builder.findings.finished_on_gpu += 1;
                SoupFate::Settles(report.generation())
            } else {
                let resumed = reader.restore_soup(&report).and_then(|()| reader.runner.resume());
                resumed.unwrap_or_else(|| reader.runner.run(&context.soups.get(number)))
            };
            builder.add_soup(number, fate, reader.runner);
        }
        builder.findings.host_seconds += started.elapsed().as_secs_f64();
    }
}
