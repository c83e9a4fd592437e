//! Turns clicks, drags, touches and scrolling over the board into actions.

use egui::PointerButton::Primary;
use egui::{CursorIcon, Event, Sense, TouchPhase, Ui};

use super::overlays;
use crate::app::action::{Actions, EditAction, ViewAction};
use crate::app::editor::Tool;
use crate::app::state::State;
use crate::render::view::Pixel;

/// Scrolling this many points doubles the zoom.
const SCROLL_PER_DOUBLING: f64 = 100.0;

#[derive(Default)]
pub struct Canvas {
    fingers_down: usize,
    /// Where a lone finger has been since it touched the board. It edits nothing until it lifts,
    /// because a second finger may yet make it a part of a pinch.
    finger_path: Vec<Pixel>,
}

impl Canvas {
    /// `takes_clicks` is false while a dialog or a menu is open.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        area: egui::Rect,
        takes_clicks: bool,
        state: &State,
        actions: &mut Actions,
    ) {
        let (view, response) = (&state.view, ui.allocate_rect(area, Sense::CLICK | Sense::DRAG));
        self.use_left_button(ui, area, takes_clicks, state, actions);
        overlays::show_finger_path(&ui.painter_at(area), &self.finger_path, state);
        if response.hovered() {
            ui.ctx().set_cursor_icon(cursor(state));
        }
        let pinch = ui.input(|input| input.multi_touch());
        let pinch = pinch.filter(|it| takes_clicks && area.contains(it.start_pos));
        let left_button_pans = state.editor.pans() && state.editor.paste.is_none();
        if let Some(pinch) = pinch {
            actions.push(ViewAction::Drag(view.pixels(pinch.translation_delta)));
            let (pivot, factor) = (view.pixel_at(pinch.center_pos), pinch.zoom_delta.into());
            // Two fingers on one point have no spread to compare with.
            if f64::is_normal(factor) {
                actions.push(ViewAction::Zoom { pivot, factor });
            }
        } else if response.dragged() && (left_button_pans || !response.dragged_by(Primary)) {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            actions.push(ViewAction::Drag(view.pixels(response.drag_delta())));
        }
        let pointer = response.hover_pos().map(|point| view.pixel_at(point));
        if let Some(pivot) =
            pointer.filter(|_| !state.editor.is_drawing() && self.fingers_down == 0)
        {
            let (scroll, zoom) =
                ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            let factor = (f64::from(scroll) / SCROLL_PER_DOUBLING).exp2() * f64::from(zoom);
            if factor != 1.0 {
                actions.push(ViewAction::Zoom { pivot, factor });
            }
        }
        if pointer.map(|pixel| view.camera.cell_at(pixel)) != state.pointer_cell {
            actions.push(ViewAction::Hover(pointer));
        }
    }

    /// Turns the left button's events into editing actions. It reads the raw events one by one, so that
    /// quick clicks and strokes within one frame all count. The first finger acts as the left button,
    /// and each of its pointer events comes after its touch event.
    fn use_left_button(
        &mut self,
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
            match event {
                Event::Touch { phase: TouchPhase::Start, .. } => {
                    self.fingers_down += 1;
                    self.finger_path.clear();
                }
                Event::Touch { phase: phase @ (TouchPhase::End | TouchPhase::Cancel), .. } => {
                    self.fingers_down = self.fingers_down.saturating_sub(1);
                    let path = std::mem::take(&mut self.finger_path);
                    if phase == TouchPhase::End {
                        replay(&path, state, actions);
                    }
                }
                Event::PointerButton { pos, button: Primary, pressed: true, modifiers, .. }
                    if is_on_board(pos) && takes_clicks =>
                {
                    match self.fingers_down {
                        0 => actions
                            .push(EditAction::Press { at: pixel_at(pos), shift: modifiers.shift }),
                        1 => self.finger_path.push(pixel_at(pos)),
                        _ => {}
                    }
                }
                Event::PointerMoved(point) if !self.finger_path.is_empty() => {
                    self.finger_path.push(pixel_at(point))
                }
                Event::PointerMoved(point) => actions.push(EditAction::Drag(pixel_at(point))),
                Event::PointerButton { button: Primary, pressed: false, .. }
                | Event::WindowFocused(false) => actions.push(EditAction::Release),
                _ => {}
            }
        }
    }
}

/// Asks for what the mouse would have done along a finger's `path`. A floating paste has followed
/// the finger, so it lands at the path's end.
fn replay(path: &[Pixel], state: &State, actions: &mut Actions) {
    let start = if state.editor.paste.is_some() { path.len().saturating_sub(1) } else { 0 };
    let Some((&at, rest)) = path[start..].split_first() else { return };
    actions.push(EditAction::Press { at, shift: false });
    rest.iter().for_each(|&to| actions.push(EditAction::Drag(to)));
    actions.push(EditAction::Release);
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
