//! Turns the mouse's clicks, drags and scrolling over the board into actions.

use egui::PointerButton::Primary;
use egui::{CursorIcon, Event, Sense, Ui};

use crate::app::action::{Actions, EditAction, ViewAction};
use crate::app::editor::Tool;
use crate::app::state::State;

/// Scrolling this many points doubles the zoom.
const SCROLL_PER_DOUBLING: f64 = 100.0;

/// `takes_clicks` is false while a dialog or a menu is open.
pub fn show(
    ui: &mut Ui,
    area: egui::Rect,
    takes_clicks: bool,
    state: &State,
    actions: &mut Actions,
) {
    let (view, response) = (&state.view, ui.allocate_rect(area, Sense::CLICK | Sense::DRAG));
    use_left_button(ui, area, takes_clicks, state, actions);
    if response.hovered() {
        ui.ctx().set_cursor_icon(cursor(state));
    }
    let is_left_to_view = state.editor.pans() || !response.dragged_by(Primary);
    if response.dragged() && is_left_to_view {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        actions.push(ViewAction::Drag(view.pixels(response.drag_delta())));
    }
    let pointer = response.hover_pos().map(|point| view.pixel_at(point));
    if let Some(pivot) = pointer.filter(|_| !state.editor.is_drawing()) {
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
        let factor = (f64::from(scroll) / SCROLL_PER_DOUBLING).exp2() * f64::from(pinch);
        if factor != 1.0 {
            actions.push(ViewAction::Zoom { pivot, factor });
        }
    }
    if pointer.map(|pixel| view.camera.cell_at(pixel)) != state.pointer_cell {
        actions.push(ViewAction::Hover(pointer));
    }
}

fn cursor(State { editor, pointer_cell, .. }: &State) -> CursorIcon {
    match editor.tool {
        Tool::Draw => CursorIcon::Default,
        Tool::Select if pointer_cell.is_some_and(|cell| editor.would_move(cell)) => {
            CursorIcon::Move
        }
        Tool::Select | Tool::Pick => CursorIcon::Crosshair,
        Tool::Pan => CursorIcon::Grab,
    }
}

/// Turns the left button's events into editing actions. It reads the raw events one by one, so that
/// quick clicks and strokes within one frame all count.
fn use_left_button(
    ui: &Ui,
    area: egui::Rect,
    takes_clicks: bool,
    state: &State,
    actions: &mut Actions,
) {
    let is_on_board = |point| {
        area.contains(point)
            && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
    };
    let pixel_at = |point| state.view.pixel_at(area.clamp(point));
    for event in ui.input(|input| input.events.clone()) {
        actions.push(match event {
            Event::PointerButton { pos, button: Primary, pressed: true, modifiers, .. }
                if is_on_board(pos) && takes_clicks =>
            {
                EditAction::Press { at: pixel_at(pos), shift: modifiers.shift }
            }
            Event::PointerMoved(point) => EditAction::Drag(pixel_at(point)),
            Event::PointerButton { button: Primary, pressed: false, .. }
            | Event::WindowFocused(false) => EditAction::Release,
            _ => continue,
        });
    }
}
