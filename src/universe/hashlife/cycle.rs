//! Notices when the root repeats, so that whole periods can be skipped.

use super::tree::Tree;
use crate::Rule;

/// Whether the root has repeated since the last edit, and how far the cells are from an edge.
#[derive(Clone, Copy, Default)]
pub struct RootCycleDetector {
    step_count: u64,
    /// The generations since `Tree::earlier_root` was set. It is set after 1, 2, 4, 8... steps, as
    /// in Brent's method of finding cycles.
    earlier_root_age_generations: u64,
    /// A multiple of the board's period.
    pub period: Option<u64>,
    /// For this many more generations, no cell can reach an edge.
    pub generations_before_edge: u64,
}

impl RootCycleDetector {
    pub fn record_step(&mut self, tree: &mut Tree, rule: Rule, length: u64) {
        self.generations_before_edge = self.generations_before_edge.saturating_sub(length);
        self.earlier_root_age_generations += length;
        if self.step_count > 0
            && tree.root == tree.earlier_root
            && rule.phase_at(self.earlier_root_age_generations) == 0
        {
            self.period.get_or_insert(self.earlier_root_age_generations);
        }
        self.step_count += 1;
        if self.step_count.is_power_of_two() {
            (tree.earlier_root, self.earlier_root_age_generations) = (tree.root, 0);
        }
    }
}
