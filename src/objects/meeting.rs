//! Predicts whether and when two objects will touch, without stepping a board.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Object, TOUCH_DISTANCE, least_common_multiple, touching_offsets};

/// Whether no two `ships` will ever touch.
pub fn ships_never_meet(ships: &[&Object]) -> bool {
    (0..ships.len())
        .all(|at| ships[..at].iter().all(|other| ships[at].first_meeting_time(other).is_none()))
}

impl Object {
    /// In how many generations the two objects first touch, if nothing else disturbs them.
    pub fn first_meeting_time(&self, other: &Self) -> Option<u64> {
        self.times_when_extents_overlap(other)
            .find(|&time| self.touches_at_time(other, time))
            .map(|time| time as u64)
    }

    /// A range of times that holds the first meeting, if there is one.
    fn times_when_extents_overlap(&self, other: &Self) -> Range<i64> {
        let (mine, theirs) = (self.extent().grown(TOUCH_DISTANCE), other.extent());
        // On each axis, the extents overlap while `self` has moved, relative to `other`, by a
        // distance between these two.
        let gains = [
            (theirs.x - mine.right(), theirs.right() - mine.x),
            (theirs.y - mine.bottom(), theirs.bottom() - mine.y),
        ];
        let (mut start, mut end) = (0.0, f64::INFINITY);
        for (axis, (min, max)) in gains.into_iter().enumerate() {
            let speed = self.velocity()[axis] - other.velocity()[axis];
            if speed != 0.0 {
                let (one, another) = (min as f64 / speed, max as f64 / speed);
                (start, end) = (one.min(another).max(start), one.max(another).min(end));
            } else if min > 0 || max < 0 {
                return 0..0;
            }
        }
        if end.is_infinite() {
            // They have the same velocity, so one common period covers every relative position.
            let period = least_common_multiple(self.orbit.period(), other.orbit.period());
            return 0..period.expect("an orbit is short enough to store") as i64;
        }
        start.floor() as i64..end.ceil() as i64
    }

    fn touches_at_time(&self, other: &Self, time: i64) -> bool {
        let theirs: FxHashSet<_> = other.cells_at(time).collect();
        self.cells_at(time)
            .any(|(x, y)| touching_offsets().any(|(dx, dy)| theirs.contains(&(x + dx, y + dy))))
    }
}
