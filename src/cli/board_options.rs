//! The options that say which board to make, and on which engine.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::engine_options::EngineOptions;
use super::usage_error;
use crate::board::setup::{Setup, Soup};
use crate::pattern::RuleFinder;
use crate::platform::control::Control;
use crate::platform::numbers;
use crate::{Board, Edge, Engine, Notes, Overrides, Size};

#[derive(clap::Args)]
#[command(next_help_heading = "Board options")]
pub struct BoardOptions {
    /// A file, - for standard input, a name, an apgcode, RLE, or a search's soup:SEED
    #[arg(help_heading = None, value_hint = clap::ValueHint::FilePath)]
    pub pattern: Option<PathBuf>,

    /// N or WxH [default: the file's; 4096 for a soup; else the unbounded board]
    #[arg(long)]
    size: Option<Size>,

    /// What lies beyond the border: torus, dead, mirror, klein, cross-surface, sphere or such as torus-x+3 [default: the file's, else torus]
    #[arg(long)]
    edge: Option<Edge>,

    /// Such as B36/S23, HighLife, 345/2/4, Bosco, WireWorld or a .rule file [default: the file's, else B3/S23]
    #[arg(long)]
    rule: Option<String>,

    /// Where to look for .rule files, after the pattern's own folder and before GPULIFE_RULES
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath, value_parser = existing_folder())]
    rules: Vec<PathBuf>,

    /// Fill the board at random, with a density from 0 to 1
    #[arg(long, value_name = "DENSITY", value_parser = parse_density)]
    pub soup: Option<f64>,

    /// Which soup
    #[arg(long, value_name = "N", value_parser = numbers::parse_count, default_value_t = 0)]
    pub seed: u64,

    #[command(flatten)]
    pub engine: EngineOptions,
}

/// Parses the path of a folder, which must exist.
pub fn existing_folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new()
        .try_map(|path| if path.is_dir() { Ok(path) } else { Err("there is no such folder") })
}

impl BoardOptions {
    pub fn setup(&self) -> Result<Setup> {
        let setup = Setup {
            pattern: self.pattern.clone(),
            soup: self.soup.map(|density| Soup { density, seed: self.seed }),
            overrides: Overrides { size: self.size, edge: self.edge, rule: None },
            rule_finder: RuleFinder { folders: self.rules.clone(), ..RuleFinder::default() },
            ..Setup::default()
        };
        let Some(rule) = &self.rule else { return Ok(setup) };
        let invalid = |error| usage_error(format!("invalid value for '--rule': {error}"));
        setup.with_rule(rule).map_err(invalid)
    }

    /// Makes the board, for a run of this many `generations`. Under MPI, `job` is the engine of the
    /// whole job. `needs_no_marks` says that nothing will show or save the marks of a History or
    /// Super rule.
    pub fn open_board(
        &self,
        job: Option<Engine>,
        generations: u64,
        needs_no_marks: bool,
    ) -> Result<(Board, Notes)> {
        let setup =
            Setup { needs_no_marks, planned_generations: Some(generations), ..self.setup()? };
        let engine = match job {
            Some(engine) => engine,
            None => self.engine.request()?.open()?,
        };
        Ok(setup.build_with_control(&engine, Control::NONE)?)
    }
}

/// Parses a density such as `0.35` or `35%`.
pub fn parse_density(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let density = number.parse::<f64>().ok().map(|number| number / whole);
    density
        .filter(|density| (0.0..=1.0).contains(density))
        .ok_or("a density is from 0 to 1, such as 0.35 or 35%")
}

/// Reads a count that must not be 0.
pub fn parse_positive_count(text: &str) -> Result<NonZeroU64, &'static str> {
    NonZeroU64::new(numbers::parse_count(text)?).ok_or("it must be at least 1")
}
