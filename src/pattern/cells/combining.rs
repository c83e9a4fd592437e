//! Compares and combines two sets of cells, 64 cells at a time.

use std::iter;

use super::{Cells, CellsBuilder};
use crate::Result;

impl Cells {
    /// Makes a set from some cells of `self` and some of `other`, each in its own state. At each
    /// position, `choose` gets the word of each set, and returns two masks that say which cells to
    /// take from each. It must not take the same cell from both.
    pub(crate) fn combined(
        &self,
        other: &Self,
        choose: impl Fn(u64, u64) -> [u64; 2],
    ) -> Result<Self> {
        let (mut cells, planes) = (CellsBuilder::default(), self.planes().max(other.planes()));
        for (x, y, indices) in self.zip_words(other) {
            let [own, others] = self.word_pair(other, indices, 0);
            let [from_own, from_others] = choose(own, others);
            for plane in 0..planes {
                let [own, others] = self.word_pair(other, indices, plane);
                cells.plane(plane).add_word(x, y, own & from_own | others & from_others)?;
            }
        }
        cells.finish()
    }

    /// The cells of this set that are not in `other`.
    pub fn without(&self, other: &Self) -> Result<Self> {
        self.combined(other, |_, others| [!others, 0])
    }

    /// Counts the cells that are in both sets, and how many of those have the same state in both.
    pub(crate) fn overlap(&self, other: &Self) -> [u64; 2] {
        let planes = self.planes().max(other.planes());
        self.zip_words(other).fold([0; 2], |[shared, equal], (.., indices)| {
            let [own, others] = self.word_pair(other, indices, 0);
            let states = (1..planes).map(|plane| self.word_pair(other, indices, plane));
            let alike = states.fold(own & others, |alike, [own, others]| alike & !(own ^ others));
            [shared + u64::from((own & others).count_ones()), equal + u64::from(alike.count_ones())]
        })
    }

    /// The positions at which the two sets have different states, as cells in state 1.
    pub(crate) fn positions_differing_from(&self, other: &Self) -> Result<Self> {
        let (mut cells, planes) = (CellsBuilder::default(), self.planes().max(other.planes()));
        for (x, y, indices) in self.zip_words(other) {
            let words = (0..planes).map(|plane| self.word_pair(other, indices, plane));
            cells.add_word(x, y, words.fold(0, |any, [own, others]| any | own ^ others))?;
        }
        cells.finish()
    }

    /// Walks both sets together in reading order. For each position at which either set has a word,
    /// it gives the x and y, and the index of that word in each set that has one.
    fn zip_words<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (i64, i64, [Option<usize>; 2])> + 'a {
        let mut both =
            [self, other].map(|it| it.words().map(|(x, y, _)| (y, x)).enumerate().peekable());
        iter::from_fn(move || {
            let (y, x) = both.iter_mut().filter_map(|words| Some(words.peek()?.1)).min()?;
            Some((x, y, both.each_mut().map(|words| Some(words.next_if(|it| it.1 == (y, x))?.0))))
        })
    }

    /// The words of `plane` in both sets, at indices from `zip_words`. A missing word is 0.
    fn word_pair(&self, other: &Self, [own, others]: [Option<usize>; 2], plane: usize) -> [u64; 2] {
        [(self, own), (other, others)]
            .map(|(cells, index)| index.map_or(0, |at| cells.word_of_plane(plane, at)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_combine_as_their_cells_do_one_by_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let places = (-3..9).flat_map(|y| (-200..200).map(move |x| (x, y)));
        let mut state = |highest| if random.u8(..40) == 0 { random.u8(1..=highest) } else { 0 };
        let all = Vec::from_iter(places.map(|(x, y)| (x, y, state(9), state(2))));
        let of = |state: fn(u8, u8) -> u8| {
            Cells::from_states(all.iter().map(|&(x, y, a, b)| (x, y, state(a, b)))).unwrap()
        };
        let (one, other) = (of(|a, _| a), of(|_, b| b));
        assert_eq!(
            one.combined(&other, |a, _| [a, !a]).unwrap(),
            of(|a, b| if a > 0 { a } else { b })
        );
        assert_eq!(one.without(&other).unwrap(), of(|a, b| if b > 0 { 0 } else { a }));
        assert_eq!(one.positions_differing_from(&other).unwrap(), of(|a, b| u8::from(a != b)));
    }
}
