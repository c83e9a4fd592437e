//! The universe of both the GPU engine and the CPU engine. It has two ideas.
//!
//! **Store only the tiles that have cells.** The board is cut into a `Grid` of square *tiles*, of
//! up to 240 cells a side. A tile with life in or near it has a numbered *slot* in the backend's
//! memory, and a map from positions to slots (`store.rs`) stays on the host. All other tiles are
//! empty and take no memory. So the same code serves a full soup, and one glider on a board of 2^30
//! cells a side.
//!
//! **Step only the tiles that can change.** A *pass* advances tiles by up to eight generations. If
//! a pass leaves a tile and its surroundings as they were, the next pass would too, so the tile
//! *sleeps* until a change comes near (`schedule.rs`). Still lifes and oscillators of period 2, 4
//! and 8 therefore cost no time.
//!
//! The `Backend` holds the cells and runs the passes, but does not know where its tiles lie. For
//! each awake tile it is given a `Job`, which names the slots of the tile and its eight neighbours.
//! A torus is only a matter of which slots the jobs name.
//!
//! All decisions are made here on the host. So both engines share them, and memory can run out only
//! between passes, when the board is at a whole generation.

mod bitmaps;
mod copy;
mod device;
mod edit;
mod grid;
mod populations;
mod read;
mod regions;
mod rim;
mod schedule;
mod set;
mod store;
mod transfer;

use super::{Edit, Lease, Parts, Progress, Shading, Step, Tally, Universe};
use crate::backend::{Backend, Brush, Passes, Placed};
use crate::geometry::Blocks;
use crate::geometry::bitmap::Bitmap;
use crate::geometry::key::Seed;
use crate::geometry::key::hash_in_plane;
use crate::geometry::tile::TILE;
use crate::pattern::Quadtree;
use crate::platform::control::Control;
use crate::{Rect, Result, Rule, Size};
pub use device::{Device, Processor};
pub use grid::{Grid, Key};
pub use populations::PopulationCounter;
pub use rim::RimTiles;
use schedule::Schedule;
pub use set::{MAX_TILES_PER_TRANSFER, TileRun, TileSet};
pub use store::BOOKKEEPING_BYTES;
use store::Tiles;

pub struct TileUniverse {
    rule: Rule,
    tiles: Tiles,
    schedule: Schedule,
}

impl TileUniverse {
    fn new(backend: Box<dyn Backend>, lease: Lease, grid: Grid, rule: Rule) -> Self {
        let tiles = Tiles::new(backend, lease, grid, rule);
        Self { rule, tiles, schedule: Schedule::default() }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { tiles: self.tiles.duplicate()?, schedule: self.schedule.clone(), ..*self })
    }

    /// A lower bound on the number of tiles that the cells of `tree` need.
    pub fn min_tiles_for(tree: &Quadtree) -> u64 {
        const MAX_LEAVES_PER_TILE: u64 = (TILE as u64 / 8 + 1).pow(2);
        // A tile overlaps at most four squares that are larger than itself.
        let larger_squares = tree.occupied_square_count(TILE.next_power_of_two().ilog2());
        (tree.leaves() / MAX_LEAVES_PER_TILE).max(larger_squares / 4)
    }
}

