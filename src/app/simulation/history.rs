//! Takes the board to any place in the document's record.
//!
//! Every place can be reached by *replaying* the record from the opened pattern. To make that
//! quick, the history keeps copies of the board, and the cells that each edit overwrote. Those only
//! save time, so any of them can be freed when memory is short.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::change::Change;
use super::record::{Place, Record};
use super::selection::Selection;
use super::timeline::Timeline;
use super::undo_record::{MAX_UNDO_BYTES, UndoRecord};
use crate::board::Saved;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::platform::threads;
use crate::render::populations::Populations;
use crate::run::Runner;
use crate::{Board, Engine, Error, Result, invalid};

/// Replaying this many generations counts as quick. A longer replay saves a copy of the board this
/// many generations before its end, so that stepping back again is quick too.
const SHORT_REPLAY_GENERATIONS: u64 = 64;
const MAX_UNNOTICED_TIME: Duration = Duration::from_millis(400);
/// Only this many steps keep anything in their `StepCache`.
const MAX_CACHED_STEPS: usize = 1000;
/// A replay frees old caches after each edit whose undo record takes more than this.
const MAX_BYTES_BETWEEN_TRIMS: u64 = 1 << 20;

/// What is kept in memory for one step of the record.
#[derive(Default)]
struct StepCache {
    timeline: Timeline,
    undo_record: Option<UndoRecord>,
    /// The selection just before the step's change.
    selection: Option<Selection>,
}

impl StepCache {
    fn bytes(&self) -> u64 {
        self.undo_record.as_ref().map_or(0, UndoRecord::bytes)
            + self.selection.as_ref().map_or(0, Selection::bytes)
            + self.timeline.bytes()
    }
}

/// A replay that is under way.
struct Replay {
    goal: Place,
    /// The steps whose changes are still to be made, with the next one last.
    steps: Vec<usize>,
    started: Instant,
}

pub struct History {
    pub record: Record,
    pub selection: Option<Selection>,
    /// All the time that has been spent on running the board. No replay should take much longer.
    pub running_time: Duration,
    /// One for each step of the record.
    caches: Vec<StepCache>,
    /// The step whose run the board is in.
    step: usize,
    replay: Option<Replay>,
    /// If the board lost its cells on the way to a place, this is that place.
    lost_at: Option<Place>,
}

impl History {
    /// The history of a board that is in the run of `step`.
    pub fn new(record: Record, step: usize) -> Self {
        let caches = Vec::from_iter((0..record.step_count()).map(|_| StepCache::default()));
        let (selection, running_time, replay, lost_at) = Default::default();
        Self { record, selection, running_time, caches, step, replay, lost_at }
    }

    /// Where `board` is, or where it will be once any replay has ended.
    pub fn place(&self, board: &Board) -> Place {
        let goal = self.replay.as_ref().map(|replay| replay.goal);
        self.lost_at.or(goal).unwrap_or(Place { step: self.step, generation: board.generation() })
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Whether a replay has gone on for long enough for the user to notice it.
    pub fn is_in_long_replay(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| replay.started.elapsed() > MAX_UNNOTICED_TIME)
    }

    /// Leaves the board where the replay has got to. Redo leads on from there.
    pub fn stop_replay(&mut self) {
        self.replay.take().into_iter().for_each(|it| self.record.let_redo_reach(it.goal));
    }

    /// Fails if the board's cells are not those of its place in the record.
    pub fn check_board(&self) -> Result<()> {
        let advice = "the board could not be rebuilt; undo, or go to a generation, to try again";
        self.lost_at.map_or(Ok(()), |_| Err(invalid!("{advice}")))
    }

    /// The timeline of the run that the board is in.
    pub fn timeline(&mut self) -> &mut Timeline {
        self.timeline_of(self.step)
    }

    pub fn timeline_of(&mut self, step: usize) -> &mut Timeline {
        &mut self.caches[step].timeline
    }

    /// The generations that the timeline slider can go to from `place`, if the board has run.
    pub fn range(&self, place: Place) -> Option<RangeInclusive<u64>> {
        let runs = self.record.runs(place);
        let (first, last) = (self.record[runs.first()?.step].first, runs.last()?.generation);
        (first < last).then_some(first..=last)
    }

    /// The populations that were counted over the generations of `range`, for the graph.
    pub fn populations(&self, place: Place) -> Populations {
        let points = |end: &Place| self.caches[end.step].timeline.populations.up_to(end.generation);
        Populations::joined(self.record.runs(place).iter().map(points))
    }

