//! The options that say which board to make, and on which engine.

use std::path::PathBuf;

use anyhow::Result;

use super::engine_options::EngineOptions;
use crate::pattern::rule_line::{RuleLine, Surface};
use crate::setup::{Setup, Soup};
use crate::{Board, Edge, Engine, Notes, Overrides, Size, words};

#[derive(clap::Args)]
#[command(next_help_heading = "Board options")]
pub struct BoardOptions {
    /// A file, - for standard input, a built-in name or an apgcode
    #[arg(help_heading = None, value_hint = clap::ValueHint::FilePath)]
    pub pattern: Option<PathBuf>,

    /// N or WxH [default: the file's; 4096 for a soup; else the open board, 2^30]
    #[arg(long)]
    size: Option<Size>,

    /// What lies beyond the border: torus, dead, mirror, klein, cross-surface, sphere or such as torus-x+3 [default: the file's, else torus]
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

    #[command(flatten)]
    pub engine: EngineOptions,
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

    /// Makes the board, for a run of at least `generations`. `job` is an MPI job's engine.
    pub fn open(&self, job: Option<Engine>, generations: u64) -> Result<(Board, Notes)> {
        let setup = self.setup();
        let engine = job.map_or_else(|| self.engine.engine(&setup, generations), Ok)?;
        Ok(setup.build(&engine)?)
    }
}

fn density(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let density = number.parse::<f64>().ok().map(|number| number / whole);
    density
        .filter(|density| (0.0..=1.0).contains(density))
        .ok_or("a density is from 0 to 1, such as 0.35 or 35%")
}
