//! The messages between the window and the simulation thread: `Command`s go to the thread, and
//! `Event`s and a `Status` come back.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::clock::Speed;
use super::cycle_detector::Periodicity;
use super::edits::UserEdit;
use super::export::Export;
use super::recovery::AbandonedCopy;
use super::selection::SelectionEdit;
use crate::app::link::Link;
use crate::board::setup::Setup;
use crate::pattern::RuleFinder;
use crate::render::populations::Populations;
use crate::render::script::Script;
use crate::render::view::{DensityMap, VisibleRegion};
use crate::{Cells, Census, Edge, Engine, Identity, Notes, Rect, Result, Rule, Size};

/// A board of up to this many cells a side opens with all of it in view. A larger board opens with
/// the view fitted to its live cells.
const MAX_SIDE_SHOWN_WHOLE: u64 = 256;
const VIEW_OF_EMPTY_BOARD: Rect = Rect { x: -50, y: -35, width: 100, height: 70 };

#[derive(Clone, PartialEq)]
pub enum Command {
    Open {
        setup: Setup,
        run: bool,
    },
    /// Opens the clipboard's text as a new document.
    OpenText(String, RuleFinder),
    /// From now on, keep a recovery copy of unsaved work in a subfolder of this folder. The answer
    /// is `Event::Recoverable`. `None` deletes the copy, and stops making them.
    KeepRecoveryCopy(Option<PathBuf>),
    /// Opens the recovery copy that an earlier window left in this folder.
    Recover(PathBuf),
    /// Deletes that copy instead.
    DeleteRecoveryCopy(PathBuf),
    Save(PathBuf, SavedPart),
    /// Saves the selection to this file, as one of the user's own parts. The answer is `Event::PartKept`.
    KeepPart(PathBuf),
    /// Asks for the board's part of a link. The answer is `Event::Shared`.
    Share,
    /// Saves the graph as a plot if the name ends in `.svg`, and otherwise as CSV.
    ExportGraph {
        path: PathBuf,
        is_log_scale: bool,
    },
    Export(PathBuf, Box<Export>),
    StopFilming,

    /// Adds these cells to the present pencil stroke, in this state.
    Draw(Vec<(i64, i64)>, u8),
    EndStroke,
    /// Asks for a cell's state, for the eyedropper. The answer is `Event::Picked`.
    Pick((i64, i64)),
    Edit(UserEdit),
    /// Puts down any floating selection, and selects this area instead.
    Select(Option<Rect>),
    ShrinkSelection,
    EditSelection(SelectionEdit),
    Copy {
        cut: bool,
    },
    /// Parses the clipboard's text for a paste. The answer is `Event::Parsed`.
    ParsePaste(String, RuleFinder),
    /// Reads a file for a paste, with the same answer.
    ReadPaste(PathBuf, RuleFinder),
    SetNotes(Notes),
    /// Starts the soup again under a rule that is chosen at random, and runs it.
    TryRule(RuleChoice),
    Undo,
    Redo,
    /// Goes to the change that the user made before or after the present one, in order of time.
    VisitChange {
        is_later: bool,
    },

    RunOrPause,
    Pause,
    /// Sets the speed, and the number of generations in a step.
    SetPace(Speed, u64),
    Step,
    StepBack,
    GoTo(u64),
    Reset,
    /// Makes the present generation the one that `Reset` goes back to.
    StartHere,

    PauseWhenPeriodic(bool),
    /// From now on, no board runs as it opens. This is for a user who asks for reduced motion.
    #[cfg_attr(
        not(target_family = "wasm"),
        allow(dead_code, reason = "only a browser asks for reduced motion")
    )]
    OpenBoardsPaused,
    /// Works out what kind of pattern the selection is, as if it were alone on the unbounded board. With
    /// no selection, it identifies the whole board.
    Identify,

    /// Pauses, and counts the board's objects once they have settled or after this many
    /// generations.
    Census(u64),
    /// Cancels any `Identify` or `Census` that is still running.
    StopInspecting,
    SetView(ViewRequest),
}

impl Command {
    /// Whether this command may leave the document with a new unsaved edit.
    pub fn is_edit(&self) -> bool {
        use Command::{Copy, Draw, Edit, EditSelection, EndStroke, SetNotes, TryRule};
        matches!(
            self,
            Draw(..)
                | EndStroke
                | Edit(_)
                | EditSelection(_)
                | SetNotes(_)
                | TryRule(_)
                | Copy { cut: true }
        )
    }

