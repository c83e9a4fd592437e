//! A *sweep* builds every shard of a recipe in turn, on all the devices.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use parking_lot::Mutex;

use super::file::{StoredRun, TileFile};
use super::plan::SHARDS_PER_DEVICE;
use super::recipe::{Recipe, ShardContext};
use crate::platform::control::Control;
use crate::platform::threads::{self, Task};
use crate::universe::shards::bands;
use crate::universe::tiles::{Device, TileUniverse};
use crate::universe::{Progress, Tally, Universe};
use crate::{Rect, Result};

/// Builds a shard for each of `areas`, calls `use_shard` on it, and returns the results in any order.
/// It stops early if a shard fails or `control` says so.
pub fn map_shards<T: Send>(
    recipe: &Recipe,
    areas: &[Rect],
    devices: &[Device],
    control: Control,
    use_shard: &(dyn Fn(&TileUniverse, Progress) -> Result<T> + Sync),
) -> Result<Vec<T>> {
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    let any_has_failed = AtomicBool::new(false);
    let check = || Ok(control.check().and(Control::from(&any_has_failed).check())?);
    // Each thread takes the next shard when it is free, so a faster device does more of them.
    let work = |context: ShardContext| {
        while let Some(&area) = areas.get(next.fetch_add(1, Relaxed)) {
            let result = recipe
                .build_shard(area, &context)
                .and_then(|(shard, done)| use_shard(&shard, done));
            let has_failed = result.is_err();
            _ = sender.send(result);
            if has_failed {
                return any_has_failed.store(true, Relaxed);
            }
        }
    };
    let step_locks: Vec<Mutex<()>> = devices.iter().map(|_| Mutex::default()).collect();
    threads::scope(|scope| {
        for _ in 0..SHARDS_PER_DEVICE {
            for (device, step_lock) in devices.iter().zip(&step_locks) {
                scope.spawn(|| work(ShardContext { device, step_lock, check: &check }));
            }
        }
    });
    results.try_iter().collect()
}

/// What a sweep has kept of one shard.
pub struct SweepResult {
    pub progress: Progress,
    pub shard_bytes: u64,
    pub tally: Tally,
    pub runs: Vec<StoredRun>,
}

impl SweepResult {
    fn of(shard: &TileUniverse, progress: Progress, task: &SweepTask) -> Result<Self> {
        let tally = if task.needs_tally { shard.tally(true)? } else { Tally::default() };
        let mut runs = Vec::new();
        if let Some(file) = &task.file {
            for band in bands::of_shard(shard, shard.grid().own) {
                runs.extend(file.append(&shard.export(band)?)?);
            }
        }
        Ok(Self { progress, shard_bytes: shard.memory(), tally, runs })
    }
}

pub struct SweepTask {
    pub recipe: Recipe,
    /// How many generations this sweep adds to the board. The recipe may also repeat earlier ones
    /// that were not stored.
    pub generations: u64,
    pub areas: Vec<Rect>,
    pub needs_tally: bool,
    /// The file in which to store the cells, if they are to be stored.
    pub file: Option<Arc<TileFile>>,
}

/// A sweep that runs in the background, so that its caller can show progress. Dropping it stops it.
pub struct Sweep {
    pub task: Arc<SweepTask>,
    shards_done: Arc<AtomicUsize>,
    outcome: Receiver<Result<Vec<SweepResult>>>,
    _thread: Task<()>,
}

impl Sweep {
    pub fn start(task: SweepTask, devices: Arc<[Device]>) -> Self {
        let (sender, outcome) = mpsc::channel();
        let (own_task, shards_done) = (Arc::new(task), Arc::<AtomicUsize>::default());
        let (task, done) = (own_task.clone(), shards_done.clone());
        let _thread = Task::start(move |control| {
            let kept =
                map_shards(&task.recipe, &task.areas, &devices, control, &|shard, progress| {
                    let kept = SweepResult::of(shard, progress, &task)?;
                    let (number, all) = (done.fetch_add(1, Relaxed) + 1, task.areas.len());
                    log::info!("shard {number} of {all} is done");
                    Ok(kept)
                });
            _ = sender.send(kept);
        });
        Self { task: own_task, shards_done, outcome, _thread }
    }

    /// Waits for the sweep's result, or gives `None` if the sweep is still running after `timeout`.
    pub fn wait(&self, timeout: Duration) -> Option<Result<Vec<SweepResult>>> {
        match self.outcome.recv_timeout(timeout) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => panic!("the sweep panicked"),
        }
    }

    /// The sweep's progress as a number of generations: its generations, times the fraction of its
    /// shards that are done.
    pub fn generations_done(&self) -> u64 {
        let (done, all) = (self.shards_done.load(Relaxed), self.task.areas.len().max(1));
        self.task.generations * done as u64 / all as u64
    }
}
