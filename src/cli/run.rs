//! `gpulife run`: advances a board with no window, writes its output files, and prints a report.

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::board_options::BoardOptions;
use super::console::{self, JsonFlag};
use super::outputs::{OutputOptions, Outputs};
use super::{interrupt, mpi, usage_error};
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::platform::numbers;
use crate::run::{self, Runner, ScheduledRepeatDetector};
use crate::universe::hashlife;
use crate::{Board, Cycle, Engine, Error, Size};

const EXAMPLES: &str = "\
Examples:
  gpulife run --soup 0.5 --size 16384 -g 1000
  gpulife run gun.rle -g 30000 -o later.rle --json
  gpulife run r-pentomino -g 1200 --every 10 -o film.gif --stats growth.csv
  gpulife run acorn -g 600 --view -20,-10,40,20 --end-view -160,-90,320,180 -o flight.mp4
  gpulife run classic --until-periodic
  gpulife run --soup 0.5 --to 1000000 --checkpoint night.gpulife
  gpulife run --soup 0.5 --size 1000000 -g 100 --spill /scratch --max-memory 4GiB";

const NO_END: &str =
    "say how far to run, with --generations N, --to GENERATION or --until-periodic";

/// The table has the hash if that takes no longer than this, however short the run was.
const HASH_TIME_ALWAYS_ALLOWED: Duration = Duration::from_millis(30);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct RunOptions {
    /// How many generations to advance, such as 1000, 1e6 or 2^20 [default: 0 for a .png]
    #[arg(short, long, value_name = "N", value_parser = numbers::parse_count, required_unless_present_any = ["to", "until_periodic", "output"])]
    generations: Option<u64>,

    /// Advance to this generation instead, as when resuming from a checkpoint
    #[arg(long, value_name = "GENERATION", value_parser = numbers::parse_count, conflicts_with = "generations")]
    to: Option<u64>,

    /// Stop once the board repeats, and report its period and onset; -g is then the limit
    #[arg(long)]
    until_periodic: bool,

    #[command(flatten)]
    output_format: JsonFlag,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    board: BoardOptions,
}

pub fn run(arguments: &RunOptions) -> Result<()> {
    if arguments.board.pattern.is_none() && arguments.board.soup.is_none() {
        return Err(usage_error("there is nothing to run: give a pattern, or --soup DENSITY"));
    }
    let has_end = arguments.generations.or(arguments.to).is_some() || arguments.until_periodic;
    if !has_end && !arguments.outputs.has_picture() {
        return Err(usage_error(NO_END));
    }
    let command_started = Instant::now();
    let job = mpi::join_job(&arguments.board.engine)?;
    arguments
        .outputs
        .check_before_run(arguments.output_format, arguments.board.pattern.as_deref())?;
    // A soup starts at generation 0, so for one `--to` is a count too.
    let sure_generations =
        arguments.generations.or(arguments.to).filter(|_| !arguments.until_periodic);
    let opened = arguments.board.open_board(
        job,
        sure_generations.unwrap_or(0),
        !arguments.outputs.writes_cells(),
    );
    let (mut board, notes) =
        opened.map_err(|error| suggest_spill_if_out_of_memory(error, arguments))?;
    let style = arguments.outputs.picture_style(&notes, &board)?;
    let target = match has_end {
        true => target_generation(arguments, &board)?,
        false => Some(
            arguments.outputs.default_target(&style, &board).ok_or_else(|| usage_error(NO_END))?,
        ),
    };
    if target != Some(board.generation()) {
        arguments.outputs.warn_of_formats_too_small_for(&board);
    }
    interrupt::set_work_to_save(arguments.outputs.has_any_output());
    let control = interrupt::signal_control();
    let input = arguments.board.pattern.as_deref();
    let mut outputs = Outputs::start(&arguments.outputs, input, &board, notes, style, target)?;
    if target.is_none() && board.size() == Size::OPEN {
        log::warn!(
            "on the unbounded board, what moves or grows never repeats; `identify` names those"
        );
    }

    board.finish()?;
    let started = Instant::now();
    let outcome =
        advance_with_outputs(&mut board, target, arguments.until_periodic, &mut outputs, control);
    if outcome.as_ref().is_err_and(loses_the_board) {
        return console::report_all_failures([outcome.map(drop), outputs.finish_without_board()]);
    } else if let Err(error) = board.finish() {
        let results = [outcome.map(drop), Err(error.into()), outputs.finish_without_board()];
        return console::report_all_failures(results);
    }
    let stepping = started.elapsed().saturating_sub(outputs.time_spent_writing);

    let search = arguments.until_periodic.then(|| outcome.as_ref().ok().copied().flatten());
    let stopped = outcome.with_context(|| format!("stopped at generation {}", board.generation()));
    let mut results =
        vec![stopped.map(drop).map_err(|error| suggest_spill_if_out_of_memory(error, arguments))];
    results.extend(outputs.finish(&board));
    // Hashing the board for the report may take long, so let a signal end the process from here on.
    // The exception is a run with failures, which must still be printed.
    let is_only_interrupted =
        |error: &anyhow::Error| matches!(error.downcast_ref(), Some(Error::Cancelled));
    interrupt::set_work_to_save(
        !results.iter().all(|it| it.as_ref().err().is_none_or(is_only_interrupted)),
    );
    if search.flatten().is_some_and(|cycle| !cycle.confirmed) {
        log::warn!("copies of the board did not fit in memory, so the period rests on the hash");
    }
    if !arguments.outputs.uses_standard_output() {
        results.push(print_report(&board, stepping, command_started.elapsed(), search, arguments));
    } else if let Some(cycle) = search {
        log::warn!("period {}", period_in_words(cycle));
    }
    console::report_all_failures(results)
}

