//! Everything that a key, a button, a menu or the pointer can ask for.

use std::path::PathBuf;

use egui::Ui;

use super::editor::Tool;
use super::inspection::Page;
use super::simulation::{Export, PasteMode, SavedPart, Speed, StepSize, Turn};
use super::view::Tracking;
use crate::board::setup::Setup;
use crate::pattern::rule_line::RuleLine;
use crate::render::Theme;
use crate::render::view::Pixel;
use crate::{Cells, Edge, Notes, Rect, Rule, Size};

#[derive(Clone, PartialEq)]
pub enum Action {
    File(FileAction),
    Edit(EditAction),
    Run(RunAction),
    View(ViewAction),
    /// An action that discards unsaved edits, which the user has agreed to lose.
    Confirmed(Box<Action>),
}

#[derive(Clone, PartialEq)]
pub enum FileAction {
    NewBoard,
    Soup {
        side: u32,
    },
    OpenPath(PathBuf),
    Browse(PathBuf),
    OpenClipboard,
    OpenText(String),
    Replace(Setup),
    /// By its place in the gallery.
    OpenShowpiece(usize),
    /// Opens or deletes the unsaved work that an earlier window left.
    Recover,
    DeleteRecoverable,
    /// Saves the board in its own file, unless it has none or `as_new_file` is set. `then` is an action to
    /// carry out afterwards.
    Save {
        as_new_file: bool,
        then: Option<Box<Action>>,
    },
    /// Makes a link to the board and the view.
    Share,
    AskForExport,
    StopFilming,
    Quit,

    /// Asks the user to choose a file.
    Choose(Purpose),
    AskForPath(Purpose, PathBuf),
    UseTypedPath(Purpose, PathBuf),
    UsePath(Purpose, PathBuf),
}

/// What a file is wanted for.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    Open,
    Save { part: SavedPart, then: Option<Box<Action>> },
    Export(Export),
    Graph,
    RuleFolder,
}

#[derive(Clone, PartialEq)]
pub enum EditAction {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    PasteText(String),
    PasteAs(PasteMode),
    NextPasteMode,
    /// Makes cells follow the pointer until they are placed. The rule is the one they are for.
    Stamp(Cells, Option<Rule>),
    SelectAll,
    Select(Option<Rect>),
    Cancel,
    /// Puts down whatever floats, or else runs or pauses.
    Confirm,
    EraseSelection,
    FillSelection,
    ClearBoard,
    EraseOutside,
    ShrinkSelection,
    /// Moves cells this far to the right and down.
    Nudge(i8, i8),
    /// `Nudge`, `Turn` and `Advance` act on the floating paste if there is one, and else on the selection.
    Turn(Turn),
    Advance,
    DrawIn(u8),
    /// Draws in the state of the cell under the pointer.
    Pick,
    Use(Tool),
    AskForRule,
    SetRule(RuleLine),
    AskForNotes,
    SetNotes(Notes),
    AskForGrid,
    SetGrid(Size, Edge),

    Press {
        at: Pixel,
        shift: bool,
    },
    Drag(Pixel),
    Release,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RunAction {
    RunOrPause,
    Step,
    StepBack,
    Reset,
    /// Makes the present generation the one that `Reset` goes back to.
    StartHere,
    AskForGeneration,
    GoTo(u64),
    Faster,
    Slower,
    SetSpeed(Speed),
    LongerSteps,
    ShorterSteps,
    SetStepSize(StepSize),
    TogglePauseWhenPeriodic,
    Identify,

    TestGpu,
    Census {
        settles_first: bool,
    },
    ShowPage(Page),
    ToggleNotes,
    ToggleRarestFirst,
    /// Selects one of the examples of an entry of the census, and flies to it.
    VisitExample {
        entry: usize,
        example: usize,
    },
    CloseInspection,
}

#[derive(Clone, PartialEq)]
pub enum ViewAction {
    FlyTo(Rect),
    ZoomIn,
    ZoomOut,
    Zoom {
        pivot: Pixel,
        factor: f64,
    },
    /// Moves the view by this many arrow-key steps to the right and down.
    Pan(i8, i8),
    Drag(Pixel),
    Hover(Option<Pixel>),
    Fit,
    FitBoard,
    ToggleTracking(Tracking),
    ToggleLibrary,
    ToggleGallery,
    ToggleGrid,
    ToggleGraph,
    ToggleLogScale,
    ToggleTheme,
    NextTheme,
    SetTheme(Theme),
    DismissMessage,
    Help,
}

impl From<FileAction> for Action {
    fn from(action: FileAction) -> Self {
        Self::File(action)
    }
}

impl From<EditAction> for Action {
    fn from(action: EditAction) -> Self {
        Self::Edit(action)
    }
}

impl From<RunAction> for Action {
    fn from(action: RunAction) -> Self {
        Self::Run(action)
    }
}

impl From<ViewAction> for Action {
    fn from(action: ViewAction) -> Self {
        Self::View(action)
    }
}

/// What a panel or a dialog has asked for in one frame.
#[derive(Default)]
pub struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: impl Into<Action>) {
        self.0.push(action.into());
    }

    /// Shows a button that asks for `action`, and says whether it was clicked.
    pub fn offer(&mut self, ui: &mut Ui, label: &str, action: impl Into<Action>) -> bool {
        let is_clicked = ui.button(label).clicked();
        self.0.extend(is_clicked.then(|| action.into()));
        is_clicked
    }
}
