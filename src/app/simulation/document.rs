//! The open board and its history: drawing and other edits, undo and redo, running, and going back
//! to an earlier generation.
//!
//! `open_save` and `as_text` add the methods for files, the clipboard and links.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cycle_detector::{CycleDetector, DetectionMode};
use super::edits::UserEdit;
use super::history::{EditState, History};
use super::selection::{Selection, SelectionEdit};
use super::timeline::Timeline;
use super::undo_record::{MAX_UNDO_BYTES, UndoRecord};
use crate::board::Saved;
use crate::board::setup::Soup;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::render::script::Script;
use crate::run::Runner;
use crate::{Board, Error, Notes, Rect, Result, invalid};

/// Replaying this many generations counts as quick. A longer replay saves a copy of the board this
/// many generations before its end, so that stepping back again is quick too.
const SHORT_REPLAY_GENERATIONS: u64 = 64;

/// A pencil stroke that the user is still drawing.
struct Stroke {
    state: u8,
    /// The cells that the stroke has changed, in their old states.
    changed: Vec<(i64, i64, u8)>,
    /// Under a rule of more than two states, a click on a cell that already has the pencil's state
    /// erases that cell, but a drag from there draws. This is that cell, until the pointer moves
    /// on.
    clicked: Option<(i64, i64)>,
}

impl Stroke {
    /// The same `cells`, each in the state that the stroke draws.
    fn painted(&self, cells: &[(i64, i64, u8)]) -> Vec<(i64, i64, u8)> {
        cells.iter().map(|&(x, y, _)| (x, y, self.state)).collect()
    }
}

pub struct Document {
    pub board: Board,
    pub name: String,
    /// The file that the document was opened from, or last saved to.
    pub file: Option<PathBuf>,
    pub history: History,
    pub detector: CycleDetector,
    pub notes: Arc<Notes>,
    /// The LifeViewer script in the notes' comments.
    pub script: Arc<Script>,
    /// The soup that the board was opened with.
    pub soup: Option<Soup>,
    /// The pattern's bounding box and generation when it was opened. The script's positions and
    /// times are relative to these.
    origin: (Rect, u64),
    /// Messages for the user, which the worker takes and passes on to the window.
    pub notices: Vec<&'static str>,
    saved_revision: u64,
    /// The generation that was last saved. A file cannot give back an earlier generation, so an
    /// edited board counts as unsaved again once it goes back before this one.
    saved_generation: u64,
    saved_notes: Arc<Notes>,
    /// How many edits there have been, including undone ones. It gives each new edit its revision
    /// number.
    revisions_made: u64,
    /// After a seek, the board is replayed up to this generation without looking for a cycle.
    replay_end: u64,
    stroke: Option<Stroke>,
}

impl Document {
    pub fn new(board: Board, name: String, notes: Notes) -> Result<Self> {
        let (script, notes) = (Script::of(&notes, &board)?.into(), Arc::new(notes));
        Ok(Self {
            script,
            soup: None,
            origin: (board.pattern_box()?, board.generation()),
            board,
            name,
            file: None,
            history: History::default(),
            detector: CycleDetector::default(),
            saved_notes: notes.clone(),
            notes,
            notices: Vec::new(),
            saved_revision: 0,
            saved_generation: 0,
            revisions_made: 0,
            replay_end: 0,
            stroke: None,
        })
    }

    /// Notes that the file now holds this revision at this generation, and the present notes.
    pub fn mark_saved(&mut self, revision: u64, generation: u64) {
        (self.saved_revision, self.saved_generation) = (revision, generation);
        self.saved_notes = self.notes.clone();
    }

    pub fn set_notes(&mut self, notes: Notes) -> Result<()> {
        if self.history.state.revision != 0 {
            // The pattern has been edited since it was opened. Measure the script's origin again,
            // so that the script acts now as it will when the starting pattern is saved and
            // reopened.
            let origin =
                |board: &Board| Ok((board.extent()?.unwrap_or_default(), board.generation()));
            self.origin = match self.start() {
                Some((start, _)) => start.with_board(self.board.engine(), origin),
                None => origin(&self.board),
            }?;
        }
        self.script =
            Script::parse(&notes.comments.join("\n"), self.origin.0, self.origin.1).into();
        self.notes = notes.into();
        Ok(())
    }

