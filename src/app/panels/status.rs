//! The status bar.

use egui::{Align, Label, Layout, RichText, Ui};

use crate::app::action::{Actions, EditAction};
use crate::app::simulation::Periodicity;
use crate::app::state::State;
use crate::app::theme;
use crate::backend::gpu::adapter;
use crate::{Engine, Size, words};

/// Hensel and MAP rules can be far longer than there is room for.
const LONGEST_RULE_SHOWN: usize = 32;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(2.0);
    ui.horizontal(|ui| show_run(ui, state));
    ui.horizontal(|ui| show_board_and_view(ui, state, actions));
}

fn show_run(ui: &mut Ui, state: &State) {
    let status = &state.status;
    field(ui, 170.0, "Generation", &words::count(status.generation));
    field(ui, 170.0, "Population", &words::count(status.population));
    if status.is_running {
        field(ui, 190.0, "Speed", &format!("{} gen/s", words::rate(status.generations_per_second)));
        field(
            ui,
            170.0,
            "Cell updates",
            &format!("{}/s", words::rate(status.cell_updates_per_second)),
        );
    } else {
        field(ui, 190.0, "Speed", "paused");
    }
    let news = match (status.target, status.periodicity) {
        (Some(target), _) => format!("Going to generation {}…", words::count(target)),
        (_, Periodicity::Unknown) => return,
        (_, Periodicity::Suspected) => "The hash has repeated".to_owned(),
        (_, Periodicity::Found(cycle)) => {
            let basis = if cycle.confirmed { "" } else { " (by hash)" };
            format!(
                "Period {} since generation {}{basis}",
                words::count(cycle.period),
                words::count(cycle.onset)
            )
        }
    };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add(Label::new(RichText::new(news).color(theme::accent(ui.ctx().theme()))).truncate());
    });
}

fn show_board_and_view(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let scale = state.view.camera.pixels_per_cell();
    let zoom = if scale >= 1.0 {
        format!("{scale} px a cell")
    } else {
        format!("{} cells a px", words::rate(scale.recip()))
    };
    field(
        ui,
        170.0,
        "Cell",
        &state.pointer_cell.map_or("–".to_owned(), |(x, y)| format!("{x}, {y}")),
    );
    field(ui, 170.0, "Zoom", &zoom);
    let (size, rule) = (state.status.size, state.status.rule.to_string());
    let board = if size == Size::OPEN {
        "open".to_owned()
    } else {
        format!("{} × {} {}", size.width(), size.height(), state.status.edge)
    };
    field(ui, 190.0, "Board", &board);
    ui.weak("Rule");
    let short = if rule.chars().count() > LONGEST_RULE_SHOWN {
        format!("{rule:.LONGEST_RULE_SHOWN$}…")
    } else {
        rule
    };
    if ui.add(egui::Button::new(short).frame(false)).on_hover_text("Change the rule (U)").clicked()
    {
        actions.push(EditAction::AskForRule);
    }
    if let Some(selection) = state.editor.selection {
        field(ui, 0.0, "   Selection", &format!("{} × {}", selection.width, selection.height));
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add(Label::new(RichText::new(engine_label(&state.status.engine)).weak()).truncate());
    });
}

fn engine_label(engine: &Engine) -> String {
    let first = match (engine.gpu_setup().map(|setup| &setup.gpu.info), engine.name()) {
        (Some(info), _) if adapter::is_software(info) => format!("Software: {}", info.name),
        (Some(info), _) => info.name.clone(),
        (None, "cpu") => "CPU".to_owned(),
        (None, "hashlife") => "HashLife".to_owned(),
        (None, name) => name.to_owned(),
    };
    if engine.workers() > 1 { format!("{} shards, {first}", engine.workers()) } else { first }
}

/// At least `width` wide, so that changing numbers do not push their neighbours about.
fn field(ui: &mut Ui, width: f32, label: &str, value: &str) {
    ui.horizontal(|ui| {
        ui.set_min_width(width);
        ui.weak(label);
        ui.label(value);
    });
}
