//! The dialog that exports the board as a PNG picture or an animated GIF.

use std::sync::Arc;

use egui::{Button, DragValue, RadioButton, Ui};

use super::widgets::{form, row};
use crate::Rect;
use crate::app::simulation::{Export, FilmLength, Periodicity};
use crate::app::state::State;
use crate::platform::numbers;
use crate::render::animation::MAX_FRAMES;
use crate::render::script::Script;
use crate::render::{PictureStyle, Theme};

const DEFAULT_GENERATIONS: u64 = 100;
/// By default, a film skips generations so as to have at most about this many frames.
const DEFAULT_FRAMES: u64 = 200;

pub struct ExportForm {
    style: PictureStyle,
    is_film: bool,
    length: FilmLength,
    view: Option<Rect>,
    selection: Option<Rect>,
}

impl ExportForm {
    pub fn new(State { status, view, editor, appearance, step_size, .. }: &State) -> Self {
        let rest_of_timeline =
            status.timeline.as_ref().map_or(0, |it| it.end().saturating_sub(status.generation));
        // Keep only the script's colours and labels. The dialog's own fields choose the area and
        // the length.
        let mut script = Script::default();
        (script.colours, script.labels) =
            (appearance.colours.clone(), status.script.labels.clone());
        let scripted_end = status.script.last_generation().filter(|&last| last > status.generation);
        let generations = match status.periodicity {
            _ if let Some(last) = scripted_end => last - status.generation,
            _ if rest_of_timeline > 0 => rest_of_timeline,
            Periodicity::Found(cycle) => cycle.period,
            _ => DEFAULT_GENERATIONS,
        };
        Self {
            style: PictureStyle {
                theme: appearance.theme,
                has_grid: status.script.has_grid == Some(true),
                frame_delay_ms: PictureStyle::frame_delay_for(&status.script),
                script: script.into(),
                ..PictureStyle::default()
            },
            is_film: false,
            length: FilmLength {
                generations,
                every: generations
                    .div_ceil(DEFAULT_FRAMES)
                    .max(step_size.generations().min(generations)),
            },
            view: view.camera.visible_region(status.board_rect()).map(|region| region.area),
            selection: editor.selection,
        }
    }

    /// Shows the fields, and returns the export that they describe, or why it is not possible.
    pub fn show(&mut self, ui: &mut Ui) -> Result<Export, String> {
        form(ui, "Export a picture", |ui| self.show_fields(ui));
        if self.is_film && self.length.generations / self.length.every > MAX_FRAMES {
            Err(format!("A GIF has at most {} frames", numbers::count(MAX_FRAMES)))
        } else {
            Ok(Export { style: self.style.clone(), film: self.is_film.then_some(self.length) })
        }
    }

    fn show_fields(&mut self, ui: &mut Ui) {
        let Self { style, is_film, length, view, selection } = self;
        row(ui, "Format", |ui| {
            ui.radio_value(is_film, false, "PNG");
            ui.radio_value(is_film, true, "GIF");
        });
        row(ui, "Show", |ui| {
            ui.radio_value(&mut style.view, None, "the pattern");
            for (label, area) in [("the view", *view), ("the selection", *selection)] {
                let choice = RadioButton::new(area.is_some() && style.view == area, label);
                if ui.add_enabled(area.is_some(), choice).clicked() {
                    style.view = area;
                }
            }
        });
        row(ui, "Cell size", |ui| {
            let mut pixels = style.cell_size.unwrap_or(0);
            let text = |pixels: f64, _| {
                if pixels == 0.0 { "automatic".to_owned() } else { format!("{pixels}") }
            };
            let field = DragValue::new(&mut pixels).range(0..=PictureStyle::MAX_CELL_SIZE);
            ui.add(field.speed(0.1).custom_formatter(text));
            style.cell_size = Some(pixels).filter(|&pixels| pixels > 0);
            ui.checkbox(&mut style.has_grid, "grid");
        });
        row(ui, "Theme", |ui| {
            for theme in Theme::ALL {
                if ui.add(Button::selectable(theme == style.theme, format!("{theme:?}"))).clicked()
                {
                    style.theme = theme;
                    Arc::make_mut(&mut style.script).colours.clear();
                }
            }
        });
        if *is_film {
            row(ui, "Length", |ui| {
                ui.add(DragValue::new(&mut length.generations).range(1..=u64::MAX));
                ui.label("generations from here");
            });
            row(ui, "Frames", |ui| {
                ui.add(DragValue::new(&mut length.every).range(1..=u64::MAX).prefix("every "));
                let delays = PictureStyle::MIN_FRAME_DELAY_MS..=PictureStyle::MAX_FRAME_DELAY_MS;
                let delay = DragValue::new(&mut style.frame_delay_ms).range(delays);
                ui.add(delay.prefix("for ").suffix(" ms"));
            });
        }
    }
}
