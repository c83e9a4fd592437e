//! A truth table with "don't care" entries, which is what the searches try to build a wire for.

use super::{Wire, cases_with_inputs};
use crate::rule::table::Table;

/// A wire meets a goal if, wherever `care_mask` is set, it equals `target` or it equals the opposite.
#[derive(Clone, Copy)]
pub struct Goal {
    pub target: Table,
    pub care_mask: Table,
}

impl Goal {
    pub fn restricted_to(self, part: Table) -> Self {
        Self { care_mask: self.care_mask & part, ..self }
    }

    pub fn is_met_by(self, wire: Table) -> bool {
        let wrong = (wire ^ self.target) & self.care_mask;
        wrong.is_empty() || (wrong ^ self.care_mask).is_empty()
    }

    pub fn is_constant(self) -> bool {
        self.is_met_by(Table::default())
    }

    /// Gini impurity: 0 if the goal is constant, and larger the more mixed it is.
    pub fn gini_impurity(self) -> f64 {
        let (all, on) = (self.care_mask.count(), (self.care_mask & self.target).count());
        f64::from(on * (all - on)) / f64::from(all.max(1))
    }

    /// The neighbourhoods in which the values of `a` and `b` are not enough to decide the goal.
    pub fn cases_undecided_by(self, a: Table, b: Table) -> Table {
        let parts = [a & b, a & !b, !a & b, !a & !b].map(|part| self.restricted_to(part));
        let mixed = parts.into_iter().filter(|part| !part.is_constant());
        mixed.fold(Table::default(), |all, part| all | part.care_mask)
    }

    /// For a gate on `inputs` to give `target`, the bits that its table must have set, and those that it
    /// must have clear.
    pub fn required_outputs(self, inputs: [Wire; 3], wires: &[Table]) -> (u8, u8) {
        let (mut on, mut off) = (0, 0);
        for case in 0..8 {
            let cases = self.care_mask & cases_with_inputs(case, inputs, wires);
            on |= u8::from(!(cases & self.target).is_empty()) << case;
            off |= u8::from(!(cases & !self.target).is_empty()) << case;
        }
        (on, off)
    }
}
