//! Finds the fastest kernel shape while a board runs. Every shape gives the same cells, so a board
//! may change its shape between any two batches.
//!
//! Once boards of one kind have been stepped for a second, the tuner compares their shape with
//! similar ones, one at a time, and keeps the faster. It stops when no similar shape is left.
//! Kernels are compiled on a background thread, on a spare device (`spare.rs`). The board's thread
//! only calls `Tuner::after_batch`, which now and then takes a few milliseconds to time them
//! (`comparison.rs`). The results are saved for later runs (`record.rs`).

mod comparison;
mod record;
mod spare;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, TryRecvError};

use parking_lot::{Mutex, MutexGuard};

use super::shader::{Shader, StepVariant};
use super::{Gpu, GpuBackend, GpuSetup, KernelShape};
use crate::backend::Backend;
use crate::platform::clock::Duration;
use crate::platform::driver_work;
use crate::{Error, Result, Rule};
use comparison::{Comparison, TimedWork};
use record::Record;

/// So many tiles fill any GPU, so all larger boards are of one kind.
const MAX_TILES: u32 = 4096;
/// A board must wait while its own device compiles a new shape, which is quick if the driver has
/// cached it. The board changes its shape only if that wait is at most `MAX_PAUSE`, or at most this
/// share of the time for which it has run.
const MAX_PAUSE_SHARE: f64 = 0.05;
const MAX_PAUSE: Duration = Duration::from_secs(1);

/// Boards that have the same rule and about as many awake tiles, and so get the same shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BoardKind {
    rule: Rule,
    /// The number of awake tiles, rounded up to a power of four.
    tiles: u32,
}

impl BoardKind {
    pub fn new(rule: Rule, tiles: u64) -> Self {
        let doublings = tiles.min(MAX_TILES.into()).next_power_of_two().ilog2();
        Self { rule, tiles: 1 << doublings.next_multiple_of(2) }
    }
}

impl fmt::Display for BoardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} tiles", self.rule, self.tiles)
    }
}

/// Saves `shape` as the fastest of all for `kind`, and as the default for other kinds. Returns the
/// path of the file.
#[cfg(feature = "cli")]
pub fn remember(gpu: &Gpu, kind: BoardKind, shape: KernelShape) -> Result<std::path::PathBuf> {
    record(gpu).update(gpu, |record| {
        record.set_default_shape(shape);
        record.set_fastest(kind, shape, true);
    })
}

/// The fastest shapes that have been found on `gpu`.
pub(super) fn record(gpu: &Gpu) -> MutexGuard<'_, Record> {
    gpu.tuner.record.get_or_init(|| Record::load(gpu).into()).lock()
}

fn save(gpu: &Gpu, kind: BoardKind, fastest: KernelShape, is_final: bool) {
    if let Err(error) = record(gpu).update(gpu, |it| it.set_fastest(kind, fastest, is_final)) {
        log::info!("cannot save the fastest shape: {error}");
    }
}

/// The tuning of all the boards on one GPU.
#[derive(Default)]
pub struct Tuner {
    /// It is loaded when it is first needed. It has a lock of its own, which is never held while
    /// waiting for the GPU, so that a web page's frame may take it.
    record: OnceLock<Mutex<Record>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    kinds: HashMap<BoardKind, Progress>,
    /// How long a board would wait for each of these kernels. It is `Duration::MAX` for one that
    /// failed.
    pauses: HashMap<StepVariant, Duration>,
    /// The background thread's result, which it has yet to send.
    pending: Option<Receiver<(Option<GpuSetup>, Outcome)>>,
    comparison: Option<(BoardKind, Comparison)>,
    spare: Option<GpuSetup>,
    /// Whether the adapter can take no spare device, which ends all tuning.
    has_given_up: bool,
}

#[derive(Default)]
struct Progress {
    stepped: Duration,
    tried: Vec<KernelShape>,
}

/// What the background thread has done.
enum Outcome {
    /// It has compiled this shape for a comparison, or has failed to.
    Compiled(BoardKind, KernelShape, Result<Box<Comparison>>),
    /// It has found no shape that is left to try against this one.
    Finished(BoardKind, KernelShape),
    /// It has measured how long a board would wait for this kernel.
    Pause(StepVariant, Duration),
    Failed(Error),
}

