//! The option `--mpi`, which splits a board among the processes (*ranks*) of an MPI job. Rank 0
//! runs the command, and the other ranks only carry out its orders. It needs the Cargo feature
//! `mpi`.

#[cfg(feature = "mpi")]
pub mod rank;

use super::engine_options::EngineOptions;
use crate::Engine;

/// With `--mpi`, joins the job and returns an engine that uses all its ranks. Only rank 0 returns
/// from this call, so a command must make it before it touches any file.
pub fn join_job(options: &EngineOptions) -> anyhow::Result<Option<Engine>> {
    if !options.mpi {
        return Ok(None);
    }
    cfg_select! {
        feature = "mpi" => rank::join(options).map(Some),
        _ => anyhow::bail!(
            "this gpulife was built without MPI; install Open MPI or MPICH and libclang, and then run `cargo install --locked --path . --features mpi` in its source"
        ),
    }
}
