//! A still life, oscillator or spaceship at its place on the plane.

use std::sync::Arc;

use super::{Orbit, Point};
use crate::Rect;

/// Times are generations after the one at which it was found, and may be negative.
#[derive(Clone)]
pub struct Object {
    /// Objects of one shape share it.
    pub orbit: Arc<Orbit>,
    /// Where the orbit's (0, 0) lies.
    pub origin: Point,
}

impl Object {
    /// Its cells at `time`, if nothing disturbs it.
    pub fn cells_at(&self, time: i64) -> impl Iterator<Item = Point> + Clone {
        let (period, (dx, dy)) = (self.orbit.period() as i64, self.orbit.displacement());
        let laps = time.div_euclid(period);
        let (left, top) = (self.origin.0 + laps * dx, self.origin.1 + laps * dy);
        let phase = &self.orbit.phases()[time.rem_euclid(period) as usize];
        phase.iter().map(move |(x, y)| (left + x, top + y))
    }

    /// In cells a generation. Division rounds equal fractions alike, so these can be compared.
    pub fn velocity(&self) -> [f64; 2] {
        let (dx, dy) = self.orbit.displacement();
        [dx, dy].map(|distance| distance as f64 / self.orbit.period() as f64)
    }

    /// A rectangle that holds its cells at every time, if it glides along at the same velocity.
    pub fn extent(&self) -> Rect {
        let (dx, dy) = self.orbit.displacement();
        let envelope = self.orbit.envelope().moved(self.origin.0, self.origin.1);
        envelope.union(envelope.moved(-dx, -dy))
    }
}