    /// The generation at which the script's `LOOP` command sends the board back to the start. An
    /// edited board does not loop.
    pub fn loop_end(&self) -> Option<u64> {
        self.script.loop_generation.filter(|_| self.history.state.revision == 0)
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.history.state.selection = area.map(Selection::of);
    }

    pub fn selection(&self) -> Result<&Selection> {
        self.history.state.selection.as_ref().ok_or_else(|| invalid!("nothing is selected"))
    }

    pub fn shrink_selection(&mut self) -> Result<()> {
        self.history.state.selection = Some(self.selection()?.shrunk(&self.board)?);
        Ok(())
    }

    pub fn edit_selection(&mut self, edit: SelectionEdit) -> Result<()> {
        let (selection, undo_record) = self.selection()?.clone().edit(edit, &mut self.board)?;
        self.record_edit(undo_record, self.board.generation());
        self.history.state.selection = Some(selection);
        Ok(())
    }

    /// A new open board that holds only the selected cells.
    pub fn selection_alone(&self) -> Result<Board> {
        self.board.alone_on_open_board(self.selection()?.cells(&self.board)?)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.is_drawing()
            || self.history.last_revision() != self.saved_revision
            || self.saved_revision != 0 && self.board.generation() < self.saved_generation
            || self.notes != self.saved_notes
    }

    /// The pattern that Reset goes back to, and its revision. `None` if the board has not run past
    /// it.
    pub fn start(&self) -> Option<&(Arc<Saved>, u64)> {
        let start = self.history.state.start.as_ref();
        start.filter(|(saved, _)| saved.generation() < self.board.generation())
    }

    pub fn state_at(&self, cell: (i64, i64)) -> Result<u8> {
        Ok(self
            .board
            .read_with_marks(Rect::of_cell(cell))?
            .states()
            .next()
            .map_or(0, |cell| cell.2))
    }

    pub fn is_drawing(&self) -> bool {
        self.stroke.is_some()
    }

    /// Whether there is memory for a copy of the whole board, as undoing Clear or Reset needs.
    pub fn can_undo_everything(&self) -> bool {
        self.board.memory_of_copy() <= MAX_UNDO_BYTES && Saved::has_room_to_copy(&self.board)
    }

    /// Adds `cells` to the present stroke, or starts a stroke that draws in `state`.
    ///
    /// A stroke that starts on a cell which already has that state erases instead. Under a rule of
    /// more than two states, only a single click erases, so that a drag from a wire extends the
    /// wire.
    pub fn draw(&mut self, mut cells: Vec<(i64, i64)>, state: u8) -> Result<()> {
        cells.retain(|&cell| self.board.size().rect().contains(Rect::of_cell(cell)));
        let Some(area) = cells.iter().map(|&cell| Rect::of_cell(cell)).reduce(Rect::union) else {
            return Ok(());
        };
        let states = self.board.read_with_marks(area)?;
        let states: FxHashMap<_, _> =
            states.states().map(|(x, y, state)| ((x, y), state)).collect();
        let old = Vec::from_iter(
            cells.iter().map(|&(x, y)| (x, y, states.get(&(x, y)).copied().unwrap_or(0))),
        );
        let (is_new, has_states) = (self.stroke.is_none(), self.board.rule().states() > 2);
        let starts_on_own = is_new && old[0].2 == state;
        let stroke = self.stroke.get_or_insert(Stroke {
            state: if starts_on_own && !has_states { 0 } else { state },
            changed: Vec::new(),
            clicked: None,
        });
        stroke.clicked = Some(cells[0]).filter(|_| starts_on_own && has_states && cells.len() == 1);
        let changing = Vec::from_iter(old.into_iter().filter(|cell| cell.2 != stroke.state));
        self.board.set_states(&stroke.painted(&changing))?;
        stroke.changed.extend(changing);
        Ok(())
    }

