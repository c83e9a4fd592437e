//! The CPU backend. It runs the same algorithm as the GPU's shader, but a vector's lanes take the
//! place of a workgroup's invocations, and a tile stays in the first-level cache instead of in
//! registers.
//!
//! Tiles are stepped in place. Neighbours read only a tile's *rim*, its outermost 8 cells, so only
//! the rims are double-buffered. That saves a third of the memory.
//!
//! One source gives AVX-512, AVX2, SSE and NEON code, and the best is chosen at run time. A rule's
//! circuit is compiled in (`compiled`), compiled at run time (`jit`), or else interpreted
//! (`interpreter`).
//!
//! Any function that uses vectors must be `#[inline(always)]`. A function or closure that is not
//! inlined is compiled for the oldest processor, and each vector instruction in it becomes a call.
//! `tests/cli/simd.rs` looks for such calls in the program.

pub mod arena;
pub mod batch;
mod bitmap;
pub mod byte_square;
pub mod chunk;
mod compiled;
mod executable;
mod gate;
mod interpreter;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod jit;
mod kernel;
pub mod lookups;
mod paint;
mod pass;
mod plane;
pub mod prefetch;
mod raw;
mod reading_order;
pub mod simd;
mod slab;
pub mod square;
mod states;
mod stepper;
mod sums;
mod tally;
pub mod thin;
pub mod tree;

use fearless_simd::Level;
use rayon::prelude::*;

use super::raw::RawPlanes;
use super::{
    ActivityScan, Backend, Brush, Job, NO_TILE, PassPopulations, Passes, Patch, Pending, Placed,
    Region, Slot, Tally,
};
use crate::geometry::bitmap::Bitmap;
use crate::geometry::tile::{HALO, TileRows};
use crate::platform::threads;
use crate::{Edge, Error, Result, Rule};
use pass::TilePass;
use plane::{Plane, Rim, Tile};
use slab::Slab;
use stepper::Stepper;

/// Under Life, fewer tiles than this are not worth waking another thread for.
const MIN_TILES_PER_TASK: usize = 8;
/// Waking the other threads takes about as long as this many generations of one tile under Life.
const MIN_TILE_GENERATIONS_FOR_THREADS: u64 = 512;
/// Loading and storing a tile take about as long as stepping it by this many generations.
const GENERATIONS_TO_LOAD_AND_STORE: u32 = 4;
/// Every tile of a task but the first is prefetched, so long tasks are quicker.
const MAX_TILES_PER_TASK: usize = 64;
/// In one batch, each thread does about this many passes of a single tile under Life.
const TILE_PASSES_PER_THREAD_IN_BATCH: usize = 2048;

const SLOT_BYTES: u64 = (size_of::<Tile>() + 2 * size_of::<Rim>()) as u64;

pub struct CpuBackend {
    level: Level,
    rule: Rule,
    edge: Edge,
    tiles: Slab<Tile>,
    /// The current rims, and those that the next pass writes.
    rims: [Slab<Rim>; 2],
    stepper: Stepper,
    jobs: Vec<Job>,
    regions: Vec<Region>,
}

impl CpuBackend {
    pub fn new(level: Level, rule: Rule, edge: Edge) -> Self {
        let (tiles, rims, jobs, regions) = Default::default();
        let stepper = Stepper::new(level, rule, edge);
        Self { level, rule, edge, tiles, rims, stepper, jobs, regions }
    }

    pub fn bytes_for(tiles: u64, rule: Rule) -> u64 {
        let lives = if rule.range() > 1 { size_of::<Plane>() as u64 } else { 0 };
        tiles.saturating_mul(rule.planes() as u64 * SLOT_BYTES + lives)
    }

    fn min_tiles_per_task(&self) -> usize {
        // Under a wide rule, most of the tiles round a small pattern are skipped.
        let cost =
            if self.rule.range() > 1 { self.stepper.cost().min(2) } else { self.stepper.cost() };
        MIN_TILES_PER_TASK.div_ceil(cost)
    }

