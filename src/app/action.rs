//! Everything that a key, a button, a menu or the pointer can ask for.

use std::path::PathBuf;

use egui::{Response, Ui};

use super::editor::Tool;
use super::inspection::InspectorTab;
use super::simulation::{Command, Export, PasteMode, SavedPart, SelectionEdit, Speed, UserEdit};
use super::view::{Cell, Tracking};
use crate::render::Theme;
use crate::render::flight::Viewpoint;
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
    /// An action that discards unsaved edits, after the user has agreed to lose them.
    Confirmed(Box<Action>),
}

#[derive(Clone, PartialEq)]
pub enum FileAction {
    NewBoard,
    OpenPath(PathBuf),
    /// Shows this folder in the library panel.
    Browse(PathBuf),
    OpenClipboard,
    OpenText(String),
    /// Hides the offers to recover unsaved work, until the next launch.
    PostponeRecovery,
    /// Saves the board to its own file. If it has none, or `as_new_file` is set, the user chooses a
    /// file first. `then` is an action to carry out once the save has succeeded, such as quitting.
    Save {
        as_new_file: bool,
        then: Option<Box<Action>>,
    },
    AskForExport,
    /// Asks whether to delete this file of one of the user's own parts.
    AskToDeletePart(PathBuf),
    DeletePart(PathBuf),
    Quit,

    /// Asks the user to choose a file, in the system's file dialog if there is one.
    Choose(FilePurpose),
    /// Asks the user to type a path, starting from this suggestion.
    AskForPath(FilePurpose, PathBuf),
    /// Uses a path that the user typed, but asks first if that would overwrite another file.
    UseTypedPath(FilePurpose, PathBuf),
    /// Opens or writes this file, without asking about overwriting it.
    UsePath(FilePurpose, PathBuf),
}

/// What the user is choosing a file or folder for.
#[derive(Clone, PartialEq)]
pub enum FilePurpose {
    Open,
    Save { part: SavedPart, then: Option<Box<Action>> },
    Export(Box<Export>),
    Graph,
    RuleFolder,
}

#[derive(Clone, PartialEq)]
pub enum EditAction {
    Cut,
    Copy,
    Paste,
    PasteText(String),
    /// Makes the cells of this file float, as a paste.
    PasteFile(PathBuf),
    PasteAs(PasteMode),
    NextPasteMode,
    /// Makes these cells follow the pointer until the user places them. The rule is the one that
    /// the cells were made for. The text is what was pasted, if that has a script.
    StartPaste(Cells, Option<Rule>, Option<String>),
    SelectAll,
    Select(Option<Rect>),
    /// The Escape key. It does the first that applies: stop long work, drop the floating paste,
    /// pause, dismiss the message, or deselect.
    Cancel,
    /// The Enter key. It puts down a floating paste or selection, or otherwise runs or pauses the
    /// board.
    Confirm,
    FillSelection,
    ShrinkSelection,
    /// Edits the floating paste if there is one, and otherwise the selection.
    Selection(SelectionEdit),
    /// Chooses the cell state that the pencil draws.
    DrawIn(u8),
    /// Makes the pencil draw in the state of the cell under the pointer.
    Pick,
    Use(Tool),
    AskForRule,
    AskForNotes,
    /// Asks for a name under which to keep the selection as a part.
    AskForPartName,
    AskForSizeAndEdge,
    AskForGenerationNumber,

    /// The left button went down on the board. `Drag` and `Release` follow.
    Press {
        at: Pixel,
        shift: bool,
    },
    Drag(Pixel),
    Release,
}

/// Actions for the speed of the run, and for the inspector panel.
#[derive(Clone, Copy, PartialEq)]
pub enum RunAction {
    AskForGeneration,
    Faster,
    Slower,
    SetSpeed(Speed),
    LongerSteps,
    ShorterSteps,
    SetStepSize(u64),
    TogglePauseWhenPeriodic,
    Identify,

    TestGpu,
    Census {
        settles_first: bool,
    },
    ShowTab(InspectorTab),
    ToggleNotes,
    ToggleRarestFirst,
    /// Selects one occurrence of an object that the census found, and moves the view to it. `entry`
    /// is the object's index in the census, and `example` is an index into that entry's examples.
    VisitExample {
        entry: usize,
        example: usize,
    },
    CloseInspection,
}

#[derive(Clone, PartialEq)]
pub enum ViewAction {
    /// Moves the view smoothly to this area.
    FlyTo(Rect),
    AskForCell,
    /// Puts this cell in the middle of the view.
    CentreOn(Cell),
    /// Puts the camera at a viewpoint whose zoom is in points.
    ShowViewpoint(Viewpoint),
    ZoomIn,
    ZoomOut,
    Zoom {
        pivot: Pixel,
        factor: f64,
    },
    /// Moves the view by this many arrow-key steps to the right and down.
    Pan(i8, i8),
    Drag(Pixel),
    /// The pointer is now over this pixel of the board, or has left the board.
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

/// The actions that the panels and dialogs have asked for in one frame.
#[derive(Default)]
pub struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: impl Into<Action>) {
        self.0.push(action.into());
    }

    /// Asks for `action` if `widget` was clicked, and returns whether it was.
    pub fn on_click(&mut self, widget: Response, action: impl Into<Action>) -> bool {
        self.0.extend(widget.clicked().then(|| action.into()));
        widget.clicked()
    }

    /// Shows a button that asks for `action` when clicked, and returns whether it was clicked.
    pub fn button(&mut self, ui: &mut Ui, label: &str, action: impl Into<Action>) -> bool {
        self.on_click(ui.button(label), action)
    }

    /// Shows a checkbox that asks for `toggle` when clicked.
    pub fn checkbox(
        &mut self,
        ui: &mut Ui,
        label: &str,
        mut is_on: bool,
        toggle: impl Into<Action>,
    ) {
        self.on_click(ui.checkbox(&mut is_on, label), toggle);
    }
}