    /// Finishes the present stroke, if there is one, and records it as one step to undo.
    pub fn end_stroke(&mut self) -> Result<()> {
        if let Some(cell) = self
            .stroke
            .take_if(|it| it.clicked.is_some() && it.state != 0)
            .and_then(|it| it.clicked)
        {
            self.draw(vec![cell], 0)?;
        }
        if let Some(stroke) = self.stroke.take().filter(|stroke| !stroke.changed.is_empty()) {
            let present = stroke.painted(&stroke.changed);
            let undo_record = UndoRecord::Drawn { wanted: stroke.changed, present };
            self.record_edit(Some(undo_record), self.board.generation());
        }
        Ok(())
    }

    pub fn edit(&mut self, edit: UserEdit) -> Result<()> {
        let generation = self.board.generation();
        let undo_record = edit.apply(&mut self.board)?;
        self.record_edit(undo_record, generation);
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.forget_detection();
        self.history.undo(&mut self.board).map_err(|error| error.context("cannot undo"))
    }

    /// Redoes the next step. If that step is a run, this returns the run's last generation, and the
    /// caller must still advance the board to there.
    pub fn redo(&mut self) -> Result<Option<u64>> {
        self.forget_detection();
        let end_of_run =
            self.history.redo(&mut self.board).map_err(|error| error.context("cannot redo"))?;
        end_of_run.map(|end| self.seek(end).map(|_| end)).transpose()
    }

    /// Runs one batch of at most `max_generations`, and returns whether that batch found a repeated
    /// hash.
    pub fn advance(&mut self, max_generations: u64, mode: DetectionMode) -> Result<bool> {
        self.history.state.put_down_selection();
        self.history.resume_run();
        if self.history.timeline().is_none() {
            self.start_run()?;
        }
        let (board, started) = (&mut self.board, Instant::now());
        let before = board.generation();
        if self.history.end_of_run() == Some(before) {
            self.history.clear_redo_steps();
        }
        let max_generations = self
            .history
            .end_of_run()
            .map_or(max_generations, |end| max_generations.min(end - before));
        let Some(timeline) = self.history.timeline() else { return Ok(false) };
        let to_replay = self.replay_end.saturating_sub(before);
        let outcome = if to_replay == 0 {
            self.detector.advance(board, max_generations, mode, timeline.start.as_ref())
        } else {
            let limit = if to_replay > SHORT_REPLAY_GENERATIONS {
                to_replay - SHORT_REPLAY_GENERATIONS
            } else {
                to_replay
            };
            Runner::new(board, Control::NONE)
                .run_one_batch(max_generations.min(limit))
                .map(|_| false)
        };
        let has_repeated = match outcome {
            Err(error @ Error::OutOfMemory { .. }) => {
                return if self.history.forget_copies() { Ok(false) } else { Err(error) };
            }
            outcome => outcome?,
        };
        if board.generation() - before == max_generations {
            // Wait for the GPU, so that its work counts in the time that the timeline is given.
            board.finish()?;
        }
        timeline.note_step(board, started.elapsed())?;
        if self.replay_end.checked_sub(board.generation()) == Some(SHORT_REPLAY_GENERATIONS) {
            timeline.keep_copy(board)?;
        }
        if self.history.replay_due_edits(board)? {
            self.detector = CycleDetector::default();
        }
        Ok(has_repeated)
    }

