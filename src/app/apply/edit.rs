//! Carries out the actions for drawing, selecting and pasting.

use crate::app::action::EditAction;
use crate::app::dialogs::{Dialog, GridFields, NotesForm, RuleField};
use crate::app::editor::ZoomedOutTooFar;
use crate::app::model::Model;
use crate::app::paste::Paste;
use crate::app::simulation::{Command, SelectionEdit, UserEdit, landing_places};
use crate::app::state::State;
use crate::board::setup::Soup;
use crate::platform::clock::Duration;
use crate::{Rect, Result};

/// A paste that is smaller than this on the screen is refused, because the user might not see it
/// land.
const MIN_PASTE_PIXELS: f64 = 3.0;
const AIMING_POLL_INTERVAL: Duration = Duration::from_millis(30);
const ZOOM_IN_TO_EDIT: &str = "Zoom in to edit: from here the change would be too small to see";

pub fn apply(model: &mut Model, action: EditAction) {
    if action == EditAction::Cancel && model.state.long_work.is_some() {
        return model.simulation.long_work.stop();
    }
    match apply_to_paste(model, &action) {
        Ok(true) => {}
        Ok(false) => apply_to_editor(model, action).into_iter().for_each(|it| model.send(it)),
        Err(error) => model.state.show_error(error),
    }
}

/// Applies `action` to the editor, and returns any command that the simulation must carry out.
fn apply_to_editor(model: &mut Model, action: EditAction) -> Option<Command> {
    let Model { state, dialog, wants_clipboard, .. } = model;
    let (board, camera) = (state.status.board_rect(), state.view.camera);
    match action {
        EditAction::Cut => return if_selected(state, Command::Copy { cut: true }),
        EditAction::Copy => return if_selected(state, Command::Copy { cut: false }),
        EditAction::Paste => *wants_clipboard = Some(|text| EditAction::PasteText(text).into()),
        EditAction::PasteText(text) => return Some(Command::ParsePaste(text, state.rule_finder())),
        EditAction::PasteFile(path) => return Some(Command::ReadPaste(path, state.rule_folders())),
        EditAction::Selection(edit) => return if_selected(state, Command::EditSelection(edit)),
        EditAction::FillSelection => {
            return if_selected(state, Command::EditSelection(SelectionEdit::Fill(Soup::random())));
        }
        EditAction::ShrinkSelection => return if_selected(state, Command::ShrinkSelection),
        EditAction::AskForRule => *dialog = Some(Dialog::Rule(RuleField::new(state))),
        EditAction::AskForNotes => {
            *dialog = Some(Dialog::Notes(NotesForm::new(&state.status.notes)))
        }
        EditAction::AskForPartName => match state.parts_folder.clone() {
            Some(folder) => *dialog = if_selected(state, Dialog::KeepPart(folder, String::new())),
            None => state.show_error("There is no folder for settings to keep parts in"),
        },
        EditAction::AskForSizeAndEdge => {
            *dialog = Some(Dialog::Grid(GridFields::new(state.status.size, state.status.edge)))
        }
        EditAction::AskForGenerationNumber => *dialog = Some(Dialog::Renumber("0".to_owned())),

        EditAction::Pick => return state.pointer_cell.map(Command::Pick),
        EditAction::Use(tool) => state.editor.tool = tool,
        EditAction::PasteAs(mode) => state.editor.paste_mode = mode,
        EditAction::NextPasteMode => {
            state.editor.paste_mode = state.editor.paste_mode.next();
            if state.editor.paste.is_none() {
                state.show_notice(format!("Paste mode: {:?}", state.editor.paste_mode));
            }
        }
        EditAction::StartPaste(cells, rule, scripted_text) => {
            let middle = camera.cell_at(camera.viewport.map(|length| length / 2.0));
            let pointer = state.pointer_cell.unwrap_or(middle);
            state.editor.paste =
                Some(Paste { cells, rule, scripted_text, pointer, nudge: (0, 0), snap: None });
            // Deselect, or a key that is meant for the paste could change the cells that were
            // copied.
            return select(state, None);
        }
        EditAction::SelectAll => return select(state, state.status.bounds.or(Some(board))),
        EditAction::Select(area) => return select(state, area),
        EditAction::Cancel if state.status.is_running => return Some(Command::Pause),
        EditAction::Cancel if state.message.is_some() => state.message = None,
        EditAction::Cancel => return select(state, None),
        EditAction::Confirm if state.status.is_selection_floating => {
            return select(state, state.editor.selection);
        }
        EditAction::Confirm => return Some(Command::RunOrPause),
        EditAction::DrawIn(chosen) if u32::from(chosen) < state.status.rule.states() => {
            state.editor.state = chosen
        }

        EditAction::Press { at, shift } => {
            state.view.fitted = None;
            match state.editor.press(camera.cell_at(at), shift, &camera, board) {
                Ok(command) => return command,
                Err(ZoomedOutTooFar) => state.show_notice(ZOOM_IN_TO_EDIT),
            }
        }
        EditAction::Drag(to) => return state.editor.drag_to(camera.cell_at(to), board),
        EditAction::Release => return state.editor.release(),
        EditAction::DrawIn(_) => {}
    }
    None
}

