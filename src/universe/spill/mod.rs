//! Runs a board that is too large for memory, by keeping it on disk. It is cut into rectangles,
//! called *shards*, and each in turn is loaded and stepped for hundreds of generations.
//!
//! The board is kept as a *recipe*: a list of soups, tiles on disk, and generations to run. A *sweep*
//! builds each shard from the recipe, together with a *rim* of the cells round it that is deep enough
//! for those generations. It stores the stepped shards in a new file, which becomes the next recipe.
//! Stored tiles never change, so a failed sweep loses nothing, and a copy of the board costs nothing.

mod file;
mod plan;
mod recipe;
mod sweep;
#[cfg(test)]
mod tests;

use std::iter;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::counts::BlockCounts;
use super::shards::bands;
use super::tiles::{Device, Grid, TileSet, TileUniverse};
use super::{Edit, ParallelWriter, Parts, Progress, Step, Tally, Universe};
use crate::backend::Brush;
use crate::geometry::Blocks;
use crate::geometry::tile::TILE;
use crate::pattern::Quadtree;
use crate::platform::atomic_file;
use crate::platform::control::Control;
use crate::{Cells, Edge, Rect, Result, Rule, Size};
use file::TileFile;
pub use file::spill_error;
use plan::{Plan, SHARDS_PER_DEVICE};
use recipe::{Change, Recipe, ShardContext};
use sweep::{Sweep, SweepResult, SweepTask};

pub struct SpilledUniverse {
    devices: Arc<[Device]>,
    folder: PathBuf,
    plan: Plan,
    rule: Rule,
    recipe: Recipe,
    /// The file to which pasted cells are appended.
    file: Arc<TileFile>,
    /// Whether any sweep has finished. If the first sweep runs all the generations that were asked
    /// for, it stores no cells, since a run that ends there needs only their tally. Every later sweep
    /// stores them.
    has_swept: bool,
    tally: OnceLock<Tally>,
    /// The bytes that the last sweep's shards took in memory at one time.
    memory: u64,
    sweep: Mutex<Option<Sweep>>,
}

impl SpilledUniverse {
    /// No device may appear twice in `devices`.
    pub fn new(
        devices: Arc<[Device]>,
        min_shards: u32,
        folder: &Path,
        size: Size,
        edge: Edge,
        rule: Rule,
    ) -> Result<Self> {
        let grid = Grid::new(size, edge);
        Ok(Self {
            plan: Plan::new(grid, rule, &devices, min_shards)?,
            devices,
            folder: folder.to_owned(),
            rule,
            recipe: Recipe { grid, edge, first_rule: rule, changes: Vec::new() },
            file: Arc::new(TileFile::create(folder)?),
            has_swept: false,
            tally: OnceLock::new(),
            memory: 0,
            sweep: Mutex::default(),
        })
    }

    fn start_sweep(&self, Step { first_generation, max_generations, .. }: Step) -> Result<Sweep> {
        let generations = max_generations
            .min(((self.plan.depth - self.recipe.depth()) / self.rule.range()).into());
        let mut recipe = self.recipe.clone();
        recipe
            .changes
            .push(Change::Advance(first_generation..first_generation + generations, self.rule));
        let is_last = generations == max_generations;
        let mut file = None;
        if self.has_swept || !is_last {
            // The second sweep will need the first one's file beside its own.
            let files = if self.has_swept { 1 } else { 2 };
            file::check_space(&self.folder, files * self.tile_count(), self.rule)?;
            file = Some(Arc::new(TileFile::create(&self.folder)?));
        }
        let areas = self.plan.shards_touching(recipe.reach_in(recipe.grid.board()));
        let task = SweepTask { recipe, generations, areas, needs_tally: is_last, file };
        Ok(Sweep::start(task, self.devices.clone()))
    }

    fn end_sweep(&mut self, task: &SweepTask, kept: &[SweepResult]) {
        self.recipe = task.recipe.clone();
        if let Some(file) = &task.file {
            let runs = kept.iter().flat_map(|it| &it.runs).copied().collect();
            self.recipe.changes = vec![Change::Tiles(file.clone(), runs, Brush::Set)];
            self.file = file.clone();
        }
        let tally = kept.iter().map(|it| it.tally).fold(Tally::default(), Tally::merged);
        self.tally = if task.needs_tally { tally.into() } else { OnceLock::new() };
        let at_once = SHARDS_PER_DEVICE * self.devices.len() as u64;
        let largest = kept.iter().map(|it| it.shard_bytes).max().unwrap_or(0);
        self.memory = largest * at_once.min(task.areas.len() as u64);
        self.has_swept = true;
    }

    /// Stops any sweep under way, because every other use of the board needs its memory.
    fn abandon_sweep(&self) {
        *self.sweep.lock() = None;
    }

    /// Appends `cells` to the file, and returns the change that paints them.
    fn store_cells(&self, cells: &Cells, offset: (i64, i64), brush: Brush) -> Result<Change> {
        let mut runs = Vec::new();
        TileSet::draw(self.recipe.grid, cells, offset, &mut |set| {
            runs.extend(self.file.append(&set)?);
            Ok(())
        })?;
        Ok(Change::Tiles(self.file.clone(), runs.into(), brush))
    }

    /// The parts of `area` that may have life in them, one for each shard.
    fn shards_in(&self, area: Rect) -> Vec<Rect> {
        let shards = self.plan.shards_touching(self.recipe.reach_in(area));
        shards.into_iter().filter_map(|shard| shard.intersection(area)).collect()
    }

    fn map_shards<T: Send>(
        &self,
        area: Rect,
        use_shard: impl Fn(&TileUniverse) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.abandon_sweep();
        let areas = self.shards_in(area);
        sweep::map_shards(&self.recipe, &areas, &self.devices, Control::NONE, &|shard, _| {
            use_shard(shard)
        })
    }