impl Universe for TileUniverse {
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        Ok(Box::new(self.try_clone()?))
    }

    fn memory(&self) -> u64 {
        self.tiles.lease.bytes()
    }

    fn tile_count(&self) -> u64 {
        self.tiles.count()
    }

    fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
        self.tiles.backend.set_rule(rule);
        self.schedule.wake_all_life();
    }

    fn advance(
        &mut self,
        Step { first_generation, max_generations, may_compile_kernel, .. }: Step,
    ) -> Result<Progress> {
        let length = max_generations.min(self.tiles.max_pass_length()) as u32;
        let mut passes = self.schedule.prepare(&mut self.tiles, length, max_generations)?;
        let mut scan = None;
        let first_pass = Passes { pass_count: 1, generations_per_pass: length, first_generation };
        if let Some(outdated) = self.schedule.take_early_pass(first_pass) {
            self.tiles.backend.complete_early_pass(first_pass, outdated)?;
            passes = 1;
        } else if !self.schedule.awake.is_empty() {
            if !may_compile_kernel && self.tiles.backend.needs_kernel() {
                return Ok(Progress { needs_kernel_compiled: true, ..Progress::default() });
            }
            passes = passes.min(self.tiles.backend.passes_per_batch().into());
            scan = self.schedule.scan_ahead(&self.tiles, length, passes)?;
            self.tiles.backend.step(Passes { pass_count: passes as u32, ..first_pass })?;
        }
        let is_repeatable = self.rule.phase_at(length.into()) == 0;
        self.schedule.note_passes(length, passes, is_repeatable);
        let generations = passes * u64::from(length);
        let cell_updates = u128::from(self.schedule.awake_cells) * u128::from(generations);
        if let Some(scan) = scan {
            self.schedule.plan_ahead(&mut self.tiles, scan, length, passes)?;
        }
        Ok(Progress { generations, cell_updates, ..Progress::default() })
    }

    fn finish(&self) -> Result<()> {
        self.tiles.backend.finish()
    }

    fn is_known_to_repeat(&self) -> bool {
        self.schedule.is_all_asleep()
    }

    fn compile_kernels(&mut self) -> Result<()> {
        let length = self.tiles.max_pass_length() as u32;
        self.schedule.prepare(&mut self.tiles, length, u64::MAX)?;
        self.tiles.backend.compile_kernels()
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Paste { cells, dx, dy } => self.draw_cells(cells, dx, dy, Brush::Set),
            Edit::Flip(cells) => self.draw_cells(cells, 0, 0, Brush::Flip),
            Edit::Erase(area) => self.paint_area(area, Brush::Clear),
            Edit::Soup { area, seed, threshold } => {
                self.fill_soup(area, seed, threshold, Control::NONE)
            }
            Edit::Clear => {
                self.schedule = Schedule::default();
                self.tiles.remove_all()
            }
        }
    }

    fn fill_soup(
        &mut self,
        area: Rect,
        seed: Seed,
        threshold: u32,
        control: Control,
    ) -> Result<()> {
        control.check()?;
        self.add_tiles_for([area])?;
        let tiles = self.tiles.within(area);
        for (index, some) in tiles.chunks(MAX_TILES_PER_TRANSFER).enumerate() {
            control.report_progress((100 * index * MAX_TILES_PER_TRANSFER / tiles.len()) as u64);
            control.check()?;
            self.paint_parts(some, area, Brush::Soup { seed, threshold })?;
        }
        Ok(())
    }

    fn add_tree(&mut self, tree: &Quadtree) -> Result<()> {
        self.tiles.check_room(Self::min_tiles_for(tree))?;
        super::paste_all(self, tree.parts())
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        let tiles = self.tiles.within(self.tiles.grid.own);
        let of_plane = |plane, with_hash| {
            let tiles = Vec::from_iter(tiles.iter().map(|tile| tile.in_plane(plane)));
            self.tiles.backend.tally(&tiles, with_hash, false)
        };
        let mut tally = self.tiles.backend.tally(&tiles, with_hash, self.rule.has_marks())?;
        if self.rule.has_marks() {
            let Tally { population, bounds, .. } = of_plane(1, false)?;
            (tally.marks, tally.mark_bounds) = (population, bounds);
        } else if with_hash {
            for plane in 1..self.tiles.planes {
                tally.hash ^= hash_in_plane(of_plane(plane, true)?.hash, plane);
            }
        }
        Ok(tally)
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        Box::new(self.read_by_rows(area))
    }

    fn parts(&self, area: Rect) -> Parts<'_> {
        Box::new(self.read_by_tiles(area))
    }

    fn draw_bitmaps(&self, part: Rect, area: Rect, planes: &mut [u8]) -> Result<()> {
        self.draw_tiles(part, area, planes)
    }

    fn paint_bitmap(&mut self, bitmap: Bitmap<&[u8]>) -> Result<()> {
        self.paint_tiles_from(bitmap)
    }

    fn count_in_blocks(&self, blocks: Blocks, board: Rect) -> Result<Vec<u32>> {
        Ok(self.count_tiles_in_blocks(blocks, board)?.values)
    }

    fn block_densities(&self, blocks: Blocks, board: Rect) -> Result<Shading> {
        // The shader's coordinates have 32 bits.
        if !Size::OPEN.rect().grown(1 << 29).contains(blocks.area) {
            return self.count_in_blocks(blocks, board).map(Shading::Counts);
        }
        let in_view = blocks.area.intersection(board).map(|area| self.tiles.within(area));
        let planes = if blocks.side == 1 { self.tiles.planes } else { 1 };
        let planes_of = |tile: Placed| (0..planes).map(move |plane| tile.in_plane(plane));
        let tiles = Vec::from_iter(in_view.into_iter().flatten().flat_map(planes_of));
        match self.tiles.backend.draw_densities(&tiles, blocks)? {
            Some(texture) => Ok(Shading::Densities(texture)),
            None => self.count_in_blocks(blocks, board).map(Shading::Counts),
        }
    }

    fn has_same_cells(&self, other: &dyn Universe, board: Rect) -> Result<bool> {
        match super::downcast(other) {
            Some(other) => self.has_same_tiles(other),
            None => super::compare_by_parts(self, other, board),
        }
    }

    fn copy_from(&mut self, other: &dyn Universe, board: Rect) -> Result<()> {
        self.tiles.check_room(other.tile_count())?;
        match super::downcast(other) {
            Some(other) => self.copy_tiles_from(other),
            None => super::paste_all(self, other.parts(board)),
        }
    }

    fn idle_generations(&mut self) -> Result<Option<u64>> {
        self.schedule.idle_generations(&self.tiles)
    }

    fn never_sleep(&mut self) {
        self.schedule.never_sleeps = true;
    }
}
