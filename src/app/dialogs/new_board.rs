//! The form for a new board.

use bytesize::ByteSize;
use egui::{DragValue, Grid, Slider, TextEdit, Ui};

use super::widgets::{RuleField, Verdict, confirm_or_cancel, rule_menu};
use crate::app::simulation::Status;
use crate::pattern::RuleFinder;
use crate::pattern::rule_line::RuleLine;
use crate::setup::{Setup, Soup};
use crate::{Edge, Engine, Error, Overrides, Result, Size};

const PRESETS: [(&str, u32); 5] = [
    ("256", 256),
    ("4096", 4096),
    ("32768", 32_768),
    ("Million", 1_000_000),
    ("Open", Size::LONGEST_SIDE),
];

pub struct NewBoard {
    size: String,
    edge: Edge,
    rule: RuleField,
    has_soup: bool,
    soup: Soup,
}

impl NewBoard {
    pub fn like(status: &Status, finder: RuleFinder) -> Self {
        let soup = Soup { density: 0.5, seed: fastrand::u64(..10_000) };
        Self {
            size: status.size.to_string(),
            edge: status.edge,
            rule: RuleField::new(status.rule, finder),
            has_soup: false,
            soup,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, engine: &Engine) -> Verdict<Setup> {
        ui.heading("New board");
        Grid::new("new board").spacing([14.0, 8.0]).show(ui, |ui| self.show_fields(ui, engine));
        confirm_or_cancel(ui, "Create", self.setup(engine))
    }

    fn show_fields(&mut self, ui: &mut Ui, engine: &Engine) {
        let mut row = |label: &str, contents: &mut dyn FnMut(&mut Ui)| {
            ui.label(label);
            ui.horizontal(contents);
            ui.end_row();
        };
        row("Size", &mut |ui| {
            _ = ui.add(TextEdit::singleline(&mut self.size).hint_text("N or WxH"))
        });
        row("", &mut |ui| {
            for (name, side) in PRESETS {
                if ui.button(name).clicked() {
                    self.size = format!("{side}x{side}");
                }
            }
        });
        row("Edge", &mut |ui| {
            Edge::PLAIN
                .into_iter()
                .for_each(|edge| _ = ui.radio_value(&mut self.edge, edge, edge.to_string()))
        });
        row("Rule", &mut |ui| {
            ui.add(TextEdit::singleline(&mut self.rule.text).desired_width(140.0));
            rule_menu(ui, &mut self.rule.text);
            if let Ok(RuleLine { grid: Some(grid), .. }) = self.rule.line() {
                let (size, edge) = grid.size_and_edge();
                (self.size, self.edge) = (size.to_string(), edge);
            }
        });
        row("Cells", &mut |ui| {
            ui.radio_value(&mut self.has_soup, false, "empty");
            ui.radio_value(&mut self.has_soup, true, "soup");
        });
        if self.has_soup {
            row("Density", &mut |ui| {
                ui.add(Slider::new(&mut self.soup.density, 0.0..=1.0));
                ui.add(DragValue::new(&mut self.soup.seed).prefix("seed "));
            });
        }
        if let (Ok(size), Ok(RuleLine { rule, .. })) = (self.size.parse(), self.rule.line()) {
            let full = ByteSize(engine.memory_for_full_board(size, rule));
            row("Memory", &mut |ui| {
                _ = ui.label(if self.has_soup {
                    full.to_string()
                } else {
                    format!("only where alive; {full} if full")
                })
            });
        }
    }

    fn setup(&mut self, engine: &Engine) -> Result<Setup> {
        let (size, rule) = (self.size.parse()?, self.rule.line()?.rule);
        let (needed, spare) = (engine.memory_for_full_board(size, rule), engine.spare_memory());
        if self.has_soup && needed > spare {
            return Err(Error::OutOfMemory { needed, limit: Some(spare) });
        }
        let overrides = Overrides { size: Some(size), edge: Some(self.edge), rule: Some(rule) };
        Ok(Setup { soup: self.has_soup.then_some(self.soup), overrides, ..Setup::default() })
    }
}
