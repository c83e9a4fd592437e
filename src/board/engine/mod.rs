//! What boards run on, and how much memory they may take between them.

mod choices;
mod split;
pub mod table;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use crate::backend::gpu::{Gpu, GpuSetup};
use crate::universe::Universe;
use crate::universe::folded::FoldedUniverse;
use crate::universe::tiles::{Device, Grid, Processor};
use crate::{Edge, Error, Result, Rule, Size, invalid};
use choices::Choices;
pub use split::Split;
use table::{EngineChoice, EngineEntry};

/// Something to run boards on. Every engine gives the same cells and the same hashes.
///
/// Clones share one device and one memory limit.
#[derive(Clone)]
pub struct Engine {
    pub(crate) entry: &'static EngineEntry,
    /// The device that it runs on. A split engine has several, and this is the first.
    device: Device,
    split: Option<Arc<Split>>,
    /// The devices to which its boards may move. Only `auto` has any.
    choices: Option<Arc<Choices>>,
}

impl Engine {
    pub(crate) const MOST_SHARDS: usize = 1024;

    /// The fastest for the work. A board starts on the best hardware GPU, or on the CPU engine if
    /// there is none, and moves between those and HashLife as it runs. [`Board::engine`] says where
    /// it is. A board that is proved to repeat skips whole cycles.
    ///
    /// [`Board::engine`]: crate::Board::engine
    pub fn auto() -> Self {
        Self::choosing(Choices::new(Device::hardware_gpu().into()).into())
    }

    /// The engine that `--backend` and `--adapter` would give. Unlike [`auto`](Self::auto), the name
    /// `auto` loads a GPU's driver only when a run proves long enough to be worth that.
    ///
    /// ```
    /// assert_eq!(gpulife::Engine::from_name("hashlife", None)?.name(), "hashlife");
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn from_name(name: &str, adapter: Option<&str>) -> Result<Self> {
        match (table::find(name), adapter) {
            (None, _) if name != table::AUTO => {
                let [others @ .., last] = table::ENGINES.map(|entry| entry.name);
                let names = format!("{}, {} or {last}", table::AUTO, others.join(", "));
                Err(invalid!("a backend is {names}, not {name:?}"))
            }
            (None, None) => Ok(Self::choosing(Choices::new(OnceLock::new()).into())),
            (None, Some(_)) => Self::gpu(adapter),
            (Some(entry), _) if entry.needs_gpu => Ok(Self { entry, ..Self::gpu(adapter)? }),
            (Some(entry), None) => Ok(Self::of(entry, Device::cpu(Level::new()))),
            (Some(_), Some(_)) => Err(invalid!("an adapter needs the backend gpu or auto")),
        }
    }

    /// The best adapter whose name contains `name`, even if it is a software adapter. `name` may
    /// also be an index that `gpulife adapters` prints, which tells identical cards apart.
    pub fn gpu(name: Option<&str>) -> Result<Self, Error> {
        Ok(Self::on_gpu(GpuSetup::new(Gpu::find(name)?)))
    }

