//! `gpulife survey`: runs the same soups under each of many rules, and prints a row for each rule
//! that says how the soups ended.
//!
//! The soups of many rules are stepped together as one `Batch`. Rows are printed and checkpointed
//! as each batch ends.

mod checkpoint;
mod experiment;
mod rules;

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;

use super::checkpoint_file::CheckpointFile;
use super::object_table::json_fields_of;
use super::{board_options, console, interrupt, sheet_file, usage_error};
use crate::cli::board_options::parse_positive_count;
use crate::cli::contact_sheet::SheetTile;
use crate::platform::clock::Duration;
use crate::platform::numbers;
use crate::{Edge, Engine, Packing, Rule, Size, Updating};
use checkpoint::SurveyCheckpoint;
use experiment::{Experiment, RuleTotals};
use rules::SurveyRule;

const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(30);
const MAX_RULES_ON_CONTACT_SHEET: usize = 1024;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("which").required(true).multiple(true),
    after_help = "Examples:\n  gpulife survey --rule Life HighLife Seeds B3678/S34678 -o sheet.png\n  gpulife survey --all-life-like --soups 1 --csv --checkpoint all.json > all.csv"
)]
pub struct SurveyOptions {
    /// Two-state rules of range 1
    #[arg(long, value_name = "R", value_parser = rules::parse, num_args = 1.., group = "which")]
    rule: Vec<Rule>,
    /// A file with a rule on each line
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath, group = "which")]
    rule_list: Option<PathBuf>,
    /// All 262,144 B/S rules
    #[arg(long, group = "which")]
    all_life_like: bool,
    /// How many soups for each rule
    #[arg(long, value_name = "N", value_parser = parse_positive_count, default_value = "16")]
    soups: NonZeroU64,
    /// Each board's size: N or WxH
    #[arg(long, default_value = "64")]
    size: Size,
    /// What lies beyond the border: torus or dead
    #[arg(long, default_value_t)]
    edge: Edge,
    /// How much of each soup is alive
    #[arg(long, value_parser = board_options::parse_density, default_value_t = 0.5)]
    density: f64,
    /// The first soup's seed
    #[arg(long, value_name = "N", value_parser = numbers::parse_count, default_value_t = 0)]
    seed: u64,
    /// How long each soup runs
    #[arg(short, long, value_name = "N", value_parser = parse_positive_count, default_value = "1024")]
    generations: NonZeroU64,
    /// Draw the end of each rule's first soup, on a contact sheet
    #[arg(short, long, value_name = "FILE.png", value_hint = clap::ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Keep the rows in this file, and carry on from it if it exists
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,
    /// Print a line of JSON for each rule
    #[arg(long)]
    json: bool,
    /// Print a row of CSV for each rule
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Where to run the soups
    #[arg(long, value_parser = ["auto", "gpu", "cpu"], default_value = "auto", help_heading = "Engine options")]
    backend: String,
    /// A graphics adapter's index, or part of its name
    #[arg(long, value_name = "NAME", help_heading = "Engine options")]
    adapter: Option<String>,
}

/// One rule's result, with the keys of the JSON and the columns of the CSV.
#[derive(Default, Serialize)]
struct Row {
    rule: String,
    number: Option<u32>,
    soups: u32,
    died: u32,
    settled: u32,
    active: u32,
    density: f64,
    activity: f64,
}

pub fn run(options: &SurveyOptions) -> Result<()> {
    let (rules, experiment) = (options.rules()?, options.experiment()?);
    options.check_output(rules.len())?;
    let mut file = CheckpointFile::new(options.checkpoint.as_deref(), "survey");
    file.check_writable()?;
    let mut done = SurveyCheckpoint::new(experiment, &rules);
    file.load(|stored| done.resume_from(stored, rules.len()))?;
    let engine = Engine::from_name(&options.backend, options.adapter.as_deref())?;
    interrupt::set_work_to_save(options.checkpoint.is_some());
    let outcome = options.run_remaining_rules(&engine, experiment, &rules, &mut done, &mut file);
    console::report_all_failures([outcome, file.save(&done)])?;
    let draw = |path| sheet_file::save(path, &contact_sheet_tiles(&engine, experiment, &rules)?);
    options.output.as_deref().map_or(Ok(()), draw)
}

impl SurveyOptions {
    fn rules(&self) -> Result<Vec<SurveyRule>> {
        let named = self.rule.iter().copied().map(SurveyRule::of);
        let mut rules: Vec<_> = named.collect::<Result<_>>().map_err(usage_error)?;
        if let Some(path) = &self.rule_list {
            rules.extend(rules::read_list(path).with_context(|| path.display().to_string())?);
        }
        if self.all_life_like {
            rules.extend((0..Rule::BS_RULE_COUNT).map(SurveyRule::Numbered));
        }
        Ok(rules)
    }

