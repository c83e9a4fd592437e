//! HashLife, Bill Gosper's algorithm for running a regular pattern very far. It has two ideas.
//!
//! **Store each distinct square only once.** The board is a quadtree. A *node* of level k is a
//! square of 2^k cells a side, and is either a *leaf*, which holds cells, or a *branch*, which
//! names its four quarters. Every new node is looked up in a hash table, so equal squares anywhere
//! on the board, in any generation, are the same node. Empty space and repeated parts cost nothing.
//!
//! **Compute each square's future only once.** Nothing travels faster than one cell a generation.
//! So a square of side n decides what its middle, of side n/2, will be n/4 generations later. That
//! later middle is the node's *result*, and the node caches it. A result is put together from the
//! results of smaller nodes (`evolve.rs`), most of which are cached already. Each level doubles the
//! time that a result covers, so one lookup near the root can skip billions of generations.
//!
//! This implementation differs from the textbook one in these ways:
//!
//! - Leaves are large, and are stepped by the CPU engine's vector code (`leaf.rs`).
//! - All threads work on one step, and share the hash tables without locks (`table.rs`).
//! - A step can be interrupted anywhere and loses nothing, since finished results are cached. That
//!   is how it collects garbage (`collect.rs`), keeps to a memory limit and answers Ctrl+C.
//! - Streams of ships are moved without being stepped, even past each other (`streams`).
//! - Under rules of more states, a few active cells are followed one by one (`active.rs`).
//! - It runs a torus whose sides are powers of two (`torus.rs`). It runs any other board until
//!   cells reach an edge (`edges.rs`). The unbounded board is a root of 2^62 cells a side, of which each
//!   step takes only the part that is in use (`middle.rs`).

mod active;
mod advance;
mod collect;
mod convert;
mod cycle;
mod edges;
mod edit;
mod evolve;
mod footprint;
mod hash;
mod layers;
mod leaf;
mod measure;
mod middle;
mod node;
mod pressure;
mod read;
mod step_length;
mod store;
mod streams;
mod sync;
mod table;
mod torus;
mod tree;

use fearless_simd::Level;

use super::{Edit, Lease, Parts, Progress, Step, Tally, Universe};
use crate::geometry::Blocks;
use crate::geometry::key::hash_in_plane;
use crate::pattern::Quadtree;
use crate::{Edge, Rect, Result, Rule, Size, invalid};
use cycle::RootCycleDetector;
pub use edges::distance_to_unsupported_edge;
use footprint::NodeFootprint;
#[cfg(feature = "cli")]
pub use hash::is_too_large_to_hash;
use leaf::{CellFilter, LeafFormat, LeafStepper};
use pressure::MemoryPressure;
use step_length::StepLengthTuner;
use store::NodeStore;
use tree::Tree;

pub struct HashLifeUniverse {
    size: Size,
    edge: Edge,
    rule: Rule,
    simd: Level,
    /// The code that steps leaves. It is made at the first step, because finding a rule's circuit
    /// can be slow.
    leaf_stepper: Option<LeafStepper>,
    tree: Tree,
    step_length: StepLengthTuner,
    root_cycle: RootCycleDetector,
    memory_pressure: MemoryPressure,
}

impl HashLifeUniverse {
    pub fn new(simd: Level, lease: Lease, size: Size, edge: Edge, rule: Rule) -> Result<Self> {
        if rule.range() > 1 {
            return Err(invalid!(
                "HashLife runs only rules on the three by three neighbourhood, not {rule}"
            ));
        }
        let tree = Tree::new(lease, size.rect_with(edge), LeafFormat::of(rule), [0; 2])?;
        let (leaf_stepper, step_length, root_cycle) = Default::default();
        let memory_pressure = MemoryPressure::default();
        Ok(Self {
            size,
            edge,
            rule,
            simd,
            leaf_stepper,
            tree,
            step_length,
            root_cycle,
            memory_pressure,
        })
    }

    /// Whether a lack of memory has kept the largest nodes from being tested for streams.
    #[cfg(test)]
    pub fn has_limited_streams(&self) -> bool {
        self.memory_pressure.max_stream_level < streams::MAX_LEVEL
    }

    fn empty_tree(&self, counts: [usize; 2]) -> Result<Tree> {
        Tree::new(
            self.tree.store.lease.new_from_same_budget(0)?,
            self.size.rect_with(self.edge),
            self.tree.store.format,
            counts,
        )
    }
}

