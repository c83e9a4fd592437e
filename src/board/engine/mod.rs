//! What boards run on, and how much memory they may take between them.

pub mod candidates;
mod request;
mod split;
pub mod table;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use fearless_simd::Level;

use crate::backend::Backend;
use crate::backend::gpu::{Gpu, GpuBackend, GpuSetup};
use crate::universe::Universe;
use crate::universe::folded::FoldedUniverse;
use crate::universe::tiles::{Device, Grid, Processor};
use crate::{Edge, Error, Result, Rule, Size, invalid};
use candidates::CandidateEngines;
pub use request::EngineRequest;
pub use split::BoardSplit;
use table::EngineEntry;

/// Something to run boards on. Every engine gives the same cells and the same hashes.
///
/// Clones share one device and one memory limit.
#[derive(Clone)]
pub struct Engine {
    pub(crate) table_entry: &'static EngineEntry,
    /// The device that it runs on. A split engine has several, and this is the first.
    device: Device,
    split: Option<Arc<BoardSplit>>,
    /// The engines to which its boards may move. Only `auto` has any.
    pub(crate) candidates: Option<Arc<CandidateEngines>>,
    /// The same split on the CPU, if the user asked for a split and left its GPU to `auto`.
    cpu_fallback: Option<Arc<Engine>>,
}

impl Engine {
    pub(crate) const MAX_SHARDS: usize = 1024;

    /// The fastest for the work. Its boards move between the CPU engine, HashLife and a hardware GPU
    /// as they are filled and run, and [`Board::engine`] says where one is. A GPU's driver is loaded
    /// only for work that is long enough to be worth that. If an engine fails, the others are tried.
    ///
    /// [`Board::engine`]: crate::Board::engine
    pub fn auto() -> Self {
        Arc::new(CandidateEngines::new(None)).cpu()
    }

