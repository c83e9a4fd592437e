//! Drawing, selecting and pasting.

use crate::app::action::EditAction;
use crate::app::dialogs::Dialog;
use crate::app::editor::TooFarOut;
use crate::app::model::Model;
use crate::app::simulation::{self, Command, SelectionEdit, UserEdit};
use crate::app::state::State;
use crate::board::setup::Soup;
use crate::{Rect, Result};

pub fn apply(model: &mut Model, action: EditAction) {
    match action {
        EditAction::Paste => {
            model.wants_clipboard = Some(|text| EditAction::PasteText(text).into())
        }
        EditAction::AskForRule => model.dialog = Some(Dialog::rule(&model.state)),
        EditAction::AskForGrid => model.dialog = Some(Dialog::grid(&model.state)),
        _ => command(&mut model.state, action).into_iter().for_each(|it| model.send(it)),
    }
}

/// Applies `action` to the editor, and returns any command that the simulation must carry out.
fn command(state: &mut State, action: EditAction) -> Option<Command> {
    let (board, camera) = (state.status.size.rect(), state.view.camera);
    let grid = (state.status.size, state.status.edge);
    let edit = |edit| Some(Command::Edit(edit));
    match action {
        EditAction::Undo => return Some(Command::Undo),
        EditAction::Redo => return Some(Command::Redo),
        EditAction::Cut => return if_selected(state, Command::Copy { cut: true }),
        EditAction::Copy => return if_selected(state, Command::Copy { cut: false }),
        EditAction::PasteText(text) => return Some(Command::Parse(text, state.rule_finder())),
        EditAction::EraseSelection => return edit_selection(state, SelectionEdit::Erase),
        EditAction::FillSelection => {
            return edit_selection(state, SelectionEdit::Fill(Soup::random()));
        }
        EditAction::EraseOutside => return edit_selection(state, SelectionEdit::EraseOutside),
        EditAction::ShrinkSelection => return if_selected(state, Command::ShrinkSelection),
        EditAction::Nudge(dx, dy) => {
            return edit_selection(state, SelectionEdit::Move(dx.into(), dy.into()));
        }
        EditAction::Turn(turn) if state.editor.floating.is_none() => {
            return edit_selection(state, SelectionEdit::Turn(turn));
        }
        EditAction::Advance if state.editor.floating.is_none() => {
            return edit_selection(state, SelectionEdit::Advance);
        }
        EditAction::ClearBoard => return edit(UserEdit::Clear),
        EditAction::SetGrid(size, edge) => return edit(UserEdit::Grid(size, edge)),
        EditAction::SetRule(rule) => return edit(UserEdit::Rule(rule)),

        EditAction::Use(tool) => state.editor.tool = tool,
        EditAction::PasteAs(mode) => state.editor.paste_mode = mode,
        EditAction::NextPasteMode => {
            state.editor.paste_mode = state.editor.paste_mode.next();
            if state.editor.floating.is_none() {
                state.inform(format!("Paste mode: {:?}", state.editor.paste_mode));
            }
        }
        EditAction::Stamp(cells, rule) => {
            (state.editor.floating, state.editor.floating_rule) = (Some(cells), rule)
        }
        EditAction::SelectAll => return select(state, state.status.bounds.or(Some(board))),
        EditAction::Select(area) => return select(state, area),
        EditAction::Cancel if state.status.is_running && state.editor.floating.is_none() => {
            return Some(Command::Pause);
        }
        EditAction::Cancel => {
            let had_message = state.message.take().is_some();
            if state.editor.floating.take().is_none() && !had_message {
                return select(state, None);
            }
        }
        EditAction::Turn(turn) => {
            state.editor.turn(turn, state.status.rule).unwrap_or_else(|error| state.complain(error))
        }
        EditAction::Advance => {
            advance_floating(state).unwrap_or_else(|error| state.complain(error))
        }
        EditAction::DrawIn(chosen) if u32::from(chosen) < state.status.rule.states() => {
            state.editor.state = chosen
        }

        EditAction::Press { at, shift } => {
            match state.editor.press(camera.cell_at(at), shift, &camera, grid) {
                Ok(command) => return command,
                Err(TooFarOut) => {
                    state.inform("Zoom in to edit: from here the change would be too small to see")
                }
            }
        }
        EditAction::Drag(to) => return state.editor.drag_to(camera.cell_at(to), board),
        EditAction::Release => return state.editor.release(),
        EditAction::DrawIn(_)
        | EditAction::Paste
        | EditAction::AskForRule
        | EditAction::AskForGrid => {}
    }
    None
}

fn select(state: &mut State, area: Option<Rect>) -> Option<Command> {
    state.editor.selection = area;
    Some(Command::Select(area))
}

fn if_selected(state: &mut State, command: Command) -> Option<Command> {
    if state.editor.selection.is_none() {
        state.inform("Select something first: hold Shift and drag, or use the Select tool");
    }
    state.editor.selection.map(|_| command)
}

fn edit_selection(state: &mut State, edit: SelectionEdit) -> Option<Command> {
    if_selected(state, Command::EditSelection(edit))
}

fn advance_floating(state: &mut State) -> Result<()> {
    let cells = state.editor.floating.clone().unwrap_or_default();
    let next = simulation::advanced(cells, state.status.rule, state.status.generation)?;
    if next.is_empty() {
        state.inform("In one more generation nothing would be left");
    } else {
        state.editor.floating = Some(next.at_origin()?);
    }
    Ok(())
}