/// After any other error, the board is whole at the generation that it has reached.
fn loses_the_board(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::Gpu(_) | Error::BoardLost { .. }))
}

fn suggest_spill_if_out_of_memory(error: anyhow::Error, arguments: &RunOptions) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::OutOfMemory { .. }) if arguments.board.engine.spill.is_none() => {
            anyhow!("{error:#}. With --spill DIR, a board need only fit on the disk")
        }
        _ => error,
    }
}

fn target_generation(arguments: &RunOptions, board: &Board) -> Result<Option<u64>> {
    match (arguments.generations, arguments.to) {
        (Some(generations), _) => Ok(Some(board.generation_after(generations)?)),
        (_, Some(to)) if to < board.generation() => {
            Err(usage_error(format!("the pattern is already at generation {}", board.generation())))
        }
        (_, to) => Ok(to),
    }
}

fn advance_with_outputs(
    board: &mut Board,
    target: Option<u64>,
    until_periodic: bool,
    outputs: &mut Outputs,
    control: Control,
) -> Result<Option<Cycle>> {
    let first = board.generation();
    let progress = console::progress_bar("generations", target.map(|target| target - first));
    let last = target.unwrap_or(u64::MAX);
    let between_batches = |board: &Board| {
        outputs.write_whatever_is_due(board)?;
        progress.set_position(board.generation() + board.unfinished_generations - first);
        Ok(outputs.generations_until_next_sample(board))
    };
    if until_periodic {
        run::find_cycle(board, last, ScheduledRepeatDetector::new(board)?, control, between_batches)
    } else {
        Runner::new(board, control).ending_at(last).run(last, between_batches).map(|_| None)
    }
}

