//! The fields for a board's size and edge, which the New board and Change the board dialogs share.

use egui::{TextEdit, Ui};

use super::widgets::row;
use crate::{Axis, Edge, Result, Size};

/// The name of `Size::OPEN`, in the size's field, on its button and in the status line.
pub const UNBOUNDED: &str = "Unbounded";

const PRESETS: [(&str, u32); 4] =
    [("256", 256), ("4096", 4096), ("32768", 32_768), ("Million", 1_000_000)];

const TWISTED: [Edge; 3] =
    [Edge::KleinBottle { axis: Axis::Y, is_shifted: false }, Edge::CrossSurface, Edge::Sphere];

pub struct GridFields {
    size: String,
    edge: Edge,
}

impl GridFields {
    pub fn new(size: Size, edge: Edge) -> Self {
        Self {
            size: if size == Size::OPEN { UNBOUNDED.to_owned() } else { size.to_string() },
            edge,
        }
    }

    /// Shows the fields as rows of the enclosing form.
    pub fn show(&mut self, ui: &mut Ui) {
        row(ui, "Size", &mut |ui| {
            _ = ui.add(TextEdit::singleline(&mut self.size).hint_text("N or WxH"))
        });
        row(ui, "", &mut |ui| {
            for (name, side) in PRESETS {
                if ui.button(name).clicked() {
                    self.size = format!("{side}x{side}");
                }
            }
            if ui.button(UNBOUNDED).clicked() {
                *self = Self::new(Size::OPEN, Edge::Torus);
            }
        });
        for (label, edges) in [("Edge", Edge::HANDLED_BY_KERNELS), ("", TWISTED)] {
            row(ui, label, &mut |ui| {
                for edge in edges {
                    ui.radio_value(&mut self.edge, edge, edge.to_string());
                }
            });
        }
    }

    pub fn entered(&self) -> Result<(Size, Edge)> {
        let is_unbounded = self.size.trim().eq_ignore_ascii_case(UNBOUNDED);
        Ok((if is_unbounded { Size::OPEN } else { self.size.parse()? }, self.edge))
    }
}