    /// Returns what `step_and_count` does if `is_counted`, and otherwise nothing.
    fn run_passes(&mut self, batch: Passes, is_counted: bool) -> Vec<PassPopulations> {
        let per_tile =
            batch.pass_count * (batch.generations_per_pass + GENERATIONS_TO_LOAD_AND_STORE);
        let work = self.jobs.len() as u64 * u64::from(per_tile) * self.stepper.cost() as u64;
        if self.jobs.len() <= self.min_tiles_per_task() || work < MIN_TILE_GENERATIONS_FOR_THREADS {
            return self.run_passes_in_tasks(batch, self.jobs.len().max(1), is_counted);
        }
        let task = (self.jobs.len() / (16 * threads::count()))
            .clamp(self.min_tiles_per_task(), MAX_TILES_PER_TASK);
        // Entering the pool once keeps its threads awake from pass to pass.
        rayon::scope(|_| self.run_passes_in_tasks(batch, task, is_counted))
    }

    /// Each thread takes `task` tiles at a time.
    fn run_passes_in_tasks(
        &mut self,
        batch: Passes,
        task: usize,
        is_counted: bool,
    ) -> Vec<PassPopulations> {
        let (planes, mut populations) = (self.rule.planes(), Vec::new());
        let slots = || self.jobs.iter().flat_map(|job| (job.slot()..).take(planes));
        for generations in batch.generation_ranges(HALO) {
            let lives = self.stepper.lives_by_sums(&self.regions, &self.tiles);
            let mut tiles = self.tiles.get_many_mut(slots());
            let [rims, new_rims] = &mut self.rims;
            let mut new_rims = new_rims.get_many_mut(slots());
            let rim = |slot, plane| if slot == NO_TILE { &Rim::EMPTY } else { &rims[slot + plane] };
            let work = (self.jobs.par_chunks(task))
                .zip(tiles.par_chunks_mut(task * planes))
                .zip(new_rims.par_chunks_mut(task * planes));
            work.for_each(|((jobs, tiles), new_rims)| {
                threads::allow_frames();
                let jobs =
                    jobs.iter().flat_map(|job| (0..planes as Slot).map(move |plane| (job, plane)));
                let work =
                    jobs.zip(tiles).zip(new_rims).map(|(((job, plane), tile), new_rim)| TilePass {
                        job,
                        tile,
                        neighbour_rims: job.slots.map(|slot| rim(slot, plane)),
                        new_rim,
                        is_counted,
                    });
                self.stepper.advance(work, generations.clone(), lives.as_ref());
            });
            self.rims.swap(0, 1);
            if is_counted {
                populations.extend(self.jobs.iter().map(|job| self.tiles[job.slot()].populations));
            }
        }
        populations
    }
}

impl Backend for CpuBackend {
    fn memory_for(&self, tiles: u64) -> u64 {
        Self::bytes_for(tiles, self.rule)
    }

    fn resize(&mut self, slots: u32) -> Result<()> {
        let before = self.tiles.len();
        let mut resize = |slots| {
            self.tiles.resize(slots)?;
            self.rims.iter_mut().try_for_each(|rims| rims.resize(slots))
        };
        let resized = resize(slots as usize).or_else(|error| resize(before).and(Err(error)));
        resized
            .map_err(|_| Error::OutOfMemory { needed: u64::from(slots) * SLOT_BYTES, limit: None })
    }

    fn duplicate(&self) -> Result<Box<dyn Backend>> {
        let (tiles, rims, jobs, regions) = Default::default();
        let mut copy = Self { tiles, rims, stepper: self.stepper.clone(), jobs, regions, ..*self };
        copy.resize(self.tiles.len() as u32)?;
        copy.tiles.copy_from(&self.tiles);
        for (to, from) in copy.rims.iter_mut().zip(&self.rims) {
            to.copy_from(from);
        }
        Ok(Box::new(copy))
    }

    fn set_rule(&mut self, rule: Rule) {
        (self.rule, self.stepper) = (rule, Stepper::new(self.level, rule, self.edge));
    }

    fn max_pass_length(&self) -> u32 {
        if self.rule.range() == 1 { HALO } else { 1 }
    }

