//! The open board, with its past: edits, undo, and going back in time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::change::Change;
use super::detector::{DetectionMode, Detector};
use super::edits::UserEdit;
use super::history::{self, History};
use super::timeline::Timeline;
use crate::board::Saved;
use crate::board::setup::Setup;
use crate::pattern::{Anchor, Header, RuleFinder, Source, rle};
use crate::platform::cancel::NEVER;
use crate::platform::clock::Instant;
use crate::run::Runner;
use crate::{Board, Engine, Error, Notes, Overrides, Rect, Result, invalid};

const MOST_COPIED_BYTES: u64 = 16 << 20;
/// A replay keeps a copy this many generations before its end, to make stepping back again quick.
const SHORT_REPLAY: u64 = 64;

struct Stroke {
    state: u8,
    /// The cells that the stroke has changed, in their old states.
    changed: Vec<(i64, i64, u8)>,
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
    pub has_unsaved_edits: bool,
    pub history: History,
    pub detector: Detector,
    pub notes: Arc<Notes>,
    /// The board as it was when it first ran.
    start: Option<Arc<Saved>>,
    pub timeline: Option<Timeline>,
    /// After a seek, the board is replayed up to this generation without looking for a cycle.
    replay_end: u64,
    stroke: Option<Stroke>,
}

impl Document {
    pub fn open(engine: &Engine, setup: &Setup) -> Result<Self> {
        let (board, notes) = setup.build(engine, &NEVER)?;
        let unnamed = if setup.soup.is_some() { "soup" } else { "new board" };
        let name = setup.pattern.as_deref().map_or(unnamed.to_owned(), file_name);
        let file = setup.pattern.clone().filter(|path| path.is_file());
        Ok(Self { file, ..Self::new(board, name, notes) })
    }

    pub fn of_clipboard(engine: &Engine, text: &str, finder: &RuleFinder) -> Result<Self> {
        let source = Source::open(text.as_bytes(), finder.clone().into())?;
        let notes = source.header.notes.clone();
        let board = Board::from_source(engine, source, Overrides::default())?;
        Ok(Self::new(board, "clipboard".to_owned(), notes))
    }

    fn new(board: Board, name: String, notes: Notes) -> Self {
        Self {
            board,
            name,
            file: None,
            has_unsaved_edits: false,
            history: History::default(),
            detector: Detector::default(),
            notes: notes.into(),
            start: None,
            timeline: None,
            replay_end: 0,
            stroke: None,
        }
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.board.save(path, &self.notes)?;
        (self.name, self.has_unsaved_edits) = (file_name(path), false);
        self.file = Some(path.to_owned());
        Ok(())
    }

    /// Returns the cells in `area` as plain RLE, for the clipboard.
    pub fn copy(&self, area: Rect) -> Result<String> {
        if self.board.most_bytes_in(area)? > MOST_COPIED_BYTES {
            return Err(invalid!("that is too much for the clipboard; save the board instead"));
        }
        let rule = Some(self.board.rule());
        let header = Header { rule, anchor: Anchor::Loose, ..Header::default() };
        let mut text = Vec::new();
        rle::write(&mut text, &header, area, self.board.bands(area))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    pub fn is_drawing(&self) -> bool {
        self.stroke.is_some()
    }

    pub fn can_undo_everything(&self) -> bool {
        self.board.memory_of_copy() <= history::BUDGET && Saved::has_room_for(&self.board)
    }

    /// Continues the stroke, or starts one in `state`. If its first cell has that state, it erases.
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
        let stroke = self.stroke.get_or_insert(Stroke {
            state: if old[0].2 == state { 0 } else { state },
            changed: Vec::new(),
        });
        let changing = Vec::from_iter(old.into_iter().filter(|cell| cell.2 != stroke.state));
        self.board.set_states(&stroke.painted(&changing))?;
        stroke.changed.extend(changing);
        self.note_edit();
        Ok(())
    }

    pub fn end_stroke(&mut self) {
        if let Some(stroke) = self.stroke.take() {
            let present = stroke.painted(&stroke.changed);
            self.history.record(Some(Change::Drawn { wanted: stroke.changed, present }));
        }
    }

