//! Stops a batch before its pattern could cross the border of the unbounded board.
//!
//! HashLife holds all of the unbounded board, 2^62 cells a side. The other engines hold only its middle,
//! 2^30 cells a side, so under `auto` the chooser answers their border by moving to HashLife. A
//! single side of 2^30 cells also stands for an endless one, and has a border on every engine.
//!
//! Engines join the two ends of such a side, or put a wall there, and either would give wrong cells.
//! A pattern spreads by at most its rule's range in a generation. So the board keeps a rectangle that
//! is sure to hold all its cells, and widens it after each batch. Only when that rectangle comes
//! near the border are the cells measured again.

use super::Board;
use crate::{Edge, Error, Rect, Result, Size};

/// What is known of a board's extent without measuring its cells. `None` means that it has none.
#[derive(Clone, Copy, Default)]
pub(super) struct ExtentEstimate {
    /// Every cell is within this rectangle now.
    at_most: Option<Rect>,
    /// Every cell was within this rectangle at the last measurement or edit.
    last_known: Option<Rect>,
}

impl Board {
    /// The part of the board in which its present engine can hold cells.
    pub(super) fn held_rect(&self) -> Rect {
        if self.engine.table_entry.holds_whole_open_board { self.rect() } else { self.size.rect() }
    }

    /// Whether some cells lie where only HashLife can hold them.
    pub(super) fn has_cells_beyond_middle(&self) -> Result<bool> {
        let is_beyond =
            |cells: Option<Rect>| cells.is_some_and(|it| !self.size.rect().contains(it));
        Ok(self.held_rect() != self.size.rect()
            && is_beyond(self.extent_estimate.at_most)
            && is_beyond(self.extent()?))
    }

    /// How many of `most` generations are sure to be right on this engine. It fails if none is.
    pub(super) fn generations_before_border(&mut self, most: u64) -> Result<u64> {
        // A user who gives the unbounded board dead or mirrored edges means them to be reached.
        let has_walls = self.size == Size::OPEN && self.edge != Edge::Torus;
        if self.universe.is_known_to_repeat() || has_walls || !self.size.has_endless_side() {
            return Ok(most);
        }
        let ExtentEstimate { at_most, last_known } = self.extent_estimate;
        let [sure, when_known] = [at_most, last_known].map(|it| self.generations_to_border(it));
        if sure < most.min(when_known / 2).max(1) {
            let extent = self.extent()?;
            self.extent_estimate = ExtentEstimate { at_most: extent, last_known: extent };
        }
        match self.generations_to_border(self.extent_estimate.at_most) {
            0 => Err(Error::ReachedBorder),
            // HashLife is fastest at steps that are powers of two.
            safe if safe < most => Ok(1 << safe.ilog2()),
            _ => Ok(most),
        }
    }

    /// Notes that the board has advanced by `generations`.
    pub(super) fn widen_extent_estimate(&mut self, generations: u64) {
        let (spread, held) =
            (generations.saturating_mul(self.rule.range().into()), self.held_rect());
        let widened = |cells: Rect| cells.grown(spread.try_into().unwrap_or(i64::MAX));
        let at_most = &mut self.extent_estimate.at_most;
        *at_most = at_most.and_then(|cells| widened(cells).intersection(held));
    }

    /// Notes that there may now be live cells anywhere in `area`.
    pub(super) fn add_to_extent_estimate(&mut self, area: Rect) {
        let ExtentEstimate { at_most, last_known } = &mut self.extent_estimate;
        *at_most = Rect::union_of_options(*at_most, Some(area));
        *last_known = Rect::union_of_options(*last_known, Some(area));
    }

    /// The fewest generations in which a pattern within `cells` could reach this engine's border.
    fn generations_to_border(&self, cells: Option<Rect>) -> u64 {
        let Some(cells) = cells else { return u64::MAX };
        let sides = [self.size.width(), self.size.height()];
        let margins = sides.into_iter().zip(self.held_rect().margins_around(cells));
        let endless = margins.filter(|&(side, _)| side == Size::MAX_SIDE);
        endless.map(|(_, margin)| margin / u64::from(self.rule.range())).min().unwrap_or(u64::MAX)
    }
}
