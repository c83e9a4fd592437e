//! One glider of a collision, as three numbers from which its cells follow at any time.
//! `shaders/search/start_collision.wgsl` has the same arithmetic.

use itertools::iproduct;

use crate::Rule;
use crate::objects::{Orbit, Point, TOUCH_DISTANCE, sorted};

/// The generations in which a glider moves one cell diagonally.
pub const PERIOD: i64 = 4;

/// The cells of a glider that flies south-east, in each generation of one period.
pub const PHASES: [[Point; 5]; PERIOD as usize] = [
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
    [(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)],
    [(2, 1), (0, 2), (2, 2), (1, 3), (2, 3)],
    [(1, 1), (2, 2), (3, 2), (1, 3), (2, 3)],
];
/// Every cell of `PHASES` lies in a square of this side.
pub const SIDE: i64 = 4;

/// Every glider is a mirror image of one that flies south-east. `lane` and `progress` describe that
/// one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glider {
    /// 0 for south-east, 1 for south-west, 2 for north-east and 3 for north-west.
    pub direction: usize,
    /// The x at which the glider's path crosses the row y = 0.
    pub lane: i64,
    /// How many generations before time 0 the glider crossed that row. It is negative if the glider
    /// has yet to get there.
    pub progress: i64,
}

/// The signs of x and y in a glider's `direction`.
pub fn heading(direction: usize) -> Point {
    (1 - 2 * (direction as i64 & 1), 1 - (direction as i64 & 2))
}

/// Whether Life's glider flies under `rule` as it does under Life.
pub fn flies_under(rule: Rule) -> bool {
    let orbit = Orbit::of_cells(PHASES[0].to_vec(), rule, 0, PERIOD as u64);
    orbit.is_some_and(|it| it.displacement == (1, 1) && it.phases == PHASES.map(sorted))
}

impl Glider {
    /// The same glider `generations` later, if nothing disturbs it.
    pub fn advanced(self, generations: i64) -> Self {
        Self { progress: self.progress + generations, ..self }
    }

    /// The cells at time 0.
    pub fn cells(self) -> [Point; 5] {
        let ((east, south), row) = (heading(self.direction), self.progress.div_euclid(PERIOD));
        let phase = &PHASES[self.progress.rem_euclid(PERIOD) as usize];
        std::array::from_fn(|at| {
            (east * (self.lane + row + phase[at].0), south * (row + phase[at].1))
        })
    }

    /// Whether the two gliders touch at time 0, or would have touched at any time before.
    pub fn has_touched(self, other: Self) -> bool {
        let (mine, theirs) = (heading(self.direction), heading(other.direction));
        // Each period further back moves this glider by this much, as seen from the other.
        let drift = (theirs.0 - mine.0, theirs.1 - mine.1);
        (0..PERIOD).any(|back| {
            let (mine, theirs) = (self.advanced(-back).cells(), other.advanced(-back).cells());
            iproduct!(mine, theirs).any(|(one, another)| {
                let (x, y) = (one.0 - another.0, one.1 - another.1);
                // After this many periods, neither axis brings the two cells any nearer to touching.
                let periods = ((-x * drift.0 - 2) >> 2).max((-y * drift.1 - 2) >> 2).max(0);
                (x + periods * drift.0).abs().max((y + periods * drift.1).abs()) <= TOUCH_DISTANCE
            })
        })
    }
}