    /// Makes a new change, and adds it to the record.
    pub fn make(&mut self, change: Change, board: &mut Board) -> Result<()> {
        self.check_board()?;
        let (place, selection) = (self.place(board), self.selection.clone());
        let undo_record = match change {
            Change::Reset => UndoRecord::of_whole_board(board),
            _ => change.apply(board, &mut self.selection),
        };
        if let Err(Error::BoardLost { cause, .. }) = undo_record {
            self.lost_at = Some(place);
            return self.go(place, board).and(Err(*cause));
        }
        let goal = self.add(place, change, undo_record?);
        self.caches[goal.step].selection = selection;
        if self.record.source(goal.step) != Some(place) {
            self.step = place.step;
            return self.go(goal, board);
        }
        Ok(())
    }

    /// Adds a change that has already been made to the board, and returns the place after it.
    pub fn add(&mut self, place: Place, change: Change, undo_record: Option<UndoRecord>) -> Place {
        let after = self.record.add(place, change);
        self.caches.push(StepCache { undo_record, ..StepCache::default() });
        self.step = after.step;
        self.trim();
        after
    }

    pub fn undo(&mut self, board: &mut Board) -> Result<()> {
        let place = self.place(board);
        let goal = self.record.undo(place);
        let is_ready = self.replay.is_none() && self.lost_at.is_none();
        let cache = &self.caches[place.step];
        let selection = cache.selection.clone().filter(|_| goal.step != place.step);
        if is_ready && goal.step == place.step {
            // With this copy, redoing the run need not replay it.
            self.timeline().keep_copy(board)?;
        } else if let Some(undo_record) = cache.undo_record.as_ref().filter(|_| is_ready) {
            self.lost_at = undo_record.apply(board).err().map(|_| goal);
            self.step = goal.step;
        }
        self.go(goal, board)?;
        if self.replay.is_none() && selection.is_some() {
            self.selection = selection;
        }
        Ok(())
    }

    /// Whether running the board on is the quickest way to `goal`, with no change on the way.
    pub fn is_straight_ahead(&self, goal: Place, board: &Board) -> bool {
        let (step, copy, steps) = self.route(goal, Some(board));
        self.replay.is_none() && step == self.step && copy.is_none() && steps.is_empty()
    }

    /// Starts to take the board to `goal`. If that needs a run, the caller then calls `replay` until
    /// the replay has ended.
    pub fn go(&mut self, goal: Place, board: &mut Board) -> Result<()> {
        let (step, copy, steps) = self.route(goal, Some(board));
        self.record.choose(goal.step);
        self.record.note_run(goal);
        Selection::put_down_in(&mut self.selection);
        (self.replay, self.lost_at) = (None, Some(goal));
        copy.map(|copy| copy.restore(board)).transpose()?;
        let started = Instant::now();
        (self.step, self.lost_at, self.replay) =
            (step, None, Some(Replay { goal, steps, started }));
        self.make_due_changes(board)
    }

    /// Runs one batch of the replay, and makes the changes that are then due.
    pub fn replay(&mut self, board: &mut Board) -> Result<()> {
        let Some(Replay { goal, steps, .. }) = &self.replay else { return Ok(()) };
        let is_last_run = steps.is_empty();
        let end = steps.last().and_then(|&it| self.record.source(it)).unwrap_or(*goal).generation;
        let left = end - board.generation();
        let is_long = is_last_run && left > SHORT_REPLAY_GENERATIONS;
        let max_generations = if is_long { left - SHORT_REPLAY_GENERATIONS } else { left };
        self.run(board, max_generations, |board, _| {
            Runner::new(board, Control::NONE).run_one_batch(max_generations).map(|_| false)
        })?;
        if is_long && end - board.generation() == SHORT_REPLAY_GENERATIONS {
            self.timeline().keep_copy(board)?;
        }
        self.make_due_changes(board)
    }

    /// Calls `batch`, which runs the board for up to `max_generations`, and keeps copies as they are
    /// due. `batch` is also given the board as it was at the start of this run, if that is kept.
    pub fn run(
        &mut self,
        board: &mut Board,
        max_generations: u64,
        batch: impl FnOnce(&mut Board, Option<&Arc<Saved>>) -> Result<bool>,
    ) -> Result<bool> {
        self.check_board()?;
        Selection::put_down_in(&mut self.selection);
        let (before, first) = (board.generation(), self.record[self.step].first);
        if before == first {
            self.timeline().start(board)?;
            self.trim();
        }
        let started = Instant::now();
        let outcome = batch(board, self.timeline().latest_up_to(first));
        self.record.note_run(Place { step: self.step, generation: board.generation() });
        if matches!(outcome, Err(Error::OutOfMemory { .. })) && self.forget_copies() {
            return Ok(false);
        }
        let outcome = outcome?;
        if board.generation() - before == max_generations {
            // Wait for the GPU, so that its work counts in the time that the timeline is given.
            board.finish()?;
        }
        self.running_time += started.elapsed();
        self.timeline().note_step(board, started.elapsed())?;
        Ok(outcome)
    }

