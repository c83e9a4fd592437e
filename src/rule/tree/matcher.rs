//! Runs a table whose decision tree would be too large, by trying its lines one after another.
//!
//! The lines are never expanded. For each line, a *fit* says which of the line's inputs each
//! neighbour could play. The line matches if the table's symmetry allows an order in which every
//! neighbour fits its input. A bound variable is tried only with the few states that are present in
//! the neighbourhood. `shaders/lines.wgsl` does the same on the GPU.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::place::CENTRE;
use super::transition::{NextState, Symmetry, Transition};

pub const MAX_LINES: usize = 1 << 14;

/// A short rule file that is too complex for a decision tree. The self-test and the tests use it to
/// check the matcher on each engine.
#[cfg(any(test, feature = "front-end"))]
pub const PAIRS: &str = include_str!("../../../rules/Pairs.rule");

/// In a mask of a line's inputs, this bit is the cell's own state. Bits 0 to 7 are the neighbours.
pub const OWN_INPUT: u16 = 1 << 8;

/// The cache of results has 2^`LOG2_CACHE_ENTRIES` entries. See `LineMatcher::next_state`.
const LOG2_CACHE_ENTRIES: u32 = 17;

/// For each of a cell's eight neighbours, a mask of the inputs of a line that it could play.
pub type Fit = [u8; 8];

/// A rule table in a form that is quick to match line by line.
pub struct LineMatcher {
    /// The index of each neighbour among the three by three cells. A neighbourhood of fewer than
    /// eight is padded with dummies, each of which always fits its own input and no other.
    pub places: [usize; 8],
    /// The inputs that each neighbour plays in at least one of the orders that the symmetry allows.
    pub reachable: Fit,
    /// The orders that the symmetry allows, with one input for each neighbour. If there are none,
    /// every order is allowed.
    pub orders: Vec<Fit>,
    /// The mask of a line's inputs that accept a state, at the index `state * lines.len() + line`.
    pub accepting: Vec<u16>,
    pub lines: Vec<MatchedLine>,
    /// For each variable, one sort key for each state. A key has the state in its low byte, and
    /// above that its rank among the variable's declared values. A state that is not one of the
    /// values has the key 0.
    pub keys: Vec<u32>,
    next_state_cache: Vec<AtomicU64>,
}

/// What the matcher keeps of one line of the table, besides `LineMatcher::accepting`.
pub struct MatchedLine {
    /// The line's bound variables. When their values are tried in turn, the last variable changes
    /// fastest.
    pub variables: Vec<Variable>,
    pub result: NextState,
}

/// A variable that occurs more than once in a line, and must have the same state each time.
#[derive(Clone, Copy)]
pub struct Variable {
    /// A mask of the inputs at which the variable occurs.
    pub inputs: u16,
    /// Where its keys start in `LineMatcher::keys`.
    pub first_key: usize,
    pub value_count: usize,
}

