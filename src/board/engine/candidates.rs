//! The engines among which `auto` chooses. A GPU's driver is loaded only when work is worth it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::vec;

use super::Engine;
use crate::backend::gpu::adapter;
use crate::platform::clock::Instant;

/// About how many seconds it takes to load a GPU's driver and compile the kernels.
const GPU_START_UP: f64 = 1.0;
/// The same, on a GPU that is open already.
const OPEN_GPU_START_UP: f64 = 0.05;

pub struct Candidates {
    /// These two share the host's memory limit.
    cpu: Engine,
    hashlife: Engine,
    gpus: Mutex<Gpus>,
    /// The limit that the user set, which a GPU gets when it is opened.
    memory_limit: Option<u64>,
    /// Tests replace the clock.
    pub clock: fn() -> Instant,
}

/// The hardware GPUs, in the order in which they are tried.
#[derive(Clone)]
struct Gpus {
    open: Vec<Engine>,
    /// `None` until the drivers have been asked for their adapters.
    not_yet_open: Option<vec::IntoIter<wgpu::Adapter>>,
}

impl Candidates {
    /// The candidates are the host's engines and `gpus`. If that is `None`, they are all the
    /// machine's hardware GPUs.
    pub fn new(gpus: Option<Vec<Engine>>) -> Self {
        let cpu = Engine::cpu();
        let hashlife = Engine { entry: &super::table::HASHLIFE, ..cpu.clone() };
        Self::of_engines(cpu, hashlife, gpus)
    }

    pub fn of_engines(cpu: Engine, hashlife: Engine, gpus: Option<Vec<Engine>>) -> Self {
        let not_yet_open = gpus.is_some().then(Default::default);
        let gpus = Gpus { open: gpus.unwrap_or_default(), not_yet_open }.into();
        Self { cpu, hashlife, gpus, memory_limit: None, clock: Instant::now }
    }

    pub fn with_memory_limit(&self, bytes: u64) -> Self {
        let cpu = self.cpu.clone().with_memory_limit(bytes);
        let hashlife = Engine { entry: self.hashlife.entry, ..cpu.clone() };
        let mut gpus = self.lock_gpus().clone();
        gpus.open.iter_mut().for_each(|gpu| *gpu = gpu.clone().with_memory_limit(bytes));
        Self { cpu, hashlife, gpus: gpus.into(), memory_limit: Some(bytes), ..*self }
    }

    pub fn cpu(self: &Arc<Self>) -> Engine {
        self.under_auto(&self.cpu)
    }

    pub fn hashlife(self: &Arc<Self>) -> Engine {
        self.under_auto(&self.hashlife)
    }

    /// The GPU that comes after the first `skipped` of those that can be opened. If it is not open
    /// yet, this opens it, with a notice for each adapter that fails and one if there is none at all.
    pub fn gpu(self: &Arc<Self>, skipped: usize) -> Option<Engine> {
        let Gpus { open, not_yet_open } = &mut *self.lock_gpus();
        let adapters = not_yet_open.get_or_insert_with(|| hardware_adapters().into_iter());
        while open.len() <= skipped && adapters.len() > 0 {
            match adapter::first_that_opens(adapters, Engine::on_adapter) {
                Ok(gpu) => {
                    open.push(self.memory_limit.into_iter().fold(gpu, Engine::with_memory_limit))
                }
                Err(error) => log::warn!("{error}; using the CPU engine"),
            }
        }
        open.get(skipped).map(|gpu| self.under_auto(gpu))
    }

    /// About how many seconds it would take to start that GPU, or `None` if there is known to be none.
    pub fn gpu_start_up(&self, skipped: usize) -> Option<f64> {
        let gpus = self.lock_gpus();
        if skipped < gpus.open.len() {
            return Some(OPEN_GPU_START_UP);
        }
        gpus.not_yet_open.as_ref().is_none_or(|adapters| adapters.len() > 0).then_some(GPU_START_UP)
    }

    /// Whether to start that GPU for work that would take the CPU `cpu_seconds`.
    pub fn is_gpu_worthwhile(&self, cpu_seconds: f64, skipped: usize) -> bool {
        self.gpu_start_up(skipped).is_some_and(|start_up| cpu_seconds > start_up)
    }

    /// The GPUs in turn, each opened when it is reached. There are none if the work is too short.
    pub fn gpus_for(self: &Arc<Self>, cpu_seconds: f64) -> impl Iterator<Item = Engine> {
        let is_worthwhile = self.is_gpu_worthwhile(cpu_seconds, 0);
        let gpus = (0..).map_while(move |skipped| is_worthwhile.then(|| self.gpu(skipped))?);
        gpus.filter(|gpu| !gpu.is_lost())
    }

    fn under_auto(self: &Arc<Self>, engine: &Engine) -> Engine {
        Engine { candidates: Some(self.clone()), ..engine.clone() }
    }

    fn lock_gpus(&self) -> MutexGuard<'_, Gpus> {
        self.gpus.lock().unwrap_or_else(PoisonError::into_inner)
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
