//! A rule's decision tree, in the form in which the CPU's and the GPU's kernels look cells up.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::rule::tree::decision::DecisionTree;

/// A tree with more entries keeps one input to a level, since wider nodes would outgrow the caches.
const MAX_MERGED_ENTRIES: usize = 1 << 16;

/// A decision tree with several levels merged into one, so that a cell needs fewer lookups. Each node
/// branches on as many neighbours' states as fit in one byte together. Those states are the digits of
/// the branch's number, in the base of the rule's number of states.
pub struct MergedTree {
    /// The nodes, as in `DecisionTree::entries`.
    pub entries: Cow<'static, [u32]>,
    pub root: u32,
}

/// For each level of the merged tree, the cells that it reads, starting with the highest digit.
pub fn levels(tree: &DecisionTree, states: u32) -> Vec<&[usize]> {
    let fitting = if tree.entries.len() > MAX_MERGED_ENTRIES { 1 } else { 256u32.ilog(states) };
    tree.inputs.rchunks(fitting as usize).rev().collect()
}

impl MergedTree {
    pub fn new(tree: &'static DecisionTree, states: u32) -> Self {
        let levels = levels(tree, states);
        if levels.len() == tree.inputs.len() {
            return Self { entries: Cow::Borrowed(&tree.entries), root: tree.root };
        }
        let (entries, known) = Default::default();
        let mut merger = Merger { tree, states: states as usize, entries, known };
        let root = merger.merged(tree.root, &levels);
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
