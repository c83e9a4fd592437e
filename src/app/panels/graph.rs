//! The population graph.

use egui::{Align, Layout, Ui};
use egui_plot::{AxisHints, GridMark, HoverPosition, Line, LineStyle, Plot, Points};

use crate::app::action::{Actions, FileAction, FilePurpose, ViewAction};
use crate::app::state::State;
use crate::app::theme;
use crate::platform::numbers;
use crate::render::populations::Populations;

/// The width that each label on the generation axis needs, in points.
const GENERATION_LABEL_WIDTH: f32 = 130.0;
const MAX_VERTICAL_GRID_STEPS: f64 = 3.5;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.add_space(4.0);
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        ui.allocate_ui_with_layout([84.0, 0.0].into(), Layout::top_down(Align::Min), |ui| {
            ui.weak("Population");
            let is_log = state.settings.has_log_scale;
            actions.checkbox(ui, "Log scale", is_log, ViewAction::ToggleLogScale);
            actions.button(ui, "Export…", FileAction::Choose(FilePurpose::Graph));
        });
        ui.vertical(|ui| plot(ui, state));
    });
}

fn plot(ui: &mut Ui, state: &State) {
    let (populations, is_log) = (&state.status.populations, state.settings.has_log_scale);
    let height = |population: u128| {
        if is_log { (population.max(1) as f64).log10() } else { population as f64 }
    };
    let point = |&(generation, population): &(u64, u128)| [generation as f64, height(population)];
    let highest = populations.0.iter().map(|it| height(it.1)).fold(1.0, f64::max);
    let ends = populations.0.first().zip(populations.0.last());
    let (first, span) = ends.map_or((0, 0), |(first, last)| (first.0, last.0 - first.0));
    let generations = AxisHints::new_x().formatter(|mark, _| numbers::count(mark.value as u64));
    let counts =
        AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(44.0).formatter(|mark, _| {
            match if is_log { 10f64.powf(mark.value) } else { mark.value } {
                few @ ..1000.0 => format!("{few:.0}"),
                many => numbers::rate(many),
            }
        });
    let marks_across = f64::from(ui.available_width() / GENERATION_LABEL_WIDTH).max(1.0);
    let stretches = populations.0.chunk_by(|from, to| !Populations::is_gap(from.0, to.0, span));
    let stretches = Vec::from_iter(stretches.map(|it| Vec::from_iter(it.iter().map(point))));
    let colour = theme::accent(ui.ctx().theme());
    Plot::new("population")
        .custom_x_axes(vec![generations])
        .custom_y_axes(vec![counts])
        .x_grid_spacer(|axis| round_marks(axis.bounds, marks_across))
        .y_grid_spacer(|_| round_marks((0.0, highest), MAX_VERTICAL_GRID_STEPS))
        .label_formatter(|hover| {
            let (HoverPosition::NearDataPoint { position, .. }
            | HoverPosition::Elsewhere { position }) = hover;
            let (generation, population) = populations.nearest(position.x)?;
            let (generation, population) = (numbers::count(generation), numbers::count(population));
            Some(format!("Generation {generation}: population {population}"))
        })
        .show_grid([false, true])
        .show_background(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .set_margin_fraction(egui::Vec2::ZERO)
        .include_x(first as f64 + 10.0)
        .include_y(0.0)
        .include_y(highest * 1.15)
        .show(ui, |plot| {
            // Where generations were skipped, a faint dotted line shows that the curve is unknown.
            for pair in stretches.windows(2) {
                let gap = vec![pair[0][pair[0].len() - 1], pair[1][0]];
                plot.points(Points::new("", gap.clone()).color(colour).radius(1.5));
                let faint = colour.gamma_multiply(0.4);
                plot.line(Line::new("", gap).color(faint).style(LineStyle::dotted_loose()));
            }
            for stretch in stretches {
                plot.line(
                    Line::new("", stretch).color(colour).width(1.5).fill(0.0).fill_alpha(0.12),
                );
            }
        });
}

/// Grid lines from `low` to `high` at multiples of a round step (1, 2, 5, 10, 20 and so on). The
/// step is the smallest that crosses the range in at most `max_steps`.
fn round_marks((low, high): (f64, f64), max_steps: f64) -> Vec<GridMark> {
    let steps = (0..40).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let step_size = { steps }.find(|step| max_steps * step >= high - low).unwrap_or(high);
    let first = (low / step_size).ceil();
    let values = (0..=max_steps as u32).map(|index| (first + f64::from(index)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}