fn select(state: &mut State, area: Option<Rect>) -> Option<Command> {
    state.editor.selection = area;
    Some(Command::Select(area))
}

/// Returns `request` if there is a selection. Otherwise it tells the user how to make one.
fn if_selected<T>(state: &mut State, request: T) -> Option<T> {
    if state.editor.selection.is_none() {
        state.show_notice("Select something first: hold Shift and drag, or use the Select tool");
    }
    state.editor.selection.map(|_| request)
}

/// If there is a floating paste and `action` applies to pastes, carries it out and returns true.
fn apply_to_paste(model: &mut Model, action: &EditAction) -> Result<bool> {
    use EditAction::Selection;
    use SelectionEdit::{Advance, Erase, Move, Turn};
    let State { editor, status, view, .. } = &mut model.state;
    let Some(paste) = &mut editor.paste else { return Ok(false) };
    match *action {
        Selection(Move(dx, dy)) => paste.nudge = (paste.nudge.0 + dx, paste.nudge.1 + dy),
        Selection(Turn(turn)) => paste.turn(turn, status.rule)?,
        Selection(Advance) => paste.advance(status.rule, status.generation)?,
        Selection(Erase) | EditAction::Cancel => editor.paste = None,
        EditAction::Confirm => place_paste(model, false)?,
        EditAction::Press { at, shift } => {
            paste.pointer = view.camera.cell_at(at);
            update_aiming(model);
            place_paste(model, shift)?
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Lines the paste up with a stream of gliders, and keeps the lines for aiming up to date.
pub fn update_aiming(Model { state, context, .. }: &mut Model) {
    let State { aiming, editor, status, view, .. } = state;
    if let Some(paste) = &mut editor.paste {
        aiming.snap(paste, status.rule, view.camera.pixels_per_cell());
    }
    aiming.update(status, editor.paste.as_ref(), editor.paste_mode);
    if aiming.is_busy() {
        context.request_repaint_after(AIMING_POLL_INTERVAL);
    }
}

fn place_paste(model: &mut Model, keeps_floating: bool) -> Result<()> {
    let State { editor, status, view, .. } = &mut model.state;
    let Some(paste) = &editor.paste else { return Ok(()) };
    let (cells, area, mode) = (paste.cells_for_rule(status.rule)?, paste.area(), editor.paste_mode);
    let pixels = area.width.max(area.height) as f64 * view.camera.pixels_per_cell();
    if !view.camera.shows_single_cells() && pixels < MIN_PASTE_PIXELS {
        model.state.show_notice(ZOOM_IN_TO_EDIT);
        return Ok(());
    }
    // The simulation will refuse a paste that does not fit, or has a state that the rule lacks.
    // Keep such a paste floating, so that the user can try again.
    let suits_board = landing_places(area, status.size, status.edge).is_some()
        && cells.highest_state() < status.rule.states();
    editor.paste.take_if(|_| suits_board && !keeps_floating);
    model.send(Command::Edit(UserEdit::Paste { cells, area, mode }));
    Ok(())
}
