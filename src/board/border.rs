//! Stops a run before its pattern could cross the border of the open board.
//!
//! A side of 2^30 cells stands for an endless one, but every engine joins its two ends, or puts a
//! wall there. A pattern spreads by at most its rule's range in a generation. So the board keeps its
//! *clearance*: the least number of empty cells between the pattern and such a border. Each batch
//! uses some of it up, and only when too little is left are the cells measured again.

use super::Board;
use crate::{Edge, Error, Rect, Result, Size};

impl Board {
    /// How many of `most` generations are sure to be right. It fails if none is.
    pub(super) fn generations_within_border(&mut self, most: u64) -> Result<u64> {
        let is_periodic = self.universe.is_known_to_repeat()
            || self.chooser.as_ref().is_some_and(|chooser| chooser.has_proved_cycle());
        // A user who gives the open board dead or mirrored edges means them to be reached.
        let has_walls = self.size == Size::OPEN && self.edge != Edge::Torus;
        if is_periodic || has_walls || !self.size.has_endless_side() {
            return Ok(most);
        }
        let range = u64::from(self.rule.range());
        if self.clearance / range < most.min(self.measured_clearance / range / 2).max(1) {
            self.clearance = self.extent()?.map_or(u64::MAX, |cells| self.clearance_of(cells));
            self.measured_clearance = self.clearance;
        }
        match self.clearance / range {
            0 => Err(Error::ReachedBorder),
            // HashLife is fastest at steps that are powers of two.
            safe if safe < most => Ok(1 << safe.ilog2()),
            _ => Ok(most),
        }
    }

    /// Notes that the board has advanced by `generations`.
    pub(super) fn use_clearance(&mut self, generations: u64) {
        let spread = generations.saturating_mul(self.rule.range().into());
        self.clearance = self.clearance.saturating_sub(spread);
    }

    /// Notes that there may now be live cells anywhere in `area`.
    pub(super) fn note_cells_in(&mut self, area: Rect) {
        self.clearance = self.clearance.min(self.clearance_of(area));
        self.measured_clearance = self.measured_clearance.min(self.clearance);
    }

    fn clearance_of(&self, cells: Rect) -> u64 {
        let sides = [self.size.width(), self.size.height()];
        let margins = sides.into_iter().zip(self.size.margins_around(cells));
        let endless = margins.filter(|&(side, _)| side == Size::MAX_SIDE);
        endless.map(|(_, margin)| margin).min().unwrap_or(u64::MAX)
    }
}
