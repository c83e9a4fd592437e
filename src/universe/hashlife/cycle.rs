//! Notices when the root repeats, so that whole periods can be skipped.

use super::tree::Tree;
use crate::Rule;

/// Whether the root has repeated since the last edit, and how far the cells are from an edge.
#[derive(Clone, Copy, Default)]
pub struct RootCycle {
    steps: u64,
    /// Generations since `Tree::landmark` was set: after steps 1, 2, 4..., as in Brent's method.
    landmark_age: u64,
    /// A multiple of the board's period.
    pub period: Option<u64>,
    /// For this many more generations, no cell can reach an edge.
    pub clearance: u64,
}

impl RootCycle {
    pub fn note_step(&mut self, tree: &mut Tree, rule: Rule, length: u64) {
        self.clearance = self.clearance.saturating_sub(length);
        self.landmark_age += length;
        if self.steps > 0 && tree.root == tree.landmark && rule.phase_at(self.landmark_age) == 0 {
            self.period.get_or_insert(self.landmark_age);
        }
        self.steps += 1;
        if self.steps.is_power_of_two() {
            (tree.landmark, self.landmark_age) = (tree.root, 0);
        }
    }
}
