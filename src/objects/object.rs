//! A still life, oscillator or spaceship at its place on the unbounded board.

use std::sync::Arc;

use super::{Orbit, Point};
use crate::Rect;

/// An [`Orbit`] at a position on the board.
///
/// In its methods, a `time` is a number of generations since the object was found. A negative time
/// traces the object back along its path.
#[derive(Clone)]
pub struct Object {
    /// All objects of the same shape share one orbit.
    pub orbit: Arc<Orbit>,
    /// The position on the board of the orbit's (0, 0).
    pub origin: Point,
    /// The orbit's phase at time 0.
    phase_at_time_zero: i64,
}

impl Object {
    pub fn new(orbit: Arc<Orbit>, origin: Point) -> Self {
        Self { orbit, origin, phase_at_time_zero: 0 }
    }

    /// The same object, with its clock reset so that `time` becomes time 0.
    pub fn advanced_by(&self, time: i64) -> Self {
        let (origin, phase) = self.origin_and_phase_at(time);
        Self { orbit: self.orbit.clone(), origin, phase_at_time_zero: phase }
    }

    /// The orbit's origin and phase at `time`.
    fn origin_and_phase_at(&self, time: i64) -> (Point, i64) {
        let (period, (dx, dy)) = (self.orbit.period() as i64, self.orbit.displacement);
        let age = self.phase_at_time_zero + time;
        // A search asks this of every glider in every pass, and a shift is quicker than a division.
        let periods = if period == 4 { age >> 2 } else { age.div_euclid(period) };
        ((self.origin.0 + periods * dx, self.origin.1 + periods * dy), age - periods * period)
    }

    /// The object's cells at `time`, if nothing disturbs it.
    pub fn cells_at(&self, time: i64) -> impl Iterator<Item = Point> + Clone {
        let ((left, top), phase) = self.origin_and_phase_at(time);
        self.orbit.phases[phase as usize].iter().map(move |(x, y)| (left + x, top + y))
    }

    pub fn population_at(&self, time: i64) -> u64 {
        self.orbit.phases[self.origin_and_phase_at(time).1 as usize].len() as u64
    }

    /// A rectangle that holds the object's cells at all times between `from` and `to`.
    pub fn bounds_between_times(&self, from: i64, to: i64) -> Rect {
        let (from, to) = (self.origin_and_phase_at(from).0, self.origin_and_phase_at(to).0);
        let envelope = self.orbit.envelope;
        envelope.moved(from.0, from.1).union(envelope.moved(to.0, to.1))
    }

    /// Whether the object is beyond one side of `area` at `time`, and is not moving back towards
    /// it.
    pub fn has_left_for_good(&self, area: Rect, time: i64) -> bool {
        let (path, (dx, dy)) = (self.bounds_between_times(time, time), self.orbit.displacement);
        (path.x >= area.right() && dx >= 0)
            || (path.right() <= area.x && dx <= 0)
            || (path.y >= area.bottom() && dy >= 0)
            || (path.bottom() <= area.y && dy <= 0)
    }

    pub fn velocity(&self) -> [f64; 2] {
        super::velocity(self.orbit.displacement, self.orbit.period())
    }

    /// A rectangle round the object at time 0. If the rectangle slides along at the object's
    /// velocity, it holds the object at every other time too.
    pub fn extent(&self) -> Rect {
        let (dx, dy) = self.orbit.displacement;
        let envelope = self.orbit.envelope.moved(self.origin.0, self.origin.1);
        let extent = envelope.union(envelope.moved(-dx, -dy));
        if self.phase_at_time_zero == 0 { extent } else { extent.union(extent.moved(dx, dy)) }
    }
}