impl Tuner {
    /// Notes that `board` has taken the time `took` over a batch, and does the next piece of tuning
    /// if boards of its kind have run for longer than `delay`. Returns the shape that the board
    /// should change to, if there is one.
    pub(super) fn after_batch(
        &self,
        board: &GpuBackend,
        took: Duration,
        delay: Duration,
    ) -> Option<KernelShape> {
        let (gpu, kind, mut state) = (&board.setup.gpu, board.kind(), self.state.lock());
        let progress = state.kinds.entry(kind).or_default();
        progress.stepped += took;
        let stepped = progress.stepped;
        // The first circuits that are found for a rule are soon replaced, so they are not timed.
        if stepped < delay || !board.variant(board.shape).is_optimised {
            return None;
        }
        state.collect(gpu);
        state.compare(board);

        let fastest = record(gpu).fastest(gpu, kind).unwrap_or(board.shape);
        let variant = board.variant(fastest);
        if fastest != board.shape {
            let max_pause = MAX_PAUSE.max(stepped.mul_f64(MAX_PAUSE_SHARE));
            let pause = state.pauses.get(&variant);
            if pause.is_some_and(|&pause| pause <= max_pause)
                || gpu.trials.result(Shader::Step(variant), board.rule) == Some(true)
            {
                log::info!("{kind} now runs with {fastest}");
                return Some(fastest);
            } else if pause.is_none() {
                state.start(board, move |spare| {
                    let pause = spare::time_to_recompile(spare, variant);
                    log::info!("compiling {fastest} again takes {pause:.1?}");
                    Outcome::Pause(variant, pause.unwrap_or(Duration::MAX))
                });
            }
        }
        if !record(gpu).is_final(gpu, kind) {
            state.start_next_shape(board, variant);
        } else if state.is_idle() {
            state.spare.take().map(|spare| driver_work::spawn(move || drop(spare)));
        }
        None
    }
}

impl State {
    fn is_idle(&self) -> bool {
        self.pending.is_none() && self.comparison.is_none() && !self.has_given_up
    }

    /// Runs `work` on a background thread, unless other tuning is under way.
    fn start(
        &mut self,
        board: &GpuBackend,
        work: impl FnOnce(&GpuSetup) -> Outcome + Send + 'static,
    ) {
        if !self.is_idle() {
            return;
        } else if self.spare.is_none() && !spare::is_possible(&board.setup.gpu) {
            return self.has_given_up = true;
        }
        let (spare, setup) = (self.spare.take(), board.setup.clone());
        let job = move || match spare.map_or_else(|| spare::open(setup), Ok) {
            Ok(spare) => {
                let outcome = work(&spare);
                (Some(spare).filter(|spare| spare.gpu.check().is_ok()), outcome)
            }
            Err(error) => (None, Outcome::Failed(error)),
        };
        self.pending = Some(driver_work::spawn(job));
    }

    /// Starts to compile the next shape that is to be compared with `fastest`.
    fn start_next_shape(&mut self, board: &GpuBackend, fastest: StepVariant) {
        if !self.is_idle() {
            return;
        }
        let (kind, default) = (board.kind(), board.setup.shape);
        let (tried, work) = (self.kinds[&kind].tried.clone(), TimedWork::like(board, MAX_TILES));
        self.start(board, move |spare| {
            if let Err(error) = spare::compile(spare, fastest) {
                return Outcome::Failed(error);
            }
            let (device, shape) = (&spare.gpu.device, fastest.fitted_shape());
            let similar = [default].into_iter().chain(shape.similar(device));
            let mut similar = similar.map(|shape| StepVariant { shape, ..fastest }.fitted_shape());
            let Some(next) = similar.find(|next| *next != shape && !tried.contains(next)) else {
                return Outcome::Finished(kind, fastest.shape);
            };
            let variants = [fastest, StepVariant { shape: next, ..fastest }];
            Outcome::Compiled(kind, next, Comparison::prepare(spare, variants, work).map(Box::new))
        });
    }

    /// Takes the background thread's result, if it has finished.
    fn collect(&mut self, gpu: &Gpu) {
        let outcome;
        (self.spare, outcome) = match self.pending.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(Err(error)) => (None, Outcome::Failed(Error::Gpu(error.to_string()))),
            Some(Ok(result)) => result,
        };
        self.pending = None;
        match outcome {
            Outcome::Compiled(kind, shape, comparison) => {
                self.kinds.entry(kind).or_default().tried.push(shape);
                let comparison = comparison.inspect_err(|error| log::info!("{shape}: {error}"));
                self.comparison = comparison.ok().map(|comparison| (kind, *comparison));
            }
            Outcome::Finished(kind, fastest) => save(gpu, kind, fastest, true),
            Outcome::Pause(variant, pause) => _ = self.pauses.insert(variant, pause),
            Outcome::Failed(error) => {
                log::info!("no more shapes are tried: {error}");
                (self.spare, self.has_given_up) = (None, true);
            }
        }
    }

    /// Runs a round of the comparison if one is due, once `board` has finished its work.
    fn compare(&mut self, board: &GpuBackend) {
        let due = self.comparison.take_if(|(_, comparison)| comparison.is_round_due());
        let Some((kind, mut comparison)) = due else { return };
        match board.finish().and_then(|()| comparison.run_round()) {
            Ok(None) => self.comparison = Some((kind, comparison)),
            Ok(Some(faster)) => {
                self.kinds.entry(kind).or_default().tried.extend(comparison.shapes());
                save(&board.setup.gpu, kind, faster, false);
            }
            Err(error) => {
                log::info!("cannot time a shape: {error}");
                self.spare = None;
            }
        }
    }
}
