//! The open board, with its past: edits, undo, and going back in time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::change::{Change, MAX_UNDO_BYTES};
use super::detector::{DetectionMode, Detector};
use super::edits::UserEdit;
use super::history::{EditState, History};
use super::messages::SavedPart;
use super::selection::{Selection, SelectionEdit};
use super::timeline::Timeline;
use crate::app::link;
use crate::board::Saved;
use crate::board::setup::{Setup, Soup};
use crate::pattern::{Anchor, Header, RuleFinder, Source, rle};
use crate::platform::cancel::NEVER;
use crate::platform::clock::Instant;
use crate::platform::files;
use crate::render::script::Script;
use crate::run::Runner;
use crate::{Board, Engine, Error, Format, Notes, Overrides, Rect, Result, invalid};

const MOST_COPIED_BYTES: u64 = 16 << 20;
/// A replay keeps a copy this many generations before its end, to make stepping back again quick.
const SHORT_REPLAY: u64 = 64;

struct Stroke {
    state: u8,
    /// The cells that the stroke has changed, in their old states.
    changed: Vec<(i64, i64, u8)>,
    /// The first cell, while the stroke may yet turn out to be a click that erases it.
    clicked: Option<(i64, i64)>,
}

impl Stroke {
    fn painted(&self, cells: &[(i64, i64, u8)]) -> Vec<(i64, i64, u8)> {
        cells.iter().map(|&(x, y, _)| (x, y, self.state)).collect()
    }
}

pub struct Document {
    pub board: Board,
    pub name: String,
    /// The file that it was opened from, or last saved to.
    pub file: Option<PathBuf>,
    pub history: History,
    pub detector: Detector,
    pub notes: Arc<Notes>,
    pub script: Arc<Script>,
    /// The soup that the board was opened with.
    soup: Option<Soup>,
    /// Where the pattern was when it was opened, and its generation then. The script counts from them.
    origin: (Rect, u64),
    /// Things to tell the user.
    pub notices: Vec<&'static str>,
    saved_revision: u64,
    /// A drawing that comes before this generation is not in the file.
    saved_generation: u64,
    saved_notes: Arc<Notes>,
    revisions_made: u64,
    /// After a seek, the board is replayed up to this generation without looking for a cycle.
    replay_end: u64,
    stroke: Option<Stroke>,
}

impl Document {
    pub fn open(engine: &Engine, setup: &Setup) -> Result<Self> {
        let (board, notes) = setup.build(engine, &NEVER)?;
        let unnamed = if setup.soup.is_some() { "soup" } else { "new board" };
        let name = setup.pattern.as_deref().map_or(unnamed.to_owned(), file_name);
        let name = setup.notes.as_ref().and_then(|notes| notes.name.clone()).unwrap_or(name);
        let file = setup.pattern.clone().filter(|path| files::is_file(path));
        Ok(Self { file, soup: setup.soup, ..Self::new(board, name, notes)? })
    }

    pub fn of_clipboard(engine: &Engine, text: &str, finder: &RuleFinder) -> Result<Self> {
        let source = Source::open(text.as_bytes(), finder.clone().into())?;
        let notes = source.header.notes.clone();
        let board = Board::from_source(engine, source, Overrides::default())?;
        Self::new(board, "clipboard".to_owned(), notes)
    }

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
            detector: Detector::default(),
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

    pub fn save(&mut self, path: &Path, part: SavedPart) -> Result<()> {
        (self.saved_revision, self.saved_generation) = match (part, self.start()) {
            (SavedPart::Selection, _) => {
                return self.selection_alone()?.save(path, &Notes::default());
            }
            (SavedPart::Start, Some((start, revision))) => {
                start.with_board(self.board.engine(), |board| board.save(path, &self.notes))?;
                (*revision, start.generation())
            }
            _ => self
                .board
                .save(path, &self.notes)
                .map(|()| (self.history.state.revision, self.board.generation()))?,
        };
        self.saved_notes = self.notes.clone();
        (self.name, self.file) = (file_name(path), Some(path.to_owned()));
        Ok(())
    }