    /// Makes a separate board with the cells at `goal`.
    pub fn board_at(&self, goal: Place, engine: &Engine) -> Result<Board> {
        let (_, copy, steps) = self.route(goal, None);
        let mut board = Board::new(engine, crate::Size::OPEN, <_>::default(), <_>::default())?;
        copy.map(|copy| copy.restore(&mut board)).transpose()?;
        let mut selection = None;
        for step in steps.into_iter().rev() {
            let due = self.record.source(step).map_or(0, |source| source.generation);
            Runner::new(&mut board, Control::NONE).run_to(due)?;
            selection = self.caches[step].selection.clone().or(selection);
            self.record[step].change.apply(&mut board, &mut selection)?;
        }
        Runner::new(&mut board, Control::NONE).run_to(goal.generation)?;
        Ok(board)
    }

    /// Frees every copy of the board, and returns whether there were any.
    pub fn forget_copies(&mut self) -> bool {
        let forget = |cache: &mut StepCache| {
            let is_copy = |it: &mut UndoRecord| matches!(it, UndoRecord::WholeBoard(_));
            cache.undo_record.take_if(is_copy).is_some() | cache.timeline.forget_copies()
        };
        self.caches.iter_mut().map(forget).filter(|&had_any| had_any).count() > 0
    }

    /// Plans a replay to `goal`. Returns the step to start in, the copy to restore if `board` is not
    /// the best start, and the steps to make from there, with the first one last.
    fn route(&self, goal: Place, board: Option<&Board>) -> (usize, Option<Arc<Saved>>, Vec<usize>) {
        let mut steps: Vec<usize> = Vec::new();
        for Place { step, generation } in self.record.path_back_from(goal) {
            // A board does not show which of its cells are floating.
            let lacks_selection = steps.last().is_some_and(|&next| {
                matches!(self.record[next].change, Change::EditSelection { is_floating: true, .. })
                    && self.caches[next].selection.is_none()
            });
            let now = board.filter(|_| step == self.step && self.lost_at.is_none());
            let now = now.map(Board::generation).filter(|&now| now <= generation);
            let copy = self.caches[step].timeline.latest_up_to(generation).filter(|copy| {
                let gain = now.map_or(u64::MAX, |now| copy.generation().saturating_sub(now));
                gain > SHORT_REPLAY_GENERATIONS || gain > 0 && copy.generation() == generation
            });
            if !lacks_selection && (now.is_some() || copy.is_some()) {
                return (step, copy.cloned(), steps);
            }
            steps.push(step);
        }
        (self.step, None, steps)
    }

    /// Makes the replay's changes until it has to run the board, or has ended.
    fn make_due_changes(&mut self, board: &mut Board) -> Result<()> {
        let Some(mut replay) = self.replay.take() else { return Ok(()) };
        while let Some(step) = replay.steps.pop_if(|&mut step| {
            self.record.source(step).is_none_or(|it| it.generation == board.generation())
        }) {
            threads::share_time();
            let (cache, change) = (&mut self.caches[step], &self.record[step].change);
            if matches!(change, Change::EditSelection { .. }) {
                self.selection = cache.selection.take().or(self.selection.take());
                cache.selection = self.selection.clone();
            }
            let undo_record = change.apply(board, &mut self.selection).inspect_err(|error| {
                let is_lost = matches!(error, Error::BoardLost { .. });
                self.lost_at =
                    Some(replay.goal).filter(|_| is_lost || matches!(change, Change::Open(_)));
            })?;
            let is_large =
                undo_record.as_ref().is_some_and(|it| it.bytes() > MAX_BYTES_BETWEEN_TRIMS);
            (cache.undo_record, self.step) = (undo_record.or(cache.undo_record.take()), step);
            if is_large {
                self.trim();
            }
        }
        let has_ended = replay.steps.is_empty() && board.generation() == replay.goal.generation;
        self.replay = (!has_ended).then_some(replay);
        Ok(())
    }

    /// Empties caches until the rest are within `MAX_CACHED_STEPS` and `MAX_UNDO_BYTES`. The steps
    /// that led to the board are the last to lose theirs. The latest run that has copies keeps them
    /// in any case, so that stepping back stays quick.
    fn trim(&mut self) {
        let mut order = Vec::from_iter(self.record.ancestors(self.step));
        let is_other = |step: &usize| order.binary_search_by(|it| step.cmp(it)).is_err();
        let others = Vec::from_iter((0..self.caches.len()).rev().filter(is_other));
        order.extend(others);
        let latest_run = order.iter().copied().find(|&it| self.caches[it].timeline.has_copies());
        let mut bytes = 0;
        for (rank, step) in order.into_iter().filter(|&it| Some(it) != latest_run).enumerate() {
            let cache = &mut self.caches[step];
            bytes += cache.bytes();
            if rank >= MAX_CACHED_STEPS || bytes > MAX_UNDO_BYTES {
                (cache.undo_record, cache.selection) = (None, None);
                cache.timeline.leave();
            }
        }
    }
}
