//! How the CPU looks up next states in a grid that has a byte for each cell. The tile engine looks up
//! eight cells at a time, and HashLife one.

use std::array;

use crate::Rule;
use crate::backend::merged_tree::{self, MergedTree};
use crate::rule::tree::Lookup;
use crate::rule::tree::decision::DecisionTree;

/// One way to look up the cells of a grid.
pub trait NextStates {
    /// The next state of one cell. `byte_at` gives the byte at a distance from its north-west neighbour.
    fn next_state(&self, byte_at: impl Fn(usize) -> u8) -> u8;

    /// The next states of eight cells in a row. `bytes` starts north-west of the first of them.
    fn next_states(&self, bytes: &[u8]) -> u64 {
        u64::from_ne_bytes(array::from_fn(|cell| self.next_state(|offset| bytes[cell + offset])))
    }
}

/// Work that looks up many cells. It is compiled once for each way of doing that, since choosing
/// among them for each cell costs a tenth of the speed.
pub trait LookupTask {
    fn run(self, lookups: &impl NextStates);
}

/// Looks up the cells of a grid whose rows are `ROW` bytes long, under a rule of range 1.
pub enum Lookups<const ROW: usize> {
    Tree(TreeInGrid),
    /// The rule has no decision tree, so it is asked about each cell in turn.
    EachCell(Rule),
}

/// A decision tree, and where in the grid its inputs are. Both lists hold results of `offset`.
pub struct TreeInGrid {
    states: u64,
    /// Single cells go down the plain tree, which takes less room in the caches.
    plain: &'static DecisionTree,
    inputs: Vec<usize>,
    merged: MergedTree,
    inputs_by_level: Vec<Vec<usize>>,
}

impl<const ROW: usize> Lookups<ROW> {
    pub fn new(rule: Rule) -> Self {
        let Some(Lookup::Tree(plain)) = rule.lookup() else { return Self::EachCell(rule) };
        let offsets = |places: &[usize]| places.iter().copied().map(Self::offset).collect();
        let levels = merged_tree::byte_levels(plain, rule.states());
        Self::Tree(TreeInGrid {
            states: rule.states().into(),
            plain,
            inputs: offsets(&plain.inputs),
            merged: MergedTree::new(plain, rule.states(), &levels),
            inputs_by_level: levels.into_iter().map(offsets).collect(),
        })
    }

    /// The distance in bytes from a cell's north-west neighbour to another of its neighbours. `place`
    /// numbers the three by three neighbourhood in reading order.
    fn offset(place: usize) -> usize {
        place / 3 * ROW + place % 3
    }

    pub fn tree(&self) -> Option<&'static DecisionTree> {
        if let Self::Tree(tree) = self { Some(tree.plain) } else { None }
    }

    /// The rough cost of looking up every cell of a tile, as a multiple of a pass under Life.
    pub fn cost(&self) -> usize {
        match self {
            Self::EachCell(rule) if let Some(Lookup::Lines(table)) = rule.lookup() => {
                1024 + 16 * table.lines.len()
            }
            _ => 64,
        }
    }

    /// Runs `task` with the way of looking up that suits the rule.
    #[inline(always)]
    pub fn run(&self, task: impl LookupTask) {
        match self {
            // With a known number of inputs, a single cell's walk down the tree is unrolled.
            Self::Tree(tree) => match tree.inputs.len() {
                5 => task.run(&tree.walk(5)),
                9 => task.run(&tree.walk(9)),
                inputs => task.run(&tree.walk(inputs)),
            },
            &Self::EachCell(rule) => task.run(&RuleLookup::<ROW>(rule)),
        }
    }
}

struct RuleLookup<const ROW: usize>(Rule);

impl<const ROW: usize> NextStates for RuleLookup<ROW> {
    #[inline(always)]
    fn next_state(&self, byte_at: impl Fn(usize) -> u8) -> u8 {
        self.0.next_state(array::from_fn(|place| byte_at(Lookups::<ROW>::offset(place))))
    }
}

/// A `TreeInGrid`, with its numbers and slices copied out, so that a lookup follows fewer pointers.
struct TreeWalk<'a> {
    root: u32,
    entries: &'a [u32],
    inputs: &'a [usize],
    states: u64,
    merged_root: u32,
    merged_entries: &'a [u32],
    inputs_by_level: &'a [Vec<usize>],
}

impl TreeInGrid {
    #[inline(always)]
    fn walk(&self, input_count: usize) -> TreeWalk<'_> {
        TreeWalk {
            root: self.plain.root,
            entries: &self.plain.entries,
            inputs: &self.inputs[..input_count],
            states: self.states,
            merged_root: self.merged.root,
            merged_entries: &self.merged.entries,
            inputs_by_level: &self.inputs_by_level,
        }
    }
}

impl NextStates for TreeWalk<'_> {
    #[inline(always)]
    fn next_state(&self, byte_at: impl Fn(usize) -> u8) -> u8 {
        let follow =
            |node: u32, &at: &usize| self.entries[node as usize + usize::from(byte_at(at))];
        self.inputs.iter().fold(self.root, follow) as u8
    }

    #[inline(always)]
    fn next_states(&self, bytes: &[u8]) -> u64 {
        let group = |offset: usize| {
            u64::from_ne_bytes(bytes[offset..][..8].try_into().expect("they are eight"))
        };
        // The eight cells go down the tree side by side, so that their waits for memory overlap.
        let mut nodes = [self.merged_root; 8];
        for offsets in self.inputs_by_level {
            let branches =
                offsets.iter().fold(0, |so_far, &offset| so_far * self.states + group(offset));
            for (node, branch) in nodes.iter_mut().zip(branches.to_ne_bytes()) {
                *node = self.merged_entries[*node as usize + usize::from(branch)];
            }
        }
        u64::from_ne_bytes(nodes.map(|state| state as u8))
    }
}
