//! What a user asks of an engine. The command, the window, the page, Rust and Python all fill in
//! the same request, and so get the same engine for it.

use std::path::PathBuf;

use super::table::{self, EngineEntry};
use super::{Engine, candidates};
use crate::backend::gpu::{GpuSetup, adapter};
use crate::platform::files;
use crate::universe::spill::spill_error;
use crate::{Result, invalid};

/// The command's engine options, for a program. The default asks for [`Engine::auto`].
///
/// ```
/// let mut request = gpulife::EngineRequest::default();
/// request.backend = Some("cpu".to_owned());
/// request.shards = Some(4);
/// assert_eq!(request.open()?.name(), "cpu");
/// # Ok::<(), gpulife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EngineRequest {
    /// `gpu`, `cpu`, `hashlife` or `reference`. `None` and `auto` leave the choice to gpulife.
    pub backend: Option<String>,
    /// Each is an adapter's index, a part of its name, or `all`. Several share each board.
    pub adapters: Vec<String>,
    /// The most bytes that cells may take on each device.
    pub max_memory: Option<u64>,
    /// How many ways to split each board. The default is one for each adapter.
    pub shards: Option<u16>,
    /// A folder in which to keep boards that are too large for memory. It is made if need be.
    pub spill: Option<PathBuf>,
}

impl EngineRequest {
    /// Opens the engine. A backend or an adapter that is named is used, or else this fails.
    pub fn open(&self) -> Result<Engine> {
        let engine = match self.named_backend()? {
            _ if self.is_split() => return self.open_split(),
            None if self.adapters.is_empty() => Engine::auto(),
            Some(table_entry) if !table_entry.needs_gpu => Engine { table_entry, ..Engine::cpu() },
            _ => Engine::gpu(self.adapters.first().map(String::as_str))?,
        };
        Ok(self.apply_memory_limit(engine))
    }

    /// Opens one GPU or CPU engine for a shard or an MPI rank. Those with different `number`s get
    /// different cards, as far as there are any.
    pub(crate) fn open_for_worker(&self, number: usize) -> Result<Engine> {
        let entry = self.named_tile_backend()?;
        let mut adapters = match entry {
            _ if !self.adapters.is_empty() => {
                let named = self.named_adapters()?;
                return Engine::on_adapter(&named[number % named.len()]);
            }
            None => candidates::hardware_adapters(),
            Some(entry) if entry.needs_gpu => {
                adapter::matching(&adapter::all(&adapter::instance()), None)?
            }
            Some(_) => return Ok(Engine::cpu()),
        };
        let Ok(cards) = adapter::every_card(&adapters) else { return Ok(Engine::cpu()) };
        adapters[..cards.len()].rotate_left(number % cards.len());
        match adapter::first_that_opens(&mut adapters.into_iter(), Engine::on_adapter) {
            Err(error) if entry.is_none() => {
                log::warn!("{error}; using the CPU engine");
                Ok(Engine::cpu())
            }
            opened => opened,
        }
    }

    /// Opens a GPU engine on each adapter that is named. A card that is named twice is opened once,
    /// so that one memory limit holds for all of its shards.
    pub(crate) fn open_named_adapters(&self) -> Result<Vec<Engine>> {
        let (adapters, mut engines) = (self.named_adapters()?, Vec::<Engine>::new());
        for adapter in &adapters {
            let first = adapters.iter().position(|it| it == adapter).and_then(|at| engines.get(at));
            engines.push(first.map_or_else(|| Engine::on_adapter(adapter), |it| Ok(it.clone()))?);
        }
        Ok(engines)
    }

    /// Fails if the parts of the request contradict each other. It opens nothing.
    #[cfg(feature = "cli")]
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_split() { self.named_tile_backend() } else { self.named_backend() }.map(drop)
    }

    pub(crate) fn is_split(&self) -> bool {
        let has_several = self.adapters.len() > 1
            || self.adapters.iter().any(|name| name.eq_ignore_ascii_case(adapter::ALL));
        has_several || self.shards.is_some() || self.spill.is_some()
    }

    /// The backend that is named, or `None` for `auto`.
    pub(crate) fn named_backend(&self) -> Result<Option<&'static EngineEntry>> {
        let Some(name) = self.backend.as_deref().filter(|&name| name != table::AUTO) else {
            return Ok(None);
        };
        let Some(entry) = table::ENGINES.into_iter().find(|entry| entry.name == name) else {
            let [others @ .., last] = table::ENGINES.map(|entry| entry.name);
            let names = format!("{}, {} or {last}", table::AUTO, others.join(", "));
            return Err(invalid!("a backend is {names}, not {name:?}"));
        };
        if !entry.needs_gpu && !self.adapters.is_empty() {
            return Err(invalid!("an adapter needs the backend gpu or auto"));
        }
        Ok(Some(entry))
    }

    /// Like `named_backend`, for a board that is split.
    fn named_tile_backend(&self) -> Result<Option<&'static EngineEntry>> {
        match self.named_backend()? {
            Some(entry) if !entry.has_tiles => {
                Err(invalid!("a split board needs the backend gpu, cpu or auto"))
            }
            entry => Ok(entry),
        }
    }

    fn named_adapters(&self) -> Result<Vec<wgpu::Adapter>> {
        adapter::choose_several(&adapter::all(&adapter::instance()), &self.adapters)
    }

    fn open_split(&self) -> Result<Engine> {
        if !self.adapters.is_empty() {
            return self.split_among(self.open_named_adapters()?);
        }
        let device = self.open_for_worker(0)?;
        let (None, Some(setup)) = (self.named_backend()?, device.gpu_setup()) else {
            return self.split_among(vec![device]);
        };
        let setup = GpuSetup { handles_any_job: true, ..setup.with_fixed_kernel(setup.shape) };
        let cpu_fallback = Some(self.split_among(vec![Engine::cpu()])?.into());
        Ok(Engine { cpu_fallback, ..self.split_among(vec![Engine::on_gpu(setup)])? })
    }

    fn split_among(&self, mut devices: Vec<Engine>) -> Result<Engine> {
        let engine = match self.shards.map_or(devices.len(), usize::from) {
            1 => devices.remove(0),
            count => Engine::sharded(&Vec::from_iter(devices.into_iter().cycle().take(count)))?,
        };
        let Some(folder) = &self.spill else { return Ok(self.apply_memory_limit(engine)) };
        files::create_dir_all(folder).map_err(|error| spill_error(folder, &error))?;
        Ok(self.apply_memory_limit(engine.spilling_to(folder)?))
    }

    pub(crate) fn apply_memory_limit(&self, engine: Engine) -> Engine {
        self.max_memory.into_iter().fold(engine, Engine::with_memory_limit)
    }
}