    /// Starts a jump to `generation`: restores the latest saved copy at or before it, unless the
    /// board is already about as close. The caller then calls `advance` to run the rest of the way.
    /// Returns whether the board's generation changed.
    pub fn seek(&mut self, generation: u64) -> Result<bool> {
        let before = self.board.generation();
        if generation >= before {
            self.history.resume_run();
        } else if self.history.range().is_some_and(|range| *range.start() <= generation) {
            let rewound = self.history.rewind_to_run_with(generation, &mut self.board);
            rewound.inspect_err(|_| self.forget_detection())?;
        } else if self.start().is_some_and(|(start, revision)| {
            start.generation() <= generation && *revision == self.history.state.revision
        }) && self.can_undo_everything()
        {
            self.reset()?;
        } else {
            return Err(invalid!(
                "generation {generation} is further back than this board remembers"
            ));
        }
        while self.restore_copy_before(generation)?
            && self.history.replay_due_edits(&mut self.board)?
        {}
        let has_changed = self.board.generation() != before;
        if has_changed {
            (self.replay_end, self.detector) = (generation, CycleDetector::default());
        }
        Ok(has_changed)
    }

    /// Goes back to the starting pattern.
    pub fn reset(&mut self) -> Result<()> {
        let Some((start, revision)) = self.start().cloned() else { return Ok(()) };
        if self.history.has_rewound_edits()
            && self.history.range().is_some_and(|it| it.contains(&start.generation()))
        {
            return self.seek(start.generation()).map(drop);
        }
        let (undo_record, generation) =
            (UndoRecord::of_whole_board(&self.board)?, self.board.generation());
        self.record(
            undo_record,
            EditState { revision, ..self.history.state.clone() },
            generation,
            true,
        );
        start.restore(&mut self.board)
    }

    /// Makes the present generation the one that a reset goes back to.
    pub fn start_here(&mut self) {
        if self.start().is_some() {
            let state = EditState { start: None, ..self.history.state.clone() };
            self.record(Some(UndoRecord::Nothing), state, self.board.generation(), true);
        }
    }

    /// Restores the present run's latest copy at or before `generation`, and returns whether it
    /// did. When going forward, a copy that saves only a few generations is not worth restoring.
    fn restore_copy_before(&mut self, generation: u64) -> Result<bool> {
        let now = self.board.generation();
        let goal = self.history.end_of_run().map_or(generation, |end| end.min(generation));
        let is_better = |saved: &&Saved| {
            let gain = saved.generation().saturating_sub(now);
            goal < now || gain > SHORT_REPLAY_GENERATIONS || gain > 0 && saved.generation() == goal
        };
        let kept = self.history.timeline().and_then(|timeline| timeline.latest_up_to(goal));
        let Some(saved) = kept.filter(is_better) else { return Ok(false) };
        saved.restore(&mut self.board)?;
        self.history.state.put_down_selection();
        Ok(true)
    }

    fn start_run(&mut self) -> Result<()> {
        let (board, is_first) = (&self.board, self.start().is_none());
        let state = &mut self.history.state;
        state.start.take_if(|_| is_first);
        let start = if is_first { Some(Saved::of(board)?) } else { Saved::copy_if_room(board)? };
        let mut timeline = Timeline::new(board.generation(), start.map(Arc::new));
        if is_first {
            state.start = timeline.start.clone().map(|start| (start, state.revision));
        }
        timeline.populations.add(board.generation(), board.stored_population()?);
        self.history.start_run(timeline);
        Ok(())
    }

    /// Adds an edit that has just been made to the history, and gives the document a new revision.
    /// `generation` is the board's generation before the edit.
    pub fn record_edit(&mut self, undo_record: Option<UndoRecord>, generation: u64) {
        self.revisions_made += 1;
        let state = EditState { revision: self.revisions_made, ..self.history.state.clone() };
        self.record(undo_record, state, generation, generation != self.board.generation());
    }

    fn record(
        &mut self,
        undo_record: Option<UndoRecord>,
        state: EditState,
        generation: u64,
        restarts_timeline: bool,
    ) {
        if self.history.has_rewound_edits() {
            self.notices.push("This takes the place of your edits at later generations");
        }
        self.history.record(undo_record, state, generation, restarts_timeline);
        self.history.state.put_down_selection();
        self.forget_detection();
    }

    fn forget_detection(&mut self) {
        (self.replay_end, self.detector) = (0, CycleDetector::default());
    }
}