    pub fn edit(&mut self, edit: UserEdit) -> Result<()> {
        let before = edit.apply(&mut self.board)?;
        self.history.record(before);
        self.note_edit();
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        if !self.history.undo.is_empty() {
            // If the board has run since the last edit, only that run is undone, which is no edit.
            self.has_unsaved_edits |= self.timeline.is_none();
            self.end_run();
        }
        self.history.undo(&mut self.board)
    }

    pub fn redo(&mut self) -> Result<()> {
        if !self.history.redo.is_empty() {
            self.note_edit();
        }
        self.history.redo(&mut self.board)
    }

    /// Advances by a batch of at most `most`, and says whether the board was just seen to repeat.
    pub fn advance(&mut self, most: u64, mode: DetectionMode) -> Result<bool> {
        if self.timeline.is_none() {
            self.timeline = Some(self.start_timeline()?);
        }
        let Some(timeline) = &mut self.timeline else { return Ok(false) };
        let (board, started) = (&mut self.board, Instant::now());
        let (before, to_replay) =
            (board.generation(), self.replay_end.saturating_sub(board.generation()));
        let outcome = if to_replay == 0 {
            self.detector.advance(board, most, mode, timeline.start.as_ref())
        } else {
            let limit = if to_replay > SHORT_REPLAY { to_replay - SHORT_REPLAY } else { to_replay };
            Runner::new(board, &NEVER).batch(most.min(limit)).map(|_| false)
        };
        if matches!(outcome, Err(Error::OutOfMemory { .. })) && timeline.forget_copies() {
            return Ok(false);
        }
        let has_repeated = outcome?;
        if board.generation() - before == most {
            // Wait for the GPU, so that its work counts in the time that the timeline is given.
            board.finish()?;
        }
        timeline.note_step(board, started.elapsed())?;
        if self.replay_end.checked_sub(board.generation()) == Some(SHORT_REPLAY) {
            timeline.keep_copy(board)?;
        }
        Ok(has_repeated)
    }

    /// Goes to a kept state at or before `generation`, if that is a better start than the board.
    /// Advancing from there replays the rest. It says whether the board changed.
    pub fn seek(&mut self, generation: u64) -> Result<bool> {
        let now = self.board.generation();
        let kept = self.timeline.as_ref().and_then(|it| it.latest_up_to(generation));
        let is_better = |saved: &&Saved| {
            generation < now || saved.generation().saturating_sub(now) > SHORT_REPLAY
        };
        if let Some(saved) = kept.filter(is_better) {
            saved.restore(&mut self.board)?;
            (self.replay_end, self.detector) = (generation, Detector::default());
            return Ok(true);
        }
        if generation >= now {
            return Ok(false);
        }
        let start = self.start.as_ref().filter(|start| start.generation() <= generation);
        let earlier = self.history.state_up_to(generation).or(start);
        let (Some(earlier), true) = (earlier.cloned(), self.can_undo_everything()) else {
            return Err(invalid!(
                "generation {generation} is further back than this board remembers"
            ));
        };
        self.jump_to(&earlier).map(|()| true)
    }

    pub fn reset(&mut self) -> Result<()> {
        match self.start.clone() {
            Some(start) if start.generation() < self.board.generation() => self.jump_to(&start),
            _ => Ok(()),
        }
    }

    fn jump_to(&mut self, saved: &Saved) -> Result<()> {
        self.end_run();
        self.history.record(Change::state(&self.board)?);
        saved.restore(&mut self.board)
    }

    fn start_timeline(&mut self) -> Result<Timeline> {
        let is_first =
            self.start.as_ref().is_none_or(|start| self.board.generation() <= start.generation());
        self.start.take_if(|_| is_first);
        let start =
            if is_first { Some(Saved::of(&self.board)?) } else { Saved::copy_of(&self.board)? }
                .map(Arc::new);
        if is_first {
            self.start.clone_from(&start);
        }
        self.history.record(start.clone().map(Change::State));
        Ok(Timeline::new(self.board.generation(), start))
    }

    fn note_edit(&mut self) {
        self.has_unsaved_edits = true;
        self.end_run();
    }

    fn end_run(&mut self) {
        (self.timeline, self.replay_end, self.detector) = (None, 0, Detector::default());
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
