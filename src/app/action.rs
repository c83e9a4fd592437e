//! Everything that a key, a button, a menu or the pointer can ask for.

use std::path::PathBuf;

use egui::Ui;

use super::editor::Tool;
use super::inspection::InspectorTab;
use super::simulation::{
    Command, Export, PasteMode, SavedPart, SelectionEdit, Speed, StepSize, UserEdit,
};
use super::view::Tracking;
use crate::render::Theme;
use crate::render::view::Pixel;
use crate::{Cells, Rect, Rule};

#[derive(Clone, PartialEq)]
pub enum Action {
    File(FileAction),
    Edit(EditAction),
    Run(RunAction),
    View(ViewAction),
    /// A command that goes to the simulation thread as it is.
    Send(Command),
    /// An action that discards unsaved edits, which the user has agreed to lose.
    Confirmed(Box<Action>),
}

#[derive(Clone, PartialEq)]
pub enum FileAction {
    NewBoard,
    OpenPath(PathBuf),
    Browse(PathBuf),
    OpenClipboard,
    OpenText(String),
    /// Opens or deletes the unsaved work that an earlier window left.
    Recover,
    DeleteRecoverable,
    /// Saves the board in its own file, unless it has none or `as_new_file` is set. `then` is an action to
    /// carry out afterwards.
    Save {
        as_new_file: bool,
        then: Option<Box<Action>>,
    },
    AskForExport,
    Quit,

    /// Asks the user to choose a file.
    Choose(FilePurpose),
    AskForPath(FilePurpose, PathBuf),
    UseTypedPath(FilePurpose, PathBuf),
    UsePath(FilePurpose, PathBuf),
}

/// What a file is wanted for.
#[derive(Clone, PartialEq)]
pub enum FilePurpose {
    Open,
    Save { part: SavedPart, then: Option<Box<Action>> },
    Export(Export),
    Graph,
    RuleFolder,
}

#[derive(Clone, PartialEq)]
pub enum EditAction {
    Cut,
    Copy,
    Paste,
    PasteText(String),
    PasteAs(PasteMode),
    NextPasteMode,
    /// Makes cells follow the pointer until they are placed. The rule is the one they are for.
    StartPaste(Cells, Option<Rule>),
    SelectAll,
    Select(Option<Rect>),
    Cancel,
    /// Puts down whatever floats, or else runs or pauses.
    Confirm,
    FillSelection,
    ShrinkSelection,
    /// Edits the floating paste if there is one, and otherwise the selection.
    Selection(SelectionEdit),
    DrawIn(u8),
    /// Draws in the state of the cell under the pointer.
    Pick,
    Use(Tool),
    AskForRule,
    AskForNotes,
    AskForSizeAndEdge,

    Press {
        at: Pixel,
        shift: bool,
    },
    Drag(Pixel),
    Release,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RunAction {
    AskForGeneration,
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
    ShowTab(InspectorTab),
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

/// Implements `From` for `Action`, so that a panel can write `actions.push(ViewAction::Fit)`.
macro_rules! into_action {
    ($($kind:ty => $wrap:expr,)*) => {$(
        impl From<$kind> for Action {
            fn from(action: $kind) -> Self {
                $wrap(action)
            }
        }
    )*};
}

into_action! {
    FileAction => Self::File,
    EditAction => Self::Edit,
    RunAction => Self::Run,
    ViewAction => Self::View,
    Command => Self::Send,
    UserEdit => |edit| Self::Send(Command::Edit(edit)),
    SelectionEdit => |edit| Self::Edit(EditAction::Selection(edit)),
}

/// What a panel or a dialog has asked for in one frame.
#[derive(Default)]
pub struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: impl Into<Action>) {
        self.0.push(action.into());
    }

    /// Shows a button that asks for `action`, and says whether it was clicked.
    pub fn button(&mut self, ui: &mut Ui, label: &str, action: impl Into<Action>) -> bool {
        let is_clicked = ui.button(label).clicked();
        self.0.extend(is_clicked.then(|| action.into()));
        is_clicked
    }
}
