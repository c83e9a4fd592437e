//! The engines among which `auto` chooses. A GPU's driver is loaded only when work is worth it.

use std::sync::Arc;
use std::vec;

use parking_lot::Mutex;

use super::Engine;
use crate::backend::gpu::adapter;
use crate::platform::clock::Instant;

/// About how many seconds it takes to load a GPU's driver and compile the kernels.
const GPU_START_UP_SECONDS: f64 = 1.0;
/// The same, on a GPU that is open already.
const OPEN_GPU_START_UP_SECONDS: f64 = 0.05;

pub struct CandidateEngines {
    /// These two share the host's memory limit.
    cpu: Engine,
    hashlife: Engine,
    gpus: Mutex<GpuList>,
    /// The limit that the user set, which a GPU gets when it is opened.
    memory_limit: Option<u64>,
    /// Tests replace the clock.
    pub clock: fn() -> Instant,
}

/// The hardware GPUs, in the order in which they are tried.
#[derive(Clone)]
struct GpuList {
    opened: Vec<Engine>,
    /// `None` until the drivers have been asked for their adapters.
    unopened_adapters: Option<vec::IntoIter<wgpu::Adapter>>,
}

impl CandidateEngines {
    /// The candidates are the host's engines and `gpus`. If that is `None`, they are all the
    /// machine's hardware GPUs.
    pub fn new(gpus: Option<Vec<Engine>>) -> Self {
        let cpu = Engine::cpu();
        let hashlife = Engine { table_entry: &super::table::HASHLIFE, ..cpu.clone() };
        Self::from_engines(cpu, hashlife, gpus)
    }

    pub fn from_engines(cpu: Engine, hashlife: Engine, gpus: Option<Vec<Engine>>) -> Self {
        let unopened_adapters = gpus.is_some().then(Default::default);
        let gpus = GpuList { opened: gpus.unwrap_or_default(), unopened_adapters }.into();
        Self { cpu, hashlife, gpus, memory_limit: None, clock: Instant::now }
    }

    pub fn with_memory_limit(&self, bytes: u64) -> Self {
        let cpu = self.cpu.clone().with_memory_limit(bytes);
        let hashlife = Engine { table_entry: self.hashlife.table_entry, ..cpu.clone() };
        let mut gpus = self.gpus.lock().clone();
        gpus.opened.iter_mut().for_each(|gpu| *gpu = gpu.clone().with_memory_limit(bytes));
        Self { cpu, hashlife, gpus: gpus.into(), memory_limit: Some(bytes), ..*self }
    }

    pub fn cpu(self: &Arc<Self>) -> Engine {
        self.with_candidates(&self.cpu)
    }

    pub fn hashlife(self: &Arc<Self>) -> Engine {
        self.with_candidates(&self.hashlife)
    }

    /// The GPU that comes after the first `skipped` of those that can be opened. If it is not open
    /// yet, this opens it, with a notice for each adapter that fails and one if there is none at all.
    pub fn nth_working_gpu(self: &Arc<Self>, skipped: usize) -> Option<Engine> {
        let GpuList { opened, unopened_adapters } = &mut *self.gpus.lock();
        let adapters = unopened_adapters.get_or_insert_with(|| hardware_adapters().into_iter());
        while opened.len() <= skipped && adapters.len() > 0 {
            match adapter::first_that_opens(adapters, Engine::on_adapter) {
                Ok(gpu) => {
                    opened.push(self.memory_limit.into_iter().fold(gpu, Engine::with_memory_limit))
                }
                Err(error) => log::warn!("{error}; using the CPU engine"),
            }
        }
        opened.get(skipped).map(|gpu| self.with_candidates(gpu))
    }

    /// About how many seconds it would take to start that GPU, or `None` if there is known to be none.
    pub fn gpu_start_up_seconds(&self, skipped: usize) -> Option<f64> {
        let gpus = self.gpus.lock();
        if skipped < gpus.opened.len() {
            return Some(OPEN_GPU_START_UP_SECONDS);
        }
        gpus.unopened_adapters
            .as_ref()
            .is_none_or(|adapters| adapters.len() > 0)
            .then_some(GPU_START_UP_SECONDS)
    }

    /// Whether to start that GPU for work that would take the CPU `cpu_seconds`.
    pub fn is_gpu_worthwhile(&self, cpu_seconds: f64, skipped: usize) -> bool {
        self.gpu_start_up_seconds(skipped).is_some_and(|start_up| cpu_seconds > start_up)
    }

    /// The GPUs in turn, each opened when it is reached. There are none if the work is too short.
    pub fn worthwhile_gpus(self: &Arc<Self>, cpu_seconds: f64) -> impl Iterator<Item = Engine> {
        let is_worthwhile = self.is_gpu_worthwhile(cpu_seconds, 0);
        let gpus =
            (0..).map_while(move |skipped| is_worthwhile.then(|| self.nth_working_gpu(skipped))?);
        gpus.filter(|gpu| !gpu.has_lost_gpu())
    }

    fn with_candidates(self: &Arc<Self>, engine: &Engine) -> Engine {
        Engine { candidates: Some(self.clone()), ..engine.clone() }
    }
}

/// The adapters that `auto` may use, in the order in which to try them. If there are none, it says so.
pub fn hardware_adapters() -> Vec<wgpu::Adapter> {
    let mut adapters =
        adapter::matching(&adapter::all(&adapter::instance()), None).unwrap_or_default();
    adapters.retain(adapter::is_hardware);
    if adapters.is_empty() {
        log::warn!("no hardware GPU found; using the CPU engine");
    }
    adapters
}
