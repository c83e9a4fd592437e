//! A *universe* holds and steps the cells of one board. Each way of doing so implements
//! [`Universe`], so the layers above need not know which one they have.
//!
//! Three universes hold cells themselves: `tiles` (on a GPU or the CPU), `hashlife`, and the slow
//! but simple `reference`. Three more are built on `tiles`: `shards` splits a board among devices,
//! `spill` keeps it on disk, and `folded` gives it twisted edges.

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
use crate::geometry::bitmap::{self, Bitmap};
use crate::geometry::key::Seed;
use crate::pattern::{Parts, Quadtree};
use crate::platform::control::Control;
use crate::{Cells, Rect, Result, Rule};
pub use budget::{Budget, Lease};
use counts::BlockCounts;

/// The cells of one board. The board has checked that all areas and cells lie on it.
///
/// An engine needs only the first eight methods. The others have defaults that work
/// through those, and an engine replaces the ones that it can do faster.
pub trait Universe: Any + Send + Sync {
    fn duplicate(&self) -> Result<Box<dyn Universe>>;

    /// The bytes that this universe has taken from its engine's memory `Budget`.
    fn memory(&self) -> u64;

    /// How many tiles have cells. A universe without tiles estimates how many it would need.
    fn tile_count(&self) -> u64;

    /// Changes the rule. The new rule must store its cells in the same way as the old one; for any
    /// other rule, the board makes a new universe.
    fn set_rule(&mut self, rule: Rule);

    /// Runs one *batch*: as many of the generations in `step` as take a short time. The caller
    /// calls again for the rest. If this fails, the cells are unchanged.
    fn advance(&mut self, step: Step) -> Result<Progress>;

    /// Changes cells. If this fails, the cells are unchanged.
    fn edit(&mut self, edit: Edit) -> Result<()>;

    /// Computes the population, the bounding box and, if asked, the hash.
    fn tally(&self, with_hash: bool) -> Result<Tally>;

    /// The live cells in `area`, as bands of whole rows from the top down. Only a very long row may
    /// be split between two bands.
    fn bands(&self, area: Rect) -> Parts<'_>;

    /// Makes the edit `Edit::Soup`, and reports the percentage that is done. If `control` stops
    /// it, only a part of the area may have been filled.
    fn fill_soup(&mut self, area: Rect, seed: Seed, threshold: u32, _: Control) -> Result<()> {
        self.edit(Edit::Soup { area, seed, threshold })
    }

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

    /// All the cells, if this universe holds them as a tree. The root's top-left corner is that of
    /// the board's size. If cells of the unbounded board lie outside that, the root is larger, and has the
    /// origin in its middle.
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

    /// Draws the cells of `part` into `planes`, which holds an empty bitmap of `area` for each of the
    /// first few planes. `part` is all of `area` that is on the board.
    fn draw_bitmaps(&self, part: Rect, area: Rect, planes: &mut [u8]) -> Result<()> {
        for cells in self.parts(part) {
            let cells = cells?;
            let needed = bitmap::planes_in(area, planes).take(cells.planes());
            needed.enumerate().for_each(|(plane, bitmap)| cells.draw_bits(plane, bitmap));
        }
        Ok(())
    }

    /// Replaces the cells of the bitmap's area, with state 1 for each set bit. If this fails, the cells
    /// are unchanged.
    fn paint_bitmap(&mut self, bitmap: Bitmap<&[u8]>) -> Result<()> {
        replace_area(self, bitmap.area, &Cells::from_bitmap(bitmap)?)
    }

    /// For each of `blocks`, in reading order, the number of cells that are not in state 0. If a
    /// block is a single cell, the result is that cell's state. The blocks may extend past the
    /// board.
    fn count_in_blocks(&self, blocks: Blocks, board: Rect) -> Result<Vec<u32>> {
        let parts = blocks.area.intersection(board).into_iter().flat_map(|area| self.parts(area));
        Ok(BlockCounts::of(blocks, parts)?.values)
    }

    /// Like `count_in_blocks`, but for drawing, so the result may stay on the GPU as a texture. The side of a
    /// block must be a power of two.
    fn block_densities(&self, blocks: Blocks, board: Rect) -> Result<Shading> {
        self.count_in_blocks(blocks, board).map(Shading::Counts)
    }

    /// Compares cell for cell with a universe of the same size.
    fn has_same_cells(&self, other: &dyn Universe, board: Rect) -> Result<bool> {
        compare_by_parts(self, other, board)
    }

    /// Fills an empty universe with the cells of another of the same size.
    fn copy_from(&mut self, other: &dyn Universe, board: Rect) -> Result<()> {
        paste_all(self, other.parts(board))
    }

