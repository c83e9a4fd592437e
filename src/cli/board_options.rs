//! The options that say which board to make, and on which engine.

use std::path::PathBuf;

use anyhow::Result;
use bytesize::ByteSize;

use super::auto;
use super::usage_error;
use crate::pattern::rule_line::{RuleLine, Surface};
use crate::setup::{Setup, Soup};
use crate::{Board, Edge, Engine, Notes, Overrides, Size, words};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum BackendChoice {
    /// Whichever is fastest: it measures as it goes, and may move the board
    Auto,
    /// The compute shader, even on a software adapter
    Gpu,
    /// SIMD and threads
    Cpu,
    /// A quadtree that remembers its results, for patterns built of repeated parts
    #[value(name = "hashlife")]
    HashLife,
    /// One cell at a time, for checking
    Reference,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Board options")]
pub struct BoardOptions {
    /// A file, - for standard input, a built-in name or an apgcode
    #[arg(help_heading = None, value_hint = clap::ValueHint::FilePath)]
    pub pattern: Option<PathBuf>,

    /// N or WxH [default: the file's; 4096 for a soup; else the open board, 2^30]
    #[arg(long)]
    size: Option<Size>,

    /// What lies beyond the border: torus, dead or mirror [default: the file's, else torus]
    #[arg(long)]
    edge: Option<Edge>,

    /// Such as B36/S23, B3/S2-i34q or HighLife [default: the file's, else B3/S23]
    #[arg(long)]
    rule: Option<RuleLine>,

    /// Fill the board at random, with a density from 0 to 1
    #[arg(long, value_name = "DENSITY", value_parser = density)]
    pub soup: Option<f64>,

    /// Which soup
    #[arg(long, value_name = "N", value_parser = words::parse_count, default_value_t = 0)]
    seed: u64,

    /// Which engine
    #[arg(long, value_enum, default_value_t = BackendChoice::Auto)]
    pub backend: BackendChoice,

    /// Part of a graphics adapter's name
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,

    /// The most that cells may take, such as 2GiB [default: what fits the machine]
    #[arg(long, value_name = "SIZE")]
    pub max_memory: Option<ByteSize>,
}

impl BoardOptions {
    pub fn setup(&self) -> Setup {
        let (size, edge) = self.rule.and_then(|line| line.grid).map(Surface::size_and_edge).unzip();
        let overrides = Overrides {
            size: self.size.or(size),
            edge: self.edge.or(edge),
            rule: self.rule.map(|line| line.rule),
        };
        Setup {
            pattern: self.pattern.clone(),
            soup: self.soup.map(|density| Soup { density, seed: self.seed }),
            overrides,
        }
    }

    /// Makes the board, for a job that is sure to run at least `generations`.
    pub fn open(&self, generations: u64) -> Result<(Board, Notes)> {
        let setup = self.setup();
        let engine = match (self.backend, self.adapter.as_deref()) {
            (BackendChoice::Auto, None) => auto::engine_for(&setup, generations),
            (BackendChoice::Auto | BackendChoice::Gpu, name) => Engine::gpu(name)?,
            (BackendChoice::Cpu, None) => Engine::cpu(),
            (BackendChoice::HashLife, None) => Engine::hashlife(),
            (BackendChoice::Reference, None) => Engine::reference(),
            (_, Some(_)) => return Err(usage_error("--adapter needs --backend gpu or auto")),
        };
        Ok(setup.build(&self.limited(engine))?)
    }

    fn limited(&self, engine: Engine) -> Engine {
        match self.max_memory {
            Some(limit) => engine.with_memory_limit(limit.as_u64()),
            None => engine,
        }
    }
}

fn density(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let density = number.parse::<f64>().ok().map(|number| number / whole);
    density
        .filter(|density| (0.0..=1.0).contains(density))
        .ok_or("a density is from 0 to 1, such as 0.35 or 35%")
}