    pub fn set_notes(&mut self, notes: Notes) -> Result<()> {
        if self.history.state.revision != 0 {
            // The script must count from where it would in a saved copy of the start.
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

    /// The generation at which the script goes back to the start. An edit ends its looping.
    pub fn loop_end(&self) -> Option<u64> {
        self.script.loops_at.filter(|_| self.history.state.revision == 0)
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
        let (selection, change) = self.selection()?.clone().edit(edit, &mut self.board)?;
        self.record_edit(change, self.board.generation());
        self.history.state.selection = Some(selection);
        Ok(())
    }

    /// The selected cells, alone on the open board.
    pub fn selection_alone(&self) -> Result<Board> {
        self.board.alone_on_open_board(self.selection()?.cells(&self.board)?)
    }

    /// Returns the selected cells as plain RLE, for the clipboard.
    pub fn copy(&self) -> Result<String> {
        let selection @ &Selection { area, .. } = self.selection()?;
        if self.board.most_bytes_in(area)? > MOST_COPIED_BYTES {
            return Err(invalid!("that is too much for the clipboard; save the selection instead"));
        }
        let rule = Some(self.board.rule());
        let header = Header { rule, anchor: Anchor::Loose, ..Header::default() };
        let mut text = Vec::new();
        rle::write(&mut text, &header, area, [selection.cells(&self.board)].into_iter())?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// The board as RLE, for a link. A soup that has not been edited goes as its seed, beside an empty board.
    pub fn for_link(&self) -> Result<(String, Option<Soup>)> {
        let (board, mut text) = (&self.board, Vec::new());
        let soup = self.soup.filter(|_| self.history.state.revision == 0);
        if soup.is_some() {
            Board::new(&Engine::cpu(), board.size(), board.edge(), board.rule())?.write(
                &mut text,
                Format::Rle,
                &self.notes,
            )?;
        } else if board.most_bytes_in(board.size().rect())? <= link::MOST_RLE_BYTES / 16 {
            board.write(&mut text, Format::Rle, &self.notes)?;
        } else {
            return Err(link::too_large());
        }
        Ok((String::from_utf8_lossy(&text).into_owned(), soup))
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.is_drawing()
            || self.history.last_revision() != self.saved_revision
            || self.saved_revision != 0 && self.board.generation() < self.saved_generation
            || self.notes != self.saved_notes
    }

    /// The starting pattern and its revision, if the board has run since.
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

    pub fn can_undo_everything(&self) -> bool {
        self.board.memory_of_copy() <= MAX_UNDO_BYTES && Saved::has_room_for(&self.board)
    }

    /// Continues the stroke, or starts one in `state`. If its first cell has that state, it erases.
    /// With more than two states only a click does, so that a drag from a wire extends the wire.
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
            let change = Change::Drawn { wanted: stroke.changed, present };
            self.record_edit(Some(change), self.board.generation());
        }
        Ok(())
    }

    pub fn edit(&mut self, edit: UserEdit) -> Result<()> {
        let generation = self.board.generation();
        let change = edit.apply(&mut self.board)?;
        self.record_edit(change, generation);
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.forget_detection();
        self.history.undo(&mut self.board)
    }

    /// If the step is a run, it returns the generation that the board must still be advanced to.
    pub fn redo(&mut self) -> Result<Option<u64>> {
        self.forget_detection();
        let end_of_run = self.history.redo(&mut self.board)?;
        end_of_run.map(|end| self.seek(end).map(|_| end)).transpose()
    }

    /// Advances by a batch of at most `most`, and says whether the board was just seen to repeat.
    pub fn advance(&mut self, most: u64, mode: DetectionMode) -> Result<bool> {
        self.history.state.put_down_selection();
        self.history.resume_run();
        if self.history.timeline().is_none() {
            self.start_run()?;
        }
        let (board, started) = (&mut self.board, Instant::now());
        let before = board.generation();
        if self.history.end_of_run() == Some(before) {
            self.history.forget_future();
        }
        let most = self.history.end_of_run().map_or(most, |end| most.min(end - before));
        let Some(timeline) = self.history.timeline() else { return Ok(false) };
        let to_replay = self.replay_end.saturating_sub(before);
        let outcome = if to_replay == 0 {
            self.detector.advance(board, most, mode, timeline.start.as_ref())
        } else {
            let limit = if to_replay > SHORT_REPLAY { to_replay - SHORT_REPLAY } else { to_replay };
            Runner::new(board, &NEVER).batch(most.min(limit)).map(|_| false)
        };
        let has_repeated = match outcome {
            Err(error @ Error::OutOfMemory { .. }) => {
                return if self.history.forget_copies() { Ok(false) } else { Err(error) };
            }
            outcome => outcome?,
        };
        if board.generation() - before == most {
            // Wait for the GPU, so that its work counts in the time that the timeline is given.
            board.finish()?;
        }
        timeline.note_step(board, started.elapsed())?;
        if self.replay_end.checked_sub(board.generation()) == Some(SHORT_REPLAY) {
            timeline.keep_copy(board)?;
        }
        if self.history.make_due_edits(board)? {
            self.detector = Detector::default();
        }
        Ok(has_repeated)
    }

    /// Goes to a kept state at or before `generation`, if that is a better start than the board.
    /// Advancing from there replays the rest. It says whether the board changed.
    pub fn seek(&mut self, generation: u64) -> Result<bool> {
        let before = self.board.generation();
        if generation >= before {
            self.history.resume_run();
        } else if self.history.range().is_some_and(|range| *range.start() <= generation) {
            self.history.rewind_to_run_with(generation, &mut self.board)?;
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
            && self.history.make_due_edits(&mut self.board)?
        {}
        let has_changed = self.board.generation() != before;
        if has_changed {
            (self.replay_end, self.detector) = (generation, Detector::default());
        }
        Ok(has_changed)
    }

    pub fn reset(&mut self) -> Result<()> {
        let Some((start, revision)) = self.start().cloned() else { return Ok(()) };
        if self.history.has_edits_ahead()
            && self.history.range().is_some_and(|it| it.contains(&start.generation()))
        {
            return self.seek(start.generation()).map(drop);
        }
        let (change, generation) = (Change::state(&self.board)?, self.board.generation());
        self.record(change, EditState { revision, ..self.history.state.clone() }, generation, true);
        start.restore(&mut self.board)
    }

    /// Makes the present generation the one that a reset goes back to.
    pub fn start_here(&mut self) {
        if self.start().is_some() {
            let state = EditState { start: None, ..self.history.state.clone() };
            self.record(Some(Change::Nothing), state, self.board.generation(), true);
        }
    }

    /// Restores the present run's best copy on the way to `generation`, if it has one worth the trouble.
    fn restore_copy_before(&mut self, generation: u64) -> Result<bool> {
        let now = self.board.generation();
        let goal = self.history.end_of_run().map_or(generation, |end| end.min(generation));
        let is_better = |saved: &&Saved| {
            let gain = saved.generation().saturating_sub(now);
            goal < now || gain > SHORT_REPLAY || gain > 0 && saved.generation() == goal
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
        let start = if is_first { Some(Saved::of(board)?) } else { Saved::copy_of(board)? };
        let mut timeline = Timeline::new(board.generation(), start.map(Arc::new));
        if is_first {
            state.start = timeline.start.clone().map(|start| (start, state.revision));
        }
        timeline.populations.add(board.generation(), board.population()?);
        self.history.start_run(timeline);
        Ok(())
    }

    /// `generation` is the board's before the edit.
    pub fn record_edit(&mut self, change: Option<Change>, generation: u64) {
        self.revisions_made += 1;
        let state = EditState { revision: self.revisions_made, ..self.history.state.clone() };
        self.record(change, state, generation, generation != self.board.generation());
    }

    fn record(
        &mut self,
        change: Option<Change>,
        state: EditState,
        generation: u64,
        is_fresh_start: bool,
    ) {
        if self.history.has_edits_ahead() {
            self.notices.push("This takes the place of your edits at later generations");
        }
        self.history.record(change, state, generation, is_fresh_start);
        self.history.state.put_down_selection();
        self.forget_detection();
    }

    fn forget_detection(&mut self) {
        (self.replay_end, self.detector) = (0, Detector::default());
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