    fn set_regions(&mut self, regions: Vec<Region>) -> Result<()> {
        self.regions = regions;
        Ok(())
    }

    fn set_jobs(&mut self, jobs: Vec<Job>) -> Result<()> {
        self.jobs = jobs;
        Ok(())
    }

    fn passes_per_batch(&self) -> u32 {
        (TILE_PASSES_PER_THREAD_IN_BATCH * threads::count())
            .div_ceil(self.jobs.len().max(1) * self.stepper.cost()) as u32
    }

    fn step(&mut self, batch: Passes) -> Result<()> {
        self.run_passes(batch, false);
        Ok(())
    }

    fn can_count_while_stepping(&self) -> bool {
        self.stepper.can_count()
    }

    fn step_and_count(&mut self, batch: Passes) -> Result<Vec<PassPopulations>> {
        Ok(self.run_passes(batch, true))
    }

    fn scan_activity(&self, slots: &[Slot]) -> Result<ActivityScan> {
        let activities = slots.iter().map(|&slot| self.tiles[slot].activity).collect();
        Ok(Box::new(|| Ok(activities)))
    }

    fn paint(&mut self, patches: &[Patch], brush: Brush) -> Result<()> {
        let slots = || patches.iter().map(|patch| patch.tile.slot);
        let work = (patches, self.tiles.get_many_mut(slots()), self.rims[0].get_many_mut(slots()));
        work.into_par_iter().for_each(|(patch, tile, rim)| {
            threads::allow_frames();
            paint::paint(self.level, patch, brush, tile, rim)
        });
        Ok(())
    }

    fn read(&self, slots: &[Slot]) -> Result<Vec<TileRows>> {
        threads::allow_frames();
        Ok(slots.iter().map(|&slot| self.tiles[slot].cells.tile_rows()).collect())
    }

    fn draw_bitmap(&self, planes: &[Placed], bitmap: &mut Bitmap<&mut [u8]>) -> Result<()> {
        let mut rows = [Default::default(); _];
        for &plane in planes {
            bitmap::draw(self.level, plane, &self.tiles[plane.slot], bitmap, &mut rows);
        }
        Ok(())
    }

    fn paint_bitmap(&mut self, planes: &[Placed], bitmap: Bitmap<&[u8]>) -> Result<()> {
        let (slots, mut rows) = (|| planes.iter().map(|plane| plane.slot), [Default::default(); _]);
        let tiles =
            self.tiles.get_many_mut(slots()).into_iter().zip(self.rims[0].get_many_mut(slots()));
        for (&plane, (tile, rim)) in planes.iter().zip(tiles) {
            bitmap::paint(self.level, plane, bitmap, tile, rim, &mut rows);
        }
        Ok(())
    }

    fn read_raw(&self, planes: &[Placed], spare: RawPlanes) -> Result<Pending<RawPlanes>> {
        let raw = raw::read(self.level, planes, spare, |plane| &self.tiles[plane.slot]);
        Ok(Box::new(|| Ok(raw)))
    }

    fn write_raw(&mut self, raw: &RawPlanes, places: &[(usize, Placed)]) -> Result<()> {
        let slots = || places.iter().map(|(_, plane)| plane.slot);
        let work = (places, self.tiles.get_many_mut(slots()), self.rims[0].get_many_mut(slots()));
        let work = work.into_par_iter().with_min_len(raw::MIN_PLANES_PER_TASK);
        work.for_each(|(&(index, plane), tile, rim)| {
            raw::write(self.level, plane, &raw.cells()[index], tile, rim)
        });
        Ok(())
    }

    fn tally(&self, tiles: &[Placed], with_hash: bool, only_odd: bool) -> Result<Tally> {
        let of_tile = |placed: &Placed| {
            threads::allow_frames();
            let tile = &self.tiles[placed.slot];
            let tile = if only_odd { &tile.without(&self.tiles[placed.slot + 1]) } else { tile };
            tally::tally(self.level, placed, tile, with_hash)
        };
        Ok(tiles.par_iter().with_min_len(64).map(of_tile).reduce(Tally::default, Tally::merged))
    }
}
