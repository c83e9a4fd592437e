//! The state that the panels and dialogs read in order to draw themselves.

use std::path::PathBuf;
use std::sync::Arc;

use super::action::{Action, EditAction, FileAction, FilePurpose, RunAction, ViewAction};
use super::aiming::Aiming;
use super::editor::{Editor, Tool};
use super::inspection::{Inspection, InspectorTab};
use super::settings::Settings;
use super::simulation::{
    AbandonedCopy, Command, SavedPart, SelectionEdit, Speed, Status, WorkProgress,
};
use super::view::{Cell, View};
use crate::Engine;
use crate::backend::gpu::Gpu;
use crate::pattern::RuleFinder;
use crate::platform::clock::{Duration, Instant};
use crate::render::Theme;
use crate::render::palette::{Colour, Palette};
use crate::render::script::ColourTarget;

const NOTICE_DURATION: Duration = Duration::from_secs(4);

pub struct Message {
    pub text: String,
    /// When the message disappears. An error has `None`, and stays until it is dismissed.
    pub expiry: Option<Instant>,
}

/// The colours and grid that are in use. A pattern's script sets them, and the user can then change
/// them.
#[derive(Default)]
pub struct Appearance {
    pub theme: Theme,
    pub colours: Vec<(ColourTarget, Colour)>,
    pub has_grid: bool,
}

/// Where the window is running.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the page has the others"))]
pub enum Host {
    Desktop,
    Page,
    /// A small `<gpulife-view>` element, embedded in someone else's page.
    Viewer,
}

pub struct State {
    pub host: Host,
    pub engine: Engine,
    /// Finds rule files in the places that the command line gave.
    pub rules: RuleFinder,
    /// The latest status from the simulation thread.
    pub status: Status,
    pub speed: Speed,
    pub step_size: u64,
    pub settings: Settings,
    pub appearance: Appearance,
    pub view: View,
    pub editor: Editor,
    pub aiming: Aiming,
    pub pointer_cell: Option<Cell>,
    pub message: Option<Message>,
    /// The command that is keeping the simulation thread busy, once it has taken a noticeable time.
    pub long_work: Option<WorkProgress>,
    pub inspection: Inspection,
    pub shows_library: bool,
    pub shows_gallery: bool,
    /// The device that draws the window.
    pub gpu: Arc<Gpu>,
    /// The unsaved work that earlier windows left, the newest first.
    pub recoverable: Vec<AbandonedCopy>,
    /// Where the user's own parts are kept. `None` if the window has no folder for its settings.
    pub parts_folder: Option<PathBuf>,
    /// How many times the window has written or deleted a pattern file. The library lists its folder
    /// again when this changes.
    pub file_changes: u64,
}

impl State {
    pub fn new(gpu: Arc<Gpu>, engine: Engine, status: Status, mut settings: Settings) -> Self {
        status.file.iter().for_each(|file| settings.note_file(file));
        Self {
            host: Host::Desktop,
            engine,
            rules: RuleFinder::default(),
            view: View::of(status.opening_view()),
            status,
            speed: Speed::default(),
            step_size: 1,
            settings,
            appearance: Appearance::default(),
            editor: Editor::default(),
            aiming: Aiming::default(),
            pointer_cell: None,
            message: None,
            long_work: None,
            inspection: Inspection::default(),
            shows_library: false,
            shows_gallery: false,
            gpu,
            recoverable: Vec::new(),
            parts_folder: None,
            file_changes: 0,
        }
    }

    /// The tool to select when a board has just opened. Boards from the gallery are for looking at,
    /// so a drag pans them rather than drawing on them.
    pub fn initial_tool(&self) -> Tool {
        if self.shows_gallery { Tool::Pan } else { Tool::Draw }
    }

    pub fn palette(&self) -> Palette {
        self.appearance
            .theme
            .palette()
            .for_rule(self.status.rule)
            .with_colours(&self.appearance.colours)
    }

    /// Whether the menu item or button for `action` is enabled.
    pub fn is_available(&self, action: &Action) -> bool {
        use EditAction::{AskForPartName, Copy, Cut, FillSelection, Selection, ShrinkSelection};
        let has_selection = self.editor.selection.is_some();
        match action {
            Action::Send(Command::Undo) => self.status.can_undo,
            Action::Send(Command::Redo) => self.status.can_redo,
            Action::Edit(Selection(SelectionEdit::Turn(_) | SelectionEdit::Advance)) => {
                has_selection || self.editor.paste.is_some()
            }
            Action::Edit(
                Cut | Copy | AskForPartName | Selection(_) | FillSelection | ShrinkSelection,
            ) => has_selection,
            Action::File(FileAction::Choose(FilePurpose::Save { part, .. })) => {
                has_selection || *part != SavedPart::Selection
            }
            Action::Send(Command::StepBack) => self.status.generation > 0,
            Action::Send(Command::Reset | Command::StartHere) => self.status.start.is_some(),
            _ => true,
        }
    }

    /// Whether the menu item or button for `action` is highlighted, because its option is on or its
    /// tool is selected.
    pub fn is_switched_on(&self, action: &Action) -> bool {
        match *action {
            Action::Edit(EditAction::Use(tool)) => self.editor.tool == tool,
            Action::View(ViewAction::ToggleTracking(how)) => self.view.tracking == Some(how),
            Action::View(ViewAction::ToggleLibrary) => self.shows_library,
            Action::View(ViewAction::ToggleGallery) => self.shows_gallery,
            Action::View(ViewAction::ToggleGraph) => self.settings.shows_graph,
            Action::View(ViewAction::ToggleGrid) => self.appearance.has_grid,
            Action::Run(RunAction::ToggleNotes) => self.inspection.tab == Some(InspectorTab::Notes),
            _ => false,
        }
    }

    /// Finds rules in the folders that the command line and the settings name.
    pub fn rule_folders(&self) -> RuleFinder {
        self.settings.finder(&self.rules)
    }

    /// Finds rules by name. Besides the usual folders, it knows the board's own rule, and looks in
    /// the folder of the board's file.
    pub fn rule_finder(&self) -> RuleFinder {
        let finder = self.rule_folders().with_rule_file_of(self.status.rule);
        self.status.file.as_ref().map_or(finder.clone(), |file| finder.with_folder_of(file))
    }

    /// Shows a message that disappears after a few seconds.
    pub fn show_notice(&mut self, text: impl ToString) {
        self.message = Some(Message {
            text: text.to_string(),
            expiry: Some(Instant::now() + NOTICE_DURATION),
        });
    }

    /// Shows a message that stays until the user dismisses it.
    pub fn show_error(&mut self, error: impl ToString) {
        self.message = Some(Message { text: error.to_string(), expiry: None });
    }
}
