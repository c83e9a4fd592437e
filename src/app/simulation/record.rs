//! The record of a document: where it came from, and each change that was made to it since. Undo,
//! recovery and links are all uses of this record. It holds no board, so it is small for a board of
//! any size.
//!
//! A *step* is one change, and the run of the board after it. A *place* is a step and a generation
//! of its run, and so stands for one exact board. The steps form a tree, and none is ever dropped:
//!
//! ```text
//! open at 0 ──run──┬──run── draw at 150
//!                  └─ click at 100
//! ```
//!
//! Here the user drew at generation 150, and went back to 100. The drawing was then *rewound*: it
//! would have been made again when the run reached 150. The click took its place, and undoing the
//! click makes the drawing the rewound edit once more.

use std::iter;
use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::change::{Change, Origin};
use super::edits::UserEdit;
use crate::{Error, Result, invalid};

/// A step, by its index in the record, and a generation of the run that follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub step: usize,
    pub generation: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    /// Where the board was when the change was made.
    pub made_at: Place,
    pub change: Change,
    /// The furthest generation that the run after the change has reached.
    pub last: u64,
    /// The step that is made automatically when the run reaches that step's generation.
    next: Option<usize>,
    /// What `next` was in the step before, until this step took its place.
    replaced: Option<usize>,
    /// The step that Redo leads to from this one.
    redo: Option<usize>,
    /// If there is no step to redo, the generation that Redo runs to.
    redo_generation: u64,

    /// The board's generation just after the change.
    #[serde(skip)]
    pub first: u64,
    /// The step at whose first generation the board is the starting pattern, which Reset goes back
    /// to.
    #[serde(skip)]
    pub start: usize,
    /// The latest step that changed the pattern. It is 0 for a pattern that is as it was opened.
    #[serde(skip)]
    pub revision: usize,
}

impl Step {
    /// Whether only Undo can go back past this step, and the timeline slider cannot.
    fn restarts_timeline(&self) -> bool {
        self.first != self.made_at.generation
            || matches!(self.change, Change::Open(_))
            || self.makes_new_start()
    }

    /// Whether the board after this step is the starting pattern, whatever its generation.
    fn makes_new_start(&self) -> bool {
        matches!(self.change, Change::StartHere | Change::Edit(UserEdit::Generation(_)))
    }
}

/// The steps in the order in which they were made. The first opens the document.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "UncheckedRecord")]
pub struct Record {
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct UncheckedRecord {
    steps: Vec<Step>,
}

impl TryFrom<UncheckedRecord> for Record {
    type Error = Error;

    fn try_from(UncheckedRecord { steps }: UncheckedRecord) -> Result<Self> {
        let is_child = |child: Option<usize>, parent: usize| {
            child.is_none_or(|it| {
                it > parent && steps.get(it).is_some_and(|it| it.made_at.step == parent)
            })
        };
        let is_tree = steps.iter().enumerate().all(|(index, step)| {
            is_child(step.next, index)
                && is_child(step.redo, index)
                && is_child(step.replaced, step.made_at.step)
        });
        if !is_tree || !steps.first().is_some_and(|it| matches!(it.change, Change::Open(_))) {
            return Err(out_of_order());
        }
        let mut record = Self { steps: Vec::new() };
        for step in steps {
            if !record.steps.is_empty() {
                record.check(step.made_at)?;
            }
            record.push(step);
        }
        Ok(record)
    }
}

fn out_of_order() -> Error {
    invalid!("the edits are out of order")
}

impl Index<usize> for Record {
    type Output = Step;

    fn index(&self, step: usize) -> &Step {
        &self.steps[step]
    }
}

impl Record {
    pub fn new(origin: Origin) -> Self {
        let mut record = Self { steps: Vec::new() };
        record.add(Place { step: 0, generation: origin.generation }, Change::Open(origin));
        record
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Fails unless `place`, which was read from a file or a link, is in the record.
    pub fn check(&self, place: Place) -> Result<()> {
        let step = self.steps.get(place.step).filter(|step| step.first <= place.generation);
        step.map(drop).ok_or_else(out_of_order)
    }

    /// Where the board of `step` came from. For step 0, that is where the document came from.
    pub fn origin_of(&self, step: usize) -> &Origin {
        let origin = self.ancestors(step).find_map(|step| match &self[step].change {
            Change::Open(origin) => Some(origin),
            _ => None,
        });
        origin.expect("a record starts by opening a board")
    }

    /// Each step that opens a pattern file, by its index.
    pub fn origins(&mut self) -> impl Iterator<Item = (usize, &mut Origin)> {
        self.steps.iter_mut().enumerate().filter_map(|(index, step)| match &mut step.change {
            Change::Open(origin) => Some((index, origin)),
            _ => None,
        })
    }

    /// The steps that changed the pattern, oldest first. Undone ones count too.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = usize> {
        (1..self.steps.len()).filter(|&step| self[step].revision == step)
    }

    /// Adds a change that was made at `made_at`, and returns the place just after it.
    pub fn add(&mut self, made_at: Place, change: Change) -> Place {
        let replaced = self.steps.get(made_at.step).and_then(|parent| parent.next);
        let (next, redo, redo_generation, last, first, start, revision) = Default::default();
        let step = self.push(Step {
            made_at,
            change,
            last,
            next,
            replaced,
            redo,
            redo_generation,
            first,
            start,
            revision,
        });
        self.note_run(made_at);
        self.choose(step);
        self.beginning(step)
    }

