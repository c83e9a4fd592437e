//! The window's board and its history: drawing and other edits, undo and redo, running, and going back
//! to an earlier generation.
//!
//! `open_save`, `as_text` and `as_link` add the methods for files, the clipboard and links.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::change::{Change, Origin};
use super::cycle_detector::{CycleDetector, DetectionMode};
use super::edits::UserEdit;
use super::history::History;
use super::record::{Place, Record};
use super::selection::{Selection, SelectionEdit};
use super::stored_form;
use super::undo_record::UndoRecord;
use crate::app::settings::absolute_unicode_path;
use crate::board::setup::{Setup, Soup};
use crate::platform::control::Control;
use crate::render::script::Script;
use crate::{Board, Cells, Edge, Engine, Notes, Overrides, Rect, Result, Rule, Size, invalid};

/// When a larger board that had no soup is given one, it becomes a torus of `NEW_SOUP_SIDE` cells a side.
const MAX_CELLS_FOR_NEW_SOUP: u64 = 1 << 24;
const NEW_SOUP_SIDE: u32 = 256;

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

/// The pattern's bounding box and generation when it was opened. A script's positions and times are
/// relative to these.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ScriptOrigin(#[serde(with = "stored_form::area")] Rect, u64);

/// What the user's file holds, or what was opened if there is no such file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedVersion {
    /// `None` if no version of the document is known to be in a file.
    pub revision: Option<usize>,
    /// A file cannot give back an earlier generation, so an edited board counts as unsaved again
    /// once it goes back before this one.
    generation: u64,
    notes: Notes,
    /// How many steps the record had then.
    step_count: usize,
}

/// All that is needed to make a document again. It holds no board.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredDocument {
    name: String,
    file: Option<PathBuf>,
    notes: Notes,
    script_origin: ScriptOrigin,
    saved: SavedVersion,
    pub place: Place,
    pub record: Record,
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
    pub script_origin: ScriptOrigin,
    /// Messages for the user, which the worker takes and passes on to the window.
    pub notices: Vec<&'static str>,
    pub saved: SavedVersion,
    stroke: Option<Stroke>,
}

impl Document {
    /// The document of a `board` that has just been made from `origin`.
    pub fn new(board: Board, origin: Origin, name: String, notes: Notes) -> Result<Self> {
        let mut document = Self {
            script: Script::of(&notes, &board)?.into(),
            script_origin: ScriptOrigin(board.pattern_box()?, board.generation()),
            board,
            name,
            file: None,
            history: History::new(Record::new(origin), 0),
            detector: CycleDetector::default(),
            notes: notes.into(),
            notices: Vec::new(),
            saved: SavedVersion::default(),
            stroke: None,
        };
        document.mark_saved(document.place());
        Ok(document)
    }

    pub fn stored(&self) -> StoredDocument {
        StoredDocument {
            name: self.name.clone(),
            file: self.file.as_deref().and_then(absolute_unicode_path),
            notes: Notes::clone(&self.notes),
            script_origin: self.script_origin,
            saved: self.saved.clone(),
            place: self.place(),
            record: self.history.record.clone(),
        }
    }

    /// Makes a stored document again. `snapshot` is a board on the way to the stored place, and the
    /// step that it is in. The document may still have to replay its record from there.
    pub fn of_stored(
        engine: &Engine,
        stored: StoredDocument,
        snapshot: Option<(Board, usize)>,
    ) -> Result<Self> {
        let StoredDocument { name, file, notes, script_origin, saved, place, record } = stored;
        let (board, step) = match snapshot {
            Some(snapshot) => snapshot,
            None => (record.origin_of(0).open(engine)?, 0),
        };
        let mut document = Self::new(board, record.origin_of(0).clone(), name, notes)?;
        (document.file, document.script_origin, document.saved) = (file, script_origin, saved);
        document.parse_script();
        document.take_record(record, step, place)?;
        Ok(document)
    }

    /// Replaces the record with one in whose `step` the board is, and starts towards `goal`.
    pub fn take_record(&mut self, record: Record, step: usize, goal: Place) -> Result<()> {
        self.history = History::new(record, step);
        if self.place() != self.history.record.beginning(0) {
            // This board may have taken long to reach, so going back should not start from scratch.
            self.history.timeline().keep_copy(&self.board)?;
        }
        self.go(goal)
    }

    /// Where the board is in the record, or where it will be once any replay has ended.
    pub fn place(&self) -> Place {
        self.history.place(&self.board)
    }

    /// Whether the board is still on its way to `place`. Until it arrives, the caller must call
    /// `advance`, and must not edit or save the document.
    pub fn is_replaying(&self) -> bool {
        self.history.is_replaying()
    }

    /// Notes that the file now holds the board at `place`, and the present notes.
    pub fn mark_saved(&mut self, place: Place) {
        let record = &self.history.record;
        self.saved = SavedVersion {
            revision: Some(record[place.step].revision),
            generation: place.generation,
            notes: Notes::clone(&self.notes),
            step_count: record.step_count(),
        };
    }

