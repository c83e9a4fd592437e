//! A rule as a decision tree. To find a cell's next state, start at the root, and let the state of
//! each cell of its neighbourhood in turn pick a branch. The last branch is the next state. Equal
//! subtrees are stored once.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::place::CENTRE;

/// The limit on a tree's entries, counted before equal branches are merged.
const MAX_TREE_ENTRIES: usize = 1 << 24;

pub const TOO_COMPLEX_MESSAGE: &str =
    "the rule is too complex: making its decision tree would pass the limit of 2^24 steps";

pub struct DecisionTree {
    /// The cells that the tree reads, in the order in which it reads them. Each is an index into
    /// the three by three cells, in reading order.
    pub inputs: Vec<usize>,
    /// All the nodes, one after another. A node has one entry for each state. The entry is the
    /// offset of the next node, or, at the last input, the cell's next state.
    pub entries: Vec<u32>,
    /// The offset of the first node in `entries`.
    pub root: u32,
}

impl DecisionTree {
    /// Builds a tree by running a state machine over the inputs. A *key* sums up all that matters
    /// about the inputs read so far, and `start` is the key before any. Given a key and its depth,
    /// `branches` returns the next key for each state of the next input. `outcome` turns a final
    /// key into the cell's next state.
    pub fn build<K: Eq + Hash>(
        inputs: Vec<usize>,
        start: K,
        mut branches: impl FnMut(&K, usize) -> Result<Vec<K>, String>,
        outcome: impl Fn(&K) -> u8,
    ) -> Result<Self, String> {
        let mut keys = IndexSet::<K, FxBuildHasher>::from_iter([start]);
        let (mut levels, mut size) = (Vec::new(), 0);
        for depth in 0..inputs.len() {
            let (mut next_keys, mut nodes) = (IndexSet::default(), Vec::new());
            for key in &keys {
                let number = |key| next_keys.insert_full(key).0 as u32;
                let node = Vec::from_iter(branches(key, depth)?.into_iter().map(number));
                size += node.len();
                let next_level = if depth + 1 < inputs.len() { next_keys.len() } else { 0 };
                if size + next_level * node.len() > MAX_TREE_ENTRIES {
                    return Err(TOO_COMPLEX_MESSAGE.to_owned());
                }
                nodes.push(node);
            }
            keys = next_keys;
            levels.push(nodes);
        }

        let (mut entries, mut values) =
            (Vec::new(), Vec::from_iter(keys.iter().map(|key| u32::from(outcome(key)))));
        for nodes in levels.into_iter().rev() {
            let mut starts = FxHashMap::default();
            let start = |mut node: Vec<u32>| {
                node.iter_mut().for_each(|entry| *entry = values[*entry as usize]);
                *starts.entry(node).or_insert_with_key(|node| {
                    entries.extend(node);
                    (entries.len() - node.len()) as u32
                })
            };
            values = nodes.into_iter().map(start).collect();
        }
        Ok(Self { inputs, entries, root: values[0] })
    }

    pub fn next_state(&self, cells: [u8; 9]) -> u8 {
        let follow =
            |node: u32, &input: &usize| self.entries[node as usize + usize::from(cells[input])];
        self.inputs.iter().fold(self.root, follow) as u8
    }

    /// Finds a set of states such that a cell never changes while it and all its neighbours are in
    /// that set. Examples are a machine's idle wires, or the trail of an ant. The set is chosen
    /// greedily, from state 0 upwards.
    pub fn states_that_never_change_together(&self, states: u32) -> Vec<u8> {
        /// A larger set would take long to verify, and would seldom save more work.
        const MAX_QUIET_STATES: usize = 32;
        let mut quiet = Vec::new();
        for state in (0..=u8::MAX).take(states as usize) {
            quiet.push(state);
            if quiet.len() > MAX_QUIET_STATES
                || !self.centre_never_changes(&quiet, self.root, 0, 0, &mut FxHashSet::default())
            {
                quiet.pop();
            }
        }
        quiet
    }

    /// Whether every path from `node` that reads only `states` ends in the middle cell's own state.
    /// `centre` is that state, once the path has read it.
    fn centre_never_changes(
        &self,
        states: &[u8],
        node: u32,
        depth: usize,
        centre: u8,
        visited: &mut FxHashSet<(u32, u8)>,
    ) -> bool {
        let Some(&place) = self.inputs.get(depth) else { return node == u32::from(centre) };
        !visited.insert((node, centre))
            || states.iter().rev().all(|&state| {
                let next = self.entries[node as usize + usize::from(state)];
                let centre = if place == CENTRE { state } else { centre };
                self.centre_never_changes(states, next, depth + 1, centre, visited)
            })
    }
}
