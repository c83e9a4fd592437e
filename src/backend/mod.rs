//! The code that runs on the hardware. A [`Backend`] stores tiles in numbered slots, and can step,
//! edit, read and count them. `gpu` does that with compute shaders, and `cpu` with SIMD and
//! threads.
//!
//! A backend does not know where its tiles lie or which are awake. `universe/tiles` decides that,
//! and gives the backend a [`Job`] for each tile to step. The backend then runs *passes*: each pass
//! loads every job's tile with a halo of its neighbours' cells, advances it by up to eight
//! generations, and stores it.

pub mod batch;
mod circuits;
pub mod cpu;
pub mod gpu;
mod merged_tree;
pub mod raw;
pub mod wire;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::geometry::Blocks;
use crate::geometry::bitmap::Bitmap;
use crate::geometry::key::Seed;
use crate::geometry::tile::{self, DEEP_HALO, Extent, HALO, ReadingOrderRow, Row, TileRows};
use crate::{Rect, Result, Rule};
use raw::RawPlanes;

/// A place in a backend's storage, for one plane of a tile. The tile's other planes are in the slots
/// that follow. A slot that holds no tile is all dead cells.
pub type Slot = u32;

/// Stands for a neighbour that is empty, or beyond a wall.
pub const NO_TILE: Slot = Slot::MAX;

/// A read-back that has been started. Calling it waits for the result.
pub type Pending<T> = Box<dyn FnOnce() -> Result<T>>;

/// An activity scan that has been started. It gives an `Activity` for each slot that was scanned.
pub type ActivityScan = Pending<Vec<Activity>>;

/// How many cells of a tile are alive after each generation of a pass. Under a History or Super
/// rule, those are the cells in odd states.
pub type PassPopulations = [u32; HALO as usize];

/// Stores and steps tiles. Every list of slots that it is given is in increasing order.
pub trait Backend: Send + Sync {
    /// The bytes that `tiles` tiles take, with all their planes.
    fn memory_for(&self, tiles: u64) -> u64;

    /// Changes the number of slots, and keeps the cells of those that remain. If this fails,
    /// nothing has changed.
    fn resize(&mut self, slots: u32) -> Result<()>;

    /// A copy of the cells, with the same rule and no jobs.
    fn duplicate(&self) -> Result<Box<dyn Backend>>;

    /// Changes the rule. The new rule must have as many planes as the old one.
    fn set_rule(&mut self, rule: Rule);

    /// Tiles within this many cells of a change are woken. A longer distance needs fewer activity
    /// scans, but steps more tiles that do not change.
    fn wake_distance(&self) -> u32 {
        32
    }

    /// Whether the backend can go on stepping while the host plans the next passes.
    fn plans_ahead(&self) -> bool {
        false
    }

    /// Sets the tiles that `step` advances.
    fn set_jobs(&mut self, jobs: Vec<Job>) -> Result<()>;

    /// Gives the tiles of `set_jobs` again, grouped into regions for a rule of range above 1.
    fn set_regions(&mut self, _: Vec<Region>) -> Result<()> {
        Ok(())
    }

    /// The maximum number of generations in a pass.
    fn max_pass_length(&self) -> u32 {
        HALO
    }

    /// How many passes over the jobs take about a hundredth of a second.
    fn passes_per_batch(&self) -> u32;

    /// Whether stepping the present jobs would first compile a kernel.
    fn needs_kernel(&self) -> bool {
        false
    }

    /// Compiles and tests the kernels for the present jobs, and those that edit and read tiles.
    fn compile_kernels(&mut self) -> Result<()> {
        Ok(())
    }

    /// Runs a batch of passes over the jobs. It may return before the work is done, but later calls
    /// take effect after that work.
    fn step(&mut self, batch: Passes) -> Result<()>;

    /// Whether `step_and_count` counts.
    fn can_count_while_stepping(&self) -> bool {
        false
    }

    /// Like `step`, but returns the populations of each job's tile in the first pass, then those in
    /// the second, and so on.
    fn step_and_count(&mut self, batch: Passes) -> Result<Vec<PassPopulations>> {
        self.step(batch).map(|()| Vec::new())
    }

    /// Starts one pass over the jobs, but leaves the tiles as they are until `complete_early_pass`.
    /// Meanwhile they can be read and written. Returns `false`, having done nothing, if this backend
    /// cannot step while the host does other work.
    fn start_early_pass(&mut self, _: Passes) -> Result<bool> {
        Ok(false)
    }

    /// Does what `step` does, given that the same pass was started early, and that `outdated` has
    /// every job that reads a tile which has been written since.
    fn complete_early_pass(&mut self, pass: Passes, _outdated: Vec<Job>) -> Result<()> {
        self.step(pass)
    }

    /// Returns when all work is done.
    fn finish(&self) -> Result<()> {
        Ok(())
    }

