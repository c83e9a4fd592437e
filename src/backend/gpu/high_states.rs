//! Finds out whether a board under a History or Super rule needs that rule's whole circuit.
//!
//! Most such boards have only the states below `FIRST_HIGH_STATE`, which a far smaller kernel can
//! step. Those states never turn into higher ones, so only an edit can bring in a *high* state. The
//! planes that only high states use are therefore scanned after an edit, and at no other time.

use std::collections::BTreeSet;

use super::GpuBackend;
use super::pace::Pace;
use crate::Result;
use crate::backend::{Backend, Slot};
use crate::rule::states::LOW_STATE_PLANES;

#[derive(Clone, Default)]
pub struct HighStates {
    /// Once this is set it stays set, so that a board changes its kernel only once.
    pub were_seen: bool,
    /// The slots of the high states' planes that have been written since the last scan.
    pub unscanned: BTreeSet<Slot>,
}

impl GpuBackend {
    /// Whether the small kernel is used. A board whose kernel must handle any job never gets it.
    pub(super) fn has_only_low_states(&self) -> bool {
        self.rule.has_marks() && !self.high_states.were_seen && !self.setup.handles_any_job
    }

    /// Everything that may set a cell's bit, other than a step, must call this with the slots.
    pub(super) fn note_written(&mut self, slots: impl Iterator<Item = Slot>) {
        if self.has_only_low_states() {
            let is_high = |slot: &Slot| slot % self.banks.planes >= LOW_STATE_PLANES;
            self.high_states.unscanned.extend(slots.filter(is_high));
        }
    }

    /// Brings `has_only_low_states` up to date with the edits.
    pub(super) fn scan_for_high_states(&mut self) -> Result<()> {
        let slots = Vec::from_iter(self.high_states.unscanned.iter().copied());
        if !slots.is_empty() && self.scan_activity(&slots)?()?.iter().any(|it| !it.live.is_empty())
        {
            self.high_states.were_seen = true;
            self.stream().pace = Pace::default();
        }
        self.high_states.unscanned.clear();
        Ok(())
    }
}
