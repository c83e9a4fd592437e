//! A slider over the generations that have been run.

use egui::{Align, Layout, Slider, Ui};

use crate::app::action::{Actions, RunAction};
use crate::app::simulation::Status;
use crate::platform::numbers;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Actions) {
    let mut now = status.target.unwrap_or(status.generation);
    let (first, last) = status.timeline.clone().map_or((now, now), |range| range.into_inner());
    ui.horizontal(|ui| {
        let label = ui.weak("Timeline");
        ui.label(numbers::count(first));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(numbers::count(last));
            ui.spacing_mut().slider_width = ui.available_width().max(0.0);
            // An empty range would put the handle in the middle.
            let slider = Slider::new(&mut now, first..=last.max(first.saturating_add(1)))
                .clamping(egui::SliderClamping::Edits)
                .smart_aim(false)
                .trailing_fill(true)
                .show_value(false);
            if ui.add_enabled(first < last, slider).labelled_by(label.id).changed() {
                actions.push(RunAction::GoTo(now));
            }
        });
    });
}