    /// Starts an *activity scan*, which finds where each tile has live cells and where the last
    /// pass changed it. The caller may queue more passes before it waits for the result.
    fn scan_activity(&self, slots: &[Slot]) -> Result<ActivityScan>;

    /// Edits the part of a tile that each patch names.
    fn paint(&mut self, patches: &[Patch], brush: Brush) -> Result<()>;

    fn read(&self, slots: &[Slot]) -> Result<Vec<TileRows>>;

    /// Adds to `bitmap` the cells that `planes` have in its area. They all touch that area.
    fn draw_bitmap(&self, planes: &[Placed], bitmap: &mut Bitmap<&mut [u8]>) -> Result<()> {
        let slots = Vec::from_iter(planes.iter().map(|plane| plane.slot));
        for (plane, cells) in planes.iter().zip(&self.read(&slots)?) {
            let [_, rows] = plane.columns_and_rows_in(bitmap.area);
            let mut rows = Vec::from_iter(rows.map(|y| tile::deinterleave(cells[y as usize])));
            bitmap.add_tile_rows(plane.part_in(bitmap.area), plane.x.into(), &mut rows);
        }
        Ok(())
    }

    /// Replaces the cells that `planes` have in the area of `bitmap`. They all touch that area.
    fn paint_bitmap(&mut self, planes: &[Placed], bitmap: Bitmap<&[u8]>) -> Result<()> {
        let patch = |&tile: &Placed| {
            let [columns, rows] = tile.columns_and_rows_in(bitmap.area);
            let mut cells = vec![ReadingOrderRow::default(); rows.len()];
            bitmap.copy_to_tile_rows(tile.part_in(bitmap.area), tile.x.into(), &mut cells);
            Patch { tile, columns, rows, cells: cells.into_iter().map(tile::interleave).collect() }
        };
        let patches = Vec::from_iter(planes.iter().map(patch));
        self.paint(&patches, Brush::Clear)?;
        self.paint(&patches, Brush::Set)
    }

    /// Starts to copy out some planes, of which there is at least one. The caller may queue more
    /// work before it waits for the result. That reuses the memory of `spare`, because the system
    /// takes longer to supply new memory than the copy does to fill it.
    fn read_raw(&self, planes: &[Placed], spare: RawPlanes) -> Result<Pending<RawPlanes>>;

    /// Replaces all the cells of some planes. Each of `places` is the index of a plane in `raw`, and
    /// where that plane goes.
    fn write_raw(&mut self, raw: &RawPlanes, places: &[(usize, Placed)]) -> Result<()>;

    /// Computes the population, bounding box and hash of `tiles`. With `only_odd`, it counts only
    /// the cells in odd states: those whose bit in the next plane is clear.
    fn tally(&self, tiles: &[Placed], with_hash: bool, only_odd: bool) -> Result<Tally>;

    /// Draws `tiles` into a texture with a texel for each block. `None` if it has no GPU to draw on.
    fn draw_densities(&self, _: &[Placed], _: Blocks) -> Result<Option<wgpu::TextureView>> {
        Ok(None)
    }
}

/// One tile to advance, and where its halo comes from.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Job {
    /// The slots of the three by three tiles, row by row. The middle one is the tile to advance.
    pub slots: [Slot; 9],
    pub width: u32,
    pub height: u32,
    /// The width of the tile to the west, and the height of the tile to the north. They say where
    /// the last cells of those tiles are.
    pub west_width: u32,
    pub north_height: u32,
    /// The sides at which the board ends, as a sum of the `WALL` constants.
    pub walls: u32,
}

impl Job {
    pub const WEST_WALL: u32 = 1;
    pub const EAST_WALL: u32 = 2;
    pub const NORTH_WALL: u32 = 4;
    pub const SOUTH_WALL: u32 = 8;

    pub fn slot(&self) -> Slot {
        self.slots[4]
    }

    /// The deepest halo that this tile's neighbours can fill on every side. A tile smaller than
    /// `DEEP_HALO` spans the whole board, so it either has walls or is its own neighbour.
    pub fn max_halo(&self) -> u32 {
        let limit = |side: u32, wall| if self.walls & wall == 0 { side } else { DEEP_HALO };
        DEEP_HALO.min(limit(self.width, Self::WEST_WALL)).min(limit(self.height, Self::NORTH_WALL))
    }

    /// Whether its sizes are multiples of eight, so that the GPU can load and store it cheaply.
    pub fn is_aligned(&self) -> bool {
        [self.width, self.height, self.north_height].iter().all(|side| side.is_multiple_of(8))
    }
}

