//! A floating paste: cells that follow the pointer until the user places them.

use super::simulation::{self, Turn};
use super::view::Cell;
use crate::{Cells, Rect, Result, Rule, invalid};

pub struct Paste {
    /// The top-left corner of the cells' bounding box is at (0, 0).
    pub cells: Cells,
    /// The rule that the cells were made for, if their text named one.
    pub rule: Option<Rule>,
    /// The pasted text, if it has a script. A paste ignores that, but opening the text obeys it.
    pub scripted_text: Option<String>,
    /// The last cell that the pointer was on.
    pub pointer: Cell,
    /// How far the arrow keys have moved the paste away from the pointer.
    pub nudge: Cell,
    /// If this is a part for circuits that has been lined up with a stream of gliders, how far that moved it.
    pub snap: Option<Cell>,
}

impl Paste {
    /// The rectangle of the board that the paste would cover if it were placed now.
    pub fn area(&self) -> Rect {
        let (dx, dy) = self.snap.unwrap_or_default();
        self.area_at_pointer().moved(dx + self.nudge.0, dy + self.nudge.1)
    }

    /// The rectangle that the paste would cover if it had been neither snapped nor nudged.
    pub fn area_at_pointer(&self) -> Rect {
        let bounds = self.cells.bounds().unwrap_or_default();
        let (x, y) = bounds.middle();
        bounds.moved(self.pointer.0 - x, self.pointer.1 - y)
    }

    /// The cells to put on a board of `rule`. If the paste is for a History or Super rule and the
    /// board cannot hold its extra states (its marks), only the live cells are kept.
    pub fn cells_for_rule(&self, rule: Rule) -> Result<Cells> {
        if self.loses_marks_under(rule) { self.cells.odd_states() } else { Ok(self.cells.clone()) }
    }

    /// The paste's own rule, if the window should offer to switch to it: that is, if under the
    /// board's `rule` the cells would behave differently or lose their marks.
    pub fn rule_to_offer(&self, rule: Rule) -> Option<Rule> {
        self.rule.filter(|own| {
            own.without_marks() != rule.without_marks() || self.loses_marks_under(rule)
        })
    }

    pub fn turn(&mut self, turn: Turn, rule: Rule) -> Result<()> {
        let rule = self.rule.filter(Rule::is_hexagonal).unwrap_or(rule);
        self.cells = turn.apply(&self.cells, self.area(), (0, 0), rule)?.0.at_origin()?;
        Ok(())
    }

    pub fn advance(&mut self, rule: Rule, generation: u64) -> Result<()> {
        let keeps_marks = |own: &Rule| own.has_marks() && own.without_marks() == rule;
        let (cells, rule) = match self.rule.filter(keeps_marks) {
            Some(own) => (self.cells.clone(), own),
            None => (self.cells_for_rule(rule)?, rule),
        };
        let next = simulation::advanced(cells, rule, generation)?;
        if next.is_empty() {
            return Err(invalid!("In one more generation nothing would be left"));
        }
        self.cells = next.at_origin()?;
        Ok(())
    }

    fn loses_marks_under(&self, rule: Rule) -> bool {
        self.rule.is_some_and(|own| own.loses_marks_under(rule)) && self.cells.highest_state() > 1
    }
}
