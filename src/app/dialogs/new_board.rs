//! The dialog that makes a new board.

use bytesize::ByteSize;
use egui::{DragValue, Slider, TextEdit, Ui};

use super::grid_fields::GridFields;
use super::widgets::{RuleField, form, row, rule_menu};
use crate::app::state::State;
use crate::board::setup::{Setup, Soup};
use crate::pattern::rule_line::RuleLine;
use crate::{Engine, Error, Overrides, Result, Size};

pub struct NewBoard {
    grid: GridFields,
    rule: RuleField,
    has_soup: bool,
    soup: Soup,
}

impl NewBoard {
    pub fn new(state: &State) -> Self {
        let soup = Soup { density: 0.5, seed: fastrand::u64(..10_000) };
        Self {
            grid: GridFields::new(state.status.size, state.status.edge),
            rule: RuleField::new(state),
            has_soup: false,
            soup,
        }
    }

    /// Shows the fields, and returns the board that they describe or why it cannot be made.
    pub fn show(&mut self, ui: &mut Ui, engine: &Engine) -> Result<Setup> {
        form(ui, "New board", &mut |ui| self.show_fields(ui, engine));
        let ((size, edge), rule) = (self.grid.entered()?, self.rule.line()?.rule);
        let (needed, spare) = (engine.memory_for_full_board(size, rule), engine.spare_memory());
        if self.has_soup && needed > spare {
            return Err(Error::OutOfMemory { needed, limit: Some(spare) });
        }
        let overrides = Overrides { size: Some(size), edge: Some(edge), rule: Some(rule) };
        Ok(Setup { soup: self.has_soup.then_some(self.soup), overrides, ..Setup::default() })
    }

    fn show_fields(&mut self, ui: &mut Ui, engine: &Engine) {
        self.grid.show(ui);
        row(ui, "Rule", &mut |ui| {
            ui.add(TextEdit::singleline(&mut self.rule.text).desired_width(140.0));
            rule_menu(ui, &mut self.rule.text);
            if let Ok(RuleLine { grid: Some(grid), .. }) = self.rule.line() {
                let (size, edge) = grid.size_and_edge();
                self.grid = GridFields::new(size, edge);
            }
        });
        row(ui, "Cells", &mut |ui| {
            ui.radio_value(&mut self.has_soup, false, "empty");
            ui.radio_value(&mut self.has_soup, true, "soup");
        });
        if self.has_soup {
            row(ui, "Density", &mut |ui| {
                ui.add(Slider::new(&mut self.soup.density, 0.0..=1.0));
                ui.add(DragValue::new(&mut self.soup.seed).prefix("seed "));
            });
        }
        if let (Ok((size, _)), Ok(RuleLine { rule, .. })) = (self.grid.entered(), self.rule.line())
        {
            let full = ByteSize(engine.memory_for_full_board(size, rule));
            let text = if self.has_soup {
                full.to_string()
            } else if size == Size::OPEN {
                "only where alive".to_owned()
            } else {
                format!("only where alive; {full} if full")
            };
            row(ui, "Memory", &mut |ui| _ = ui.label(&text));
        }
    }
}