    pub fn set_notes(&mut self, notes: Notes) -> Result<()> {
        if self.revision() != 0 {
            // The pattern has been edited since it was opened. Measure the script's origin again,
            // so that the script acts now as it will when the starting pattern is saved and
            // reopened.
            let start = self.start().map(|it| self.history.board_at(it, self.board.engine()));
            let start = start.transpose()?;
            let start = start.as_ref().unwrap_or(&self.board);
            self.script_origin =
                ScriptOrigin(start.extent()?.unwrap_or_default(), start.generation());
        }
        self.notes = notes.into();
        self.parse_script();
        Ok(())
    }

    pub fn parse_script(&mut self) {
        let ScriptOrigin(area, generation) = self.script_origin;
        self.script = Script::parse(&self.notes.comments.join("\n"), area, generation).into();
    }

    /// The generation at which the script's `LOOP` command sends the board back to the start. An
    /// edited board does not loop.
    pub fn loop_end(&self) -> Option<u64> {
        self.script.loop_generation.filter(|_| self.revision() == 0)
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.history.selection = area.map(Selection::of);
    }

    pub fn selection(&self) -> Result<&Selection> {
        self.history.selection.as_ref().ok_or_else(|| invalid!("nothing is selected"))
    }

    pub fn shrink_selection(&mut self) -> Result<()> {
        self.history.selection = Some(self.selection()?.shrunk(&self.board)?);
        Ok(())
    }

    pub fn edit_selection(&mut self, edit: SelectionEdit) -> Result<()> {
        let (area, is_floating) = self.selection().map(|it| (it.area, it.is_floating()))?;
        self.make(Change::EditSelection { area, is_floating, edit })
    }

    /// A new unbounded board that holds only the selected cells.
    pub fn selection_alone(&self) -> Result<Board> {
        self.board.alone_on_open_board(self.selection()?.cells(&self.board)?)
    }

    fn revision(&self) -> usize {
        self.history.record[self.place().step].revision
    }

    pub fn has_unsaved_edits(&self) -> bool {
        let (record, place, saved) = (&self.history.record, self.place(), &self.saved);
        let last_step = record.rewound_edits(place).last().unwrap_or(place.step);
        self.is_drawing()
            || Some(record[last_step].revision) != saved.revision
            || saved.revision != Some(0) && place.generation < saved.generation
            || *self.notes != saved.notes
    }

    /// Whether the end of the program would lose anything. That includes an edit since the last
    /// save that only Undo or Redo can bring back.
    pub fn has_work_to_recover(&self) -> bool {
        let latest_edit = self.history.record.edits().next_back();
        self.has_unsaved_edits() || latest_edit.is_some_and(|it| it >= self.saved.step_count)
    }

    /// Whether the board has gone back in time to before some of its edits.
    pub fn has_rewound_edits(&self) -> bool {
        self.history.record.rewound_edits(self.place()).next().is_some()
    }

    /// Whether the board has been edited since the starting pattern.
    pub fn has_edits_after_start(&self) -> bool {
        self.start().is_some_and(|it| self.history.record[it.step].revision != self.revision())
    }