    /// One `auto` engine for all the boards that a `Pattern` makes for itself. Making an engine asks the
    /// system about its memory, which takes longer than the work on a small pattern.
    pub(crate) fn shared_auto() -> &'static Self {
        static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::auto);
        &ENGINE
    }

    /// The engine that `--backend` and `--adapter` would give. [`EngineRequest`] has the other options.
    ///
    /// ```
    /// assert_eq!(gpulife::Engine::from_name("hashlife", None)?.name(), "hashlife");
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn from_name(name: &str, adapter: Option<&str>) -> Result<Self> {
        let (backend, adapters) =
            (Some(name.to_owned()), Vec::from_iter(adapter.map(str::to_owned)));
        EngineRequest { backend, adapters, ..EngineRequest::default() }.open()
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
        Self::from_entry(&table::HASHLIFE, Device::cpu(Level::new()))
    }

    /// One cell at a time: very slow, and obviously right.
    pub fn reference() -> Self {
        Self::from_entry(&table::REFERENCE, Device::cpu(Level::new()))
    }

    /// Splits each board into a rectangle for each of `engines`, in proportion to their measured
    /// speeds. They are GPU or CPU engines, and keep their memory limits. A clone shares its device.
    /// [`auto`](Self::auto) stands for the best hardware GPU, or for the CPU if there is none.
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
        if !(1..=Self::MAX_SHARDS).contains(&engines.len()) {
            return Err(invalid!("a board has from 1 to {} shards", Self::MAX_SHARDS));
        }
        let devices = engines.iter().map(Self::single_device).collect::<Result<_>>()?;
        Ok(Self::from_split(BoardSplit::in_threads(devices, None)))
    }

    /// Keeps in `folder` each board that could outgrow the memory limit, and runs it a shard at a
    /// time. A [`sharded`](Self::sharded) engine does so with every board, on all its devices.
    ///
    /// Each step goes over the whole board, so ask for hundreds of generations at a time.
    pub fn spilling_to(self, folder: impl Into<PathBuf>) -> Result<Self> {
        let devices = match &self.split {
            Some(split) => split.devices.clone(),
            None => vec![self.single_device()?],
        };
        Ok(Self::from_split(BoardSplit::in_threads(devices, Some(folder.into()))))
    }

    /// Limits the memory that the cells of all this engine's future boards take together. Under
    /// [`auto`](Self::auto), those on the GPU and those on the host are counted apart, as are those
    /// on each device of a [`sharded`](Self::sharded) engine.
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        match (&self.candidates, &self.split) {
            (Some(candidates), _) => Arc::new(candidates.with_memory_limit(bytes)).cpu(),
            (_, Some(split)) => Self::from_split(split.with_memory_limit(bytes)),
            _ => Self { device: self.device.with_memory_limit(bytes), ..self },
        }
    }

    /// `gpu`, `cpu`, `hashlife` or `reference`. An engine of several devices is named for the first.
    pub fn name(&self) -> &'static str {
        self.table_entry.name
    }

    /// The graphics adapter's name, if this engine uses one.
    pub fn adapter(&self) -> Option<&str> {
        self.gpu_setup().map(|setup| setup.gpu.info.name.as_str())
    }

    pub(crate) fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        Ok(Self::on_gpu(GpuSetup::new(Gpu::open_for_computing(adapter)?)))
    }

    pub(crate) fn on_gpu(setup: GpuSetup) -> Self {
        Self::on_device(Device::gpu(setup))
    }

    pub(crate) fn on_cpu(level: Level) -> Self {
        Self::on_device(Device::cpu(level))
    }

    pub(crate) fn on_device(device: Device) -> Self {
        let is_gpu = matches!(device.processor, Processor::Gpu(_));
        Self::from_entry(if is_gpu { &table::GPU } else { &table::CPU }, device)
    }

    pub(crate) fn from_split(split: BoardSplit) -> Self {
        let first = Self::on_device(split.devices[0].clone());
        Self { split: Some(split.into()), ..first }
    }

    pub(super) fn from_entry(table_entry: &'static EngineEntry, device: Device) -> Self {
        Self { table_entry, device, split: None, candidates: None, cpu_fallback: None }
    }

    /// Like `auto`, with this GPU or none.
    #[cfg(any(test, feature = "workbench"))]
    pub(crate) fn auto_with_gpu(gpu: Option<Self>) -> Self {
        Arc::new(CandidateEngines::new(Some(gpu.into_iter().collect()))).cpu()
    }

    /// The engine for a new board. Under `auto` that is the CPU, wherever `self` has moved to.
    pub(super) fn for_new_board(&self) -> Self {
        self.candidates.as_ref().map_or_else(|| self.clone(), CandidateEngines::cpu)
    }

    /// This engine, or its fallback if its GPU refuses the kernels for `edge` and `rule`. A split
    /// board cannot move once it has cells, so they are all compiled now.
    pub(super) fn or_cpu_fallback(self, edge: Edge, rule: Rule) -> Self {
        let (Some(fallback), Some(setup)) = (&self.cpu_fallback, self.gpu_setup()) else {
            return self;
        };
        let edge = if FoldedUniverse::is_needed(edge, rule) { Edge::Torus } else { edge };
        match GpuBackend::new(setup.clone(), rule, edge).and_then(|mut it| it.compile_kernels()) {
            Ok(()) => self,
            Err(error) => {
                log::warn!("{}; using {}", self.failure_message(&error), fallback.description());
                Self::clone(fallback)
            }
        }
    }

    /// Whether its GPU has failed for good. The user was told of that when it happened.
    pub(super) fn has_lost_gpu(&self) -> bool {
        self.gpu_setup().is_some_and(|setup| setup.gpu.check().is_err())
    }

    /// The engine's name in a notice: its adapter's name, or words such as "the CPU engine".
    pub(crate) fn description(&self) -> String {
        match self.adapter() {
            Some(adapter) => adapter.to_owned(),
            None => format!("the {} engine", self.table_entry.label),
        }
    }

    /// The same kind of engine on the same device, alone and with no memory limit.
    pub(super) fn without_memory_limit(&self) -> Self {
        Self::from_entry(self.table_entry, self.device.clone().with_memory_limit(u64::MAX))
    }

    /// The device on which this engine would run one shard. Under `auto`, that is the best GPU, or else
    /// the CPU. It fails for a split engine, and for one that does not step tiles.
    pub(crate) fn single_device(&self) -> Result<Device> {
        let engine = match &self.candidates {
            Some(candidates) => &candidates.nth_working_gpu(0).unwrap_or_else(|| candidates.cpu()),
            None => self,
        };
        let device =
            (engine.table_entry.has_tiles && engine.split.is_none()).then(|| engine.device.clone());
        device.ok_or_else(|| invalid!("a shard runs on one GPU or CPU engine"))
    }

    /// Calls `open` with this engine's device. Under `auto`, it tries each GPU in turn, and then the CPU.
    /// The GPUs are skipped if the work, which takes the CPU `cpu_seconds`, is too short to start one.
    pub(crate) fn on_first_working_device<T>(
        &self,
        cpu_seconds: f64,
        open: impl Fn(Device) -> Result<T>,
    ) -> Result<T> {
        let Some(candidates) = &self.candidates else {
            let device =
                self.single_device().map_err(|_| invalid!("a batch runs on one GPU or CPU engine"));
            return open(device?);
        };
        for gpu in candidates.worthwhile_gpus(cpu_seconds) {
            match open(gpu.device.clone()) {
                Err(error) => log::warn!("{}; trying the next engine", gpu.failure_message(&error)),
                opened => return opened,
            }
        }
        open(candidates.cpu().device)
    }

    /// Says for a notice that this engine has failed with `error`, while the cells are safe elsewhere.
    pub(super) fn failure_message(&self, error: &Error) -> String {
        match error {
            // That error's own message says that the board is lost.
            Error::Gpu(cause) => format!("{} cannot do the work: {cause}", self.description()),
            _ => format!("{} cannot do the work: {error}", self.description()),
        }
    }

    /// The GPUs that are worth starting for work that would take the CPU `cpu_seconds`. Only `auto` has
    /// any.
    pub(crate) fn worthwhile_gpus(&self, cpu_seconds: f64) -> Vec<Self> {
        let mut gpus =
            Vec::from_iter(self.candidates.iter().flat_map(|it| it.worthwhile_gpus(cpu_seconds)));
        // Other APIs list the same cards again.
        let api = |gpu: &Self| gpu.gpu_setup().map(|setup| setup.gpu.info.backend);
        let best_api = gpus.first().and_then(api);
        gpus.retain(|gpu| api(gpu) == best_api);
        gpus.into_iter().map(|gpu| Self { candidates: None, ..gpu }).collect()
    }

    /// The processors that share a soup search, which would take the CPU about `cpu_seconds` alone.
    pub(crate) fn search_processors(&self, cpu_seconds: f64) -> Result<Vec<Processor>> {
        let own = self.for_new_board();
        let devices = match &own.split {
            Some(split) => split.distinct_devices().collect(),
            None if own.table_entry.has_tiles => vec![&own.device],
            None => return Err(invalid!("a search runs on the GPU or the CPU engine")),
        };
        let cards = self.worthwhile_gpus(cpu_seconds).into_iter().map(|card| card.device.processor);
        Ok(cards.chain(devices.into_iter().map(|device| device.processor.clone())).collect())
    }

    /// How many workers a board is split among, in threads or in ranks.
    pub(crate) fn worker_count(&self) -> usize {
        self.split.as_ref().map_or(1, |split| split.team.size())
    }

    pub(crate) fn gpu_setup(&self) -> Option<&GpuSetup> {
        if let Processor::Gpu(setup) = &self.device.processor { Some(setup) } else { None }
    }

    /// The bytes that a board of `size` takes when all of its tiles have live cells.
    pub(crate) fn memory_for_full_board(&self, size: Size, rule: Rule) -> u64 {
        self.bytes_for_tiles(Grid::new(size, Edge::Torus).tile_count(), rule)
    }

    pub(crate) fn bytes_for_tiles(&self, tiles: u64, rule: Rule) -> u64 {
        self.device.processor.memory_for(tiles, rule)
    }

    /// What is left of the memory limit.
    pub(crate) fn spare_memory(&self) -> u64 {
        self.split
            .as_ref()
            .map_or_else(|| self.device.budget.spare_bytes(), |split| split.spare_memory())
    }

    /// What the host may spend on lists of cells, as it reads a file or looks at a pattern. It is what
    /// is left of the memory limit, but enough for any ordinary pattern.
    pub(crate) fn max_bytes_for_cell_lists(&self) -> u64 {
        const MIN_BYTES: u64 = 64 << 20;
        let spills = self.split.as_ref().is_some_and(|split| split.spill_folder.is_some());
        if spills { u64::MAX } else { self.spare_memory().max(MIN_BYTES) }
    }

    /// Fails if `bytes` are more than `max_bytes_for_cell_lists`.
    pub(crate) fn check_cell_list_bytes(&self, bytes: u64) -> Result<()> {
        match self.max_bytes_for_cell_lists() {
            limit if bytes > limit => Err(Error::OutOfMemory { needed: bytes, limit: Some(limit) }),
            _ => Ok(()),
        }
    }

    /// An empty universe.
    pub(super) fn new_universe(
        &self,
        size: Size,
        edge: Edge,
        rule: Rule,
    ) -> Result<Box<dyn Universe>> {
        if edge == Edge::Sphere && size.width() != size.height() {
            return Err(invalid!("a sphere needs a square board, not {size}"));
        }
        if edge != Edge::Dead && size.width().min(size.height()) < rule.range() {
            let range = rule.range();
            return Err(invalid!(
                "a rule of range {range} needs a board of at least that many cells a side, or dead edges"
            ));
        }
        if self.table_entry.has_tiles && FoldedUniverse::is_needed(edge, rule) {
            let torus = |outer| self.new_universe(outer, Edge::Torus, rule);
            return Ok(Box::new(FoldedUniverse::new(size, edge, rule, torus)?));
        }
        match &self.split {
            Some(split) => split.new_universe(size, edge, rule),
            None => (self.table_entry.new_universe)(&self.device, size, edge, rule),
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, adapter) = (self.name(), self.adapter());
        f.debug_struct("Engine").field("name", &name).field("adapter", &adapter).finish()
    }
}