/// `stepping` is a part of `elapsed`. `search` is what `--until-periodic` found, if it was given.
fn print_report(
    board: &Board,
    stepping: Duration,
    elapsed: Duration,
    search: Option<Option<Cycle>>,
    RunOptions { output_format, board: options, .. }: &RunOptions,
) -> Result<()> {
    let (engine, size) = (board.engine(), board.size());
    let skips_hash = !output_format.json
        && would_hash_take_longer(board, (elapsed / 4).max(HASH_TIME_ALWAYS_ALLOWED))?;
    let summary = if skips_hash { board.overview_without_hash() } else { board.overview() }?;
    let no_hash = if skips_hash {
        "left out to save time; add --json to get it"
    } else {
        "none: there are too many cells"
    };
    let seconds = stepping.as_secs_f64();
    let rate = board.cell_updates() as f64 / seconds.max(1e-9);
    let hash = summary.hash.map(|hash| format!("{hash:016x}"));
    let mut json = json!({
        "hash": hash,
        "width": size.width(),
        "height": size.height(),
        "rule": board.requested_rule().to_string(),
        "edge": board.edge().to_string(),
        "unbounded": size == Size::OPEN,
        "density": options.soup,
        "seed": options.soup.map(|_| options.seed),
        "bounding_box": summary.bounds,
        "backend": engine.name(),
        "adapter": engine.adapter(),
        "workers": engine.worker_count(),
        "seconds": seconds,
        "cell_updates_per_second": rate,
        "memory_bytes": board.memory(),
    });
    let shape = if size == Size::OPEN {
        "unbounded".to_owned()
    } else {
        format!("{size} {}", board.edge())
    };
    let bounds =
        summary.bounds.map(|b| format!("{}x{} from ({}, {})", b.width, b.height, b.x, b.y));
    let memory = bytesize::ByteSize(board.memory());
    let mut rows = vec![
        ("generation", numbers::count(board.generation())),
        ("population", numbers::count(summary.population)),
        ("bounds", bounds.unwrap_or("none".to_owned())),
        ("hash", hash.unwrap_or(no_hash.to_owned())),
        ("board", format!("{shape}, {}, in {memory}", board.requested_rule())),
        ("engine", engine_in_words(engine)),
        ("time", format!("{seconds:.3} s, {} cell updates a second", numbers::rate(rate))),
    ];
    if let Some(cycle) = search {
        json["period"] = json!(cycle.map(|cycle| cycle.period));
        json["onset"] = json!(cycle.map(|cycle| cycle.onset));
        json["confirmed"] = json!(cycle.map(|cycle| cycle.confirmed));
        rows.insert(2, ("period", period_in_words(cycle)));
    }
    let (generation, population) = (board.generation(), summary.population);
    output_format
        .print(&Report { generation, population, rest: json }, console::format_table(&rows))
}

/// The JSON that `run` prints. A `Value` cannot hold a population of over 64 bits.
#[derive(serde::Serialize)]
struct Report {
    generation: u64,
    population: u128,
    #[serde(flatten)]
    rest: serde_json::Value,
}

/// Hashing tiles is quicker than filling them was. But the hash of a tree visits each cell, once for
/// each of its planes, and that can take far longer than HashLife took to grow the pattern.
fn would_hash_take_longer(board: &Board, allowed: Duration) -> Result<bool> {
    const SECONDS_PER_CELL: f64 = 0.4e-9;
    let cells = if board.engine().table_entry.has_tiles { 0 } else { board.stored_population()? };
    let seconds = cells as f64 * board.rule().planes() as f64 * SECONDS_PER_CELL;
    let is_refused = hashlife::is_too_large_to_hash(cells, board.tile_count(), board.rule());
    // A hash that is refused takes no time.
    Ok(seconds > allowed.as_secs_f64() && !is_refused)
}

fn engine_in_words(engine: &Engine) -> String {
    let first =
        engine.adapter().map_or(engine.name().to_owned(), |adapter| format!("gpu, {adapter}"));
    if engine.worker_count() > 1 {
        format!("{first}, split {} ways", engine.worker_count())
    } else {
        first
    }
}

fn period_in_words(cycle: Option<Cycle>) -> String {
    cycle.map_or("not found before the run ended".to_owned(), |Cycle { period, onset, .. }| {
        format!("{}, from generation {}", numbers::count(period), numbers::count(onset))
    })
}