/// A group of nearby tiles that a wide rule steps together, because they read much the same cells.
/// The region is their bounding rectangle, plus a margin of the rule's range. The tiles' positions
/// are relative to its top-left corner.
pub struct Region {
    pub width: u32,
    pub height: u32,
    /// The tiles that touch the rectangle, in reading order. On a torus some may come twice.
    pub sources: Vec<Placed>,
    /// The tiles to step, in reading order.
    pub targets: Vec<Placed>,
}

/// A batch of passes of equal length, which one call of `Backend::step` runs.
#[derive(Clone, Copy, PartialEq)]
pub struct Passes {
    /// The number of passes.
    pub pass_count: u32,
    /// The generations in each pass, which are at most `HALO`.
    pub generations_per_pass: u32,
    pub first_generation: u64,
}

impl Passes {
    /// The range of generations for each pass. Only its length, and whether it starts at an odd
    /// number, are meaningful.
    ///
    /// For a kernel with a deeper halo, full passes are joined into one of up to `max_length`
    /// generations. The last pass is never joined, because an activity scan must report the changes
    /// of exactly one pass.
    fn generation_ranges(self, max_length: u32) -> impl Iterator<Item = Range<u32>> {
        let max_joined =
            if self.generations_per_pass == HALO { (max_length / HALO).max(1) } else { 1 };
        let (mut left, mut start) = (self.pass_count, (self.first_generation % 2) as u32);
        std::iter::from_fn(move || {
            let joined = left.checked_sub(1)?.clamp(1, max_joined);
            let pass = start..start + joined * self.generations_per_pass;
            (left, start) = (left - joined, pass.end % 2);
            Some(pass)
        })
    }
}

/// What an activity scan finds in one slot.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Activity {
    /// Where the tile has live cells.
    pub live: Extent,
    /// Where the last pass changed cells. Edits since then may or may not be included.
    pub changed: Extent,
}

/// A tile, and the cells of the board that it covers.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Placed {
    pub slot: Slot,
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Placed {
    pub fn in_plane(self, plane: usize) -> Self {
        Self { slot: self.slot + plane as Slot, ..self }
    }

    pub fn rect(&self) -> Rect {
        Rect::new(self.x.into(), self.y.into(), self.width.into(), self.height.into())
    }

    /// The cells of the board that lie in both the tile and `area`, which must touch it.
    pub fn part_in(&self, area: Rect) -> Rect {
        self.rect().intersection(area).expect("the area touches the tile")
    }

    /// The tile's own columns and rows that lie in `area`, which must touch it.
    pub fn columns_and_rows_in(&self, area: Rect) -> [Range<u32>; 2] {
        let part = self.part_in(area);
        let (left, top) =
            ((part.x - i64::from(self.x)) as u32, (part.y - i64::from(self.y)) as u32);
        [left..left + part.width as u32, top..top + part.height as u32]
    }
}

/// The part of one tile that an edit touches.
pub struct Patch {
    pub tile: Placed,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// A row of cells for each of `rows`, if the brush uses cells.
    pub cells: Vec<Row>,
}

/// What an edit does to each `Patch`.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Brush {
    /// Brings the patch's cells to life.
    Set,
    /// Flips the patch's cells.
    Flip,
    /// Kills every cell in the patch's rectangle.
    Clear,
    /// Replaces the patch's rectangle with soup.
    Soup { seed: Seed, threshold: u32 },
    /// Paints one plane of a soup whose live cells are in states 1 to `states`.
    SoupStates { seed: Seed, threshold: u32, states: u32, plane: u32 },
}

/// The population, bounding box and hash of some cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    pub population: u128,
    pub bounds: Option<Rect>,
    /// The hash of the cells, or 0 if it was not asked for.
    pub hash: u64,
    /// Under a History or Super rule, the number of cells in even states above 0, which are dead
    /// but marked. The fields above then cover only the odd states, which are alive.
    pub marks: u128,
    pub mark_bounds: Option<Rect>,
}

impl Tally {
    pub fn merged(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            bounds: Rect::union_of_options(self.bounds, other.bounds),
            hash: self.hash ^ other.hash,
            marks: self.marks + other.marks,
            mark_bounds: Rect::union_of_options(self.mark_bounds, other.mark_bounds),
        }
    }

    /// The bounds of every cell that is not in state 0.
    pub fn extent(self) -> Option<Rect> {
        Rect::union_of_options(self.bounds, self.mark_bounds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_passes_are_joined_and_never_the_last() {
        let pass_count = |pass_count, generations_per_pass, max_length| -> Vec<Range<u32>> {
            Passes { pass_count, generations_per_pass, first_generation: 7 }
                .generation_ranges(max_length)
                .collect()
        };
        assert_eq!(pass_count(12, 8, 64), [1..65, 1..25, 1..9]);
        assert_eq!(pass_count(4, 8, 20), [1..17, 1..9, 1..9]);
        assert_eq!(pass_count(3, 5, 64), [1..6, 0..5, 1..6]);
    }
}
