//! Plans how to count the cells of a wide neighbourhood with running sums.
//!
//! The *prefix* at a position is the number of live cells to its left in the same row. A *stretch*
//! is part of a row, and its count is the difference of two prefixes, however long it is. A square
//! neighbourhood differs from that of the cell above by only two stretches, one added and one
//! removed. So counting it takes the same time at any range. `shaders/sums/diagonals.wgsl` does
//! the same for a diamond, on a GPU only.

use super::WideRule;

/// Part of a row, in coordinates relative to a cell. Its value is the prefix at `end` minus the
/// prefix at `start`. So a stretch with `end` before `start` subtracts its cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Stretch {
    pub y: i32,
    pub start: i32,
    pub end: i32,
}

/// Two ways to compute the count of one cell's neighbourhood.
pub struct Stretches {
    /// The stretches that add up to a cell's count.
    pub whole: Vec<Stretch>,
    /// The stretches that add up to the difference between a cell's count and that of the cell
    /// above. The list is empty unless it is shorter than `whole`.
    pub change: Vec<Stretch>,
}

impl Stretches {
    pub fn of(rule: &WideRule) -> Self {
        let range = rule.range as i32;
        // The stretches that cover row number `row` of the neighbourhood's shape, placed at `y`.
        let row = |row: i32, y: i32| {
            let counts = |x| rule.shape.contains(range, x, row);
            let ends = Vec::from_iter((-range..=range + 1).filter(|&x| counts(x) != counts(x - 1)));
            Vec::from_iter(ends.chunks(2).map(|ends| Stretch { y, start: ends[0], end: ends[1] }))
        };
        let (mut whole, mut change) = (Vec::new(), Vec::new());
        for y in -range - 1..=range {
            let (own, from_above) = (row(y, y), row(y + 1, y));
            if own != from_above {
                change.extend(&own);
                let reversed = |it: &Stretch| Stretch { y, start: it.end, end: it.start };
                change.extend(from_above.iter().map(reversed));
            }
            whole.extend(own);
        }
        Self { change: if change.len() < whole.len() { change } else { Vec::new() }, whole }
    }

    /// How many stretches a cell needs, once the count of the cell above is known.
    pub fn per_cell(&self) -> u32 {
        (if self.change.is_empty() { &self.whole } else { &self.change }).len() as u32
    }
}