    /// The place of the pattern that Reset goes back to. `None` if the board has not run past it.
    pub fn start(&self) -> Option<Place> {
        let (record, place) = (&self.history.record, self.place());
        Some(record.beginning(record[place.step].start))
            .filter(|it| it.generation < place.generation)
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

    /// Adds `cells` to the present stroke, or starts a stroke that draws in `state`.
    ///
    /// A stroke that starts on a cell which already has that state erases instead. Under a rule of
    /// more than two states, only a single click erases, so that a drag from a wire extends the
    /// wire.
    pub fn draw(&mut self, mut cells: Vec<(i64, i64)>, state: u8) -> Result<()> {
        self.history.check_board()?;
        cells.retain(|&cell| self.board.rect().contains(Rect::of_cell(cell)));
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
        let painted = Vec::from_iter(changing.iter().map(|&(x, y, _)| (x, y, stroke.state)));
        self.board.set_states(&painted)?;
        stroke.changed.extend(changing);
        Ok(())
    }

    /// Finishes the present stroke, if there is one, and records it as one step to undo.
    pub fn end_stroke(&mut self) -> Result<()> {
        if let Some(Stroke { clicked: Some(cell), state: 1.., .. }) = self.stroke {
            self.stroke = None;
            self.draw(vec![cell], 0)?;
        }
        if let Some(stroke) = self.stroke.take().filter(|stroke| !stroke.changed.is_empty()) {
            let cells = Cells::from_points(stroke.changed.iter().map(|&(x, y, _)| (x, y)))?;
            let undo_record = UndoRecord::Drawn(stroke.changed);
            self.note_change(self.has_rewound_edits());
            self.history.add(self.place(), Change::Draw(cells, stroke.state), Some(undo_record));
            Selection::put_down_in(&mut self.history.selection);
        }
        Ok(())
    }

    pub fn edit(&mut self, edit: UserEdit) -> Result<()> {
        self.make(Change::Edit(edit))
    }

    /// Replaces the board with its soup at generation 0, under `rule`. A board that had no soup gets
    /// a new one. Unlike the opening of another document, this can be undone.
    pub fn restart_soup(&mut self, rule: Rule, control: Control) -> Result<()> {
        self.history.check_board()?;
        let (place, size) = (self.place(), self.board.size());
        let own_soup = self.history.record.origin_of(place.step).soup;
        let keeps_grid = !size.has_endless_side()
            && (own_soup.is_some() || size.rect().area() <= MAX_CELLS_FOR_NEW_SOUP);
        let (size, edge) = match keeps_grid {
            true => (size, self.board.edge()),
            false => (Size::new(NEW_SOUP_SIDE, NEW_SOUP_SIDE)?, Edge::Torus),
        };
        let overrides = Overrides { size: Some(size), edge: Some(edge), rule: Some(rule) };
        let soup = Some(own_soup.unwrap_or_else(Soup::random));
        let setup = Setup { soup, overrides, has_stored_soup: true, ..Setup::default() };
        let (board, _) = setup.build_with_control(self.board.engine(), control)?;
        let (origin, undo_record) =
            (Origin::of(&board, soup)?, UndoRecord::of_whole_board(&self.board)?);
        self.note_change(self.has_rewound_edits());
        self.history.add(place, Change::Open(origin), undo_record);
        (self.board, self.history.selection) = (board, None);
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        self.place() != self.history.record.beginning(0)
    }

    pub fn can_redo(&self) -> bool {
        self.history.record.after_redo(self.place()).is_some()
    }

    pub fn undo(&mut self) -> Result<()> {
        if !self.can_undo() {
            return Ok(());
        }
        self.detector = CycleDetector::default();
        self.history.undo(&mut self.board).map_err(|error| error.context("cannot undo"))
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(goal) = self.history.record.after_redo(self.place()) else { return Ok(()) };
        self.go(goal).map_err(|error| error.context("cannot redo"))
    }

    /// Goes to the board as it was just after the change that the user made before the present one,
    /// or after it. Unlike Undo and Redo, this also reaches changes that others have replaced.
    pub fn visit_change(&mut self, is_later: bool) -> Result<()> {
        let (record, place) = (&self.history.record, self.place());
        let step = if is_later {
            Some(place.step + 1).filter(|&step| step < record.step_count())
        } else if place == record.beginning(place.step) {
            place.step.checked_sub(1)
        } else {
            Some(place.step)
        };
        let which = if is_later { "later" } else { "earlier" };
        self.go(record.beginning(step.ok_or_else(|| invalid!("there is no {which} edit"))?))
    }

    /// Runs one batch of a replay, or else of at most `max_generations`. Returns whether that batch
    /// found a repeated hash.
    pub fn advance(&mut self, max_generations: u64, mode: DetectionMode) -> Result<bool> {
        if self.is_replaying() {
            return self.history.replay(&mut self.board).map(|()| false);
        }
        let (record, place) = (&self.history.record, self.place());
        let next_edit = record.rewound_edits(place).next().map(|step| record[step].made_at);
        let max_generations = next_edit
            .map_or(max_generations, |it| max_generations.min(it.generation - place.generation));
        let has_repeated = self.history.run(&mut self.board, max_generations, |board, start| {
            self.detector.advance(board, max_generations, mode, start)
        })?;
        if let Some(place) = next_edit.filter(|&it| it == self.place()) {
            self.go(self.history.record.on_timeline(place, place.generation).unwrap_or(place))?;
        }
        Ok(has_repeated)
    }

    /// Starts a jump to `generation`. The caller then calls `advance` to run the rest of the way.
    /// Returns false if the board only has to run on.
    pub fn seek(&mut self, generation: u64) -> Result<bool> {
        let (record, place) = (&self.history.record, self.place());
        let too_early =
            || invalid!("generation {generation} is further back than this board remembers");
        let goal = record.on_timeline(place, generation).ok_or_else(too_early)?;
        // Beyond the generations that have been run, `advance` must look for a cycle.
        let goal = Place { generation: generation.min(record[goal.step].last), ..goal };
        if self.history.is_straight_ahead(goal, &self.board) {
            return Ok(false);
        }
        self.go(goal).map(|()| true)
    }

    /// Goes back to the starting pattern.
    pub fn reset(&mut self) -> Result<()> {
        match self.start() {
            Some(start) if self.has_rewound_edits() => self.seek(start.generation).map(drop),
            Some(_) => self.make(Change::Reset),
            None => Ok(()),
        }
    }

    /// Makes the present generation the one that a reset goes back to.
    pub fn start_here(&mut self) -> Result<()> {
        self.start().map_or(Ok(()), |_| self.make(Change::StartHere))
    }

    fn go(&mut self, goal: Place) -> Result<()> {
        self.detector = CycleDetector::default();
        self.history.go(goal, &mut self.board)
    }

    fn make(&mut self, change: Change) -> Result<()> {
        let had_rewound_edits = self.has_rewound_edits();
        self.history.make(change, &mut self.board)?;
        self.note_change(had_rewound_edits);
        Ok(())
    }

    fn note_change(&mut self, replaces_edits: bool) {
        if replaces_edits {
            self.notices
                .push("This replaces your edits at later generations. Undo brings them back");
        }
        self.detector = CycleDetector::default();
    }
}
