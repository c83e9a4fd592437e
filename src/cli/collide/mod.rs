//! `gpulife collide`: collides gliders, and prints what the collisions leave.

mod report;

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::checkpoint_file::CheckpointFile;
use super::search::{DeviceOptions, SearchJob, parse_rule_without_board};
use super::{console, interrupt, sheet_file, usage_error};
use crate::cli::board_options::parse_positive_count;
use crate::pattern::{ReadOptions, Source, named};
use crate::platform::file_names::has_extension;
use crate::platform::numbers;
use crate::search::checkpoint::SearchCheckpoint;
use crate::search::collisions::CollisionResults;
use crate::{Collider, CollisionSettings, Rule, Search, Symmetry};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("how_many").required(true),
    after_help = "Examples:\n  gpulife collide --gliders 2 --all\n  gpulife collide --gliders 3 --count 1M --find pentadecathlon -o found.rle\n  gpulife collide block --gliders 1 --all -o sheet.png\n  gpulife collide targets.rle --gliders 2 --count 1e9 --checkpoint night.json"
)]
pub struct CollideOptions {
    /// What the gliders hit: a name, an apgcode, RLE, or a file of one or more patterns [default: each other]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    target: Option<PathBuf>,
    /// How many gliders each collision has
    #[arg(long, value_name = "N")]
    gliders: u32,
    /// Run this many random collisions, counting those of a checkpoint
    #[arg(long, value_name = "K", value_parser = parse_positive_count, group = "how_many")]
    count: Option<NonZeroU64>,
    /// Run each distinct collision once: of two gliders, or of one glider with each target
    #[arg(long, group = "how_many", conflicts_with_all = ["seed", "within"])]
    all: bool,
    /// Selects the random collisions
    #[arg(long, value_name = "S", value_parser = numbers::parse_count, default_value_t = 0)]
    seed: u64,
    /// Every glider arrives within this many generations
    #[arg(long, value_name = "G", value_parser = numbers::parse_count, default_value_t = CollisionSettings::DEFAULT_WITHIN)]
    within: u64,
    /// Keep the collisions that leave this object: a name, an apgcode, RLE or a file
    #[arg(long, value_name = "OBJECT", value_hint = clap::ValueHint::FilePath)]
    find: Option<PathBuf>,
    /// Write the collisions that were found, or else one for each outcome: .rle, or .png for a contact sheet
    #[arg(short, long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// An isotropic two-state rule that has Life's glider [default: the first target's, else B3/S23]
    #[arg(long, value_parser = parse_rule_without_board)]
    rule: Option<Rule>,
    /// Keep the results in this file, and carry on from it if it exists
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    style: report::Style,
    #[command(flatten)]
    devices: DeviceOptions,
}

pub fn run(options: &CollideOptions) -> Result<()> {
    let devices = options.devices.open()?;
    options.check_output()?;
    let file = CheckpointFile::new(options.checkpoint.as_deref(), "collider");
    let mut collider = options.resumed_or_new_collider(&file)?;
    let total = collider.total().or(options.count.map(u64::from)).unwrap_or_default();
    if let Some(path) = options.checkpoint.as_ref().filter(|_| collider.collisions() > total) {
        bail!("{} has {} collisions already; ask for more", path.display(), collider.collisions());
    }
    let job = SearchJob { file, unit: "collisions", total: Some(total), own: None };
    let cpu_seconds = collider.search.cpu_seconds(total);
    job.run(devices, cpu_seconds, &mut collider.search, &|search, performance| {
        let results = CollisionResults::of(search);
        let saved = options.output.as_ref().map_or(Ok(()), |path| report::save(path, &results));
        console::report_all_failures([saved, report::print(&results, performance, options.style)])
    })
}

impl CollideOptions {
    fn check_output(&self) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        if !["rle", "png"].iter().any(|it| has_extension(path, it)) {
            return Err(usage_error("the name of --output must end in .rle or .png"));
        }
        sheet_file::check_writable(path, &[&self.checkpoint, &self.target, &self.find])
    }

    fn settings(&self) -> Result<CollisionSettings> {
        let mut settings = CollisionSettings::new(self.gliders, self.rule.unwrap_or_default());
        (settings.all, settings.seed, settings.within) = (self.all, self.seed, self.within);
        if let Some(name) = &self.target {
            let targets = CollisionSettings::read_targets(name, self.rule, interrupt::stop_flag());
            for target in targets.with_context(|| name.display().to_string())? {
                settings.rule = target.rule();
                settings.add_target(target.cells())?;
            }
        }
        settings.check().map_err(usage_error)?;
        if let Some(name) = &self.find {
            let context = || format!("--find {}", name.display());
            let options = ReadOptions { rule: Some(settings.rule), ..ReadOptions::default() };
            let source = named::open(name, options, interrupt::signal_control());
            let pattern = source.and_then(Source::into_pattern).with_context(context)?;
            let wanted = settings.find(pattern.cells()).with_context(context)?;
            if wanted.objects().map(|(_, count)| count).sum::<u64>() > 1 {
                log::warn!("looking for {}, in any arrangement", wanted.describe(settings.rule));
            }
        }
        Ok(settings)
    }

    fn resumed_or_new_collider(&self, file: &CheckpointFile) -> Result<Collider> {
        let settings = self.settings()?;
        let resumed = file.load(|mut stored: SearchCheckpoint| {
            let earlier = stored.collisions.take().context("it is damaged")?;
            if let Some(difference) = earlier.difference_from(&settings) {
                bail!("it is of other collisions, with {difference}; name another file to start afresh");
            }
            Ok(Search::from_checkpoint(stored)?)
        })?;
        let search =
            resumed.map_or_else(|| Search::new("", Symmetry::default(), settings.rule, 0), Ok)?;
        let _spinner = console::spinner("aiming the gliders");
        Ok(Collider::continuing(search, settings, interrupt::signal_control())?)
    }
}
