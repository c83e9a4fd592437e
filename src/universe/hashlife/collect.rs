//! Garbage collection. It marks the nodes that can be reached from some roots, and moves those to
//! the front of their tables, which gives them new ids.

use super::node::NodeId;
use super::store::NodeStore;
use super::table::Entry;
use crate::Result;
use crate::backend::cpu::chunk::grid::indices_of_set_bits;
use crate::platform::threads;

/// A collection should leave the tables at most this full. Otherwise the next one would come too
/// soon.
const TARGET_LOAD_FACTOR: f64 = 0.5;
/// If the store cannot grow, work goes on as long as a collection leaves it no fuller than this.
const MAX_LOAD_FACTOR: f64 = 0.875;

/// Which cached results survive a collection.
#[derive(Clone, Copy, PartialEq)]
pub enum ResultsToKeep {
    All,
    /// Only the roots' own results, which an unfinished step needs in order to get further.
    OfRootsOnly,
    /// No results, not even those that point to nodes which are kept anyway.
    None,
}

impl NodeStore {
    /// Makes room in a full store. Returns true if it collected garbage, in which case it has
    /// replaced `roots` with their new ids.
    ///
    /// Cached results are what makes HashLife fast, so the store prefers growing to collecting. But
    /// it takes more than half of the memory only if the roots need that much, because the board
    /// may yet be copied or moved to another engine.
    pub fn make_room(&mut self, roots: &mut [NodeId]) -> Result<bool> {
        if self.grow(self.max_cache_bytes.min(self.max_bytes() / 2)).is_ok() {
            return Ok(false);
        }
        for keep in [ResultsToKeep::All, ResultsToKeep::OfRootsOnly] {
            self.collect_garbage(roots, keep);
            if self.load_factor() <= TARGET_LOAD_FACTOR {
                return Ok(true);
            }
        }
        match self.grow(self.max_bytes()) {
            Err(error) if self.load_factor() > MAX_LOAD_FACTOR => Err(error),
            _ => Ok(true),
        }
    }

    /// The size of the store if it took all that is left of the memory budget.
    pub fn max_bytes(&self) -> u64 {
        self.lease.bytes().saturating_add(self.lease.spare_bytes())
    }

    /// Frees every node that cannot be reached from `roots`. The other nodes get new ids, and
    /// `roots` are replaced with theirs.
    pub fn collect_garbage(&mut self, roots: &mut [NodeId], keep: ResultsToKeep) {
        let mut marks = ReachableNodes::new(self);
        for &root in &*roots {
            marks.mark_subtree(self, root, keep == ResultsToKeep::All);
            if keep == ResultsToKeep::OfRootsOnly && !root.is_leaf() && root != NodeId::EMPTY {
                self.branch(root)
                    .cached_results()
                    .for_each(|result| marks.mark_subtree(self, result, false));
            }
        }
        marks.branches.compute_ranks();
        marks.leaves.compute_ranks();
        self.leaves.retain(marks.leaves.members(), |&leaf| leaf);
        self.branches.retain(marks.branches.members(), |branch| {
            let renamed = branch.with_new_ids(|id| marks.new_id(id));
            if keep == ResultsToKeep::None { Entry::new(&renamed.quarters) } else { renamed }
        });
        for root in roots {
            *root = marks.new_id(*root).expect("roots are marked");
        }
    }

    /// How many distinct branches and leaves a tree has.
    pub fn count_nodes(&self, root: NodeId) -> [usize; 2] {
        let mut marks = ReachableNodes::new(self);
        marks.mark_subtree(self, root, false);
        [marks.branches.count, marks.leaves.count]
    }
}

/// The nodes that have been reached from the roots.
struct ReachableNodes {
    branches: RankedBitSet,
    leaves: RankedBitSet,
}

impl ReachableNodes {
    fn new(store: &NodeStore) -> Self {
        let [branches, leaves] =
            [store.branches.used_entries(), store.leaves.used_entries()].map(RankedBitSet::new);
        Self { branches, leaves }
    }

    /// Marks a node and all below it. Each call goes a level down, so the recursion is shallow.
    fn mark_subtree(&mut self, store: &NodeStore, id: NodeId, with_results: bool) {
        if id.is_leaf() {
            self.leaves.insert(id.table_index());
        } else if id.table_index() != 0 && self.branches.insert(id.table_index()) {
            let branch = store.branch(id);
            branch
                .quarters
                .iter()
                .for_each(|&quarter| self.mark_subtree(store, quarter, with_results));
            if with_results {
                branch.cached_results().for_each(|result| self.mark_subtree(store, result, true));
            }
        }
    }

    /// The id that a node will have after the collection, or `None` if the node is garbage.
    fn new_id(&self, id: NodeId) -> Option<NodeId> {
        let marked = if id.is_leaf() { &self.leaves } else { &self.branches };
        match id.table_index() {
            0 => Some(id),
            number => marked.rank_of(number).map(|rank| id.with_table_index(rank)),
        }
    }
}

/// A bit set of entry numbers, which can also say where a number comes among its members.
struct RankedBitSet {
    words: Vec<u64>,
    /// For each word, how many members the words before it have. `compute_ranks` computes this.
    members_before_word: Vec<u32>,
    count: usize,
}

impl RankedBitSet {
    fn new(limit: usize) -> Self {
        Self { words: vec![0; limit.div_ceil(64)], members_before_word: Vec::new(), count: 0 }
    }

    /// Returns whether the number was not yet in the set.
    fn insert(&mut self, number: u32) -> bool {
        let (word, bit) = (&mut self.words[number as usize / 64], 1 << (number % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        self.count += usize::from(is_new);
        threads::allow_frames_at(self.count);
        is_new
    }

    fn compute_ranks(&mut self) {
        let mut before = 0;
        for word in &self.words {
            self.members_before_word.push(before);
            before += word.count_ones();
        }
    }

    /// The position of `number` among the set's members, counted from 1, if it is one of them.
    fn rank_of(&self, number: u32) -> Option<u32> {
        let index = number as usize / 64;
        let up_to_here = self.words[index] << (63 - number % 64);
        (up_to_here >> 63 == 1).then(|| self.members_before_word[index] + up_to_here.count_ones())
    }

    fn members(&self) -> impl Iterator<Item = u32> {
        let words = self.words.iter().zip((0u32..).step_by(64));
        words.flat_map(|(&word, first)| {
            threads::allow_frames_at(first as usize / 64);
            indices_of_set_bits(word).map(move |at| first + at as u32)
        })
    }
}
