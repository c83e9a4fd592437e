//! One list of all that has happened to the board: edits, and the runs between them.
//!
//! The board is at one place in the list. Undo and redo move it by whole steps. The timeline moves it
//! by generations, and takes back the edits that it passes. Those edits are then *ahead*: they are
//! made again when the board next gets to their generation.

use std::collections::VecDeque;
use std::mem;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::populations::Populations;
use super::selection::Selection;
use super::timeline::Timeline;
use super::undo_record::{MAX_UNDO_BYTES, UndoRecord};
use crate::board::Saved;
use crate::{Board, Result};

const MAX_STEPS: usize = 1000;

/// What undoing an edit restores, besides the board.
#[derive(Clone, Default)]
pub struct EditState {
    /// Each edit gives the pattern a new number. Running it does not.
    pub revision: u64,
    /// The board as it was when it first ran, and its revision then.
    pub start: Option<(Arc<Saved>, u64)>,
    pub selection: Option<Selection>,
}

impl EditState {
    pub fn put_down_selection(&mut self) {
        self.selection = self.selection.as_ref().map(Selection::put_down);
    }
}

enum Step {
    Edit {
        undo_record: UndoRecord,
        /// The state on the other side of the step.
        state: EditState,
        /// Whether the timeline begins anew here, as it does after a reset.
        restarts_timeline: bool,
    },
    Run {
        timeline: Timeline,
        /// The generation at which the run was left. It is stale while no step follows a run that
        /// the board is in.
        end: u64,
    },
}

#[derive(Default)]
pub struct History {
    pub state: EditState,
    /// If the last of these is a run, the board is somewhere in it.
    done: VecDeque<Step>,
    /// The next step is the last of these.
    undone: VecDeque<Step>,
    /// How many of the next steps are ahead.
    rewound_steps: usize,
}

impl History {
    /// Adds an edit that was made at `generation`, after which the state is `state`. Without a `undo_record`
    /// it cannot be undone, so neither can any step before it.
    pub fn record(
        &mut self,
        undo_record: Option<UndoRecord>,
        state: EditState,
        generation: u64,
        restarts_timeline: bool,
    ) {
        self.clear_redo_steps();
        self.record_end_of_run(generation);
        let state = mem::replace(&mut self.state, state);
        match undo_record {
            Some(undo_record) => {
                self.done.push_back(Step::Edit { undo_record, state, restarts_timeline })
            }
            None => self.done.clear(),
        }
        self.trim();
    }

    pub fn start_run(&mut self, timeline: Timeline) {
        self.clear_redo_steps();
        // Only the run before this one keeps its copies, for stepping back over the last edit.
        timelines(&mut self.done).rev().skip(1).for_each(|old| _ = old.forget_copies());
        if timeline.start.is_none() {
            self.done.clear();
        }
        self.done.push_back(Step::Run { end: timeline.first, timeline });
        self.trim();
    }

    /// The timeline of the run that the board is in.
    pub fn timeline(&mut self) -> Option<&mut Timeline> {
        match self.done.back_mut()? {
            Step::Run { timeline, .. } => Some(timeline),
            Step::Edit { .. } => None,
        }
    }

    /// Goes back into the next step if that is a run, since running anew would only repeat it.
    pub fn resume_run(&mut self) {
        if let Some(run) = self.undone.pop_back_if(|step| step.is_run()) {
            self.done.push_back(run);
            self.rewound_steps = self.rewound_steps.saturating_sub(1);
        }
    }

    /// The generation of the next step, if the board is in a run that has one.
    pub fn end_of_run(&self) -> Option<u64> {
        match self.done.back()? {
            Step::Run { end, .. } if !self.undone.is_empty() => Some(*end),
            _ => None,
        }
    }

    pub fn has_rewound_edits(&self) -> bool {
        self.rewound_steps > 0
    }

