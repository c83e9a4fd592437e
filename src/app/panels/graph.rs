//! The population graph.

use egui::Ui;
use egui_plot::{Line, Plot};

use crate::app::state::State;
use crate::app::theme;
use crate::words;

pub fn show(ui: &mut Ui, state: &State) {
    let points: Vec<[f64; 2]> = state
        .status
        .populations
        .iter()
        .map(|&(generation, population)| [generation as f64, population as f64])
        .collect();
    let highest =
        state.status.populations.iter().map(|&(_, population)| population).max().unwrap_or(0);
    let first = state.status.populations.first().map_or(0, |&(generation, _)| generation);
    let line = Line::new("", points)
        .color(theme::accent(ui.ctx().theme()))
        .width(1.5)
        .fill(0.0)
        .fill_alpha(0.12);
    let plot = Plot::new("population")
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .set_margin_fraction(egui::Vec2::ZERO)
        .include_y(0.0)
        .include_y(highest.max(1) as f64 * 1.45);
    let area = plot.show(ui, |plot| plot.line(line)).response.rect;
    let caption = format!(
        "Population since generation {}, highest {}",
        words::count(first),
        words::count(highest)
    );
    ui.painter().text(
        area.left_top(),
        egui::Align2::LEFT_TOP,
        caption,
        egui::FontId::proportional(11.5),
        ui.visuals().weak_text_color(),
    );
}
