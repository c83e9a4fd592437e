//! Runs the search of `gpulife search` or `gpulife collide` to its end, or until Ctrl+C.
//!
//! The library's `Search` does the work in rounds. Between rounds, this prints rare finds and saves
//! the checkpoint.

use anyhow::{Context, Result};

use super::devices::Devices;
use super::rare_finds::RareFindPrinter;
use super::report::Performance;
use super::soup_file::SoupIterator;
use crate::Search;
use crate::cli::checkpoint_file::CheckpointFile;
use crate::cli::{console, interrupt};
use crate::platform::clock::{Duration, Instant};
use crate::platform::numbers;

const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(60);

pub struct SearchJob<'a> {
    pub file: CheckpointFile<'a>,
    /// What the progress bar and the messages call the soups.
    pub unit: &'static str,
    /// How many soups to have run in the end, with those of the checkpoint.
    pub total: Option<u64>,
    /// The user's own soups that are still to be run.
    pub own: Option<SoupIterator>,
}

impl SearchJob<'_> {
    /// Runs `search`, saves its checkpoint, and calls `report`. It does the last two after a failure
    /// too, if any soups were run. The CPU alone would take about `cpu_seconds`.
    pub fn run(
        self,
        devices: Devices,
        cpu_seconds: f64,
        search: &mut Search,
        report: &dyn Fn(&mut Search, &Performance) -> Result<()>,
    ) -> Result<()> {
        let Self { mut file, unit, total, own } = self;
        file.check_writable()?;
        devices.run(search.soups.clone(), cpu_seconds, |engine, run| {
            let (resumed_at, started) = (search.soups(), Instant::now());
            interrupt::set_work_to_save(true);
            let mut printer = RareFindPrinter::new(search, unit, total);
            let (left, control) =
                (total.unwrap_or(u64::MAX) - resumed_at, interrupt::signal_control());
            let after_round = &mut |search: &mut Search| {
                printer.print_new_finds(search);
                file.save_if_due(TIME_BETWEEN_CHECKPOINTS, &printer.progress, || {
                    search.checkpoint()
                });
            };
            let outcome = match own {
                Some(own) => {
                    let soups = &mut (0..left).zip(own).map(|(_, soup)| soup);
                    search.run_user_soup_rounds(soups, control, run, after_round)
                }
                None => search.run_rounds(left, control, run, after_round),
            };
            drop(printer);
            if outcome.is_err() && search.soups() == resumed_at {
                return Ok(outcome?);
            }
            search.longest_lived();
            let (soups, seconds) = (search.soups() - resumed_at, started.elapsed().as_secs_f64());
            let performance = Performance::new(search, engine, soups, seconds);
            let saved = file.save(search.checkpoint());
            let stopped = outcome.with_context(|| {
                format!("stopped after {} {unit}", numbers::count(search.soups()))
            });
            console::report_all_failures([stopped, saved, report(search, &performance)])
        })
    }
}