    fn experiment(&self) -> Result<Experiment> {
        let Self { size, edge, density, seed, .. } = *self;
        let soups = self.soups.get().try_into().ok().filter(|&soups| soups <= 1 << 24);
        let soups = soups.ok_or_else(|| usage_error("--soups is at most 2^24"))?;
        if !matches!(edge, Edge::Torus | Edge::Dead) {
            return Err(usage_error("--edge is torus or dead"));
        }
        Ok(Experiment { soups, size, edge, density, seed, generations: self.generations.get() })
    }

    /// Refuses a bad `--output` now, so that a long survey does not fail at its end.
    fn check_output(&self, rules: usize) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        sheet_file::check_name(path)?;
        if rules > MAX_RULES_ON_CONTACT_SHEET {
            return Err(usage_error(format!(
                "a contact sheet has at most {MAX_RULES_ON_CONTACT_SHEET} rules, and there are {rules}"
            )));
        }
        sheet_file::check_writable(path, &[&self.checkpoint, &self.rule_list])
    }

    /// Prints the rows that are `done`, and then runs and prints the remaining rules.
    fn run_remaining_rules(
        &self,
        engine: &Engine,
        experiment: Experiment,
        rules: &[SurveyRule],
        done: &mut SurveyCheckpoint,
        file: &mut CheckpointFile,
    ) -> Result<()> {
        let progress = console::progress_bar("rules", Some(rules.len() as u64));
        let print = |rules: &[SurveyRule], rows: &[RuleTotals]| {
            progress.inc(rows.len() as u64);
            progress.suspend(|| {
                rules
                    .iter()
                    .zip(rows)
                    .try_for_each(|(&rule, &totals)| self.print_row(experiment, rule, totals))
            })
        };
        match (self.json, self.csv) {
            (true, _) => {}
            (_, true) => console::print_csv(json_fields_of(Row::default()).keys())?,
            _ => console::print(format!(
                "{:22}{:>9}{:>9}{:>9}{:>9}{:>10}",
                "rule", "died", "settled", "active", "density", "activity"
            ))?,
        }
        print(rules, &done.rows)?;
        progress.reset_eta();
        for some_rules in
            rules::split_into_batches(&rules[done.rows.len()..], experiment.rules_per_batch())
        {
            let rows = experiment.run(engine, some_rules, interrupt::stop_flag())?;
            done.rows.extend(&rows);
            print(some_rules, &rows)?;
            file.save_if_due(TIME_BETWEEN_CHECKPOINTS, &progress, || &*done);
        }
        Ok(())
    }

    fn print_row(
        &self,
        experiment: Experiment,
        rule: SurveyRule,
        totals: RuleTotals,
    ) -> Result<()> {
        let RuleTotals { died, settled, live_cells, changed_cells } = totals;
        let (number, rule, soups) = (rule.number(), rule.name(), experiment.soups);
        let active = soups - died - settled;
        let [density, activity] =
            [live_cells, changed_cells].map(|it| it as f64 / experiment.cells_per_rule() as f64);
        let row =
            Row { rule: rule.clone(), number, soups, died, settled, active, density, activity };
        match (self.json, self.csv) {
            (true, _) => console::print(serde_json::to_string(&row)?),
            (_, true) => console::print_csv(json_fields_of(row).values().map(console::csv_field)),
            _ => console::print(format!(
                "{rule:22}{died:>9}{settled:>9}{active:>9}{density:>9.4}{activity:>10.4}"
            )),
        }
    }
}

/// A picture of the end of each rule's first soup. Those soups are run again, since a checkpoint does
/// not keep their cells.
fn contact_sheet_tiles(
    engine: &Engine,
    experiment: Experiment,
    rules: &[SurveyRule],
) -> Result<Vec<SheetTile>> {
    let (first_soups, mut tiles) = (Experiment { soups: 1, ..experiment }, Vec::new());
    for some_rules in rules::split_into_batches(rules, first_soups.rules_per_batch()) {
        let mut batch = first_soups.new_batch(engine, some_rules)?;
        batch.step(experiment.generations, Updating::default(), interrupt::stop_flag())?;
        let cells = batch.cells(Packing::Bytes)?;
        let boards = cells.chunks(cells.len() / some_rules.len()).zip(some_rules);
        tiles.extend(
            boards.map(|(cells, rule)| SheetTile::of_board(experiment.size, cells, rule.name())),
        );
    }
    Ok(tiles)
}
