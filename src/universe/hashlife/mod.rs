//! HashLife: a quadtree in which equal squares are one node, and each node remembers its future.
//! A pattern that repeats itself in space or in time costs only as much as its distinct parts.

mod advance;
mod collect;
mod cycle;
mod edges;
mod edit;
mod evolve;
mod exchange;
mod footprint;
mod hash;
mod leaf;
mod measure;
mod node;
mod read;
mod store;
mod stride;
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
use cycle::RootCycle;
pub use edges::clearance;
use leaf::{Layer, LeafFormat, LeafStepper};
use store::Store;
use stride::Stride;
use tree::Tree;

pub struct HashLifeUniverse {
    size: Size,
    edge: Edge,
    rule: Rule,
    simd: Level,
    /// Made at the first step, since a rule's circuit may take a search.
    stepper: Option<LeafStepper>,
    tree: Tree,
    stride: Stride,
    root_cycle: RootCycle,
}

impl HashLifeUniverse {
    pub fn new(simd: Level, lease: Lease, size: Size, edge: Edge, rule: Rule) -> Result<Self> {
        if rule.range() > 1 {
            return Err(invalid!(
                "HashLife runs only rules on the three by three neighbourhood, not {rule}"
            ));
        }
        let tree = Tree::new(lease, size, LeafFormat::of(rule), [0; 2])?;
        let (stepper, stride, root_cycle) = Default::default();
        Ok(Self { size, edge, rule, simd, stepper, tree, stride, root_cycle })
    }

    fn empty_tree(&self, counts: [usize; 2]) -> Result<Tree> {
        Tree::new(self.tree.store.lease.another(0)?, self.size, self.tree.store.format, counts)
    }
}

impl Universe for HashLifeUniverse {
    /// The copy has the cells, but none of the results.
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        let mut tree = self.empty_tree(self.tree.store.count_nodes(self.tree.root))?;
        tree.copy_from(&self.tree)?;
        let (stride, root_cycle) = Default::default();
        Ok(Box::new(Self { stepper: self.stepper.clone(), tree, stride, root_cycle, ..*self }))
    }

    fn memory(&self) -> u64 {
        self.tree.store.lease.bytes()
    }

    fn memory_of_copy(&self) -> u64 {
        Store::bytes_for(self.tree.store.count_nodes(self.tree.root))
    }

    fn tile_count(&self) -> u64 {
        self.tree.measure(Layer::OCCUPIED).tiles
    }

    fn set_rule(&mut self, rule: Rule) {
        if rule != self.rule {
            self.rule = rule;
            (self.stepper, self.stride, self.root_cycle) = Default::default();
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
        (self.stride, self.root_cycle) = Default::default();
        match edit {
            Edit::Paste { cells, dx, dy } => self.tree.stamp(cells, dx, dy, edit::PASTE),
            Edit::Flip(cells) => self.tree.stamp(cells, 0, 0, edit::FLIP),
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
        (self.stride, self.root_cycle) = Default::default();
        self.tree.import(tree.clone())
    }

    fn tree(&self) -> Option<Quadtree> {
        Some(self.tree.export())
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        let of = |layer| (self.tree.measure(layer).population, self.tree.bounds(layer));
        let has_marks = self.rule.has_marks();
        let live = if has_marks { Layer::OddStates } else { Layer::OCCUPIED };
        let (population, bounds) = of(live);
        let (marks, mark_bounds) = if has_marks { of(Layer::Plane(1)) } else { (0, None) };
        let mut hash = if with_hash { self.tree.hash(live, self.rule, self.simd)? } else { 0 };
        for plane in (1..self.rule.planes()).filter(|_| with_hash && !has_marks) {
            hash ^=
                hash_in_plane(self.tree.hash(Layer::Plane(plane), self.rule, self.simd)?, plane);
        }
        Ok(Tally { population, bounds, hash, marks, mark_bounds })
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        Box::new(self.tree.bands(area))
    }

    fn parts(&self, area: Rect) -> Parts<'_> {
        Box::new(self.tree.parts(area))
    }

    fn count(&self, blocks: Blocks, _: Rect) -> Result<Vec<u32>> {
        Ok(self.tree.count(blocks))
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
