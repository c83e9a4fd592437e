//! The GPU backend, which carries out each operation by dispatching a compute shader from
//! `shaders/`.
//!
//! The cells are in two storage buffers. A pass reads tiles from the current buffer and writes them
//! to the other, with one workgroup for each tile, and then the two buffers swap roles
//! (`banks.rs`). Edits, counts and drawing are shaders too, so the cells stay on the GPU.
//!
//! Drivers are not trusted. Each kernel is tested against the CPU backend before its first use
//! (`trial`), and work is submitted a few milliseconds at a time and checked for having run
//! (`stream.rs`). In a long run, the step kernel changes to the shape that proves fastest
//! (`tuning`).

pub mod adapter;
mod arena;
mod banks;
pub mod batch;
pub mod batch_blocks;
mod circuit_source;
mod density;
mod device;
#[cfg(test)]
mod device_tests;
mod high_states;
mod job_lists;
mod kernel;
mod kernel_shape;
mod lookups;
pub mod pace;
mod pipeline_cache;
mod raw;
mod records;
pub mod render_pass;
mod seams;
mod setup;
pub mod shader;
pub mod soups;
#[cfg(test)]
pub(crate) mod source_tests;
mod stepping;
mod stream;
pub mod sums;
pub mod trial;
mod trial_results;
pub mod tuning;
mod unroll;
#[cfg(all(test, target_os = "linux"))]
mod validation_tests;
mod visible_cards;

use parking_lot::{Mutex, MutexGuard};

use super::raw::{RawPlanes, rows_in_order};
use super::{
    Activity, ActivityScan, Backend, Brush, Job, Passes, Patch, Pending, Placed, Region, Slot,
    Tally, circuits,
};
use crate::geometry::Blocks;
use crate::geometry::tile::{HALO, Row, TileRows};
use crate::platform::clock::{Duration, Instant};
use crate::{Edge, Error, Result, Rule};
use banks::{Bank, Banks, Buffers, CELL_BYTES};
pub use device::Gpu;
use high_states::HighStates;
use job_lists::JobLists;
pub use kernel_shape::KernelShape;
use pace::{Pace, TILE_ACCESS};
use records::{PaintSettings, TallySettings, TileEdit, Totals};
#[cfg(any(test, feature = "front-end"))]
pub use setup::Profile;
pub use setup::{GpuSetup, MIN_TILES_OF_LARGE_BOARD, ShapeChoice};
use shader::Shader;
use stepping::Method;
use stream::{STORAGE, Stream};

/// The cost of computing a key for every cell of a tile, in the units of `TILE_ACCESS`.
const TILE_KEYS_COST: u32 = 8 * TILE_ACCESS;

pub struct GpuBackend {
    setup: GpuSetup,
    rule: Rule,
    edge: Edge,
    banks: Banks,
    stream: Mutex<Stream>,
    jobs: JobLists,
    method: Method,
    high_states: HighStates,
    /// The shape of the step kernel. Until `has_stepped`, it follows the number of jobs. After that
    /// only the tuner changes it, since another shape has to be compiled.
    shape: KernelShape,
    has_stepped: bool,
    /// How much longer to step with the first circuits that were found for the rule, before
    /// searching for smaller ones and compiling a second kernel.
    time_before_optimising: Duration,
    /// Whether this backend exists only to test a kernel, and so may run kernels that have not been
    /// tested.
    is_on_trial: bool,
}

impl GpuBackend {
    pub fn new(setup: GpuSetup, rule: Rule, edge: Edge) -> Result<Self> {
        Ok(Self {
            rule,
            edge,
            method: Method::new(&setup.gpu, rule)?,
            high_states: HighStates::default(),
            shape: setup.first_shape(rule, 0),
            has_stepped: false,
            is_on_trial: false,
            time_before_optimising: time_before_optimising(&setup, rule),
            banks: setup.banks_for(rule),
            stream: Stream::new(setup.gpu.clone())?.into(),
            jobs: JobLists::default(),
            setup,
        })
    }

    /// Groups `tiles` by the buffer that holds their current cells, with their slots in that bank.
    fn buffers_holding(&self, tiles: &[Placed]) -> Vec<(&wgpu::Buffer, Vec<Placed>)> {
        let parts = self.banks.split(tiles, |tile| tile.slot).into_iter().map(|(bank, range)| {
            let in_bank = range.map(|index| self.in_bank(tiles[index as usize]));
            (&self.banks.banks[bank].current.cells, in_bank.collect())
        });
        parts.collect()
    }

    fn in_bank(&self, tile: Placed) -> Placed {
        Placed { slot: self.banks.locate(tile.slot).1, ..tile }
    }

    fn stream(&self) -> MutexGuard<'_, Stream> {
        self.stream.lock()
    }
}

/// How long a small board runs before its rule's circuits are optimised. Optimising needs a search
/// and a second kernel, so the wait is about as long as those take, and a short run never pays for
/// them. It is zero if the optimised circuits are cached.
fn time_before_optimising(setup: &GpuSetup, rule: Rule) -> Duration {
    let is_known = |&table| circuits::cached(table, setup.shape.instructions).is_some();
    let waits = setup.defers_optimising && !rule.two_state_tables().iter().flatten().all(is_known);
    Duration::from_secs(waits.into())
}

