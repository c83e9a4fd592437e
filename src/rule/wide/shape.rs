//! The shapes of wide neighbourhoods, and how to count the cells in one quickly.
//!
//! Say that a place's *prefix* is how many cells are alive to the left of it in its row. The count
//! of a stretch of a row is then the difference of two prefixes, however long it is. And the count of
//! a square differs from that of the square above by two stretches: four prefixes, at any range.

use super::WideRule;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Moore,
    VonNeumann,
    Circle,
    Euclidean,
    Cross,
    Saltire,
    Star,
}

impl Shape {
    /// With the letters that follow `N` in a rule.
    pub const ALL: [(char, Self); 7] = [
        ('M', Self::Moore),
        ('N', Self::VonNeumann),
        ('C', Self::Circle),
        ('2', Self::Euclidean),
        ('+', Self::Cross),
        ('X', Self::Saltire),
        ('*', Self::Star),
    ];

    pub fn contains(self, range: i32, x: i32, y: i32) -> bool {
        let (x, y) = (x.abs(), y.abs());
        x.max(y) <= range
            && match self {
                Self::Moore => true,
                Self::VonNeumann => x + y <= range,
                // Within half a cell more than the range.
                Self::Circle => x * x + y * y <= range * range + range,
                Self::Euclidean => x * x + y * y <= range * range,
                Self::Cross => x == 0 || y == 0,
                Self::Saltire => x == y,
                Self::Star => x == 0 || y == 0 || x == y,
            }
    }
}

/// The prefix at this distance from a cell, added or taken away.
#[derive(Clone, Copy)]
pub struct Term {
    pub x: i32,
    pub y: i32,
    /// 1 or -1.
    pub sign: i32,
}

pub struct Terms {
    /// They add up to a cell's count.
    pub whole: Vec<Term>,
    /// They add up to its count less that of the cell above. There are none unless that takes fewer.
    pub change: Vec<Term>,
}

impl Terms {
    pub fn of(rule: &WideRule) -> Self {
        let range = rule.range as i32;
        let counts = |x, y| i32::from(rule.shape.contains(range, x, y));
        let terms = |weight: &dyn Fn(i32, i32) -> i32| -> Vec<Term> {
            let places =
                (-range - 1..=range).flat_map(|y| (-range..=range + 1).map(move |x| (x, y)));
            let at = |(x, y)| {
                let weight = weight(x, y);
                std::iter::repeat_n(
                    Term { x, y, sign: weight.signum() },
                    weight.unsigned_abs() as usize,
                )
            };
            places.flat_map(at).collect()
        };
        let weight = |x, y| counts(x - 1, y) - counts(x, y);
        let (whole, change) = (terms(&weight), terms(&|x, y| weight(x, y) - weight(x, y + 1)));
        Self { change: if change.len() < whole.len() { change } else { Vec::new() }, whole }
    }

    /// How many it takes for a cell whose neighbour above is known.
    pub fn per_cell(&self) -> u32 {
        (if self.change.is_empty() { &self.whole } else { &self.change }).len() as u32
    }
}
