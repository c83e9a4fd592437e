//! The table of engines. `--backend`, Python, the window and `auto` all read it, and nothing else
//! asks which engine it has. A new engine is a `Universe`, and an entry here.

use crate::universe::hashlife::HashLifeUniverse;
use crate::universe::reference::ReferenceUniverse;
use crate::universe::tiles::{Device, Grid, Processor};
use crate::universe::{Lease, Universe};
use crate::{Edge, Result, Rule, Size};

pub struct EngineEntry {
    /// The name that `--backend` takes and the JSON output gives.
    pub name: &'static str,
    /// The name that the window shows, unless it has an adapter's name to show.
    pub label: &'static str,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub help: &'static str,
    pub needs_gpu: bool,
    /// Whether it steps tiles. Only such an engine can take a shard, run a search, or be wrapped in
    /// a `FoldedUniverse` to run the surfaces that its kernel lacks.
    pub has_tiles: bool,
    /// Whether it holds all of the unbounded board, and not only the 2^30 cells a side in its middle.
    pub holds_whole_open_board: bool,
    pub new_universe: UniverseConstructor,
}

type UniverseConstructor = fn(&Device, Size, Edge, Rule) -> Result<Box<dyn Universe>>;

pub const ENGINES: [&EngineEntry; 4] = [&GPU, &CPU, &HASHLIFE, &REFERENCE];

/// The name of the automatic choice among the engines. It has no entry of its own.
pub const AUTO: &str = "auto";

pub const GPU: EngineEntry = EngineEntry {
    name: "gpu",
    label: "GPU",
    help: "The compute shader, even on a software adapter",
    needs_gpu: true,
    ..CPU
};

pub const CPU: EngineEntry = EngineEntry {
    name: "cpu",
    label: "CPU",
    help: "SIMD and threads",
    needs_gpu: false,
    has_tiles: true,
    holds_whole_open_board: false,
    new_universe: |device, size, edge, rule| {
        Ok(Box::new(device.universe(Grid::new(size, edge), edge, rule)?))
    },
};

pub const HASHLIFE: EngineEntry = EngineEntry {
    name: "hashlife",
    label: "HashLife",
    help: "A quadtree that remembers its results, for patterns built of repeated parts",
    needs_gpu: false,
    has_tiles: false,
    holds_whole_open_board: true,
    new_universe: |device, size, edge, rule| {
        let Processor::Cpu(simd) = device.processor else { unreachable!("it needs no GPU") };
        let lease = Lease::new(device.budget.clone());
        Ok(Box::new(HashLifeUniverse::new(simd, lease, size, edge, rule)?))
    },
};

pub const REFERENCE: EngineEntry = EngineEntry {
    name: "reference",
    label: "reference",
    help: "One cell at a time, for checking",
    needs_gpu: false,
    has_tiles: false,
    holds_whole_open_board: false,
    new_universe: |device, size, edge, rule| {
        Ok(Box::new(ReferenceUniverse::new(Lease::new(device.budget.clone()), size, edge, rule)))
    },
};
