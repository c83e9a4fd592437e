//! The menus, and the buttons that run the board.

use egui::{Button, DragValue, RichText, Slider, Ui};

use crate::app::action::{Action, Actions, EditAction, RunAction, ViewAction};
use crate::app::editor::Tool;
use crate::app::inspection::Page;
use crate::app::keys;
use crate::app::simulation::{Speed, StepSize};
use crate::app::state::State;
use crate::app::view::Tracking;
use crate::platform::numbers;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| {
        ui.visuals_mut().button_frame = false;
        super::menus::show(ui, state, actions);
        ui.visuals_mut().button_frame = true;
        ui.separator();
        let library = Button::new("Library").selected(state.shows_library);
        button(ui, state, actions, library, ViewAction::ToggleLibrary);
        let has_notes = state.inspection.page == Some(Page::Notes);
        let notes = Button::new("Notes").selected(has_notes);
        button(ui, state, actions, notes, RunAction::ToggleNotes);
        button(ui, state, actions, Button::new("Identify"), RunAction::Identify);
        let census = RunAction::Census { settles_first: false };
        button(ui, state, actions, Button::new("Census"), census);
    });
    ui.horizontal_wrapped(|ui| {
        for tool in [Tool::Draw, Tool::Select, Tool::Pan] {
            let label = Button::new(format!("{tool:?}")).selected(tool == state.editor.tool);
            button(ui, state, actions, label, EditAction::Use(tool));
        }
        ui.separator();
        run_buttons(ui, state, actions);
        ui.separator();
        speed_slider(ui, state, actions);
        ui.separator();
        button(ui, state, actions, Button::new("Fit"), ViewAction::Fit);
        for (label, how) in [("Auto-fit", Tracking::AutoFit), ("Follow", Tracking::Follow)] {
            let label = Button::new(label).selected(state.view.tracking == Some(how));
            button(ui, state, actions, label, ViewAction::ToggleTracking(how));
        }
        ui.separator();
        button(ui, state, actions, Button::new("?"), ViewAction::Help);
    });
    ui.add_space(1.0);
}

fn run_buttons(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let label = if state.status.is_running { "Pause" } else { "Run" };
    let run = Button::new(RichText::new(label).strong())
        .fill(ui.visuals().selection.bg_fill)
        .min_size([60.0, 0.0].into());
    button(ui, state, actions, Button::new("Reset"), RunAction::Reset);
    button(ui, state, actions, Button::new("Back"), RunAction::StepBack);
    button(ui, state, actions, run, RunAction::RunOrPause);
    button(ui, state, actions, Button::new("Step"), RunAction::Step);
    let mut generations = state.step_size.generations();
    let field = DragValue::new(&mut generations)
        .range(1..=StepSize::LARGEST)
        .speed(0.05 * state.step_size.generations() as f64)
        .custom_formatter(|count, _| {
            if count < 1e6 { numbers::count(count as u64) } else { numbers::rate(count) }
        })
        .custom_parser(|text| Some(numbers::parse_count(text).ok()? as f64))
        .update_while_editing(false)
        .prefix("Step: ");
    if ui.add(field).on_hover_text("Generations in a step. D doubles it, and H halves it").changed()
    {
        actions.push(RunAction::SetStepSize(StepSize::new(generations)));
    }
}

fn speed_slider(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let mut speed = state.speed;
    ui.spacing_mut().slider_width = 110.0;
    let slider = Slider::new(&mut speed.0, 0..=Speed::FASTEST.0).show_value(false);
    if ui.add(slider).on_hover_text("Speed (+ and -)").changed() {
        actions.push(RunAction::SetSpeed(speed));
    }
    ui.add_sized([104.0, ui.spacing().interact_size.y], egui::Label::new(speed.to_string()));
}

fn button(
    ui: &mut Ui,
    state: &State,
    actions: &mut Actions,
    button: Button,
    action: impl Into<Action>,
) {
    let action = action.into();
    let response = ui.add_enabled(state.is_available(&action), button).on_hover_ui(|ui| {
        if let Some(binding) = keys::bindings().find(|binding| binding.action == action) {
            ui.label(format!("{} ({})", binding.label, binding.hints(ui.ctx()).join(" or ")));
        }
    });
    if response.clicked() {
        actions.push(action);
    }
}
