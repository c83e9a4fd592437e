//! Opens the CPU, the GPUs or the MPI ranks on which `gpulife search` and `gpulife collide` run.

use anyhow::Result;
use clap::ValueEnum;

use crate::Engine;
use crate::backend::cpu::simd::SimdLevel;
use crate::backend::gpu::adapter;
use crate::cli;
use crate::cli::engine_options::{EngineOptions, parse_simd_level};
use crate::platform::control::Control;
use crate::search::SoupSource;
use crate::search::findings::Findings;
use crate::search::round::Round;
use crate::search::worker_pool::WorkerPool;

#[derive(clap::Args)]
pub struct DeviceOptions {
    /// Where to run
    #[arg(long, value_enum, default_value_t = Backend::Auto, help_heading = "Engine options")]
    backend: Backend,
    /// A graphics adapter's index, or part of its name. It may be repeated [default: every card]
    #[arg(long, value_name = "NAME", help_heading = "Engine options")]
    adapter: Vec<String>,
    /// The CPU's vector instructions: avx512, avx2, sse4.2, sse2 or neon [default: the best]
    #[arg(long, value_name = "LEVEL", value_parser = parse_simd_level, conflicts_with = "mpi", help_heading = "Engine options")]
    simd: Option<SimdLevel>,
    /// Be one rank of an MPI job, as in: mpirun -n 64 gpulife search --mpi ...
    #[arg(long, help_heading = "Engine options")]
    mpi: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// The CPU, joined in a long search by hardware GPUs once their kernels have compiled
    Auto,
    /// Only the batch kernel, even on a software adapter
    Gpu,
    /// SIMD and threads
    Cpu,
}

/// Does the work of one round.
pub type RunRound<'a> = &'a mut dyn FnMut(&Round) -> crate::Result<Findings>;

pub struct Devices<'a> {
    options: &'a DeviceOptions,
    engine_options: EngineOptions,
    #[cfg(feature = "mpi")]
    job: Option<super::ranks::MpiSearchJob>,
}

impl DeviceOptions {
    /// Checks the options, and joins any MPI job. Only rank 0 returns from this call, so a command
    /// must make it before it touches any file.
    pub fn open(&self) -> Result<Devices<'_>> {
        let backend = self.backend.to_possible_value().expect("none is hidden");
        let (backend, adapter) = (backend.get_name().to_owned(), self.adapter.clone());
        let engine_options =
            EngineOptions { backend, adapter, mpi: self.mpi, ..Default::default() };
        engine_options.request()?;
        #[cfg(not(feature = "mpi"))]
        cli::mpi::join_job(&engine_options)?;
        Ok(Devices {
            #[cfg(feature = "mpi")]
            job: self.mpi.then(|| super::ranks::MpiSearchJob::join(&engine_options)).transpose()?,
            options: self,
            engine_options,
        })
    }
}

impl Devices<'_> {
    /// Gets the devices ready for `soups`, and calls `work` with their engine and a function that
    /// runs a round on them. The CPU alone would take about `cpu_seconds`.
    pub fn run(
        mut self,
        soups: SoupSource,
        cpu_seconds: f64,
        work: impl FnOnce(&Engine, RunRound) -> Result<()>,
    ) -> Result<()> {
        #[cfg(feature = "mpi")]
        if let Some(job) = &mut self.job {
            job.start(&soups)?;
            return work(&job.engine.clone(), &mut |round| job.run(round));
        }
        let DeviceOptions { backend, adapter, simd, .. } = self.options;
        let mut engines = match backend {
            Backend::Cpu => Vec::new(),
            Backend::Auto if adapter.is_empty() => Engine::auto().worthwhile_gpus(cpu_seconds),
            Backend::Auto | Backend::Gpu => {
                self.engine_options.adapter.resize(adapter.len().max(1), adapter::ALL.to_owned());
                self.engine_options.request()?.open_named_adapters()?
            }
        };
        if !matches!(backend, Backend::Gpu) {
            engines.push(Engine::on_cpu(simd.unwrap_or_else(SimdLevel::best).level));
        }
        let engine = Engine::sharded(&engines)?;
        let mut pool = WorkerPool::new(&soups, &engine.search_processors(0.0)?, Control::NONE);
        let outcome = work(&engine, &mut |round| pool.run(round));
        if pool.is_compiling() {
            // Exit at once: unloading the driver while it compiles is unsafe, and waiting would be
            // slow.
            signal_hook::low_level::exit(cli::exit_code(outcome).into());
        }
        outcome
    }
}
