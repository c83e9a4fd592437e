//! Turns a rule table into a decision tree. The table is a list of transitions, and the first that
//! matches a neighbourhood applies.
//!
//! The tree reads one input at a time: first the cell's own state, and then each neighbour's. Each
//! node stands for the transitions that still match, without the inputs that have been read. So a
//! transition whose neighbours may come in any order never has to be expanded into all those
//! orders.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::decision::{DecisionTree, TOO_COMPLEX_MESSAGE};
use super::transition::{NextState, StateSet, Transition};

/// The limit on transitions, counted after expanding repeated variables and symmetries.
const MAX_TRANSITIONS: usize = 1 << 20;
/// The limit on how often a transition is tried against a state while one tree is built. It bounds
/// both time and memory.
const MAX_MATCH_ATTEMPTS: usize = 1 << 24;

/// An index into `TreeBuilder::remainders`.
type RemainderId = u32;

/// The part of a transition that remains to be matched after some of its inputs have been read.
#[derive(PartialEq, Eq, Hash)]
struct TransitionRemainder {
    /// Each set of states that the next input may be in, with the remainder that is left if it is.
    /// There are several only if the neighbours may come in any order, and none once every input
    /// has been read.
    continuations: Vec<(StateSet, RemainderId)>,
    /// Whether the remaining inputs match whatever their states are.
    always_matches: bool,
    /// The cell's next state, if the transition matches.
    result: u8,
}

#[derive(Default)]
pub struct TreeBuilder {
    states: usize,
    all_states: StateSet,
    /// The orders in which the table's symmetry lets the neighbours match. Empty if it allows any
    /// order.
    ring_orders: Vec<Vec<usize>>,
    /// How many transitions the lines so far stand for, once their variables and symmetries are
    /// expanded.
    expanded_transition_count: usize,
    /// The complete transitions, in order of precedence.
    transitions: Vec<RemainderId>,
    remainders: IndexSet<TransitionRemainder, FxBuildHasher>,
    /// A cache of the results of `any_order_id`.
    any_order_remainder_ids: FxHashMap<(Vec<StateSet>, u8), RemainderId>,
}

impl TreeBuilder {
    pub fn new(states: u32, ring_orders: Vec<Vec<usize>>) -> Self {
        let all_states = (0..states).map(|state| state as u8).collect();
        Self { states: states as usize, all_states, ring_orders, ..Self::default() }
    }

    /// Adds `line` once for each choice of its bound variables' values. Returns `None` if the table
    /// then has too many transitions for a tree.
    pub fn with_transition(mut self, line: &Transition) -> Option<Self> {
        let values = line.repeated_variables.iter().map(|variable| variable.values.len());
        let cases = values.fold(1, usize::saturating_mul);
        // A transition that matches in any order takes about as much memory as 32 ordinary ones.
        let copies = if self.ring_orders.is_empty() { 32 } else { self.ring_orders.len() };
        self.expanded_transition_count =
            self.expanded_transition_count.saturating_add(cases.saturating_mul(copies));
        if self.expanded_transition_count > MAX_TRANSITIONS {
            return None;
        }
        let (mut inputs, mut chosen) =
            (line.inputs.clone(), vec![0; line.repeated_variables.len()]);
        for mut case in 0..cases {
            for (variable, state) in line.repeated_variables.iter().zip(&mut chosen).rev() {
                *state = variable.values[case % variable.values.len()];
                case /= variable.values.len();
                variable.inputs.iter().for_each(|&at| inputs[at] = StateSet::from_iter([*state]));
            }
            let result = match line.result {
                NextState::State(state) => state,
                NextState::Variable(index) => chosen[index],
            };
            self.add_in_every_order(&inputs, result);
        }
        Some(self)
    }