    /// The compute shader, on a device of your own, so that a [`Renderer`](crate::Renderer) can draw
    /// into your textures. wgpu's default limits will do, and [`wgpu::Features::SUBGROUP`] makes
    /// it faster. The device's error handlers stay yours.
    ///
    /// ```
    /// # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    /// # let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    /// let engine = gpulife::Engine::from_device(&device, &queue)?;
    /// assert_eq!(engine.adapter(), Some(&*device.adapter_info().name));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn from_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Ok(Self::on_gpu(GpuSetup::new(Gpu::sharing(device.clone(), queue.clone())?)))
    }

    /// SIMD and threads. It needs no graphics driver.
    pub fn cpu() -> Self {
        Self::on_cpu(Level::new())
    }

    /// A quadtree that remembers its results. It is by far the fastest for patterns that are built
    /// of repeated parts. It runs only rules on the three by three neighbourhood. Except on a torus
    /// whose sides are powers of two, it stops with an error when cells reach the board's edge.
    pub fn hashlife() -> Self {
        Self::of(&table::HASHLIFE, Device::cpu(Level::new()))
    }

    /// One cell at a time: very slow, and obviously right.
    pub fn reference() -> Self {
        Self::of(&table::REFERENCE, Device::cpu(Level::new()))
    }

    /// Splits each board into a rectangle for each of `engines`, in proportion to their measured
    /// speeds. They are GPU or CPU engines, and keep their memory limits. A clone shares its device.
    ///
    /// ```
    /// use gpulife::{Board, Edge, Engine, Rule, Size};
    ///
    /// let engine = Engine::sharded(&vec![Engine::cpu(); 4])?;
    /// let mut board = Board::new(&engine, Size::new(2000, 2000)?, Edge::Torus, Rule::default())?;
    /// board.fill_soup(board.size().rect(), 0.5, 1)?;
    /// board.step(100)?;
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn sharded(engines: &[Self]) -> Result<Self> {
        if !(1..=Self::MOST_SHARDS).contains(&engines.len()) {
            return Err(invalid!("a board has from 1 to {} shards", Self::MOST_SHARDS));
        }
        let devices = engines.iter().map(Self::device).collect::<Result<_>>()?;
        Ok(Self::on_split(Split::in_threads(devices, None)))
    }

    /// Keeps in `folder` each board that could outgrow the memory limit, and runs it a shard at a
    /// time. A [`sharded`](Self::sharded) engine does so with every board, on all its devices.
    ///
    /// Each step goes over the whole board, so ask for hundreds of generations at a time.
    pub fn spilling_to(self, folder: impl Into<PathBuf>) -> Result<Self> {
        let devices = match &self.split {
            Some(split) => split.devices.clone(),
            None => vec![self.device()?],
        };
        Ok(Self::on_split(Split::in_threads(devices, Some(folder.into()))))
    }

    /// Limits the memory that the cells of all this engine's future boards take together. Under
    /// [`auto`](Self::auto), those on the GPU and those on the host are counted apart, as are those
    /// on each device of a [`sharded`](Self::sharded) engine.
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        match (&self.choices, &self.split) {
            (Some(choices), _) => Self::choosing(choices.with_memory_limit(bytes).into()),
            (_, Some(split)) => Self::on_split(split.with_memory_limit(bytes)),
            _ => Self { device: self.device.with_memory_limit(bytes), ..self },
        }
    }

    /// `gpu`, `cpu`, `hashlife` or `reference`. An engine of several devices is named for the first.
    pub fn name(&self) -> &'static str {
        self.entry.name
    }

    /// The graphics adapter's name, if this engine uses one.
    pub fn adapter(&self) -> Option<&str> {
        self.gpu_setup().map(|setup| setup.gpu.info.name.as_str())
    }

    pub(crate) fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        Ok(Self::on_gpu(GpuSetup::new(Gpu::open(adapter)?)))
    }

    pub(crate) fn on_gpu(setup: GpuSetup) -> Self {
        Self::on_device(Device::gpu(setup))
    }

    pub(crate) fn on_cpu(level: Level) -> Self {
        Self::on_device(Device::cpu(level))
    }

    pub(crate) fn on_device(device: Device) -> Self {
        let is_gpu = matches!(device.processor, Processor::Gpu(_));
        Self::of(if is_gpu { &table::GPU } else { &table::CPU }, device)
    }

    pub(crate) fn on_split(split: Split) -> Self {
        let first = Self::on_device(split.devices[0].clone());
        Self { split: Some(split.into()), ..first }
    }

    pub(super) fn of(entry: &'static EngineEntry, device: Device) -> Self {
        Self { entry, device, split: None, choices: None }
    }

    /// Like `auto`, with this GPU or none.
    pub(crate) fn auto_with(gpu: Option<Self>) -> Self {
        Self::choosing(Choices::new(gpu.map(|gpu| gpu.device).into()).into())
    }

    /// An `auto` engine at its starting place: the GPU if one is already open, or else the CPU.
    fn choosing(choices: Arc<Choices>) -> Self {
        let gpu = choices.has_looked_for_gpu().then(|| choices.device_for(&table::GPU)).flatten();
        let home = Self::on_device(gpu.unwrap_or_else(|| choices.host.clone()));
        Self { choices: Some(choices), ..home }
    }

    /// The engine for a new board. Under `auto` it starts afresh, wherever `self` has moved to.
    pub(super) fn for_new_board(&self) -> Self {
        self.choices.clone().map_or_else(|| self.clone(), Self::choosing)
    }

    /// `None` unless this engine is `auto`, and has the device that `choice` needs.
    pub(crate) fn at(&self, choice: EngineChoice) -> Option<Self> {
        let device = self.choices.as_ref()?.device_for(choice.entry())?;
        Some(Self { entry: choice.entry(), device, ..self.clone() })
    }

    /// `None` unless this engine is `auto`.
    pub(crate) fn choice(&self) -> Option<EngineChoice> {
        self.choices.as_ref().and(self.entry.choice)
    }

    pub(crate) fn has_looked_for_gpu(&self) -> bool {
        self.choices.as_ref().is_some_and(|choices| choices.has_looked_for_gpu())
    }

    pub(super) fn device_with_limit(&self, bytes: u64) -> Device {
        self.device.clone().with_memory_limit(bytes)
    }

    pub(crate) fn device(&self) -> Result<Device> {
        let device = (self.entry.has_tiles && self.split.is_none()).then(|| self.device.clone());
        device.ok_or_else(|| invalid!("a shard runs on one GPU or CPU engine"))
    }

    /// The processors that a soup search can run on.
    pub(crate) fn processors(&self) -> Result<Vec<Processor>> {
        if !self.entry.has_tiles {
            return Err(invalid!("a search runs on the GPU or the CPU engine"));
        }
        let devices = match (&self.split, &self.choices) {
            (Some(split), _) => split.distinct_devices().collect(),
            (_, Some(choices)) if self.entry.needs_gpu => vec![&self.device, &choices.host],
            _ => vec![&self.device],
        };
        Ok(devices.into_iter().map(|device| device.processor.clone()).collect())
    }

    /// How many workers a board is split among, in threads or in ranks.
    pub(crate) fn workers(&self) -> usize {
        self.split.as_ref().map_or(1, |split| split.team.size())
    }

    pub(crate) fn gpu_setup(&self) -> Option<&GpuSetup> {
        if let Processor::Gpu(setup) = &self.device.processor { Some(setup) } else { None }
    }

    /// The bytes that a board of `size` takes when all of its tiles have live cells.
    pub(crate) fn memory_for_full_board(&self, size: Size, rule: Rule) -> u64 {
        self.memory_for(Grid::new(size, Edge::Torus).tile_count(), rule)
    }

    pub(crate) fn memory_for(&self, tiles: u64, rule: Rule) -> u64 {
        self.device.processor.memory_for(tiles, rule)
    }

    /// What is left of the memory limit.
    pub(crate) fn spare_memory(&self) -> u64 {
        self.split.as_ref().map_or_else(|| self.device.budget.spare(), |split| split.spare_memory())
    }

    /// What the host may spend on lists of cells, as it reads a file or looks at a pattern. It is what
    /// is left of the memory limit, but enough for any ordinary pattern.
    pub(crate) fn working_memory(&self) -> u64 {
        const LEAST: u64 = 64 << 20;
        let spills = self.split.as_ref().is_some_and(|split| split.spills());
        if spills { u64::MAX } else { self.spare_memory().max(LEAST) }
    }

    /// Fails if `bytes` are more than the working memory.
    pub(crate) fn check_working_memory(&self, bytes: u64) -> Result<()> {
        match self.working_memory() {
            limit if bytes > limit => Err(Error::OutOfMemory { needed: bytes, limit: Some(limit) }),
            _ => Ok(()),
        }
    }

    /// An empty universe.
    pub(super) fn universe(&self, size: Size, edge: Edge, rule: Rule) -> Result<Box<dyn Universe>> {
        if edge == Edge::Sphere && size.width() != size.height() {
            return Err(invalid!("a sphere needs a square board, not {size}"));
        }
        if edge != Edge::Dead && size.width().min(size.height()) < rule.range() {
            let range = rule.range();
            return Err(invalid!(
                "a rule of range {range} needs a board of at least that many cells a side, or dead edges"
            ));
        }
        if self.entry.has_tiles && FoldedUniverse::is_needed(edge, rule) {
            let torus = |outer| self.universe(outer, Edge::Torus, rule);
            return Ok(Box::new(FoldedUniverse::new(size, edge, rule, torus)?));
        }
        match &self.split {
            Some(split) => split.universe(size, edge, rule),
            None => (self.entry.new_universe)(&self.device, size, edge, rule),
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, adapter) = (self.name(), self.adapter());
        f.debug_struct("Engine").field("name", &name).field("adapter", &adapter).finish()
    }
}