impl Backend for GpuBackend {
    fn memory_for(&self, tiles: u64) -> u64 {
        self.setup.bytes_for(tiles, self.rule)
    }

    fn resize(&mut self, slots: u32) -> Result<()> {
        self.scan_for_high_states()?;
        let needed = self.banks.bytes_for(slots.into());
        let stream = self.stream.get_mut();
        self.banks.resize(&self.setup.gpu, stream, slots).map_err(|error| match error {
            Error::OutOfMemory { .. } => Error::OutOfMemory { needed, limit: None },
            other => other,
        })
    }

    fn duplicate(&self) -> Result<Box<dyn Backend>> {
        let banks = self.banks.duplicate(&self.setup.gpu, &mut self.stream())?;
        let (shape, has_stepped) = (self.shape, self.has_stepped);
        let copy = Self {
            banks,
            high_states: self.high_states.clone(),
            shape,
            has_stepped,
            ..Self::new(self.setup.clone(), self.rule, self.edge)?
        };
        copy.stream().pace = self.stream().pace;
        Ok(Box::new(copy))
    }

    fn set_rule(&mut self, rule: Rule) {
        // The old rule may have made any state.
        self.high_states.were_seen = true;
        self.rule = rule;
        (self.shape, self.has_stepped) =
            (self.setup.first_shape(rule, self.jobs.count.into()), false);
        self.time_before_optimising = time_before_optimising(&self.setup, rule);
        self.stream().pace = Pace::default();
    }

    fn wake_distance(&self) -> u32 {
        self.setup.profile.reach
    }

    fn plans_ahead(&self) -> bool {
        self.setup.profile.plans_ahead
    }

    fn max_pass_length(&self) -> u32 {
        match &self.method {
            Method::Circuit(_) if self.rule.range() == 1 => HALO,
            Method::Lookups(lookups) => lookups.max_pass_length,
            _ => 1,
        }
    }

    fn set_regions(&mut self, regions: Vec<Region>) -> Result<()> {
        let Method::Sums(sums) = &mut self.method else { return Ok(()) };
        let stream = self.stream.get_mut();
        sums.set_regions(&regions, &self.setup.gpu, &self.banks, stream)
    }

    fn set_jobs(&mut self, jobs: Vec<Job>) -> Result<()> {
        // The old lists are dropped first, so that their memory is free for the new ones.
        self.jobs = JobLists::default();
        self.jobs = JobLists::upload(jobs, &self.banks, self.stream.get_mut())?;
        if !self.has_stepped {
            self.shape = self.setup.first_shape(self.rule, self.jobs.count.into());
        }
        Ok(())
    }

    fn passes_per_batch(&self) -> u32 {
        let work_per_job = self.work_per_job();
        (self.stream().pace.work_per_submission / work_per_job / self.jobs.count.max(1)).max(1)
    }

    fn needs_kernel(&self) -> bool {
        let is_new = |shader, rule| self.setup.gpu.trials.result(shader, rule).is_none();
        is_new(self.step_shader(), self.rule)
            || self.has_ghosts() && is_new(Shader::Ghosts, Rule::default())
    }

    fn compile_kernels(&mut self) -> Result<()> {
        let others = [Shader::Paint, Shader::ActivityScan, Shader::Tally];
        others.into_iter().try_for_each(|shader| self.try_first(shader))?;
        let has_jobs = self.jobs.count > 0 || self.setup.handles_any_job;
        if has_jobs { self.tried_step_shader().map(drop) } else { Ok(()) }
    }

    fn step(&mut self, batch: Passes) -> Result<()> {
        let (shader, started) = (self.tried_step_shader()?, Instant::now());
        if let Method::Sums(sums) = &self.method {
            for _ in 0..batch.pass_count {
                sums.step(&self.banks, &mut self.stream())?;
                self.banks.swap();
            }
            return self.stream().flush();
        }
        self.run(shader, batch)?;
        let took = started.elapsed();
        self.time_before_optimising = self.time_before_optimising.saturating_sub(took);
        self.has_stepped = true;
        if let (Method::Circuit(_), ShapeChoice::Tuned { after }) =
            (&self.method, self.setup.shape_choice)
        {
            self.shape = self.setup.gpu.tuner.after_batch(self, took, after).unwrap_or(self.shape);
        }
        Ok(())
    }

    fn start_early_pass(&mut self, pass: Passes) -> Result<bool> {
        let can_start = self.plans_ahead() && matches!(self.method, Method::Circuit(_));
        if can_start {
            let shader = self.tried_step_shader()?;
            self.run(shader, pass)?;
            // The results wait in the other buffers.
            self.banks.swap();
        }
        Ok(can_start)
    }

    fn complete_early_pass(&mut self, pass: Passes, outdated: Vec<Job>) -> Result<()> {
        let shader = self.tried_step_shader()?;
        let outdated = JobLists::upload(outdated, &self.banks, &mut self.stream())?;
        let all = std::mem::replace(&mut self.jobs, outdated);
        let outcome = self.run(shader, pass);
        self.jobs = all;
        outcome
    }

