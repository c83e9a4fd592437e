//! `gpulife census`: runs a board until it has settled, and prints a count of its objects.

use anyhow::Result;
use serde_json::json;

use super::board_options::BoardOptions;
use super::object_table::ObjectListFormat;
use super::{console, interrupt, mpi, usage_error};
use crate::platform::numbers;
use crate::{Census, census};

/// A soup takes at least this long to settle, which decides whether to load a GPU's driver at once.
const TYPICAL_GENERATIONS_TO_SETTLE: u64 = 5000;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gpulife census r-pentomino\n  gpulife census --soup 0.5 --size 16384 --csv\n  gpulife census ash.rle -g 0"
)]
pub struct CensusOptions {
    /// Count after this many generations, if it has not settled by then
    #[arg(short, long, value_name = "N", value_parser = numbers::parse_count, default_value_t = Census::DEFAULT_LIMIT)]
    generations: u64,
    #[command(flatten)]
    output_format: ObjectListFormat,
    #[command(flatten)]
    board: BoardOptions,
}

pub fn run(
    CensusOptions { generations, output_format, board: options }: &CensusOptions,
) -> Result<()> {
    if options.pattern.is_none() && options.soup.is_none() {
        return Err(usage_error("there is nothing to count: give a pattern, or --soup DENSITY"));
    }
    let job = mpi::join_job(&options.engine)?;
    let (mut board, _) =
        options.open_board(job, TYPICAL_GENERATIONS_TO_SETTLE.min(*generations), true)?;
    let progress = console::progress_bar("generations", None);
    let show = |age| progress.set_position(age);
    let census = census::run_and_count(
        &mut board,
        *generations,
        interrupt::signal_control().with_progress(&show),
    )?;
    progress.finish_and_clear();

    let mut json = json!(census);
    json["rule"] = json!(board.requested_rule().to_string());
    let Census { objects, generation, population, is_settled } = census;
    if !is_settled && *generations == Census::DEFAULT_LIMIT {
        let generation = numbers::count(generation);
        log::warn!("it had not settled by generation {generation}; -g says when to count");
    }
    let summary = console::format_table(&[
        ("objects", numbers::count(objects.iter().map(|entry| entry.count).sum::<u64>())),
        ("population", numbers::count(population)),
        ("generation", numbers::count(generation)),
        ("settled", if is_settled { "yes" } else { "not shown to be" }.to_owned()),
    ]);
    output_format.print(&json, "cells", "cells", &summary)
}
