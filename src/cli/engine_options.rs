//! The options that say what a board runs on.

use std::path::PathBuf;

use anyhow::Result;
use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::usage_error;
use crate::backend::cpu::simd::SimdLevel;
use crate::board::engine::table::{AUTO, ENGINES};
use crate::{Engine, EngineRequest};

fn backend_parser() -> PossibleValuesParser {
    let auto = (AUTO, "Whichever is fastest: it measures as it goes, and may move the board");
    let all = [auto].into_iter().chain(ENGINES.map(|entry| (entry.name, entry.help)));
    PossibleValuesParser::new(all.map(|(name, help)| PossibleValue::new(name).help(help)))
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Engine options")]
pub struct EngineOptions {
    /// Which engine
    #[arg(long, value_parser = backend_parser(), default_value = AUTO)]
    pub backend: String,

    /// A graphics adapter's index, or part of its name. Repeat it, or give `all`, for several
    #[arg(long, value_name = "NAME")]
    pub adapter: Vec<String>,

    /// The most that cells may take on each device, such as 2GiB [default: what fits the machine]
    #[arg(long, value_name = "SIZE")]
    pub max_memory: Option<ByteSize>,

    /// Split the board this many ways [default: one for each adapter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Engine::MAX_SHARDS as i64))]
    pub shards: Option<u16>,

    /// Keep in this folder a board that is too large for memory
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub spill: Option<PathBuf>,

    /// Be one rank of an MPI job, as in: mpirun -n 64 gpulife run --mpi ...
    #[arg(long, conflicts_with_all = ["shards", "spill"])]
    pub mpi: bool,
}

impl EngineOptions {
    /// What the options ask for. It is a usage error if they contradict each other.
    pub fn request(&self) -> Result<EngineRequest> {
        let request = EngineRequest {
            backend: Some(self.backend.clone()),
            adapters: self.adapter.clone(),
            max_memory: self.max_memory.map(|limit| limit.as_u64()),
            shards: self.shards,
            spill: self.spill.clone(),
        };
        request.check().map_err(usage_error)?;
        Ok(request)
    }
}

/// Finds a level of vector instructions by its name, ignoring case and hyphens.
pub fn parse_simd_level(name: &str) -> Result<SimdLevel, String> {
    let (all, name) = (SimdLevel::all(), name.replace('-', ""));
    let found = all.iter().copied().find(|it| it.name.eq_ignore_ascii_case(&name));
    let names = Vec::from_iter(all.iter().map(|it| it.name));
    found.ok_or_else(|| format!("this processor has {}", names.join(", ")))
}
