//! The status bar.

use egui::{Align, Label, Layout, RichText, Ui};

use crate::app::action::{Actions, EditAction};
use crate::app::simulation::{Periodicity, Status};
use crate::app::state::State;
use crate::app::theme;
use crate::backend::gpu::adapter;
use crate::platform::numbers;
use crate::{Engine, Size};

/// Hensel and MAP rules can be far longer than there is room for.
const LONGEST_RULE_SHOWN: usize = 32;
/// In a narrower window the fields are closer together, and the remarks get a row of their own.
const WIDTH_FOR_TWO_ROWS: f32 = 1000.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let is_wide = ui.available_width() >= WIDTH_FOR_TWO_ROWS;
    let column = if is_wide { 170.0 } else { 140.0 };
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(2.0);
    let news = |ui: &mut Ui| {
        let text = RichText::new(news(&state.status)).color(theme::accent(ui.ctx().theme()));
        ui.add(Label::new(text).truncate());
    };
    let engine = |ui: &mut Ui| {
        ui.add(Label::new(RichText::new(engine_label(&state.status.engine)).weak()).truncate());
    };
    let from_right = Layout::right_to_left(Align::Center);
    ui.horizontal(|ui| {
        show_run(ui, column, &state.status);
        if is_wide {
            ui.with_layout(from_right, news);
        }
    });
    ui.horizontal(|ui| {
        show_view_and_board(ui, column, state, actions);
        if is_wide {
            show_selection(ui, state);
            ui.with_layout(from_right, engine);
        }
    });
    if !is_wide {
        ui.horizontal(|ui| {
            show_selection(ui, state);
            news(ui);
            ui.with_layout(from_right, engine);
        });
    }
}

fn show_run(ui: &mut Ui, column: f32, status: &Status) {
    field(ui, column, "Generation", &numbers::count(status.generation));
    field(ui, column, "Population", &numbers::count(status.population));
    if status.is_running {
        let speed = format!("{} gen/s", numbers::rate(status.generations_per_second));
        field(ui, column + 20.0, "Speed", &speed);
        let rate = format!("{}/s", numbers::rate(status.cell_updates_per_second));
        field(ui, column, "Cell updates", &rate);
    } else {
        field(ui, column + 20.0, "Speed", "paused");
    }
}

fn news(status: &Status) -> String {
    match (status.target, status.periodicity) {
        (Some(target), _) => format!("Going to generation {}…", numbers::count(target)),
        (_, Periodicity::Unknown) => String::new(),
        (_, Periodicity::Suspected) => "The hash has repeated".to_owned(),
        (_, Periodicity::Found(cycle)) => {
            let basis = if cycle.confirmed { "" } else { " (by hash)" };
            let (period, onset) = (numbers::count(cycle.period), numbers::count(cycle.onset));
            format!("Period {period} since generation {onset}{basis}")
        }
    }
}

fn show_view_and_board(ui: &mut Ui, column: f32, state: &State, actions: &mut Actions) {
    let cell = state
        .pointer_cell
        .map_or("–".to_owned(), |(x, y)| format!("{x}, {y}{}", state_name(&state.status)));
    field(ui, column, "Cell", &cell);
    let scale = state.view.camera.pixels_per_cell();
    let zoom = if scale >= 1.0 {
        format!("{scale} px a cell")
    } else {
        format!("{} cells a px", numbers::rate(scale.recip()))
    };
    field(ui, column, "Zoom", &zoom);
    let (size, rule) = (state.status.size, state.status.rule.to_string());
    let board = if size == Size::OPEN {
        "open".to_owned()
    } else {
        format!("{} × {} {}", size.width(), size.height(), state.status.edge)
    };
    field(ui, column + 20.0, "Board", &board);
    ui.weak("Rule");
    let short = if rule.chars().count() > LONGEST_RULE_SHOWN {
        format!("{rule:.LONGEST_RULE_SHOWN$}…")
    } else {
        rule
    };
    let button = egui::Button::new(short).frame(false).truncate();
    if ui.add(button).on_hover_text("Change the rule (U)").clicked() {
        actions.push(EditAction::AskForRule);
    }
}

fn show_selection(ui: &mut Ui, state: &State) {
    if let Some(selection) = state.editor.selection {
        field(ui, 0.0, "Selection", &format!("{} × {}", selection.width, selection.height));
    }
}

fn engine_label(engine: &Engine) -> String {
    let first = match engine.gpu_setup().map(|setup| &setup.gpu.info) {
        Some(info) if adapter::is_software(info) => format!("Software: {}", info.name),
        Some(info) => info.name.clone(),
        None => engine.entry.label.to_owned(),
    };
    if engine.workers() > 1 { format!("{} shards, {first}", engine.workers()) } else { first }
}

/// Shows a label and its value, at least `width` wide so that changing numbers do not move others.
fn field(ui: &mut Ui, width: f32, label: &str, value: &str) {
    ui.horizontal(|ui| {
        ui.set_min_width(width);
        ui.weak(label);
        ui.label(value);
    });
}

fn state_name(Status { rule, state_under_pointer, .. }: &Status) -> String {
    let name = |state| rule.state_name(state).unwrap_or(format!("state {state}"));
    state_under_pointer.map_or(String::new(), |state| format!(": {}", name(state)))
}
