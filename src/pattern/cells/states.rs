//! The parts of `Cells` that deal with rules of more than two states.

use std::iter;

use super::{Cells, CellsBuilder};
use crate::geometry::tile::{highest_state, state_of_plane_mask};
use crate::rule::marks::BOUNDARY_STATE;
use crate::{Rect, Result, Rule};

impl Cells {
    /// Makes a set from each cell's x, y and state. No position may come twice. Cells in state 0
    /// are left out.
    ///
    /// ```
    /// let wire = gpulife::Cells::from_states([(0, 0, 2), (1, 0, 1), (2, 0, 3)])?;
    /// assert_eq!(wire.states().last(), Some((2, 0, 3)));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn from_states(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Result<Self> {
        Self::from_state_runs(cells.into_iter().map(|(x, y, state)| (x, y, 1, state)))
    }

    /// The inverse of `state_runs`.
    fn from_state_runs(mut runs: impl Iterator<Item = (i64, i64, i64, u8)>) -> Result<Self> {
        let mut builder = CellsBuilder::default();
        runs.try_for_each(|(x, y, length, state)| builder.add_run_in_state(state, x, y, length))?;
        builder.finish()
    }

    /// Each cell's x, y and state, in reading order.
    pub fn states(&self) -> impl Iterator<Item = (i64, i64, u8)> + '_ {
        let cells = |(x, y, length, state)| (x..x + length).map(move |x| (x, y, state));
        self.state_runs().flat_map(cells)
    }

    /// How many bit planes the states of these cells need. It is 1 if all are in state 1.
    pub(crate) fn planes(&self) -> usize {
        1 + self.state_bits.len()
    }

    /// The words of `plane`, in reading order. The slice is empty if no cell needs that plane.
    pub(crate) fn plane(&self, plane: usize) -> &[u64] {
        match plane {
            0 => &self.words,
            _ => self.state_bits.get(plane - 1).map_or(&[], Vec::as_slice),
        }
    }

    /// Word number `index` of `plane`, or 0 if no cell needs that plane.
    pub(crate) fn word_of_plane(&self, plane: usize, index: usize) -> u64 {
        if plane < self.planes() { self.plane(plane)[index] } else { 0 }
    }

    /// Like `words`, but gives the words of `plane`, which may be zero.
    pub(crate) fn plane_words(&self, plane: usize) -> impl Iterator<Item = (i64, i64, u64)> {
        self.words()
            .enumerate()
            .map(move |(index, (x, y, _))| (x, y, self.word_of_plane(plane, index)))
    }

    /// The x, y, length and state of each horizontal run of cells in one state. A run that crosses
    /// from one word into the next comes as two runs.
    pub(crate) fn state_runs(&self) -> impl Iterator<Item = (i64, i64, i64, u8)> {
        self.words().enumerate().flat_map(move |(index, (x, y, mut word))| {
            iter::from_fn(move || {
                let start = (word != 0).then(|| word.trailing_zeros())?;
                let (mut alike, mut planes) = (word, 1);
                for (bits, plane) in self.state_bits.iter().zip(1..) {
                    let bit = bits[index] >> start & 1;
                    alike &= bits[index] ^ bit.wrapping_sub(1);
                    planes |= (bit as u32) << plane;
                }
                let length = (alike >> start).trailing_ones();
                word &= u64::MAX.unbounded_shl(start + length);
                Some((
                    x + i64::from(start),
                    y,
                    i64::from(length),
                    state_of_plane_mask(planes) as u8,
                ))
            })
        })
    }

    /// The runs of cells in the boundary state of a History or Super rule.
    pub(crate) fn boundary_state_runs(&self) -> impl Iterator<Item = Rect> {
        let runs = self.state_runs().filter(|&(.., state)| state == BOUNDARY_STATE);
        runs.map(|(x, y, length, _)| Rect::from_edges(x, y, x + length, y + 1))
    }

    /// The highest state of any cell, or 1 if there are none. A damaged file can make it 256.
    pub(crate) fn highest_state(&self) -> u32 {
        let in_word = |(index, &word): (usize, &u64)| {
            highest_state(word, self.state_bits.iter().map(|bits| bits[index]))
        };
        let words = self.words.iter().take_while(|_| self.planes() > 1);
        words.enumerate().map(in_word).max().unwrap_or(1)
    }

    /// The cells that count as alive under `rule`. Under a History or Super rule those are the odd
    /// states, which become state 1. Under any other rule, the cells are unchanged.
    pub(crate) fn live_cells_under_rule(self, rule: Rule) -> Result<Self> {
        if rule.has_marks() { self.odd_states() } else { Ok(self) }
    }

    /// Keeps only the cells in odd states, and puts them all in state 1.
    pub(crate) fn odd_states(&self) -> Result<Self> {
        let mut builder = CellsBuilder::default();
        for ((x, y, word), (.., even)) in self.words().zip(self.plane_words(1)) {
            builder.add_word(x, y, word & !even)?;
        }
        builder.finish()
    }

    /// Converts the cells for a board whose rule changes. From a History or Super rule to a
    /// two-state rule, only the live cells stay. Otherwise any state that the new rule lacks
    /// becomes its highest state.
    pub(crate) fn after_rule_change(self, from: Rule, to: Rule) -> Result<Self> {
        match to.states() - 1 {
            _ if from.loses_marks_under(to) => self.odd_states(),
            highest if highest < self.highest_state() => self.cap_states(highest as u8),
            _ => Ok(self),
        }
    }

    /// The same cells, with every state above `highest` lowered to `highest`.
    pub(crate) fn cap_states(&self, highest: u8) -> Result<Self> {
        let runs = self.state_runs();
        Self::from_state_runs(runs.map(|(x, y, length, state)| (x, y, length, state.min(highest))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Orientation;

    type Cell = (i64, i64, u8);

    #[test]
    fn states_survive_whatever_is_done_to_cells() {
        let mut random = fastrand::Rng::with_seed(1);
        let places = (-3..70).flat_map(|y| (-70..70).map(move |x| (x, y)));
        let mut all: Vec<_> =
            places.map(|(x, y)| (x, y, [0, 1, 1, 2, 2, 77, 255][random.usize(..7)])).collect();
        all.retain(|cell| cell.2 != 0);
        let cells = Cells::from_states(all.iter().rev().copied()).unwrap();
        assert_eq!(Vec::from_iter(cells.states()), all);
        assert_eq!((cells.population(), cells.highest_state()), (all.len() as u64, 255));

        let changed =
            |change: fn(Cell) -> Cell| Cells::from_states(all.iter().copied().map(change)).unwrap();
        assert_eq!(cells.moved(5, 1).unwrap(), changed(|(x, y, state)| (x + 5, y + 1, state)));
        let turned = cells.oriented(Orientation::CLOCKWISE).unwrap();
        assert_eq!(turned, changed(|(x, y, state)| (-1 - y, x, state)));
        assert_eq!(cells.odd_states().unwrap(), changed(|(x, y, state)| (x, y, state % 2)));
        assert_eq!(cells.cap_states(3).unwrap(), changed(|(x, y, state)| (x, y, state.min(3))));
        assert_eq!(cells.cap_states(77).unwrap().highest_state(), 77);
    }
}
