//! What the window and the simulation say to each other.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::clock::{Speed, StepSize};
use super::cycle_detector::Periodicity;
use super::edits::UserEdit;
use super::export::Export;
use super::populations::Populations;
use super::selection::SelectionEdit;
use crate::board::setup::{Setup, Soup};
use crate::pattern::RuleFinder;
use crate::render::script::Script;
use crate::render::view::{DensityMap, VisibleRegion};
use crate::{Cells, Census, Edge, Engine, Identity, Notes, Rect, Result, Rule, Size};

/// A board up to this size opens whole. A larger one opens on its pattern.
const MAX_SIDE_SHOWN_WHOLE: u32 = 256;
const VIEW_OF_EMPTY_BOARD: Rect = Rect { x: -50, y: -35, width: 100, height: 70 };

#[derive(Clone, PartialEq)]
pub enum Command {
    Open {
        setup: Setup,
        run: bool,
    },
    OpenText(String, RuleFinder),
    /// Keeps a copy of unsaved work in a folder within this one from now on. `None` deletes the copy.
    KeepRecoveryCopy(Option<PathBuf>),
    /// Opens the copy that another window left in this folder.
    Recover(PathBuf),
    Save(PathBuf, SavedPart),
    Share,
    ExportGraph(PathBuf),
    Export(PathBuf, Export),
    StopFilming,

    /// More cells of a stroke, and the state to draw in.
    Draw(Vec<(i64, i64)>, u8),
    EndStroke,
    /// Asks for a cell's state.
    Pick((i64, i64)),
    Edit(UserEdit),
    /// Puts down any floating selection, and selects this area instead.
    Select(Option<Rect>),
    ShrinkSelection,
    EditSelection(SelectionEdit),
    Copy {
        cut: bool,
    },
    /// Reads pasted text.
    ParsePaste(String, RuleFinder),
    SetNotes(Notes),
    Undo,
    Redo,

    RunOrPause,
    Pause,
    SetPace(Speed, StepSize),
    Step,
    StepBack,
    GoTo(u64),
    Reset,
    StartHere,

    PauseWhenPeriodic(bool),
    /// Identifies the selection alone on the open board, or else the whole board.
    Identify,

    /// Pauses, and counts the objects once they have settled or after this many generations.
    Census(u64),
    StopInspecting,
    SetView(ViewRequest),
}

#[derive(Clone, Copy, PartialEq)]
pub enum SavedPart {
    /// The pattern that a reset would go back to.
    Start,
    Present,
    Selection,
}

/// What the window wants drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ViewRequest {
    pub region: Option<VisibleRegion>,
    pub wants_heat: bool,
    /// Whether the view will move to wherever the cells are.
    pub follows: bool,
    /// The cell whose state the status is to have.
    pub pointer: Option<(i64, i64)>,
}

pub enum Event {
    Opened,
    Saved(PathBuf),
    Picked(u8),
    Copied(String),
    /// The board's part of a link.
    Shared(String, Option<Soup>),
    /// The cells of pasted text, and the rule that the text names.
    Parsed(Cells, Option<Rule>),
    Identified(Result<Box<Identity>>),
    /// The census has run for this many generations so far.
    Counting(u64),
    Counted(Result<Census>),
    Notice(String),
    /// A message that stays until it is dismissed.
    Failed(String),
    /// A file could not be opened or written.
    FileFailed(String),
}

/// The latest status and the unread events, which the simulation thread leaves for the window.
#[derive(Default)]
pub struct Mailbox {
    pub status: Option<Status>,
    pub events: Vec<Event>,
}

#[derive(Clone)]
pub struct Status {
    pub name: String,
    /// The file that the board was opened from, or last saved to.
    pub file: Option<PathBuf>,
    pub notes: Arc<Notes>,
    pub script: Arc<Script>,
    pub size: Size,
    pub edge: Edge,
    pub rule: Rule,
    /// The engine that holds the board now.
    pub engine: Engine,

    /// The generation, population and bounds are read together. They may lag behind the picture.
    pub generation: u64,
    pub population: u64,
    pub bounds: Option<Rect>,
    pub state_under_pointer: Option<u8>,
    pub populations: Populations,
    pub density_map: Option<DensityMap>,

    pub is_running: bool,
    pub is_filming: bool,
    pub target: Option<u64>,
    /// The generation that a reset would go back to.
    pub start: Option<u64>,
    /// Whether the board has been edited since that generation.
    pub has_later_edits: bool,
    /// Whether it has been taken back to before some of its edits.
    pub has_rewound_edits: bool,
    /// The generations that have been run, and can be gone to.
    pub timeline: Option<RangeInclusive<u64>>,
    pub generations_per_second: f64,
    pub cell_updates_per_second: f64,
    pub periodicity: Periodicity,

    pub selection: Option<Rect>,
    pub is_selection_floating: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Whether the board is small enough for clearing or resetting it to be undone.
    pub can_undo_everything: bool,
    pub has_unsaved_edits: bool,
    pub commands_done: u64,
}

impl Status {
    /// What to show of a board that has just been opened.
    pub fn opening_view(&self) -> Rect {
        let board = self.size.rect();
        let is_small = board.width.max(board.height) <= MAX_SIDE_SHOWN_WHOLE;
        if is_small { board } else { self.bounds.unwrap_or(VIEW_OF_EMPTY_BOARD) }
    }
}
