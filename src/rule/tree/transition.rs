//! One line of a rule table, and the symmetries under which it matches.

use std::iter;

/// A line of a table. Its first input is the cell's own state, and the others are its neighbours.
pub struct Transition {
    /// The states that each input may have.
    pub inputs: Vec<StateSet>,
    /// The variables that occur more than once. As in Golly, the line stands for one transition for
    /// each choice of their values, and the first that matches applies. The last variable in this
    /// list changes fastest.
    pub repeated_variables: Vec<RepeatedVariable>,
    pub result: NextState,
}

/// A variable that occurs more than once in a line, and so has the same state each time.
pub struct RepeatedVariable {
    /// The states that the variable can have, in the order in which they were declared.
    pub values: Vec<u8>,
    /// The indices of the inputs at which the variable occurs.
    pub inputs: Vec<usize>,
}

/// What a cell becomes when a transition matches.
#[derive(Clone, Copy)]
pub enum NextState {
    State(u8),
    /// The value of the bound variable with this index.
    Variable(usize),
}

/// A set of states, with one bit for each of the 256.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let state = index as u32 * 64 + word.trailing_zeros();
            *word &= *word - 1;
            Some(state as u8)
        })
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.0[usize::from(state / 64)] |= 1 << (state % 64));
        set
    }
}

/// The ways in which a cell's neighbours may be rearranged to match a transition.
#[derive(Clone, Copy)]
pub enum Symmetry {
    /// The neighbours form a ring, which may be turned to `rotations` evenly spaced positions, and also
    /// mirrored if `reflects`.
    Ring { rotations: usize, reflects: bool },
    /// The neighbours may come in any order. Golly calls this `permute`.
    AnyOrder,
}
impl Symmetry {
    /// Each order in which a ring of `neighbours` may be matched against a transition's inputs.
    /// It is empty for `AnyOrder`, whose orders are too many to list.
    pub fn orders(self, neighbours: usize) -> Vec<Vec<usize>> {
        let Self::Ring { rotations, reflects } = self else { return Vec::new() };
        let (mut ring, mut orders) = (Vec::from_iter(0..neighbours), Vec::new());
        for _ in 0..=u8::from(reflects) {
            for _ in 0..rotations {
                orders.push(ring.clone());
                ring.rotate_left(neighbours / rotations);
            }
            ring[1..].reverse();
        }
        orders
    }
}