    /// Whether this command needs the board at its place, and so must wait for any replay to end.
    pub fn needs_board(&self) -> bool {
        use Command::*;
        let replaces_board = matches!(self, Open { .. } | OpenText(..) | Recover(_));
        let moves_board =
            matches!(self, Undo | Redo | VisitChange { .. } | Step | StepBack | GoTo(_));
        let ignores_board = matches!(
            self,
            KeepRecoveryCopy(_)
                | DeleteRecoveryCopy(_)
                | SetPace(..)
                | PauseWhenPeriodic(_)
                | SetView(_)
        );
        !(replaces_board || moves_board || ignores_board)
    }
}

/// How `Command::TryRule` chooses its rule.
#[derive(Clone, Copy, PartialEq)]
pub enum RuleChoice {
    /// Any rule of the present rule's kind.
    Random,
    /// The present rule, with one small change.
    Mutation,
}

/// What Save writes to the file.
#[derive(Clone, Copy, PartialEq)]
pub enum SavedPart {
    /// The pattern that a reset would go back to.
    Start,
    Present,
    Selection,
}

/// What the window needs from the simulation thread in order to draw its view.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ViewRequest {
    /// The cells in view, or `None` if no part of the board is.
    pub region: Option<VisibleRegion>,
    /// Whether the theme shows cells' age and trails.
    pub wants_heat: bool,
    /// Whether the view is following the live cells, and so will move to wherever they are next.
    pub follows: bool,
    /// Whether the population graph is shown.
    pub wants_graph: bool,
    /// Whether something floats, so that the window needs the board's cells in order to aim it.
    pub wants_cells: bool,
    /// The cell under the pointer. The status will report its state.
    pub pointer: Option<(i64, i64)>,
}

pub enum Event {
    Opened,
    Saved(PathBuf),
    /// The selection has been kept as a part with this name.
    PartKept(String),
    Picked(u8),
    Copied(String),
    /// A link to the board, to which the window adds its view and speed.
    Shared(Box<Link>),
    /// The copies of unsaved work that can now be recovered, the newest first.
    Recoverable(Vec<AbandonedCopy>),
    /// The cells of a paste, the rule that they are for, and any pasted text that has a script.
    Parsed(Cells, Option<Rule>, Option<String>),
    Identified(Result<Box<Identity>>),
    /// The census has run for this many generations so far.
    Counting(u64),
    Counted(Result<Census>),
    Notice(String),
    /// A message that stays until it is dismissed.
    Failed(String),
    /// A file could not be opened or written. If the user typed its path, the dialog opens again.
    FileFailed(String),
}

/// The latest status and the unread events, which the simulation thread leaves for the window.
#[derive(Default)]
pub struct Mailbox {
    pub status: Option<Status>,
    pub events: Vec<Event>,
}

/// A snapshot of the document and the run, which the window's panels display.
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

    /// The generation, population and bounds are all measured at one moment. While the board runs,
    /// that moment may be earlier than the one in `density_map`.
    pub generation: u64,
    pub population: u128,
    pub bounds: Option<Rect>,
    /// All the cells, if the view request wants them and they are few.
    pub cells: Option<Arc<Cells>>,
    pub state_under_pointer: Option<u8>,
    pub populations: Populations,
    pub density_map: Option<DensityMap>,

    pub is_running: bool,
    pub is_filming: bool,
    /// The generation that the board is jumping to, after Step or Go to generation.
    pub target: Option<u64>,
    /// Whether the board is replaying its record on the way to `target`.
    pub is_replaying: bool,
    /// Whether that replay has gone on for long enough to be noticed.
    pub is_in_long_replay: bool,
    /// The generation that a reset would go back to.
    pub start: Option<u64>,
    /// Whether the board has been edited since the generation in `start`.
    pub has_later_edits: bool,
    /// Whether the board has gone back in time to before some of its edits.
    pub has_rewound_edits: bool,
    /// The range of the timeline slider: the generations that have been run and can be revisited.
    pub timeline: Option<RangeInclusive<u64>>,
    pub generations_per_second: f64,
    pub cell_updates_per_second: f64,
    pub periodicity: Periodicity,

    pub selection: Option<Rect>,
    pub is_selection_floating: bool,
    /// The cells of a floating selection, if they are few.
    pub floating_cells: Option<Cells>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub has_unsaved_edits: bool,
    /// How many commands the thread had carried out when it made this status.
    pub commands_done: u64,
}

impl Status {
    /// Every position at which the board can have a cell.
    pub fn board_rect(&self) -> Rect {
        self.size.rect_with(self.edge)
    }

    /// The area to fit into the view when the board has just been opened.
    pub fn opening_view(&self) -> Rect {
        let board = self.board_rect();
        let is_small = board.width.max(board.height) <= MAX_SIDE_SHOWN_WHOLE;
        if is_small { board } else { self.bounds.unwrap_or(VIEW_OF_EMPTY_BOARD) }
    }
}