    fn finish(&self) -> Result<()> {
        self.stream().read::<u8>(&[]).map(drop)
    }

    fn scan_activity(&self, slots: &[Slot]) -> Result<ActivityScan> {
        self.try_first(Shader::ActivityScan)?;
        let mut stream = self.stream();
        let mut results = Vec::new();
        for (bank, range) in self.banks.split(slots, |&slot| slot) {
            let in_bank: Vec<Slot> =
                range.map(|index| self.banks.locate(slots[index as usize]).1).collect();
            let list = stream.upload("scanned", &in_bank)?;
            let bytes = (in_bank.len() * size_of::<Activity>()) as u64;
            let activities = self.setup.gpu.buffer("activities", bytes, STORAGE)?;
            let Bank { current, other, .. } = &self.banks.banks[bank];
            let buffers = [&list, &current.cells, &other.cells, &activities];
            let bound = stream.bind(Shader::ActivityScan, &buffers);
            stream.dispatch(&bound, 0..in_bank.len() as u32, TILE_ACCESS, |first| first)?;
            results.push(activities);
        }
        let sources: Vec<_> = results.iter().map(|result| (result, 0..result.size())).collect();
        let reading = stream.start_reading(&sources)?;
        Ok(Box::new(|| reading.finish()))
    }

    fn paint(&mut self, patches: &[Patch], brush: Brush) -> Result<()> {
        self.try_first(Shader::Paint)?;
        if !matches!(brush, Brush::Clear) {
            self.note_written(patches.iter().map(|patch| patch.tile.slot));
        }
        let (mut edits, mut rows) = (Vec::new(), Vec::<Row>::new());
        for Patch { tile, columns, rows: lines, cells } in patches {
            let (left, right, top, bottom) = (columns.start, columns.end, lines.start, lines.end);
            let (tile, first_row) = (self.in_bank(*tile), rows.len() as u32);
            edits.push(TileEdit { tile, left, right, top, bottom, first_row });
            rows.extend(cells.iter().map(|row| [0, 2, 4, 6, 1, 3, 5, 7].map(|word| row[word])));
        }
        let is_soup = matches!(brush, Brush::Soup { .. } | Brush::SoupStates { .. });
        let work = if is_soup { TILE_KEYS_COST } else { TILE_ACCESS };
        let painting = |first_edit| PaintSettings::new(first_edit, brush);

        let mut stream = self.stream();
        let (edits, rows) = (stream.upload("edits", &edits)?, stream.upload("given rows", &rows)?);
        for (bank, range) in self.banks.split(patches, |patch| patch.tile.slot) {
            let Buffers { cells, sides } = &self.banks.banks[bank].current;
            let bound = stream.bind(Shader::Paint, &[&edits, &rows, cells, sides]);
            stream.dispatch(&bound, range, work, painting)?;
        }
        stream.flush()
    }

    fn read(&self, slots: &[Slot]) -> Result<Vec<TileRows>> {
        let source = |&slot: &Slot| {
            let (bank, slot) = self.banks.locate(slot);
            let start = u64::from(slot) * CELL_BYTES;
            (&self.banks.banks[bank].current.cells, start..start + CELL_BYTES)
        };
        let vectors: Vec<[u32; 4]> =
            self.stream().read(&slots.iter().map(source).collect::<Vec<_>>())?;
        Ok(vectors.as_chunks().0.iter().map(rows_in_order).collect())
    }

    fn read_raw(&self, planes: &[Placed], spare: RawPlanes) -> Result<Pending<RawPlanes>> {
        self.gather(planes, spare)
    }

    fn write_raw(&mut self, raw: &RawPlanes, places: &[(usize, Placed)]) -> Result<()> {
        self.note_written(places.iter().map(|(_, plane)| plane.slot));
        self.scatter(raw, places)
    }

    fn tally(&self, tiles: &[Placed], with_hash: bool, only_odd: bool) -> Result<Tally> {
        self.try_first(Shader::Tally)?;
        let mut stream = self.stream();
        let totals = stream.upload("totals", &[Totals::empty()])?;
        let work = if with_hash { TILE_KEYS_COST } else { TILE_ACCESS };
        let [with_hash, only_odd] = [with_hash, only_odd].map(u32::from);
        let tallying = |first_tile| TallySettings { first_tile, with_hash, only_odd };
        for (cells, tiles) in self.buffers_holding(tiles) {
            let list = stream.upload("tallied", &tiles)?;
            let bound = stream.bind(Shader::Tally, &[&list, cells, &totals]);
            stream.dispatch(&bound, 0..tiles.len() as u32, work, tallying)?;
        }
        Ok(stream.read::<Totals>(&[(&totals, 0..totals.size())])?[0].tally())
    }

    fn draw_densities(
        &self,
        tiles: &[Placed],
        blocks: Blocks,
    ) -> Result<Option<wgpu::TextureView>> {
        let gpu = &self.setup.gpu;
        density::draw(gpu, self.buffers_holding(tiles), self.banks.planes, blocks).map(Some)
    }
}
