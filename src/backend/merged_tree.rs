//! A rule's decision tree, in the form in which the CPU's and the GPU's kernels look cells up.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::rule::tree::decision::DecisionTree;

/// Wide nodes could outgrow the caches. So the CPU does not merge a tree that has more entries than
/// this, and a GPU merges levels only while the merged level has no more.
const MAX_MERGED_ENTRIES: usize = 1 << 16;

/// A decision tree with several levels merged into one, so that a cell needs fewer lookups. Each node
/// branches on several neighbours' states. Those states are the digits of the branch's number, in the
/// base of the rule's number of states.
pub struct MergedTree {
    /// The nodes, as in `DecisionTree::entries`.
    pub entries: Cow<'static, [u32]>,
    pub root: u32,
}

/// For each level of a merged tree, the cells that it reads, starting with the highest digit.
pub type Levels<'a> = Vec<&'a [usize]>;

/// How many cells' states fit in one byte together.
pub fn digits_per_byte(states: u32) -> usize {
    256u32.ilog(states) as usize
}

/// The CPU's levels. Their branch numbers fit in a byte, so one word holds those of eight cells.
pub fn byte_levels(tree: &DecisionTree, states: u32) -> Levels<'_> {
    let width = if tree.entries.len() > MAX_MERGED_ENTRIES { 1 } else { digits_per_byte(states) };
    tree.inputs.rchunks(width).rev().collect()
}

/// A GPU's levels. Scattered reads are what costs it most, so each level is as wide as its number of
/// nodes allows.
pub fn widest_levels(tree: &DecisionTree, states: u32) -> Levels<'_> {
    let (mut levels, mut unread, mut nodes) = (Levels::new(), &tree.inputs[..], vec![tree.root]);
    while !unread.is_empty() {
        let branches = |node: u32| tree.entries[node as usize..][..states as usize].iter().copied();
        for _ in levels.last().copied().unwrap_or_default() {
            nodes = nodes.into_iter().flat_map(branches).unique().collect();
        }
        let width = (MAX_MERGED_ENTRIES / nodes.len()).max(1).ilog(states as usize) as usize;
        levels.extend(unread.split_off(..width.clamp(1, unread.len())));
    }
    levels
}

impl MergedTree {
    pub fn new(tree: &'static DecisionTree, states: u32, levels: &Levels) -> Self {
        if levels.len() == tree.inputs.len() {
            return Self { entries: Cow::Borrowed(&tree.entries), root: tree.root };
        }
        let (entries, known) = Default::default();
        let mut merger = Merger { tree, states: states as usize, entries, known };
        let root = merger.merged(tree.root, levels);
        Self { entries: merger.entries.into(), root }
    }
}

struct Merger {
    tree: &'static DecisionTree,
    states: usize,
    entries: Vec<u32>,
    /// The result of `merged` for each node that has been merged.
    known: FxHashMap<u32, u32>,
}

impl Merger {
    /// Merges `node` and its descendants in the first of `levels` into one node, and returns its index.
    fn merged(&mut self, node: u32, levels: &[&[usize]]) -> u32 {
        let [inputs, later @ ..] = levels else { return node };
        if let Some(&start) = self.known.get(&node) {
            return start;
        }
        let branches = |&node: &u32| &self.tree.entries[node as usize..][..self.states];
        let ends = inputs
            .iter()
            .fold(vec![node], |nodes, _| nodes.iter().flat_map(branches).copied().collect());
        let ends = Vec::from_iter(ends.into_iter().map(|end| self.merged(end, later)));
        self.known.insert(node, self.entries.len() as u32);
        self.entries.extend(ends);
        self.known[&node]
    }
}
