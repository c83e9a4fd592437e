//! The window's state, with all else that an action may change.

use super::action::Action;
use super::dialogs::{Dialog, PathForm};
use super::file_chooser::FileChooser;
use super::simulation::{Command, Simulation};
use super::state::State;

pub struct Model {
    pub context: egui::Context,
    pub state: State,
    pub simulation: Simulation,
    pub dialog: Option<Dialog>,
    pub file_chooser: Option<FileChooser>,
    /// Whether to try the desktop's file dialog before asking for a typed path.
    pub has_file_dialog: bool,
    pub after_saving: Option<Action>,
    /// The dialog for the typed path that is being tried. It comes back if that fails.
    pub pending_path_form: Option<PathForm>,

    /// Asks the owner of the native window to read the clipboard, and make an action of its text.
    pub wants_clipboard: Option<fn(String) -> Action>,
    /// The fragment of a link, for the page to hand out.
    pub link: Option<String>,
    pub is_closing: bool,
}

impl Model {
    pub fn new(context: egui::Context, state: State, simulation: Simulation) -> Self {
        Self {
            context,
            state,
            simulation,
            dialog: None,
            file_chooser: None,
            has_file_dialog: true,
            after_saving: None,
            pending_path_form: None,
            wants_clipboard: None,
            link: None,
            is_closing: false,
        }
    }

    pub fn send(&mut self, command: Command) {
        self.simulation.send(command);
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.state.status.has_unsaved_edits
            || self.simulation.has_unprocessed_edits(&self.state.status)
    }
}