    /// The revision after any edits that are ahead.
    pub fn last_revision(&self) -> u64 {
        let mut revisions =
            self.undone.iter().rev().take(self.rewound_steps).filter_map(|step| match step {
                Step::Edit { state, .. } => Some(state.revision),
                Step::Run { .. } => None,
            });
        revisions.next_back().unwrap_or(self.state.revision)
    }

    pub fn clear_redo_steps(&mut self) {
        (self.undone, self.rewound_steps) = Default::default();
    }

    /// Frees every run's copies, and returns whether there were any.
    pub fn forget_copies(&mut self) -> bool {
        let all = timelines(&mut self.done).chain(timelines(&mut self.undone));
        all.map(Timeline::forget_copies).filter(|&had_any| had_any).count() > 0
    }

    pub fn can_undo(&self, generation: u64) -> bool {
        match self.done.back() {
            Some(Step::Run { timeline, .. }) if timeline.first == generation => self.done.len() > 1,
            Some(Step::Run { timeline, .. }) => timeline.start.is_some(),
            last => last.is_some(),
        }
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Undoes the last step. A run of no generations does not count as a step. If the board refuses
    /// the change, the history stays as it was, so that the user can try again.
    pub fn undo(&mut self, board: &mut Board) -> Result<()> {
        if !self.can_undo(board.generation()) {
            return Ok(());
        }
        let first = self.timeline().map(|timeline| timeline.first);
        let is_run = first.is_some_and(|first| first < board.generation());
        let skips_empty_run = first == Some(board.generation());
        if skips_empty_run {
            self.undo_step(board)?;
        }
        if let Err(error) = self.undo_step(board) {
            self.done.extend(self.undone.pop_back_if(|_| skips_empty_run));
            return Err(error);
        }
        // Undoing a run leaves any edits after it ahead.
        self.rewound_steps =
            if is_run && self.rewound_steps > 0 { self.rewound_steps + 1 } else { 0 };
        Ok(())
    }

    /// Makes the next edit again. If a run comes first, it returns the generation to go to instead.
    pub fn redo(&mut self, board: &mut Board) -> Result<Option<u64>> {
        if let Some(end) = self.end_of_run().filter(|&end| end > board.generation()) {
            return Ok(Some(end));
        }
        if let Some(&Step::Run { end, .. }) = self.undone.back() {
            self.resume_run();
            return Ok(Some(end));
        }
        move_step(&mut self.undone, &mut self.done, &mut self.state, board)?;
        if matches!(self.undone.back(), Some(Step::Run { timeline, end }) if timeline.first == *end)
        {
            self.resume_run();
        }
        self.trim();
        Ok(None)
    }

    /// Takes back steps until the board is in the run that has `generation`. They are then ahead.
    pub fn rewind_to_run_with(&mut self, generation: u64, board: &mut Board) -> Result<()> {
        while !self.done.is_empty() && self.timeline().is_none_or(|it| it.first > generation) {
            self.undo_step(board)?;
            self.rewound_steps = (self.rewound_steps + 1).min(self.undone.len());
        }
        self.copy_end_of_run(board)
    }

    /// Makes the edits that are ahead and due at this generation, and returns whether there were any.
    pub fn replay_due_edits(&mut self, board: &mut Board) -> Result<bool> {
        let before = self.rewound_steps;
        while self.rewound_steps > 0
            && self.end_of_run().is_none_or(|end| end == board.generation())
        {
            move_step(&mut self.undone, &mut self.done, &mut self.state, board)?;
            self.rewound_steps -= 1;
        }
        Ok(self.rewound_steps != before)
    }

    /// The generations that the timeline can go to.
    pub fn range(&self) -> Option<RangeInclusive<u64>> {
        let runs = self.reachable_runs();
        let first = runs.iter().find_map(|(timeline, _)| timeline.earliest())?;
        Some(first..=runs.last()?.1)
    }

    /// The populations that have been seen in those generations.
    pub fn populations(&self) -> Populations {
        let runs = self.reachable_runs();
        Populations::joined(runs.iter().map(|&(timeline, end)| timeline.populations.up_to(end)))
    }

    /// The runs that only ordinary edits part from the board, in order, each with its last generation.
    fn reachable_runs(&self) -> Vec<(&Timeline, u64)> {
        let restarts_timeline =
            |step: &Step| matches!(step, Step::Edit { restarts_timeline: true, .. });
        let first = self.done.iter().rposition(restarts_timeline).unwrap_or(0);
        let future = self.undone.iter().rev().enumerate();
        let future =
            future.take_while(|(index, step)| *index < self.rewound_steps || step.is_run());
        let mut steps = self.done.range(first..).chain(future.map(|(_, step)| step)).peekable();
        let mut runs = Vec::new();
        while let Some(step) = steps.next() {
            if let Step::Run { timeline, end } = step {
                runs.push((timeline, if steps.peek().is_some() { *end } else { timeline.last }));
            }
        }
        runs
    }

    fn undo_step(&mut self, board: &mut Board) -> Result<()> {
        self.record_end_of_run(board.generation());
        if self.timeline().is_some_and(|timeline| timeline.first < board.generation()) {
            self.state.put_down_selection();
            self.copy_end_of_run(board)?;
            self.timeline()
                .and_then(|it| it.start.clone())
                .map(|it| it.restore(board))
                .transpose()?;
        }
        move_step(&mut self.done, &mut self.undone, &mut self.state, board)
    }

    fn record_end_of_run(&mut self, generation: u64) {
        if let (Some(Step::Run { end, .. }), None) = (self.done.back_mut(), self.undone.back()) {
            *end = generation;
        }
    }

    /// Keeps a copy of a board that is about to leave the end of its run, so that redoing is quick.
    fn copy_end_of_run(&mut self, board: &Board) -> Result<()> {
        match self.done.back_mut() {
            Some(Step::Run { timeline, end }) if *end == board.generation() => {
                timeline.keep_copy(board)
            }
            _ => Ok(()),
        }
    }

    /// The run that the board is in is never dropped.
    fn trim(&mut self) {
        let mut bytes: u64 = self.done.iter().chain(&self.undone).map(Step::bytes).sum();
        while self.done.len() > MAX_STEPS || bytes > MAX_UNDO_BYTES {
            let is_last = self.done.len() == 1;
            let oldest = self.done.pop_front_if(|step| !(is_last && step.is_run()));
            let Some(dropped) = oldest.or_else(|| self.undone.pop_front()) else { break };
            bytes -= dropped.bytes();
        }
        self.rewound_steps = self.rewound_steps.min(self.undone.len());
    }
}

impl Step {
    fn is_run(&self) -> bool {
        matches!(self, Self::Run { .. })
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::Edit { undo_record, .. } => undo_record.bytes(),
            Self::Run { timeline, .. } => timeline.start.as_ref().map_or(0, |start| start.memory()),
        }
    }
}

/// Moves the last step of `from` to `to`. If it is an edit, the board and `state` go to its other side.
fn move_step(
    from: &mut VecDeque<Step>,
    to: &mut VecDeque<Step>,
    state: &mut EditState,
    board: &mut Board,
) -> Result<()> {
    if let Some(Step::Edit { undo_record, state: other, .. }) = from.back_mut() {
        let inverse = undo_record.apply(board)?;
        mem::swap(state, other);
        let Some(inverse) = inverse else {
            // There is no room to keep the way back.
            from.pop_back();
            to.clear();
            return Ok(());
        };
        *undo_record = inverse;
    }
    to.extend(from.pop_back());
    Ok(())
}

fn timelines(steps: &mut VecDeque<Step>) -> impl DoubleEndedIterator<Item = &mut Timeline> {
    steps.iter_mut().filter_map(|step| match step {
        Step::Run { timeline, .. } => Some(timeline),
        Step::Edit { .. } => None,
    })
}
