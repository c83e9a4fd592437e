//! The modal dialogs. At most one is open. Each holds the text that the user has typed so far, and
//! turns it into an action when the user confirms.

mod export;
mod gpu_report;
mod grid_fields;
mod help;
mod new_board;
mod notes;
mod part;
mod path;
mod widgets;

use std::path::{Path, PathBuf};

use egui::{Align2, Area, Frame, Id, Modal, Ui};
use itertools::Itertools;

use super::action::{Action, Actions, FileAction, FilePurpose, ViewAction};
use super::gpu_test::GpuTest;
use super::simulation::{Command, Status, UserEdit};
use super::state::State;
use super::view::Cell;
use crate::Rect;
use crate::board::setup::Setup;
use crate::platform::{numbers, wording};
pub use export::ExportForm;
pub use grid_fields::{GridFields, UNBOUNDED};
pub use new_board::NewBoard;
pub use notes::NotesForm;
pub use path::{PathForm, typed_path};
pub use widgets::{RuleField, select_whole_text};
use widgets::{choices, confirm_or_cancel, form, heading_and_field, rule_menu};

pub enum Dialog {
    NewBoard(NewBoard),
    Rule(RuleField),
    Grid(GridFields),
    Export(Box<ExportForm>),
    Notes(NotesForm),
    /// Asks for the name of a new part in this folder.
    KeepPart(PathBuf, String),
    DeletePart(PathBuf),
    GoTo(String),
    /// Asks for a new number for the present generation.
    Renumber(String),
    GoToCell(String),
    Path(PathForm),
    /// Asks whether to replace the file that already exists at a typed path.
    Replace(PathBuf, FilePurpose),
    /// Asks whether to save before this action, which would discard unsaved edits.
    Unsaved(Action),
    /// Asks whether to save the starting pattern or the present generation, once the board has run.
    /// It holds the action for each choice, in that order.
    StartOrPresent(Box<[Action; 2]>),
    GpuReport(GpuTest),
    Help,
}

impl Dialog {
    /// Shows the dialog, and returns whether it should close.
    pub fn show(&mut self, context: &egui::Context, state: &State, actions: &mut Actions) -> bool {
        if let Self::Export(form) = self
            && form.is_banner()
        {
            let banner = Area::new(Id::unique("flight")).anchor(Align2::CENTER_TOP, [0.0, 48.0]);
            banner.show(context, |ui| {
                let contents =
                    |ui: &mut Ui| ui.horizontal_wrapped(|ui| form.show_banner(ui, state, actions));
                Frame::popup(ui.style()).inner_margin(8).show(ui, contents)
            });
            return false;
        }
        let modal = Modal::new(Id::unique(std::mem::discriminant(self)))
            .frame(Frame::window(&context.global_style()))
            .show(context, |ui| self.show_contents(ui, state, actions));
        modal.inner || modal.should_close()
    }

    /// Whether the dialog keeps the mouse and the keys from the board.
    pub fn is_modal(&self) -> bool {
        !matches!(self, Self::Export(form) if form.is_banner())
    }

    fn show_contents(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) -> bool {
        ui.set_max_width((ui.ctx().content_rect().width() - 40.0).min(380.0));
        match self {
            Self::NewBoard(form) => {
                let setup = form.show(ui, &state.engine);
                let open = |setup: Setup| Command::Open { run: setup.soup.is_some(), setup };
                confirm_or_cancel(ui, "Create", setup.map(open), actions)
            }
            Self::Rule(field) => {
                heading_and_field(ui, "Change the rule", &mut field.text);
                rule_menu(ui, &mut field.text);
                confirm_or_cancel(ui, "Change", field.line().map(UserEdit::Rule), actions)
            }
            Self::Grid(fields) => {
                form(ui, "Change the board", &mut |ui| fields.show(ui));
                ui.weak("The cells stay where they are, or are centred if they must be.");
                let action = fields.entered().map(|(size, edge)| UserEdit::Grid(size, edge));
                confirm_or_cancel(ui, "Change", action, actions)
            }
            Self::Export(form) => {
                let action = form
                    .show(ui, state, actions)
                    .map(|it| FilePurpose::Export(it.into()))
                    .map(FileAction::Choose);
                confirm_or_cancel(ui, "Export", action, actions)
            }
            Self::Notes(form) => {
                let action = Ok::<_, &str>(Command::SetNotes(form.show(ui)));
                confirm_or_cancel(ui, "Keep", action, actions)
            }
            Self::KeepPart(folder, name) => part::show_keep(ui, folder, name, actions),
            Self::DeletePart(path) => part::show_delete(ui, path, actions),
            Self::GoTo(text) => {
                heading_and_field(ui, "Go to generation", text);
                let generation = parse_generation(text, state.status.generation)
                    .ok_or("A generation such as 1000 or 1e6, or +100 or -100 from here");
                confirm_or_cancel(ui, "Go", generation.map(Command::GoTo), actions)
            }
            Self::Renumber(text) => {
                heading_and_field(ui, "Set the generation's number", text);
                ui.weak(
                    "The cells stay as they are, and become the start that Reset goes back to.",
                );
                let generation = parse_generation(text, state.status.generation)
                    .ok_or("A generation such as 0 or 1e6, or +100 or -100 from here");
                confirm_or_cancel(ui, "Set", generation.map(UserEdit::Generation), actions)
            }
            Self::GoToCell(text) => {
                heading_and_field(ui, "Go to x, y", text);
                let cell = parse_cell(text, state.status.board_rect());
                confirm_or_cancel(ui, "Go", cell.map(ViewAction::CentreOn), actions)
            }
            Self::Path(form) => form.show(ui, actions),
            Self::Replace(path, purpose) => show_replace(ui, path, purpose, actions),
            Self::Unsaved(action) => show_unsaved(ui, action, actions),
            Self::StartOrPresent(both) => show_start_or_present(ui, &state.status, both, actions),
            Self::GpuReport(test) => gpu_report::show(ui, test),
            Self::Help => help::show(ui, state.host),
        }
    }
}

