//! The public operations on `Cells`: moving, turning, flipping, combining and searching.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cells, MAX_COORDINATE, Orientation, too_far_error};
use crate::{Axis, Result};

impl Cells {
    /// The cells moved `dx` to the right and `dy` down.
    ///
    /// ```
    /// use gpulife::Cells;
    ///
    /// let cell = Cells::from_points([(2, 0)])?;
    /// let both = cell.rotated(1)?.shifted(5, 0)?.or(&cell)?;
    /// assert_eq!(Vec::from_iter(both.iter()), [(2, 0), (5, 2)]);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn shifted(&self, dx: i64, dy: i64) -> Result<Self> {
        if dx.unsigned_abs().max(dy.unsigned_abs()) > 2 * MAX_COORDINATE as u64 {
            Err(too_far_error())
        } else {
            self.moved(dx, dy)
        }
    }

    /// The cells turned clockwise about the cell (0, 0), by `quarter_turns` right angles.
    pub fn rotated(&self, quarter_turns: i32) -> Result<Self> {
        let half_turn = Orientation::flipping(true, true);
        let turns =
            [Orientation::default(), Orientation::CLOCKWISE, half_turn, Orientation::ANTICLOCKWISE];
        self.oriented_about_origin_cell(turns[quarter_turns.rem_euclid(4) as usize])
    }

    /// The cells mirrored, so that each cell's coordinate along `axis` is negated.
    pub fn flipped(&self, axis: Axis) -> Result<Self> {
        self.oriented_about_origin_cell(Orientation::flipping(axis == Axis::X, axis == Axis::Y))
    }

    /// The cells that are in either set. A cell that is in both keeps its state from this set.
    pub fn or(&self, other: &Self) -> Result<Self> {
        self.combined(other, |own, _| [own, !own])
    }

    /// The cells of this set that are also in `other`.
    pub fn and(&self, other: &Self) -> Result<Self> {
        self.combined(other, |_, others| [others, 0])
    }

    /// The cells that are in exactly one of the two sets.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.combined(other, |own, others| [!others, !own])
    }

    /// Finds the copies of `part` among these cells, with the same states. Returns the shift that
    /// moves `part` onto each copy, in reading order. If `is_apart`, a copy counts only if no other
    /// cell is next to it.
    pub fn find(&self, part: &Self, is_apart: bool) -> Vec<(i64, i64)> {
        let (wanted, own) = (Vec::from_iter(part.states()), FxHashSet::from_iter(part.iter()));
        let Some(&(first_x, first_y, _)) = wanted.first() else { return Vec::new() };
        let around =
            part.iter().flat_map(|(x, y)| (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1)));
        let empty = FxHashSet::from_iter(around.filter(|cell| is_apart && !own.contains(cell)));
        let states = FxHashMap::from_iter(self.states().map(|(x, y, state)| ((x, y), state)));
        let fits = |&(dx, dy): &(i64, i64)| {
            wanted.iter().all(|(x, y, state)| states.get(&(x + dx, y + dy)) == Some(state))
                && empty.iter().all(|(x, y)| !states.contains_key(&(x + dx, y + dy)))
        };
        self.iter().map(|(x, y)| (x - first_x, y - first_y)).filter(fits).collect()
    }

    fn oriented_about_origin_cell(&self, orientation: Orientation) -> Result<Self> {
        let (x, y) = orientation.of_cell((0, 0));
        self.oriented(orientation)?.moved(-x, -y)
    }
}