    /// Appends `step`, works out the fields that are not stored, and returns its index.
    fn push(&mut self, mut step: Step) -> usize {
        let (index, parent) = (self.steps.len(), self.steps.get(step.made_at.step));
        let start = parent.map(|parent| &self[parent.start]);
        (step.first, step.revision) = match (&step.change, parent.zip(start)) {
            (Change::Open(origin), _) => (origin.generation, index),
            (Change::Edit(UserEdit::Clear), _) => (0, index),
            (Change::Edit(UserEdit::Generation(number)), _) => (*number, index),
            (Change::Reset, Some((_, start))) => (start.first, start.revision),
            (Change::StartHere, Some((parent, _))) => (step.made_at.generation, parent.revision),
            _ => (step.made_at.generation, index),
        };
        let keeps_start =
            start.is_some_and(|start| start.first < step.first) && !step.makes_new_start();
        step.start = parent.filter(|_| keeps_start).map_or(index, |parent| parent.start);
        step.last = step.last.max(step.first);
        self.steps.push(step);
        index
    }

    /// Notes that the run of a step has reached `place`.
    pub fn note_run(&mut self, place: Place) {
        let last = &mut self.steps[place.step].last;
        *last = place.generation.max(*last);
    }

    /// The place just after the change of `step`.
    pub fn beginning(&self, step: usize) -> Place {
        Place { step, generation: self[step].first }
    }

    /// The place whose board the change of `step` is applied to, or `None` if it needs no board.
    pub fn source(&self, step: usize) -> Option<Place> {
        match self[step] {
            Step { change: Change::Open(_), .. } => None,
            Step { change: Change::Reset, made_at, .. } => {
                Some(self.beginning(self[made_at.step].start))
            }
            Step { made_at, .. } => Some(made_at),
        }
    }

    /// `place`, and then the source of each step that a replay from scratch would take to get
    /// there, latest first.
    pub fn path_back_from(&self, place: Place) -> impl Iterator<Item = Place> {
        iter::successors(Some(place), |place| self.source(place.step))
    }

    /// Whether a replay to `goal` passes through `place`.
    pub fn passes(&self, place: Place, goal: Place) -> bool {
        self.path_back_from(goal)
            .any(|end| end.step == place.step && end.generation >= place.generation)
    }

    /// `step`, and the steps that led to it, latest first.
    pub fn ancestors(&self, step: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(step), |&step| (step > 0).then(|| self[step].made_at.step))
    }

    /// The edits that will be made again if the board runs on from `place`, in order.
    pub fn rewound_edits(&self, place: Place) -> impl Iterator<Item = usize> {
        let first = self[place.step].next.filter(|&it| self.is_ahead(it, place));
        iter::successors(first, |&step| self[step].next)
    }

    /// The runs that the timeline slider can reach from `place`, oldest first. Each is given by the
    /// place at which it ends.
    pub fn runs(&self, place: Place) -> Vec<Place> {
        let earlier = self.ancestors(place.step).take_while(|&it| !self[it].restarts_timeline());
        let mut ends = Vec::from_iter(earlier.map(|step| self[step].made_at));
        ends.reverse();
        ends.extend(self.rewound_edits(place).map(|step| self[step].made_at));
        let step = self.rewound_edits(place).last().unwrap_or(place.step);
        ends.push(Place { step, generation: self[step].last });
        ends
    }

    /// The place on the timeline of `place` that has `generation`, after any edits at that
    /// generation. `None` if the timeline starts later.
    pub fn on_timeline(&self, place: Place, generation: u64) -> Option<Place> {
        let mut latest_first = self.runs(place).into_iter().rev();
        let run = latest_first.find(|end| self[end.step].first <= generation)?;
        Some(Place { step: run.step, generation })
    }

    /// Undoes the run that ends at `place`, or else the change there. Returns where the board must
    /// go.
    pub fn undo(&mut self, place: Place) -> Place {
        let Step { first, made_at, replaced, .. } = self[place.step];
        if first < place.generation {
            self.let_redo_reach(place);
            return self.beginning(place.step);
        }
        if place.step > 0 {
            self.steps[made_at.step].next = replaced;
        }
        made_at
    }

    /// Makes Redo lead along the run of a step at least as far as `place`.
    pub fn let_redo_reach(&mut self, place: Place) {
        let redo = self[place.step].redo.filter(|&it| self.is_ahead(it, place));
        let step = &mut self.steps[place.step];
        (step.redo, step.redo_generation) = (redo, place.generation);
    }

    /// Where Redo goes from `place`: to the end of the run, or else past the next change.
    pub fn after_redo(&self, place: Place) -> Option<Place> {
        let Step { redo, next, redo_generation, .. } = self[place.step];
        match redo.into_iter().chain(next).find(|&it| self.is_ahead(it, place)) {
            Some(step) if self[step].made_at == place => Some(self.beginning(step)),
            Some(step) => self.on_timeline(place, self[step].made_at.generation),
            None => (redo_generation > place.generation)
                .then_some(Place { generation: redo_generation, ..place }),
        }
    }

    /// Makes both Redo and the running of the board lead from the opened pattern to `step`.
    pub fn choose(&mut self, mut step: usize) {
        while step > 0 {
            let next = Some(step).filter(|_| !self[step].restarts_timeline());
            let parent = self[step].made_at.step;
            (self.steps[parent].redo, self.steps[parent].next) = (Some(step), next);
            step = parent;
        }
    }

    /// Whether the change of `step` was made no earlier than the generation of `place`.
    fn is_ahead(&self, step: usize, place: Place) -> bool {
        self[step].made_at.generation >= place.generation
    }
}
