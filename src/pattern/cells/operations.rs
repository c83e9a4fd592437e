//! The public operations on `Cells`: moving, turning, flipping, combining and searching.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cells, MAX_COORDINATE, Orientation, Strip, too_far_error};
use crate::geometry::tile::{plane_mask_of_state, state_of_plane_mask};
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
        let wanted =
            Vec::from_iter(wanted.into_iter().chain(empty.into_iter().map(|(x, y)| (x, y, 0))));

        let index_of_word =
            FxHashMap::from_iter(self.words().zip(0..).map(|((x, y, _), index)| ((x, y), index)));
        let word_in_state = |x: i64, y: i64, state: u8| match index_of_word.get(&(x, y)) {
            Some(&index) => self.cells_of_word_in_state(index, state),
            None if state == 0 => u64::MAX,
            None => 0,
        };
        // The 64 cells of a word are all tried at once as the first cell of a copy.
        let mut shifts = Vec::new();
        for (left, top, mut matches) in self.words() {
            let (dx, dy) = (left - first_x, top - first_y);
            for &(x, y, state) in &wanted {
                let [low, high] =
                    [0, 64].map(|next| word_in_state(((x + dx) & !63) + next, y + dy, state));
                matches &= ((u128::from(high) << 64 | u128::from(low)) >> ((x + dx) & 63)) as u64;
                if matches == 0 {
                    break;
                }
            }
            while matches != 0 {
                shifts.push((dx + i64::from(matches.trailing_zeros()), dy));
                matches &= matches - 1;
            }
        }
        shifts
    }

    /// The state of one cell, which is 0 if it is not in the set.
    ///
    /// ```
    /// let cells = gpulife::Cells::from_states([(-70, 2, 3)])?;
    /// assert_eq!((cells.state_at(-70, 2), cells.state_at(-69, 2)), (3, 0));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn state_at(&self, x: i64, y: i64) -> u8 {
        let start = |strip: &Strip| (strip.position.y, strip.position.column);
        let up_to_cell =
            &self.strips[..self.strips.partition_point(|strip| start(strip) <= (y, x >> 6))];
        let Some((strip, earlier)) = up_to_cell.split_last() else { return 0 };
        let (row, column) = start(strip);
        if row != y || (x >> 6) - column >= i64::from(strip.length) {
            return 0;
        }
        let index = earlier.iter().map(|strip| strip.length as usize).sum::<usize>()
            + ((x >> 6) - column) as usize;
        let bit = |plane| ((self.plane(plane)[index] >> (x & 63) & 1) as u32) << plane;
        state_of_plane_mask((0..self.planes()).map(bit).sum()) as u8
    }

    /// The cells of word number `index` that are in `state`.
    fn cells_of_word_in_state(&self, index: usize, state: u8) -> u64 {
        let planes = plane_mask_of_state(state);
        let matching =
            |plane| self.plane(plane)[index] ^ u64::from(planes >> plane & 1).wrapping_sub(1);
        let all = if planes >> self.planes() == 0 { u64::MAX } else { 0 };
        (0..self.planes()).map(matching).fold(all, |cells, matching| cells & matching)
    }

    fn oriented_about_origin_cell(&self, orientation: Orientation) -> Result<Self> {
        let (x, y) = orientation.of_cell((0, 0));
        self.oriented(orientation)?.moved(-x, -y)
    }
}
