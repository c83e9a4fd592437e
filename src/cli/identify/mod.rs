//! `gpulife identify`: says what a pattern is. One pattern gets a full description, and several get
//! a row each.

mod rows;

use std::path::PathBuf;

use anyhow::Result;

use super::board_options::BoardOptions;
use super::{console, interrupt, mpi, usage_error};
use crate::Identity;
use crate::pattern::listing;
use crate::platform::clock::Duration;
use crate::platform::{escape, notices, numbers};
use rows::{Row, RowFormat};

/// The table's column of file names is padded to at most this many characters.
const MAX_FILE_COLUMN_WIDTH: usize = 48;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gpulife identify loafer\n  gpulife identify mystery.rle -g 100000 --json\n  gpulife identify patterns/ --time-limit 2 --csv"
)]
pub struct IdentifyOptions {
    /// How many generations to look for an answer
    #[arg(short, long, value_name = "N", value_parser = numbers::parse_count, default_value_t = Identity::DEFAULT_LIMIT)]
    generations: u64,
    /// Give up on a pattern after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with = "mpi")]
    time_limit: Option<Duration>,
    /// Print a line of JSON for each pattern
    #[arg(long)]
    json: bool,
    /// Print a row of CSV for each pattern
    #[arg(long, conflicts_with_all = ["json", "mpi"])]
    csv: bool,
    #[command(flatten)]
    board: BoardOptions,
    /// More patterns. A folder stands for the pattern files in it and below it
    #[arg(help_heading = None, value_hint = clap::ValueHint::AnyPath, conflicts_with = "mpi")]
    more: Vec<PathBuf>,
}

pub fn run(arguments: &IdentifyOptions) -> Result<()> {
    let patterns = Vec::from_iter(arguments.board.pattern.iter().chain(&arguments.more).cloned());
    let is_plain = !arguments.csv && arguments.time_limit.is_none();
    match &patterns[..] {
        [] if arguments.board.soup.is_none() || !is_plain => {
            Err(usage_error("there is nothing to identify: give a pattern"))
        }
        [] => identify_one(arguments),
        [one] if is_plain && !one.is_dir() => identify_one(arguments),
        _ => identify_each(arguments, &patterns),
    }
}

fn identify_one(arguments: &IdentifyOptions) -> Result<()> {
    let job = mpi::join_job(&arguments.board.engine)?;
    let (opened, notices) = notices::collect(|| arguments.board.open_board(job, 0, true));
    notices.iter().for_each(notices::log_or_collect);
    let (board, notes) = opened?;
    let spinner = console::spinner("looking for a repeat");
    let identity = board.identify(arguments.generations, interrupt::stop_flag())?;
    spinner.finish_and_clear();
    if arguments.json {
        let file = arguments.board.pattern.clone().unwrap_or_default();
        let row = Row::new(&file.to_string_lossy(), &notes, notices, Ok(identity));
        return console::print(serde_json::json!(row));
    }
    console::print(format!("{identity}\n\n{}", console::format_table(&identity.labelled_values())))
}

fn identify_each(arguments: &IdentifyOptions, patterns: &[PathBuf]) -> Result<()> {
    let IdentifyOptions { generations, time_limit, board, .. } = arguments;
    let files = listing::with_folders_expanded(patterns);
    let widths = files.iter().map(|file| escape::line(file.display()).chars().count());
    let width = widths.max().unwrap_or(0);
    let style = match (arguments.json, arguments.csv) {
        (true, _) => RowFormat::Json,
        (_, true) => RowFormat::Csv,
        _ => RowFormat::Table { file_width: width.min(MAX_FILE_COLUMN_WIDTH) },
    };
    let (setup, mut failures) = (board.setup()?, 0);
    let engine = board.engine.request()?.open()?;
    style.print_heading()?;
    setup.identify_each(
        &engine,
        &files,
        *generations,
        *time_limit,
        interrupt::stop_flag(),
        |found| {
            failures += u64::from(found.identity.is_err());
            style.print(found)
        },
    )?;
    let [failed, all] = [failures, files.len() as u64].map(numbers::count);
    anyhow::ensure!(failures == 0, "{failed} of {all} patterns have no answer; their rows say why");
    Ok(())
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or("a time is a number of seconds above 0, such as 2 or 0.5")
}
