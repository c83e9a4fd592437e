//! *Wide* rules, which count the live cells out to a range of up to 500: Larger than Life, and its
//! generalisation HROT (higher-range outer-totalistic).
//!
//! There are two ways to count so many neighbours quickly. `adders` builds a circuit for a short
//! range, and `stretches` uses running sums for any range.

pub mod adders;
pub mod catagolue;
pub mod notation;
pub mod stretches;

use std::ops::RangeInclusive;

/// A set of counts, as sorted ranges that neither overlap nor touch.
pub type Counts = Vec<RangeInclusive<u32>>;

/// A rule that counts live cells over a range. Cells that die fade as under a Generations rule.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WideRule {
    pub range: u32,
    pub states: u32,
    pub shape: Neighbourhood,
    /// The counts at which a dead cell is born. A count is the number of cells in state 1 in the
    /// neighbourhood, including the middle cell.
    pub births: Counts,
    /// The counts at which a live cell survives, which include the cell itself.
    pub survivals: Counts,
}

impl WideRule {
    pub fn lives(&self, is_alive: bool, count: u32) -> bool {
        let counts = if is_alive { &self.survivals } else { &self.births };
        counts.iter().any(|counts| counts.contains(&count))
    }

    /// The x and y of every cell in the neighbourhood, relative to the middle one.
    pub fn neighbourhood(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let (shape, range) = (self.shape, self.range as i32);
        let square = (-range..=range).flat_map(move |y| (-range..=range).map(move |x| (x, y)));
        square.filter(move |&(x, y)| shape.contains(range, x, y))
    }
}

/// The shape of the area in which a wide rule counts cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    VonNeumann,
    Circle,
    Euclidean,
    Cross,
    Saltire,
    Star,
}

impl Neighbourhood {
    /// Every shape, with the letter that follows `N` for it in a rule.
    pub const ALL: [(char, Self); 7] = [
        ('M', Self::Moore),
        ('N', Self::VonNeumann),
        ('C', Self::Circle),
        ('2', Self::Euclidean),
        ('+', Self::Cross),
        ('X', Self::Saltire),
        ('*', Self::Star),
    ];

    /// Whether the cell at the offset `x`, `y` from the middle is in this shape, at this `range`.
    pub fn contains(self, range: i32, x: i32, y: i32) -> bool {
        let (x, y) = (x.abs(), y.abs());
        x.max(y) <= range
            && match self {
                Self::Moore => true,
                Self::VonNeumann => x + y <= range,
                // The circle's radius is half a cell more than the range.
                Self::Circle => x * x + y * y <= range * range + range,
                Self::Euclidean => x * x + y * y <= range * range,
                Self::Cross => x == 0 || y == 0,
                Self::Saltire => x == y,
                Self::Star => x == 0 || y == 0 || x == y,
            }
    }
}
