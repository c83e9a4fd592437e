//! The inspector's Identity tab: what kind of pattern this is, its figures, and a map of its cells'
//! periods.

use egui::{Grid, Image, Label, RichText, Sense, Ui, vec2};

use crate::Identity;
use crate::app::period_map::PeriodMap;
use crate::platform::numbers;

/// These facts are left out of the table, because the lines above the table already give them.
const SHOWN_ELSEWHERE: [&str; 6] = ["name", "kind", "period", "speed", "onset", "apgcode"];
const MAX_CELL_POINTS: f32 = 12.0;
const MAX_MAP_HEIGHT: f32 = 200.0;

pub fn show(ui: &mut Ui, identity: &Identity, map: Option<&PeriodMap>) {
    if let Some(name) = identity.name {
        ui.label(RichText::new(capitalised(name)).strong().size(16.0));
    }
    ui.label(capitalised(&identity.to_string()));
    if let Some(code) = &identity.apgcode {
        ui.add(Label::new(RichText::new(code).monospace()).truncate());
        if ui.button("Copy the apgcode").clicked() {
            ui.ctx().copy_text(code.clone());
        }
    }
    map.into_iter().for_each(|map| show_map(ui, map));
    ui.style_mut().interaction.selectable_labels = true;
    Grid::new("figures").num_columns(2).min_row_height(14.0).spacing([8.0, 2.0]).show(ui, |ui| {
        for (label, value) in
            identity.labelled_values().into_iter().filter(|it| !SHOWN_ELSEWHERE.contains(&it.0))
        {
            ui.weak(capitalised(label));
            ui.add(Label::new(value).wrap());
            ui.end_row();
        }
    });
}

fn show_map(ui: &mut Ui, PeriodMap { picture, legend }: &PeriodMap) {
    let size = picture.resolution_vec2();
    let scale = (vec2(ui.available_width(), MAX_MAP_HEIGHT) / size).min_elem().min(MAX_CELL_POINTS);
    let scale = if scale >= 1.0 { scale.floor() } else { scale };
    ui.add(Image::new((picture.id(), size * scale)).alt_text("The period of each cell"));
    for &(period, colour, cells) in legend {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::empty());
            ui.painter().rect_filled(swatch, 1, colour);
            ui.label(format!("Period {}: {} cells", numbers::count(period), numbers::count(cells)));
        });
    }
}

fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}
