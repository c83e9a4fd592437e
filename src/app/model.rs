//! Everything that an action may change: the state that the panels read, the open dialog, and the
//! connection to the simulation thread.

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
    /// Whether to try the system's file dialog before asking for a typed path. Tests turn it off.
    pub has_file_dialog: bool,
    /// The action to carry out once the save in progress has succeeded, such as quitting.
    pub after_saving: Option<Action>,
    /// Set when another board opens. The page then takes any link out of its address.
    pub has_opened: bool,
    /// Whether the user has saved since the board was opened.
    pub has_saved: bool,
    /// The dialog in which the user typed the path that is now being opened or written. If that
    /// fails, the dialog opens again with the error, so that the user can correct the path.
    pub pending_path_form: Option<PathForm>,

    /// Set when an action needs the clipboard's text, which only the event loop can read. The event
    /// loop passes the text to this function, and applies the action that it returns.
    pub wants_clipboard: Option<fn(String) -> Action>,
    /// The fragment of a link that has just been made. The page takes it, and copies or opens the
    /// link.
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
            has_saved: false,
            has_opened: false,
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
