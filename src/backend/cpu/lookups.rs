//! How the CPU looks up the next states of eight cells at a time, in a tree or in a table.

use rustc_hash::FxHashMap;

use crate::rule::tree::decision::DecisionTree;
use crate::rule::tree::matcher::LineMatcher;

/// The length of a row of cells, which take a byte each.
pub const ROW_BYTES: usize = 256;
const MAX_WIDENED_ENTRIES: usize = 1 << 16;

pub trait NextStates {
    /// The next states of eight cells in a row. `bytes` starts north-west of the first of them.
    fn next_states(&self, bytes: &[u8]) -> u64;
}

/// The distance in bytes from a cell's north-west neighbour to another of its neighbours. `place`
/// numbers the three by three neighbourhood in reading order.
fn offset(place: usize) -> usize {
    place / 3 * ROW_BYTES + place % 3
}

impl NextStates for LineMatcher {
    fn next_states(&self, bytes: &[u8]) -> u64 {
        let around = |cell: usize| std::array::from_fn(|place| bytes[cell + offset(place)]);
        u64::from_ne_bytes(std::array::from_fn(|cell| self.next_state(around(cell))))
    }
}

/// A decision tree with several levels merged into one, so that a cell needs fewer lookups. Each node
/// branches on as many neighbours' states as fit in one byte together.
pub struct Lookups {
    states: u64,
    /// For each level, the offsets of its inputs from the cell's north-west neighbour, in bytes.
    offsets: Vec<Vec<usize>>,
    entries: Vec<u32>,
    root: u32,
}

impl Lookups {
    pub fn new(tree: &DecisionTree, states: u32) -> Self {
        // A large tree keeps one input to a node, since wider nodes would outgrow the caches.
        let fitting =
            if tree.entries.len() > MAX_WIDENED_ENTRIES { 1 } else { 256u32.ilog(states) };
        let levels = Vec::from_iter(tree.inputs.rchunks(fitting as usize).rev());
        let offsets =
            levels.iter().map(|places| places.iter().copied().map(offset).collect()).collect();
        let mut lookups = Self { states: states.into(), offsets, entries: Vec::new(), root: 0 };
        lookups.root = lookups.widened(tree, tree.root, 0, &mut FxHashMap::default());
        lookups
    }

    /// Merges `node` and its descendants in the same level into one node, and returns its index.
    fn widened(
        &mut self,
        tree: &DecisionTree,
        node: u32,
        level: usize,
        known: &mut FxHashMap<u32, u32>,
    ) -> u32 {
        let Some(inputs) = self.offsets.get(level).map(Vec::len) else { return node };
        if let Some(&start) = known.get(&node) {
            return start;
        }
        let branches = |&node: &u32| &tree.entries[node as usize..][..self.states as usize];
        let ends = (0..inputs)
            .fold(vec![node], |nodes, _| nodes.iter().flat_map(branches).copied().collect());
        let ends =
            Vec::from_iter(ends.into_iter().map(|end| self.widened(tree, end, level + 1, known)));
        known.insert(node, self.entries.len() as u32);
        self.entries.extend(ends);
        known[&node]
    }
}

impl NextStates for Lookups {
    #[inline(always)]
    fn next_states(&self, bytes: &[u8]) -> u64 {
        let group = |offset: usize| {
            u64::from_ne_bytes(bytes[offset..][..8].try_into().expect("they are eight"))
        };
        // The eight cells go down the tree side by side, so that their waits for memory overlap.
        let mut nodes = [self.root; 8];
        for offsets in &self.offsets {
            let branches =
                offsets.iter().fold(0, |so_far, &offset| so_far * self.states + group(offset));
            for (node, branch) in nodes.iter_mut().zip(branches.to_ne_bytes()) {
                *node = self.entries[*node as usize + usize::from(branch)];
            }
        }
        u64::from_ne_bytes(nodes.map(|state| state as u8))
    }
}
