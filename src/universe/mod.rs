//! The ways to hold and step cells, behind one trait.

mod budget;
pub mod counts;
pub mod folded;
pub mod hashlife;
pub mod reference;
pub mod shards;
pub mod spill;
pub mod tiles;

use std::any::Any;
use std::path::Path;
use std::time::Duration;

pub use crate::backend::Tally;
use crate::geometry::Blocks;
use crate::geometry::key::Seed;
use crate::pattern::{Parts, Quadtree};
use crate::{Cells, Rect, Result, Rule};
pub use budget::{Budget, Lease};
use counts::Counts;

/// The cells of one board. The board has checked that all areas and cells lie on it.
///
/// An engine needs only the first eight methods. The others have defaults that work
/// through those, and an engine replaces the ones that it can do faster.
pub trait Universe: Any + Send + Sync {
    /// An independent copy.
    fn duplicate(&self) -> Result<Box<dyn Universe>>;

    /// The bytes that it takes from its budget.
    fn memory(&self) -> u64;

    /// How many tiles it has, or about how many it would need.
    fn tile_count(&self) -> u64;

    /// Changes to a rule that stores its cells like the old one. Any other needs a new universe.
    fn set_rule(&mut self, rule: Rule);

    /// Does a short batch of the step. If it fails, the cells are as they were.
    fn advance(&mut self, step: Step) -> Result<Progress>;

    /// Makes the edit wholly, or not at all.
    fn edit(&mut self, edit: Edit) -> Result<()>;

    fn tally(&self, with_hash: bool) -> Result<Tally>;

    /// The live cells in `area`, in bands from the top down. Only a very long row may be cut.
    fn bands(&self, area: Rect) -> Parts<'_>;

    /// The bytes that a duplicate would take.
    fn memory_of_copy(&self) -> u64 {
        self.memory()
    }

    /// Waits for work that is still under way.
    fn finish(&self) -> Result<()> {
        Ok(())
    }

    /// Whether the cells have been seen to go through a whole cycle since the last edit.
    fn is_known_to_repeat(&self) -> bool {
        false
    }

    /// Compiles and tries every GPU kernel that it takes to step, edit and read the present cells.
    fn compile_kernels(&mut self) -> Result<()> {
        Ok(())
    }

    /// Adds the tree's live cells. If it fails, some of them may have been added.
    fn add_tree(&mut self, tree: &Quadtree) -> Result<()> {
        paste_all(self, tree.parts())
    }

    /// All the cells, if they are held as a tree. Its root has the board's corner.
    fn tree(&self) -> Option<Quadtree> {
        None
    }

    /// Returns `self` if it has shards that can each write their own part of a snapshot.
    fn parallel_writer(&self) -> Option<&dyn ParallelWriter> {
        None
    }

    /// The live cells in `area`, in whatever order is quickest. Each part holds every live cell
    /// that lies within the part's bounding box.
    fn parts(&self, area: Rect) -> Parts<'_> {
        self.bands(area)
    }

    /// How many cells are not in state 0 in each block, in reading order. A block of one cell has its
    /// state instead. The area may overhang the board.
    fn count(&self, blocks: Blocks, board: Rect) -> Result<Vec<u32>> {
        let parts = blocks.area.intersection(board).into_iter().flat_map(|area| self.parts(area));
        Ok(Counts::of(blocks, parts)?.values)
    }

    /// Like `count`, but the result may stay on the GPU. A block's side is a power of two.
    fn shade(&self, blocks: Blocks, board: Rect) -> Result<Shading> {
        self.count(blocks, board).map(Shading::Counts)
    }

    /// Compares cell for cell with a universe of the same size.
    fn has_same_cells(&self, other: &dyn Universe, board: Rect) -> Result<bool> {
        compare_by_parts(self, other, board)
    }

    /// Fills an empty universe with the cells of another of the same size.
    fn copy_from(&mut self, other: &dyn Universe, board: Rect) -> Result<()> {
        paste_all(self, other.parts(board))
    }

    /// The length of the last batch's last pass, if it is known to have changed nothing.
    fn idle_generations(&mut self) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Skips no cell from now on, so that a benchmark measures the kernel alone.
    fn never_sleep(&mut self) {}
}

pub trait ParallelWriter {
    /// Writes a snapshot's frames into the file from `offset` on, and says where they end.
    fn write_frames(&self, path: &Path, offset: u64) -> Result<u64>;
}

/// How far a universe is asked to advance.
#[derive(Clone, Copy)]
pub struct Step {
    /// The cells' generation. It matters only to a B0 rule whose background alternates.
    pub from: u64,
    /// At least 1.
    pub most: u64,
    /// A universe whose steps can take long breaks off after this time.
    pub patience: Duration,
    /// If this is false, a GPU that would have to compile a kernel does nothing but report that.
    /// A failed compile loses the device and its cells, so the caller may want to copy them first.
    pub may_compile: bool,
    /// HashLife collects garbage rather than let its remembered results take more than this.
    pub max_cache_bytes: u64,
}

impl Step {
    /// A step with no limits on time, compiling or remembered results.
    pub fn new(from: u64, most: u64) -> Self {
        Self { from, most, patience: Duration::MAX, may_compile: true, max_cache_bytes: u64::MAX }
    }
}

/// What a batch achieved.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Progress {
    /// 0 if the step was broken off. Asking again carries it on.
    pub generations: u64,
    /// About how many generations the work on a step that was broken off is worth.
    pub under_way: u64,
    /// Only cells that were really computed count.
    pub cell_updates: u128,
    /// Whether it stopped short because [`Step::may_compile`] was false.
    pub needs_kernel: bool,
}

impl Progress {
    /// Adds up the work of two shards.
    fn merged(self, other: Self) -> Self {
        Self {
            generations: self.generations.max(other.generations),
            cell_updates: self.cell_updates + other.cell_updates,
            ..self
        }
    }
}

/// A view of some blocks, made wherever the cells are.
pub enum Shading {
    Counts(Vec<u32>),
    /// A texel for each block, which holds its count as a share of its cells.
    Densities(wgpu::TextureView),
}

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Puts the cells there in their states, moved by `dx` and `dy`.
    Paste {
        cells: &'a Cells,
        dx: i64,
        dy: i64,
    },
    /// Swaps states 0 and 1. None of the board's cells there may be in another state.
    Flip(&'a Cells),
    Erase(Rect),
    /// Replaces the area's cells. See `key::soup_threshold`.
    Soup {
        area: Rect,
        seed: Seed,
        threshold: u32,
    },
    /// Kills every cell, and frees the memory.
    Clear,
}

/// The live cells in `area`, all at once.
pub fn read(universe: &dyn Universe, area: Rect) -> Result<Cells> {
    Cells::union(universe.bands(area))
}

/// `other` as a `U`, if it is one. Universes of one kind have faster ways to compare and copy.
fn downcast<U: Universe>(other: &dyn Universe) -> Option<&U> {
    (other as &dyn Any).downcast_ref()
}

fn compare_by_parts(
    one: &(impl Universe + ?Sized),
    other: &dyn Universe,
    board: Rect,
) -> Result<bool> {
    if one.tally(false)? != other.tally(false)? {
        return Ok(false);
    }
    for part in one.parts(board) {
        let part = part?;
        if part.bounds().map_or(Ok(Cells::default()), |bounds| read(other, bounds))? != part {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn paste_all(
    to: &mut (impl Universe + ?Sized),
    mut parts: impl Iterator<Item = Result<Cells>>,
) -> Result<()> {
    parts.try_for_each(|part| to.edit(Edit::Paste { cells: &part?, dx: 0, dy: 0 }))
}
