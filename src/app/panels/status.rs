//! The status line at the bottom of the window.

use egui::{Align, Button, Layout, RichText, TextWrapMode, Ui};

use super::MIN_WIDTH_FOR_ONE_ROW;
use crate::app::action::{Actions, EditAction};
use crate::app::dialogs::UNBOUNDED;
use crate::app::simulation::{Periodicity, Status};
use crate::app::state::State;
use crate::app::theme;
use crate::backend::gpu::adapter;
use crate::platform::numbers;
use crate::{Engine, Size};

/// Hensel and MAP rules can be far longer than there is room for.
const MAX_RULE_CHARACTERS: usize = 24;

/// Shows the items in order of importance. In a narrow window, the last ones are left out.
pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let status = &state.status;
    let has_two_rows = ui.available_width() < MIN_WIDTH_FOR_ONE_ROW;
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
    ui.horizontal(|ui| {
        field(ui, 125.0, "Generation", &numbers::count(status.generation));
        field(ui, 135.0, "Population", &numbers::count(status.population));
        if !has_two_rows {
            rule_and_details(ui, state, actions);
        }
    });
    if has_two_rows {
        ui.horizontal(|ui| rule_and_details(ui, state, actions));
    }
}

fn rule_and_details(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let status = &state.status;
    rule_button(ui, status, actions);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        let accent = theme::accent(ui.ctx().theme());
        progress_or_period(status).into_iter().for_each(|it| _ = ui.colored_label(accent, it));
        // Keep some room for the pointer's coordinates, so that the other items seldom move.
        let usual_width = if status.rule.states() > 2 { 150.0 } else { 70.0 };
        let text = pointer(state).filter(|_| ui.available_width() > 40.0);
        let needed = text.map_or(0.0, |text| ui.label(text).rect.width() + 16.0);
        let kept = (needed / 30.0).ceil() * 30.0;
        ui.add_space((kept.max(usual_width) - needed).min(ui.available_width()).max(0.0));
        let selection =
            state.editor.selection.map(|it| format!("Selected {} × {}", it.width, it.height));
        let details = [board(status), speed(status), zoom(state), engine(&status.engine)];
        let items = selection
            .map(RichText::new)
            .into_iter()
            .chain(details.map(|it| RichText::new(it).weak()));
        for text in items.filter(|text| !text.is_empty()) {
            if ui.available_width() > 60.0 {
                ui.label(text);
            }
        }
    });
}

fn progress_or_period(status: &Status) -> Option<String> {
    Some(match (status.target, status.periodicity) {
        (Some(target), _) => format!("Going to generation {}…", numbers::count(target)),
        (_, Periodicity::Unknown) => return None,
        (_, Periodicity::Suspected) => "The hash has repeated".to_owned(),
        (_, Periodicity::Found(cycle)) => {
            let state = match cycle.period {
                1 if status.population == 0 => "Extinct".to_owned(),
                1 => "Still".to_owned(),
                period => format!("Period {}", numbers::count(period)),
            };
            let basis = if cycle.confirmed { "" } else { " (by hash)" };
            format!("{state} since generation {}{basis}", numbers::count(cycle.onset))
        }
    })
}

fn pointer(State { pointer_cell, status, .. }: &State) -> Option<String> {
    let name = |state| status.rule.state_name(state).unwrap_or(format!("state {state}"));
    let state =
        status.state_under_pointer.map_or(String::new(), |state| format!(": {}", name(state)));
    pointer_cell.map(|(x, y)| format!("{x}, {y}{state}"))
}

fn board(Status { size, edge, .. }: &Status) -> String {
    if *size == Size::OPEN {
        UNBOUNDED.to_owned()
    } else {
        format!("{} × {} {edge}", size.width(), size.height())
    }
}

/// The generations and cell updates per second. Cell updates are left out for HashLife, which looks
/// most results up and does not compute them.
fn speed(status: &Status) -> String {
    let [generations, updates] = [status.generations_per_second, status.cell_updates_per_second];
    match (generations > 0.0, updates > 0.0 && status.engine.table_entry.has_tiles) {
        (false, _) => String::new(),
        (true, false) => format!("{} gen/s", numbers::rate(generations)),
        (true, true) => {
            format!("{} gen/s, {} cells/s", numbers::rate(generations), numbers::rate(updates))
        }
    }
}

fn zoom(state: &State) -> String {
    match state.view.camera.pixels_per_cell() {
        scale @ 1.0.. => format!("{scale:.0} px a cell"),
        scale => format!("{} cells a px", numbers::rate(scale.recip())),
    }
}

fn rule_button(ui: &mut Ui, status: &Status, actions: &mut Actions) {
    let rule = status.rule.to_string();
    let ending = if rule.chars().count() > MAX_RULE_CHARACTERS { "…" } else { "" };
    ui.weak("Rule");
    let button = Button::new(format!("{rule:.MAX_RULE_CHARACTERS$}{ending}")).frame(false);
    actions.on_click(ui.add(button).on_hover_text("Change the rule (U)"), EditAction::AskForRule);
    ui.add_space(12.0);
}

fn engine(engine: &Engine) -> String {
    let first = match engine.gpu_setup().map(|setup| &setup.gpu.info) {
        Some(info) if adapter::is_software(info) => format!("Software: {}", info.name),
        Some(info) => info.name.clone(),
        None => engine.table_entry.label.to_owned(),
    };
    if engine.worker_count() > 1 {
        format!("{} shards, {first}", engine.worker_count())
    } else {
        first
    }
}

/// Shows a label and its value in at least `width` points, so that the items after it stay still as
/// the number changes.
fn field(ui: &mut Ui, width: f32, label: &str, value: &str) {
    ui.horizontal(|ui| {
        ui.set_min_width(width);
        ui.weak(label);
        ui.label(value);
        ui.add_space(4.0);
    });
}
