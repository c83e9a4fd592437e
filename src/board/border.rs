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
    pub(super) fn generations_before_border(&mut self, most: u64) -> Result<u64> {
        let is_periodic = self.universe.is_known_to_repeat()
            || self.chooser.as_ref().is_some_and(|chooser| chooser.has_proved_cycle());
        // A user who gives the open board dead or mirrored edges means them to be reached.
        let has_walls = self.size == Size::OPEN && self.edge != Edge::Torus;
        if is_periodic || has_walls || !self.size.has_endless_side() {
            return Ok(most);
        }
        let range = u64::from(self.rule.range());
        if self.border_clearance / range < most.min(self.last_measured_clearance / range / 2).max(1)
        {
            self.border_clearance =
                self.extent()?.map_or(u64::MAX, |cells| self.distance_to_border(cells));
            self.last_measured_clearance = self.border_clearance;
        }
        match self.border_clearance / range {
            0 => Err(Error::ReachedBorder),
            // HashLife is fastest at steps that are powers of two.
            safe if safe < most => Ok(1 << safe.ilog2()),
            _ => Ok(most),
        }
    }

    /// Notes that the board has advanced by `generations`.
    pub(super) fn reduce_border_clearance(&mut self, generations: u64) {
        let spread = generations.saturating_mul(self.rule.range().into());
        self.border_clearance = self.border_clearance.saturating_sub(spread);
    }

    /// Notes that there may now be live cells anywhere in `area`.
    pub(super) fn limit_border_clearance_to(&mut self, area: Rect) {
        self.border_clearance = self.border_clearance.min(self.distance_to_border(area));
        self.last_measured_clearance = self.last_measured_clearance.min(self.border_clearance);
    }

    fn distance_to_border(&self, cells: Rect) -> u64 {
        let sides = [self.size.width(), self.size.height()];
        let margins = sides.into_iter().zip(self.size.margins_around(cells));
        let endless = margins.filter(|&(side, _)| side == Size::MAX_SIDE);
        endless.map(|(_, margin)| margin).min().unwrap_or(u64::MAX)
    }
}
