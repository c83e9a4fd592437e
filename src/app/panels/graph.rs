//! The population graph.

use egui::{Align, Layout, Ui};
use egui_plot::{AxisHints, GridMark, HoverPosition, Line, Plot};

use crate::app::action::{Actions, FileAction, Purpose, ViewAction};
use crate::app::state::State;
use crate::app::theme;
use crate::words;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.add_space(4.0);
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        ui.allocate_ui_with_layout([84.0, 0.0].into(), Layout::top_down(Align::Min), |ui| {
            ui.weak("Population");
            if ui.checkbox(&mut { state.settings.has_log_scale }, "Log scale").changed() {
                actions.push(ViewAction::ToggleLogScale);
            }
            actions.offer(ui, "Export…", FileAction::Choose(Purpose::Graph));
        });
        ui.vertical(|ui| plot(ui, state));
    });
}

fn plot(ui: &mut Ui, state: &State) {
    let (populations, is_log) = (&state.status.populations, state.settings.has_log_scale);
    let height = |population: u64| {
        if is_log { (population.max(1) as f64).log10() } else { population as f64 }
    };
    let points = Vec::from_iter(
        populations
            .0
            .iter()
            .map(|&(generation, population)| [generation as f64, height(population)]),
    );
    let highest = points.iter().map(|[_, height]| *height).fold(1.0, f64::max);
    let first = points.first().map_or(0.0, |[generation, _]| *generation);
    let whole =
        |mark: GridMark| Some(mark.value).filter(|value| *value >= 0.0 && value.fract() == 0.0);
    let generations = AxisHints::new_x()
        .formatter(|mark, _| whole(mark).map_or(String::new(), |it| words::count(it as u64)));
    let counts =
        AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(44.0).formatter(|mark, _| {
            whole(mark)
                .map_or(String::new(), |it| words::rate(if is_log { 10f64.powf(it) } else { it }))
        });
    let line = Line::new("", points)
        .color(theme::accent(ui.ctx().theme()))
        .width(1.5)
        .fill(0.0)
        .fill_alpha(0.12);
    Plot::new("population")
        .custom_x_axes(vec![generations])
        .custom_y_axes(vec![counts])
        .y_grid_spacer(|_| round_marks(highest))
        .label_formatter(|hover| {
            let (HoverPosition::NearDataPoint { position, .. }
            | HoverPosition::Elsewhere { position }) = hover;
            let (generation, population) = populations.nearest(position.x)?;
            Some(format!(
                "Generation {}: population {}",
                words::count(generation),
                words::count(population)
            ))
        })
        .show_grid([false, true])
        .show_background(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .set_margin_fraction(egui::Vec2::ZERO)
        .include_x(first + 10.0)
        .include_y(0.0)
        .include_y(highest * 1.15)
        .show(ui, |plot| plot.line(line));
}

/// A few marks from 0 up, since the graph is low.
fn round_marks(highest: f64) -> Vec<GridMark> {
    let steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let step_size = { steps }.find(|step| 3.5 * step >= highest).unwrap_or(highest);
    (0..4).map(|mark| GridMark { value: f64::from(mark) * step_size, step_size }).collect()
}