    /// Adds one transition, in every order that the symmetry allows. The first of `inputs` is for
    /// the cell's own state.
    fn add_in_every_order(&mut self, inputs: &[StateSet], result: u8) {
        let mut ring = inputs[1..].to_vec();
        if self.ring_orders.is_empty() {
            ring.sort_unstable();
            let neighbours = self.any_order_id(ring, result);
            return self.add_transition(inputs[0], neighbours, result);
        }
        for order in 0..self.ring_orders.len() {
            let mut neighbours = self.remainder_id(Vec::new(), result);
            for input in (0..ring.len()).rev() {
                neighbours = self
                    .remainder_id(vec![(ring[self.ring_orders[order][input]], neighbours)], result);
            }
            self.add_transition(inputs[0], neighbours, result);
        }
    }

    fn add_transition(&mut self, centre: StateSet, neighbours: RemainderId, result: u8) {
        let transition = self.remainder_id(vec![(centre, neighbours)], result);
        self.transitions.push(transition);
    }

    /// The remainder that matches `sets` in any order. They must be sorted.
    fn any_order_id(&mut self, sets: Vec<StateSet>, result: u8) -> RemainderId {
        let key = (sets, result);
        if let Some(&known) = self.any_order_remainder_ids.get(&key) {
            return known;
        }
        let sets = &key.0;
        let distinct = (0..sets.len()).filter(|&at| at == 0 || sets[at] != sets[at - 1]);
        let steps = distinct
            .map(|at| {
                (sets[at], self.any_order_id([&sets[..at], &sets[at + 1..]].concat(), result))
            })
            .collect();
        let remainder = self.remainder_id(steps, result);
        self.any_order_remainder_ids.insert(key, remainder);
        remainder
    }

    /// The id of the remainder with these `steps` and this `result`, which is stored if it is new.
    fn remainder_id(&mut self, steps: Vec<(StateSet, RemainderId)>, result: u8) -> RemainderId {
        let is_open = |&(set, remainder): &(StateSet, RemainderId)| {
            set == self.all_states && self.remainders[remainder as usize].always_matches
        };
        let always_matches = steps.iter().all(is_open);
        let remainder = TransitionRemainder { continuations: steps, always_matches, result };
        self.remainders.insert_full(remainder).0 as RemainderId
    }

    /// Builds the tree, in which a cell that no transition matches keeps its state. Returns `None`
    /// if the tree would be too large.
    pub fn into_tree(mut self, inputs: Vec<usize>) -> Option<DecisionTree> {
        for state in self.all_states.iter() {
            let mut sets = vec![self.all_states; inputs.len()];
            sets[0] = StateSet::from_iter([state]);
            self.add_in_every_order(&sets, state);
        }
        let mut tries = 0;
        let always_matches = |&id: &RemainderId| self.remainders[id as usize].always_matches;
        let branches = |matching: &Vec<RemainderId>, _| {
            let mut branches: Vec<Vec<RemainderId>> = vec![Vec::new(); self.states];
            for &(set, remainder) in
                matching.iter().flat_map(|&it| &self.remainders[it as usize].continuations)
            {
                for state in set.iter() {
                    tries += 1;
                    let branch = &mut branches[usize::from(state)];
                    if !branch.last().is_some_and(always_matches) {
                        branch.push(remainder);
                    }
                }
                if tries > MAX_MATCH_ATTEMPTS {
                    return Err(TOO_COMPLEX_MESSAGE.to_owned());
                }
            }
            branches.iter_mut().for_each(|branch| self.normalise_matching_remainders(branch));
            Ok(branches)
        };
        let outcome = |matching: &Vec<RemainderId>| self.remainders[matching[0] as usize].result;
        DecisionTree::build(inputs, self.transitions.clone(), branches, outcome).ok()
    }

    /// Normalises a list of matching remainders, so that equivalent lists more often share a tree node.
    fn normalise_matching_remainders(&self, matching: &mut Vec<RemainderId>) {
        if matching.len() == 1 {
            return;
        }
        let mut seen = FxHashSet::default();
        let result = |&id: &RemainderId| self.remainders[id as usize].result;
        matching.retain(|&remainder| seen.insert(remainder));
        let fallback = matching.pop().expect("the last always matches");
        while matching.pop_if(|remainder| result(remainder) == result(&fallback)).is_some() {}
        matching
            .chunk_by_mut(|a, b| result(a) == result(b))
            .for_each(<[RemainderId]>::sort_unstable);
        matching.push(fallback);
    }
}