fn show_replace(ui: &mut Ui, path: &Path, purpose: &FilePurpose, actions: &mut Actions) -> bool {
    ui.heading("Replace the file?");
    ui.label(format!("{} already exists.", wording::file(path)));
    let [replace, go_back] = [FileAction::UsePath, FileAction::AskForPath]
        .map(|action| Some(action(purpose.clone(), path.to_owned()).into()));
    choices(ui, &[("Replace", replace), ("Cancel", go_back)], actions)
}

fn show_unsaved(ui: &mut Ui, action: &Action, actions: &mut Actions) -> bool {
    ui.heading("Save your drawing?");
    ui.label("The board has edits that are not saved.");
    let save = FileAction::Save { as_new_file: false, then: Some(action.clone().into()) };
    let discard = Action::Confirmed(action.clone().into());
    choices(
        ui,
        &[("Save…", Some(save.into())), ("Discard", Some(discard)), ("Cancel", None)],
        actions,
    )
}

fn show_start_or_present(
    ui: &mut Ui,
    status: &Status,
    [start, present]: &[Action; 2],
    actions: &mut Actions,
) -> bool {
    let [first, now] =
        [status.start.unwrap_or(status.generation), status.generation].map(numbers::count);
    ui.heading("Which generation?");
    ui.label(format!("The pattern started at generation {first}, and has run to {now}."));
    let mut both =
        [("Save the start", Some(start.clone())), ("Save the present", Some(present.clone()))];
    if status.has_rewound_edits {
        let warning = "Neither has the edits at later generations. Go forward to save those.";
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    } else if status.has_later_edits {
        ui.label("Only the present has your latest edits.");
        both.reverse();
    }
    let [likelier, other] = both;
    choices(ui, &[likelier, other, ("Cancel", None)], actions)
}

/// Parses a generation such as `1e6`, or one relative to the `current` generation such as `+100`.
fn parse_generation(text: &str, current: u64) -> Option<u64> {
    let (text, count) = (text.trim(), |text| numbers::parse_count(text).ok());
    match (text.strip_prefix('+'), text.strip_prefix('-')) {
        (Some(ahead), _) => current.checked_add(count(ahead)?),
        (_, Some(back)) => current.checked_sub(count(back)?),
        _ => count(text),
    }
}

/// Parses a cell of the `board`, such as `100, -20` or `(1e6 0)`.
fn parse_cell(text: &str, board: Rect) -> Result<Cell, String> {
    let coordinate = |word: &str| match word.strip_prefix('-') {
        Some(digits) => 0i64.checked_sub_unsigned(numbers::parse_count(digits).ok()?),
        None => numbers::parse_count(word).ok()?.try_into().ok(),
    };
    let words = text.split([',', ' ', '(', ')']).filter(|word| !word.is_empty());
    let Some((Some(x), Some(y))) = words.map(coordinate).collect_tuple() else {
        return Err("Two numbers, such as 100, -20".to_owned());
    };
    let (columns, rows) = (board.x..=board.right() - 1, board.y..=board.bottom() - 1);
    if columns.contains(&x) && rows.contains(&y) {
        return Ok((x, y));
    }
    Err(format!(
        "The board goes from {}, {} to {}, {}",
        board.x,
        board.y,
        columns.end(),
        rows.end()
    ))
}
