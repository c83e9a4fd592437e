//! The fields for a board's size and edge, which the New board and Change the board dialogs share.

use egui::{TextEdit, Ui};

use super::widgets::row;
use crate::app::simulation::Status;
use crate::{Axis, Edge, Result, Size};

const PRESETS: [(&str, u32); 5] = [
    ("256", 256),
    ("4096", 4096),
    ("32768", 32_768),
    ("Million", 1_000_000),
    ("Open", Size::MAX_SIDE),
];

const TWISTED: [Edge; 3] =
    [Edge::KleinBottle { axis: Axis::Y, is_shifted: false }, Edge::CrossSurface, Edge::Sphere];

pub struct GridFields {
    pub size: String,
    pub edge: Edge,
}

impl GridFields {
    pub fn new(status: &Status) -> Self {
        Self { size: status.size.to_string(), edge: status.edge }
    }

    /// Shows the fields as rows of the enclosing form.
    pub fn show(&mut self, ui: &mut Ui) {
        row(ui, "Size", |ui| {
            _ = ui.add(TextEdit::singleline(&mut self.size).hint_text("N or WxH"))
        });
        row(ui, "", |ui| {
            for (name, side) in PRESETS {
                if ui.button(name).clicked() {
                    self.size = format!("{side}x{side}");
                }
            }
        });
        for (label, edges) in [("Edge", Edge::HANDLED_BY_KERNELS), ("", TWISTED)] {
            row(ui, label, |ui| {
                for edge in edges {
                    ui.radio_value(&mut self.edge, edge, edge.to_string());
                }
            });
        }
    }

    pub fn entered(&self) -> Result<(Size, Edge)> {
        Ok((self.size.parse()?, self.edge))
    }
}
