//! Which backend boards run on, and how much memory they may take between them.

use std::fmt;
use std::sync::Arc;

use fearless_simd::Level;

use super::auto::Choices;
use super::split::Split;
use crate::backend::cpu::CpuBackend;
use crate::backend::gpu::{Gpu, GpuSetup, adapter};
use crate::universe::folded::FoldedUniverse;
use crate::universe::hashlife::HashLifeUniverse;
use crate::universe::reference::ReferenceUniverse;
use crate::universe::tiles::{Grid, Processor, TileUniverse};
use crate::universe::{Budget, Lease, Universe};
use crate::{Edge, Error, Result, Rule, Size};

/// Something to run boards on. Every engine gives the same cells and the same hashes.
///
/// Clones share one device and one memory limit.
#[derive(Clone)]
pub struct Engine {
    pub(super) kind: EngineKind,
    pub(super) budget: Arc<Budget>,
    /// Where else its boards may go. Only `auto` has any.
    pub(super) choices: Option<Arc<Choices>>,
}

#[derive(Clone)]
pub(super) enum EngineKind {
    Tiles(Processor),
    Split(Arc<Split>),
    HashLife(Level),
    Reference,
}

impl Engine {
    /// The fastest for the work. A board starts on the best hardware GPU, or on the CPU engine if
    /// there is none, and moves between those and HashLife as it runs. [`Board::engine`] says where
    /// it is. A board that is proved to repeat skips whole cycles.
    ///
    /// [`Board::engine`]: crate::Board::engine
    pub fn auto() -> Self {
        Self::auto_with(Self::hardware_gpu())
    }

    pub(crate) fn hardware_gpu() -> Option<Self> {
        let instance = wgpu::Instance::new(adapter::instance_descriptor());
        let found = adapter::choose(&adapter::all(&instance), None, adapter::is_hardware);
        found.and_then(|it| Self::on_adapter(&it)).inspect_err(|error| log::info!("{error}")).ok()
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
    /// of repeated parts. It runs only the open board and tori whose sides are powers of two, and
    /// only two-state rules on the three by three neighbourhood.
    pub fn hashlife() -> Self {
        Self::on_host(EngineKind::HashLife(Level::new()))
    }

    /// One cell at a time: very slow, and obviously right.
    pub fn reference() -> Self {
        Self::on_host(EngineKind::Reference)
    }

    /// Limits the memory that the cells of all this engine's future boards take together. Under
    /// [`auto`](Self::auto), those on the GPU and those on the host are counted apart, as are those
    /// on each device of a [`sharded`](Self::sharded) engine.
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        match (&self.choices, &self.kind) {
            (Some(choices), _) => choices.with_memory_limit(bytes),
            (_, EngineKind::Split(split)) => split.with_memory_limit(bytes),
            _ => Self { budget: Budget::new(bytes), ..self },
        }
    }

    /// `gpu`, `cpu`, `hashlife` or `reference`. An engine of several devices is named for the first.
    pub fn name(&self) -> &'static str {
        match (self.processor(), &self.kind) {
            (Some(Processor::Gpu(_)), _) => "gpu",
            (Some(Processor::Cpu(_)), _) => "cpu",
            (None, EngineKind::HashLife(_)) => "hashlife",
            (None, _) => "reference",
        }
    }

    /// The graphics adapter's name, if this engine uses one.
    pub fn adapter(&self) -> Option<&str> {
        self.gpu_setup().map(|setup| setup.gpu.info.name.as_str())
    }

    pub(crate) fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        Ok(Self::on_gpu(GpuSetup::new(Gpu::open(adapter)?)))
    }

    pub(crate) fn on_gpu(setup: GpuSetup) -> Self {
        let has_own_memory = setup.gpu.info.device_type == wgpu::DeviceType::DiscreteGpu;
        Self {
            budget: if has_own_memory { Budget::of_card() } else { Budget::of_host() },
            kind: EngineKind::Tiles(Processor::Gpu(setup)),
            choices: None,
        }
    }

    pub(crate) fn on_cpu(level: Level) -> Self {
        Self::on_host(EngineKind::Tiles(Processor::Cpu(level)))
    }

    fn on_host(kind: EngineKind) -> Self {
        Self { kind, budget: Budget::of_host(), choices: None }
    }

    pub(super) fn is_only_hashlife(&self) -> bool {
        matches!(self.kind, EngineKind::HashLife(_)) && self.choices.is_none()
    }

    fn processor(&self) -> Option<&Processor> {
        match &self.kind {
            EngineKind::Tiles(processor) => Some(processor),
            EngineKind::Split(split) => Some(split.first_processor()),
            EngineKind::HashLife(_) | EngineKind::Reference => None,
        }
    }

    pub(crate) fn gpu_setup(&self) -> Option<&GpuSetup> {
        match self.processor()? {
            Processor::Gpu(setup) => Some(setup),
            Processor::Cpu(_) => None,
        }
    }

    /// What a board of `size` takes with life everywhere.
    pub(crate) fn memory_for_full_board(&self, size: Size, rule: Rule) -> u64 {
        self.memory_for(TileUniverse::most_tiles(size), rule)
    }

    pub(super) fn memory_for(&self, tiles: u64, rule: Rule) -> u64 {
        self.processor().map_or(CpuBackend::bytes_for(tiles, rule), |it| it.memory_for(tiles, rule))
    }

    /// What is left of the memory limit.
    pub(crate) fn spare_memory(&self) -> u64 {
        match &self.kind {
            EngineKind::Split(split) => split.spare_memory(),
            _ => self.budget.spare(),
        }
    }

    /// An empty universe.
    pub(super) fn universe(&self, size: Size, edge: Edge, rule: Rule) -> Result<Box<dyn Universe>> {
        if edge == Edge::Sphere && size.width() != size.height() {
            return Err(Error::Invalid(format!("a sphere needs a square board, not {size}")));
        }
        if edge != Edge::Dead && size.width().min(size.height()) < rule.range() {
            let range = rule.range();
            return Err(Error::Invalid(format!(
                "a rule of range {range} needs a board of at least that many cells a side, or dead edges"
            )));
        }
        if self.processor().is_some() && FoldedUniverse::is_needed(edge, rule) {
            let torus = |outer| self.universe(outer, Edge::Torus, rule);
            return Ok(Box::new(FoldedUniverse::new(size, edge, rule, torus)?));
        }
        let lease = Lease::new(self.budget.clone());
        Ok(match &self.kind {
            EngineKind::Tiles(_) => {
                Box::new(self.device()?.universe(Grid::new(size, edge), edge, rule)?)
            }
            EngineKind::Split(split) => split.universe(size, edge, rule)?,
            EngineKind::HashLife(level) => {
                Box::new(HashLifeUniverse::new(*level, lease, size, edge, rule)?)
            }
            EngineKind::Reference => Box::new(ReferenceUniverse::new(lease, size, edge, rule)),
        })
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("name", &self.name())
            .field("adapter", &self.adapter())
            .finish()
    }
}
