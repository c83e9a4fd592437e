//! The undo history: one list of *steps*, each of which is an edit or the run between two edits.
//!
//! Undo and Redo move the board along the list by whole steps. The timeline slider and Step Back
//! move it by generations, and undo any edit that they pass. Such an edit is *rewound*: it is made
//! again automatically when the board next reaches its generation. For example, draw a cell at
//! generation 10 and step back to 9. The cell disappears, and it returns when you step forward to
//! 10.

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

/// The parts of a document, besides the board, that undoing an edit restores.
#[derive(Clone, Default)]
pub struct EditState {
    /// Identifies the version of the pattern. Each edit gives a new number, and running the board
    /// does not. A document that has just been opened has revision 0.
    pub revision: u64,
    /// The board that Reset goes back to, as it was when it first ran, and its revision then.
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
        /// The state to swap in when this step is next undone or redone.
        state: EditState,
        /// Whether the timeline slider cannot go back past this edit, as after a reset.
        restarts_timeline: bool,
    },
    Run {
        timeline: Timeline,
        /// The generation at which the run ended. While this run is the history's last step and the
        /// board is in it, the run has not ended, and this value is out of date.
        end: u64,
    },
}

#[derive(Default)]
pub struct History {
    pub state: EditState,
    /// The steps that led to the present board, oldest first. If the last is a run, the board is at
    /// some generation of that run.
    done: VecDeque<Step>,
    /// The steps that can be redone, with the next one last.
    undone: VecDeque<Step>,
    /// How many of the next steps in `undone` were rewound, and so will be redone automatically.
    rewound_steps: usize,
}

impl History {
    /// Adds an edit that was made at `generation`. `state` is the state after the edit. An edit
    /// without an `undo_record` cannot be undone, so all the steps before it are dropped.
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
        // Free the copies of older runs. The latest run keeps its copies, so that stepping back
        // over the last edit stays quick.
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

    /// If the next step to redo is a run, makes it the present run. A new run from here would only
    /// repeat the same generations.
    pub fn resume_run(&mut self) {
        if let Some(run) = self.undone.pop_back_if(|step| step.is_run()) {
            self.done.push_back(run);
            self.rewound_steps = self.rewound_steps.saturating_sub(1);
        }
    }

    /// If the board is in a run and another step follows that run, the generation at which the run
    /// ends.
    pub fn end_of_run(&self) -> Option<u64> {
        match self.done.back()? {
            Step::Run { end, .. } if !self.undone.is_empty() => Some(*end),
            _ => None,
        }
    }

    pub fn has_rewound_edits(&self) -> bool {
        self.rewound_steps > 0
    }

    /// The revision that the document will have once all its rewound edits have been made again.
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

    /// Frees the copies of the board that every run keeps, and returns whether there were any.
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
        // If edits after this run were rewound, they stay rewound, and the run joins them.
        self.rewound_steps =
            if is_run && self.rewound_steps > 0 { self.rewound_steps + 1 } else { 0 };
        Ok(())
    }

    /// Redoes the next edit. If some of a run comes before that edit, this only returns the
    /// generation at which the run ends, and the caller must take the board there.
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

    /// Rewinds steps until the board is in the run that contains `generation`.
    pub fn rewind_to_run_with(&mut self, generation: u64, board: &mut Board) -> Result<()> {
        while !self.done.is_empty() && self.timeline().is_none_or(|it| it.first > generation) {
            self.undo_step(board)?;
            self.rewound_steps = (self.rewound_steps + 1).min(self.undone.len());
        }
        self.copy_end_of_run(board)
    }

    /// Makes again the rewound edits that belong to the board's present generation, and returns
    /// whether there were any.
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

    /// The generations that the timeline slider can go to.
    pub fn range(&self) -> Option<RangeInclusive<u64>> {
        let runs = self.reachable_runs();
        let first = runs.iter().find_map(|(timeline, _)| timeline.earliest())?;
        Some(first..=runs.last()?.1)
    }

    /// The populations that were recorded over the generations of `range`, for the graph.
    pub fn populations(&self) -> Populations {
        let runs = self.reachable_runs();
        Populations::joined(runs.iter().map(|&(timeline, end)| timeline.populations.up_to(end)))
    }

    /// The runs that the timeline slider can reach, oldest first, each with its last generation.
    /// They go back to the last edit that restarted the timeline, and forward over any rewound
    /// edits.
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

    /// If the board is at the end of its run, saves a copy, so that redoing the run need not replay
    /// it.
    fn copy_end_of_run(&mut self, board: &Board) -> Result<()> {
        match self.done.back_mut() {
            Some(Step::Run { timeline, end }) if *end == board.generation() => {
                timeline.keep_copy(board)
            }
            _ => Ok(()),
        }
    }

    /// Drops the oldest steps until the history is within `MAX_STEPS` and `MAX_UNDO_BYTES`. The run
    /// that the board is in is never dropped.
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

/// Moves the last step of `from` to the end of `to`. If the step is an edit, this undoes or redoes
/// it on `board` and `state`. If that fails, the step stays where it was.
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
            // There is no memory for the opposite record, so neither this step nor those in `to`
            // can be reached again.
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