impl LineMatcher {
    /// Prepares the lines of `table`. `inputs` lists the cells of the neighbourhood in the table's
    /// order, starting with the cell itself.
    pub fn new(states: u32, inputs: &[usize], symmetry: Symmetry, table: &[Transition]) -> Self {
        let (states, neighbours) = (states as usize, inputs.len() - 1);
        let real_inputs = u8::MAX >> (8 - neighbours);
        let bit = |input: usize| input.checked_sub(1).map_or(OWN_INPUT, |it| 1 << it);
        let as_fit =
            |order: &Vec<usize>| std::array::from_fn(|at| 1 << *order.get(at).unwrap_or(&at));
        let orders: Vec<Fit> = symmetry.orders(neighbours).iter().map(as_fit).collect();
        let reachable = std::array::from_fn(|at| match symmetry {
            Symmetry::AnyOrder if at < neighbours => real_inputs,
            _ => orders.iter().fold(1 << at, |any, order| any | order[at]),
        });

        let mut accepting = vec![u16::from(!real_inputs); states * table.len()];
        let (mut lines, mut keys, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (number, line) in table.iter().enumerate() {
            for (input, set) in line.inputs.iter().enumerate() {
                set.iter()
                    .for_each(|it| accepting[usize::from(it) * table.len() + number] |= bit(input));
            }
            let variables = line.repeated_variables.iter().map(|variable| {
                let first_key = *known.entry(&variable.values).or_insert_with(|| {
                    let first = keys.len();
                    keys.resize(first + states, 0);
                    for (&state, rank) in variable.values.iter().zip(1..) {
                        keys[first + usize::from(state)] = rank << 8 | u32::from(state);
                    }
                    first
                });
                let inputs = variable.inputs.iter().map(|&input| bit(input)).sum();
                Variable { inputs, first_key, value_count: variable.values.len() }
            });
            lines.push(MatchedLine { variables: variables.collect(), result: line.result });
        }
        let places = std::array::from_fn(|at| *inputs.get(1 + at).unwrap_or(&CENTRE));
        let cache = (0..1 << LOG2_CACHE_ENTRIES).map(|_| AtomicU64::new(0)).collect();
        Self { places, reachable, orders, accepting, lines, keys, next_state_cache: cache }
    }

    /// The next state of the middle cell of `cells`. Recent results are cached. The neighbours are
    /// hashed by multiplying by an odd number, which is reversible, so an entry's index and tag
    /// together identify the whole neighbourhood. The tag's top bit shows that the entry is in use.
    pub fn next_state(&self, cells: [u8; 9]) -> u8 {
        let (own, neighbours) = (cells[CENTRE], self.places.map(|place| cells[place]));
        let mixed = u64::from_le_bytes(neighbours).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = &self.next_state_cache
            [(mixed >> (64 - LOG2_CACHE_ENTRIES)) as usize ^ usize::from(own)];
        let tag = 1 << 55 | mixed << LOG2_CACHE_ENTRIES >> LOG2_CACHE_ENTRIES << 8 | u64::from(own);
        let cached = entry.load(Ordering::Relaxed);
        if cached >> 8 == tag {
            return cached as u8;
        }
        let state = self.result_of_first_matching_line(own, neighbours).unwrap_or(own);
        entry.store(tag << 8 | u64::from(state), Ordering::Relaxed);
        state
    }

    fn result_of_first_matching_line(&self, own: u8, neighbours: [u8; 8]) -> Option<u8> {
        let count = self.lines.len();
        let accepting = |state: u8| &self.accepting[usize::from(state) * count..][..count];
        let (for_own, for_neighbours) = (accepting(own), neighbours.map(accepting));
        (0..count).filter(|&line| for_own[line] & OWN_INPUT != 0).find_map(|number| {
            let fit =
                std::array::from_fn(|at| for_neighbours[at][number] as u8 & self.reachable[at]);
            let (line, mut values) = (&self.lines[number], [0; 5]);
            self.match_with_variable_values(&line.variables, (own, neighbours), fit, &mut values)
                .then(|| match line.result {
                    NextState::State(state) => state,
                    NextState::Variable(index) => values[index],
                })
        })
    }

    /// Searches for states of `variables` with which the line matches, in Golly's order. It stores
    /// the first that it finds in `values`, and returns whether it found any.
    fn match_with_variable_values(
        &self,
        variables: &[Variable],
        cells: (u8, [u8; 8]),
        fit: Fit,
        values: &mut [u8],
    ) -> bool {
        if !self.matches_in_some_order(fit) {
            return false;
        }
        let [variable, later @ ..] = variables else { return true };
        let (own, neighbours) = cells;
        let candidates = if variable.inputs & OWN_INPUT == 0 { neighbours } else { [own; 8] };
        let mut keys = candidates.map(|state| self.keys[variable.first_key + usize::from(state)]);
        keys.sort_unstable();
        keys.chunk_by(u32::eq).filter(|same| same[0] != 0).any(|same| {
            values[0] = same[0] as u8;
            let barred =
                |at: usize| if neighbours[at] == values[0] { 0 } else { variable.inputs as u8 };
            let fit = std::array::from_fn(|at| fit[at] & !barred(at));
            self.match_with_variable_values(later, cells, fit, &mut values[1..])
        })
    }

    /// Whether the symmetry allows an order in which every neighbour fits.
    fn matches_in_some_order(&self, fit: Fit) -> bool {
        if fit.contains(&0) {
            return false;
        }
        if !self.orders.is_empty() {
            let is_kept = |&order: &Fit| u64::from_le_bytes(order) & !u64::from_le_bytes(fit) == 0;
            return self.orders.iter().any(is_kept);
        }
        // Any order is allowed. By Hall's marriage theorem, each neighbour can get an input of its
        // own if every group of k neighbours fits at least k inputs between them.
        let mut inputs = [0u8; 256];
        (1..256usize).all(|some| {
            inputs[some] = inputs[some & (some - 1)] | fit[some.trailing_zeros() as usize];
            inputs[some].count_ones() >= some.count_ones()
        })
    }
}