    /// If the last pass is known to have left every cell as it was, returns the number of
    /// generations in that pass. The board's period then divides that number.
    fn idle_generations(&mut self) -> Result<Option<u64>> {
        Ok(None)
    }

    /// From now on, steps even the tiles that are not changing, so that a benchmark measures the
    /// kernel alone.
    fn never_sleep(&mut self) {}
}

/// A universe whose shards can all write to one snapshot file at the same time.
pub trait ParallelWriter {
    /// Writes the snapshot's compressed frames into the file from `offset` on, and returns the
    /// offset at which they end.
    fn write_frames(&self, path: &Path, offset: u64) -> Result<u64>;
}

/// How far a universe is asked to advance.
#[derive(Clone, Copy)]
pub struct Step {
    /// The generation that the cells are at now. It matters only under a B0 rule whose background
    /// alternates between dead and alive.
    pub first_generation: u64,
    /// The maximum number of generations to advance. It is at least 1.
    pub max_generations: u64,
    /// A timeout. A universe whose steps can take long, such as HashLife, returns after this time
    /// even if the step is unfinished.
    pub timeout: Duration,
    /// Whether a GPU may compile a new kernel. If it needs one and may not, it only sets
    /// [`Progress::needs_kernel_compiled`]. A failed compile loses the device and its cells, so the caller
    /// may want to copy the cells first.
    pub may_compile_kernel: bool,
    /// HashLife collects garbage rather than let its remembered results take more than this.
    pub max_cache_bytes: u64,
}

impl Step {
    /// A step with no limits on time, compiling or remembered results.
    pub fn new(first_generation: u64, max_generations: u64) -> Self {
        Self {
            first_generation,
            max_generations,
            timeout: Duration::MAX,
            may_compile_kernel: true,
            max_cache_bytes: u64::MAX,
        }
    }
}

/// What one call of [`Universe::advance`] achieved.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Progress {
    /// How far the cells advanced. It is 0 if the step timed out, and the next call then resumes
    /// that step.
    pub generations: u64,
    /// If the step timed out, an estimate of the work done on it so far, in generations. The cells
    /// have not advanced yet.
    pub unfinished_generations: u64,
    /// The number of next states that were computed. Sleeping tiles and cached results do not
    /// count.
    pub cell_updates: u128,
    /// Whether it stopped short because [`Step::may_compile_kernel`] was false.
    pub needs_kernel_compiled: bool,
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

/// How full each block of cells is, for drawing. The data is either on the host or on the GPU.
pub enum Shading {
    /// The same as [`Universe::count_in_blocks`] returns.
    Counts(Vec<u32>),
    /// A texture with one texel for each block, which holds the fraction of the block that is
    /// alive.
    Densities(wgpu::TextureView),
}

/// A change to a board's cells.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Copies the live `cells` onto the board with their states, moved by `dx` and `dy`.
    Paste {
        cells: &'a Cells,
        dx: i64,
        dy: i64,
    },
    /// Swaps states 0 and 1 at these positions. The board must have no higher state at any of them.
    Flip(&'a Cells),
    Erase(Rect),
    /// Replaces the area with random cells. `key::soup_threshold` makes `threshold` from a density.
    Soup {
        area: Rect,
        seed: Seed,
        threshold: u32,
    },
    /// Kills every cell, and frees the memory.
    Clear,
}

/// The live cells in `area`, all at once.
pub fn read_all_cells(universe: &dyn Universe, area: Rect) -> Result<Cells> {
    Cells::union(universe.bands(area))
}

/// `other` as a `U`, if it is one. Universes of one kind have faster ways to compare and copy.
pub fn downcast<U: Universe>(other: &dyn Universe) -> Option<&U> {
    (other as &dyn Any).downcast_ref()
}

/// Whether two universes of any kinds have the same cells. It reads a few megabytes at a time.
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
        if part.bounds().map_or(Ok(Cells::default()), |bounds| read_all_cells(other, bounds))?
            != part
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Replaces the cells of `area`. If the new ones do not fit in memory, the old ones are put back.
pub fn replace_area(
    universe: &mut (impl Universe + ?Sized),
    area: Rect,
    cells: &Cells,
) -> Result<()> {
    let old = Cells::union(universe.bands(area))?;
    if !old.is_empty() {
        universe.edit(Edit::Erase(area))?;
    }
    let mut paste = |cells: &Cells| match cells.is_empty() {
        true => Ok(()),
        false => universe.edit(Edit::Paste { cells, dx: 0, dy: 0 }),
    };
    paste(cells).or_else(|error| paste(&old).and(Err(error)))
}

pub fn paste_all(
    to: &mut (impl Universe + ?Sized),
    mut parts: impl Iterator<Item = Result<Cells>>,
) -> Result<()> {
    parts.try_for_each(|part| to.edit(Edit::Paste { cells: &part?, dx: 0, dy: 0 }))
}