    /// Builds a shard for each of `areas` only when the iterator gets there, and reads it in bands.
    fn read_each(&self, areas: Vec<Rect>) -> Parts<'_> {
        self.abandon_sweep();
        Box::new(areas.into_iter().flat_map(|area| -> Parts {
            let device = &self.devices[0];
            let context = ShardContext { device, step_lock: &Mutex::default(), check: &|| Ok(()) };
            let shard = match self.recipe.build_shard(area, &context) {
                Ok((shard, _)) => shard,
                Err(error) => return Box::new(iter::once(Err(error))),
            };
            let bands = bands::of_shard(&shard, area).into_iter();
            let read = move |band| TileSet::cells(&[shard.export(band)?], shard.grid(), band);
            Box::new(bands.map(read))
        }))
    }
}

impl Universe for SpilledUniverse {
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        Ok(Box::new(Self {
            devices: self.devices.clone(),
            folder: self.folder.clone(),
            recipe: self.recipe.clone(),
            file: self.file.clone(),
            tally: self.tally.clone(),
            sweep: Mutex::default(),
            ..*self
        }))
    }

    fn memory(&self) -> u64 {
        self.memory
    }

    fn memory_of_copy(&self) -> u64 {
        0
    }

    fn tile_count(&self) -> u64 {
        let grid = self.recipe.grid;
        self.recipe.sources().map(|area| grid.count_in(area)).sum::<u64>().min(grid.tile_count())
    }

    fn set_rule(&mut self, rule: Rule) {
        self.abandon_sweep();
        self.rule = rule;
    }

    fn advance(&mut self, step: Step) -> Result<Progress> {
        let under_way =
            self.sweep.lock().take().filter(|sweep| sweep.task.generations <= step.max_generations);
        let sweep = under_way.map_or_else(|| self.start_sweep(step), Ok)?;
        let Some(outcome) = sweep.wait(step.timeout) else {
            let unfinished_generations = sweep.generations_done();
            *self.sweep.lock() = Some(sweep);
            return Ok(Progress { unfinished_generations, ..Progress::default() });
        };
        let kept = outcome?;
        self.end_sweep(&sweep.task, &kept);
        let cell_updates = kept.iter().map(|it| it.progress.cell_updates).sum();
        Ok(Progress { generations: sweep.task.generations, cell_updates, ..Progress::default() })
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.abandon_sweep();
        self.tally = OnceLock::new();
        let change = match edit {
            Edit::Paste { cells, dx, dy } => self.store_cells(cells, (dx, dy), Brush::Set)?,
            Edit::Flip(cells) => self.store_cells(cells, (0, 0), Brush::Flip)?,
            Edit::Erase(area) => Change::Area(area, Brush::Clear),
            Edit::Soup { area, seed, threshold } => {
                self.plan.check_soup(area)?;
                Change::Area(area, Brush::Soup { seed, threshold })
            }
            Edit::Clear => {
                self.file = Arc::new(TileFile::create(&self.folder)?);
                (self.recipe.changes, self.has_swept, self.memory) = (Vec::new(), false, 0);
                return Ok(());
            }
        };
        self.recipe.changes.push(change);
        Ok(())
    }

    fn add_tree(&mut self, tree: &Quadtree) -> Result<()> {
        file::check_space(&self.folder, TileUniverse::min_tiles_for(tree), self.rule)?;
        super::paste_all(self, tree.parts())
    }

    fn parallel_writer(&self) -> Option<&dyn ParallelWriter> {
        Some(self)
    }

    /// Building the shards costs far more than hashing them, so the hash is computed even if it is
    /// not wanted yet, and the tally is cached.
    fn tally(&self, with_hash: bool) -> Result<Tally> {
        if self.tally.get().is_none() {
            let tallies = self.map_shards(self.recipe.grid.board(), |shard| shard.tally(true))?;
            self.tally.get_or_init(|| tallies.into_iter().fold(Tally::default(), Tally::merged));
        }
        let tally = *self.tally.wait();
        Ok(if with_hash { tally } else { Tally { hash: 0, ..tally } })
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        // To make a band of one row of tiles, a shard holds this many rows, with its rim above and
        // below.
        let rows = 1 + 2 * u64::from(self.plan.depth / TILE + 1);
        let reach = self.recipe.reach_in(area);
        self.read_each(bands::covering(self.recipe.grid, area, reach, self.plan.max_tiles / rows))
    }

    fn parts(&self, area: Rect) -> Parts<'_> {
        self.read_each(self.shards_in(area))
    }

    fn count_in_blocks(&self, blocks: Blocks, _: Rect) -> Result<Vec<u32>> {
        let parts = self.map_shards(blocks.area, |shard| {
            let own = shard.grid().own;
            let part = blocks.covering(own).expect("the shard touches the area");
            Ok((part, shard.count_in_blocks(part, own)?))
        })?;
        let mut total = BlockCounts::new(blocks);
        parts.iter().for_each(|(part, counts)| total.add_counts(*part, counts));
        Ok(total.values)
    }
}

impl ParallelWriter for SpilledUniverse {
    fn write_frames(&self, path: &Path, offset: u64) -> Result<u64> {
        let end = AtomicU64::new(offset);
        self.map_shards(self.recipe.grid.board(), |shard| {
            let mut bands_to_compress = bands::of_shard(shard, shard.grid().own);
            while !bands_to_compress.is_empty() {
                let frames = bands::compress_some(shard, &mut bands_to_compress)?;
                let offset = end.fetch_add(frames.len() as u64, Ordering::Relaxed);
                atomic_file::write_piece(path, offset, &frames)?;
            }
            Ok(())
        })?;
        Ok(end.into_inner())
    }
}
