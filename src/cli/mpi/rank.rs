//! Joins an MPI job, and gives this rank its share of the host's cores, GPUs and memory.

use std::num::NonZero;
use std::sync::Arc;
use std::{env, process, thread};

use anyhow::{Result, bail};

use crate::Engine;
use crate::board::engine::BoardSplit;
use crate::cli::engine_options::EngineOptions;
use crate::cli::interrupt;
use crate::platform::machine;
use crate::universe::Budget;
use crate::universe::shards::mpi_team::{self, MpiTeam};
use crate::universe::shards::rank::Rank;
use crate::universe::tiles::Device;

/// On rank 0, returns an engine that uses all the ranks. Every other rank carries out rank 0's
/// orders until the job ends, and then exits.
pub fn join(options: &EngineOptions) -> Result<Engine> {
    let (rank, device) = join_with_device(options)?;
    if rank.number == 0 {
        let ranks = Arc::new(MpiTeam::new(rank, device.clone()));
        return Ok(Engine::from_split(BoardSplit::led_by_this_rank(ranks, device)));
    }
    // A scheduler sends its stop signal to every rank. This rank must keep running until rank 0 has
    // saved the board.
    interrupt::set_work_to_save(true);
    mpi_team::serve(rank, device);
    process::exit(0)
}

pub fn join_with_device(options: &EngineOptions) -> Result<(Rank, Device)> {
    let launched = launched_tasks();
    let rank = Rank::join()?;
    if let Some((variable, tasks @ 2..)) = launched.filter(|_| rank.job_size == 1) {
        bail!(
            "{variable} says that there are {tasks} tasks, but MPI sees only this one, so each would run the whole job. Use the launcher of the MPI that gpulife was built with, or `srun --mpi=pmix`"
        );
    }
    let device = device_for(&rank, options).unwrap_or_else(|error| {
        log::error!("on rank {}: {error:#}", rank.number);
        rank.abort()
    });
    Ok((rank, device))
}

/// The number of tasks that the launcher started, with the name of the variable that says so. An
/// MPI launcher's own variable is preferred to those of a Slurm job in which it runs.
fn launched_tasks() -> Option<(&'static str, u64)> {
    let variables = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"];
    variables.into_iter().find_map(|name| Some((name, env::var(name).ok()?.parse().ok()?)))
}

fn device_for(rank: &Rank, options: &EngineOptions) -> Result<Device> {
    if env::var_os("RAYON_NUM_THREADS").is_none() {
        // The launcher may have bound the rank to fewer cores already.
        let allowed = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = (machine::core_brand_names().len() / rank.ranks_on_host).clamp(1, allowed);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    }
    // Every rank would log the same notice that it has no GPU, so only rank 0's notices are shown.
    let notices = log::max_level();
    log::set_max_level(if rank.number == 0 { notices } else { log::LevelFilter::Error });
    let engine = options.request()?.open_for_worker(rank.number_on_host);
    log::set_max_level(notices);
    let device = engine?.single_device()?;
    let budget = match options.max_memory {
        Some(limit) => Budget::new(limit.as_u64()),
        None => device.budget.share_for_one_of(rank.ranks_on_host),
    };
    Ok(Device { budget, ..device })
}