impl Universe for HashLifeUniverse {
    /// Copies the cells, but not the cached results.
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        let mut tree = self.empty_tree(self.tree.store.count_nodes(self.tree.root))?;
        tree.copy_from(&self.tree)?;
        let (step_length, root_cycle) = Default::default();
        Ok(Box::new(Self {
            leaf_stepper: self.leaf_stepper.clone(),
            tree,
            step_length,
            root_cycle,
            ..*self
        }))
    }

    fn memory(&self) -> u64 {
        self.tree.store.lease.bytes()
    }

    fn memory_of_copy(&self) -> u64 {
        NodeStore::bytes_for(self.tree.store.count_nodes(self.tree.root))
    }

    fn tile_count(&self) -> u64 {
        self.tree.measure(CellFilter::OCCUPIED).occupied_tiles
    }

    fn set_rule(&mut self, rule: Rule) {
        if rule != self.rule {
            self.rule = rule;
            (self.leaf_stepper, self.step_length, self.root_cycle) = Default::default();
            self.tree.forget_results();
        }
    }

    fn advance(&mut self, step: Step) -> Result<Progress> {
        self.advance_root(step)
    }

    fn is_known_to_repeat(&self) -> bool {
        self.root_cycle.period.is_some()
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        (self.step_length, self.root_cycle) = Default::default();
        match edit {
            Edit::Paste { cells, dx, dy } => self.tree.draw_cells(cells, dx, dy, edit::PASTE),
            Edit::Flip(cells) => self.tree.draw_cells(cells, 0, 0, edit::FLIP),
            Edit::Erase(area) => self.tree.erase(area),
            Edit::Soup { area, seed, threshold } => {
                self.tree.fill_soup(area, seed, threshold, self.rule.max_soup_state())
            }
            Edit::Clear => {
                // The old store's memory must go back to the budget before the new one takes any.
                let before = self.memory();
                self.tree.store.lease.resize(0)?;
                match self.empty_tree([0; 2]) {
                    Ok(tree) => self.tree = tree,
                    Err(error) => return self.tree.store.lease.resize(before).and(Err(error)),
                }
                Ok(())
            }
        }
    }

    fn add_tree(&mut self, tree: &Quadtree) -> Result<()> {
        (self.step_length, self.root_cycle) = Default::default();
        self.tree.add_quadtree(tree.clone())
    }

    fn tree(&self) -> Option<Quadtree> {
        let level_of_size = NodeFootprint::of_root(self.size.rect(), self.tree.store.format).level;
        Some(self.tree.middle_to_quadtree(self.tree.level_of_occupied_middle().max(level_of_size)))
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        let of = |filter| (self.tree.measure(filter).population, self.tree.bounds(filter));
        let has_marks = self.rule.has_marks();
        let live = if has_marks { CellFilter::OddStates } else { CellFilter::OCCUPIED };
        let (population, bounds) = of(live);
        let (marks, mark_bounds) = if has_marks { of(CellFilter::Plane(1)) } else { (0, None) };
        let mut hash = if with_hash { self.tree.hash(live, self.rule, self.simd)? } else { 0 };
        for plane in (1..self.rule.planes()).filter(|_| with_hash && !has_marks) {
            hash ^= hash_in_plane(
                self.tree.hash(CellFilter::Plane(plane), self.rule, self.simd)?,
                plane,
            );
        }
        Ok(Tally { population, bounds, hash, marks, mark_bounds })
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        Box::new(self.tree.read_in_pieces(area, |area| area.height > 1))
    }

    fn parts(&self, area: Rect) -> Parts<'_> {
        Box::new(self.tree.read_in_pieces(area, |area| area.height >= area.width))
    }

    fn count_in_blocks(&self, blocks: Blocks, _: Rect) -> Result<Vec<u32>> {
        Ok(self.tree.count_in_blocks(blocks))
    }

    fn has_same_cells(&self, other: &dyn Universe, board: Rect) -> Result<bool> {
        match super::downcast::<Self>(other) {
            Some(other) => Ok(self.tree.has_same_cells(&other.tree)),
            None => super::compare_by_parts(self, other, board),
        }
    }

    fn copy_from(&mut self, other: &dyn Universe, board: Rect) -> Result<()> {
        match super::downcast::<Self>(other) {
            Some(other) => self.tree.copy_from(&other.tree),
            None => super::paste_all(self, other.parts(board)),
        }
    }
}
