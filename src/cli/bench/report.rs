//! `gpulife bench --report`: measures one machine on many sizes, edges and rules, and prints one
//! table.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::batch::BatchWorkload;
use super::search::SearchRate;
use super::workloads::Sides;
use super::{BenchOptions, text};
use crate::backend::gpu::{GpuSetup, adapter};
use crate::cli::{console, usage_error};
use crate::diagnostics::measure::{self, CHECKED_GENERATIONS, Rates, Workload};
use crate::platform::clock::{Duration, Instant};
use crate::platform::threads;
use crate::{Board, Edge, Engine, Error, Rect, Size};

/// The side of the patch that is compared with the reference. It spans more than one tile, but is
/// quick for the reference to step.
const PATCH_SIDE: u32 = 350;
/// A slow engine's cells are checked after fewer generations, so that it warms up in about this time.
const MAX_WARM_UP_TIME: Duration = Duration::from_millis(200);

/// A figure for each engine. One that is missing, or has too little memory, has no figure.
#[derive(Serialize)]
struct BothEngines<T> {
    gpu: Option<T>,
    cpu: Option<T>,
}

impl<T> BothEngines<T> {
    fn map<U>(&self, convert: impl Fn(&T) -> U) -> BothEngines<U> {
        BothEngines { gpu: self.gpu.as_ref().map(&convert), cpu: self.cpu.as_ref().map(&convert) }
    }

    fn both(&self) -> Option<(&T, &T)> {
        self.gpu.as_ref().zip(self.cpu.as_ref())
    }

    /// The table's two cells for these figures.
    fn cells(&self, format: impl Fn(&T) -> String) -> [String; 2] {
        [&self.gpu, &self.cpu].map(|figure| figure.as_ref().map_or("-".to_owned(), &format))
    }
}

impl BothEngines<Engine> {
    fn measure<T>(&self, measure: impl Fn(&Engine) -> Result<T>) -> Result<BothEngines<T>> {
        let on = |engine: &Option<Engine>| match engine.as_ref().map(&measure) {
            Some(Err(error)) if matches!(error.downcast_ref(), Some(Error::OutOfMemory { .. })) => {
                Ok(None)
            }
            measured => measured.transpose(),
        };
        Ok(BothEngines { gpu: on(&self.gpu)?, cpu: on(&self.cpu)? })
    }
}

/// One board or one batch, and its rates.
#[derive(Serialize)]
struct ReportRow {
    name: String,
    /// The number of boards in a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<u32>,
    width: u32,
    height: u32,
    edge: String,
    /// `None` if each board has its own.
    rule: Option<String>,
    #[serde(flatten)]
    rates: BothEngines<Rates>,
}

/// Seconds from launch to a result: with gpulife's cache empty, and then with it filled.
#[derive(Serialize)]
struct StartUp {
    first: f64,
    again: f64,
}

struct Report {
    boards: Vec<ReportRow>,
    batches: Vec<ReportRow>,
    search: Option<BothEngines<SearchRate>>,
    start_up: Option<BothEngines<StartUp>>,
}

pub fn run(arguments: &BenchOptions, setup: Option<&GpuSetup>) -> Result<()> {
    let limited = |engine: Engine| match arguments.max_memory {
        Some(limit) => engine.with_memory_limit(limit.as_u64()),
        None => engine,
    };
    let (gpu, cpu) = (
        setup.cloned().map(Engine::on_gpu).map(limited),
        limited(Engine::on_cpu(arguments.simd().level)),
    );
    let spinner = console::spinner("finding the largest board");
    let is_software = setup.is_some_and(|setup| adapter::is_software(&setup.gpu.info));
    let sides =
        Sides::new(gpu.as_ref().unwrap_or(&cpu), is_software, arguments.max_memory.is_some())?;
    let engines = BothEngines { gpu, cpu: Some(cpu) };
    let generations = arguments.generations.map(u64::from);
    let is_wanted = |name: &str| {
        spinner.set_message(format!("measuring {name}"));
        let matches = |text: &String| name.to_lowercase().contains(&text.to_lowercase());
        arguments.only.is_empty() || arguments.only.iter().any(matches)
    };

    let soups = sides.soups()?.into_iter().filter(|(name, _)| is_wanted(name));
    let batches = sides.batches().filter(|batch| is_wanted(&batch.name()));
    let report = Report {
        boards: soups.map(|it| soup_row(it, &engines, generations)).collect::<Result<_>>()?,
        batches: batches.map(|it| batch_row(it, &engines, generations)).collect::<Result<_>>()?,
        search: is_wanted("search").then(|| measure_searches(&engines)).transpose()?,
        start_up: is_wanted("start-up").then(|| measure_start_ups(setup)).transpose()?,
    };
    spinner.finish_and_clear();
    let has_rates = !report.boards.is_empty() || !report.batches.is_empty();
    if !has_rates && report.search.is_none() && report.start_up.is_none() {
        return Err(usage_error(
            "--only matches no row; give part of a name, such as 8192, Bosco, batch, search or start-up",
        ));
    }
    print(arguments, setup, &report)
}

/// Checks and times one soup on both engines.
fn soup_row(
    (name, soup): (String, Workload),
    engines: &BothEngines<Engine>,
    generations: Option<u64>,
) -> Result<ReportRow> {
    let rates = engines.measure(|engine| {
        let mut board = soup.on(engine)?;
        warm_up(&mut board)?;
        let is_right = last_corner_is_right(&board)?;
        ensure!(is_right, "the {} engine has wrong cells on {name}", engine.name());
        Rates::measure(&mut board, generations, u64::MAX)
    })?;
    let (width, height) = (soup.size.width(), soup.size.height());
    let (edge, rule) = (soup.edge.to_string(), Some(soup.rule.to_string()));
    Ok(ReportRow { name, boards: None, width, height, edge, rule, rates })
}

/// Compiles the board's kernels, and runs the generations after which its cells are checked.
fn warm_up(board: &mut Board) -> Result<()> {
    let (rule, started) = (board.rule(), Instant::now());
    let last = match measure::speeds_up_as_soup_settles(rule) {
        true => measure::pass_length(rule),
        false => (CHECKED_GENERATIONS / u64::from(rule.range())).max(1),
    };
    while board.generation() < last && started.elapsed() < MAX_WARM_UP_TIME {
        let generations = measure::pass_length(rule).min(last - board.generation());
        measure::run_to_end(board, generations, u64::MAX)?;
    }
    Ok(())
}

/// Checks the bottom-right corner, since a second copy of the largest board would not fit. A soup's
/// cells depend only on their positions, so the reference can compute that patch alone.
fn last_corner_is_right(board: &Board) -> Result<bool> {
    let (whole, side) = (board.rect(), i64::from(PATCH_SIDE));
    let (right, bottom) = (whole.right(), whole.bottom());
    let patch =
        Rect::from_edges((right - side).max(whole.x), (bottom - side).max(whole.y), right, bottom);
    let mut alone = Board::new(&Engine::reference(), Size::OPEN, Edge::Torus, board.rule())?;
    alone.fill_soup(patch, Workload::DENSITY, Workload::SEED)?;
    alone.step(board.generation())?;
    let unspoilt = patch.grown(-(board.generation() as i64) * i64::from(board.rule().range()));
    Ok(alone.read(unspoilt)? == board.read(unspoilt)?)
}

fn batch_row(
    batch: BatchWorkload,
    engines: &BothEngines<Engine>,
    generations: Option<u64>,
) -> Result<ReportRow> {
    let measured = engines.measure(|engine| batch.measure(engine, generations))?;
    let agree = measured.both().is_none_or(|(gpu, cpu)| gpu.populations == cpu.populations);
    ensure!(agree, "the engines disagree on the {}", batch.name());
    Ok(ReportRow {
        name: batch.name(),
        boards: Some(batch.boards),
        width: BatchWorkload::SIDE,
        height: BatchWorkload::SIDE,
        edge: Edge::Torus.to_string(),
        rule: batch.rule.map(|rule| rule.to_string()),
        rates: measured.map(|it| it.rates),
    })
}

fn measure_searches(engines: &BothEngines<Engine>) -> Result<BothEngines<SearchRate>> {
    let searches = engines.measure(SearchRate::measure)?;
    let agree = searches.both().is_none_or(|(gpu, cpu)| gpu.checked_objects == cpu.checked_objects);
    ensure!(agree, "the engines' searches disagree");
    Ok(searches)
}

fn measure_start_ups(setup: Option<&GpuSetup>) -> Result<BothEngines<StartUp>> {
    let gpu = setup.map(|setup| start_up(&["--adapter", &setup.gpu.info.name])).transpose()?;
    Ok(BothEngines { gpu, cpu: Some(start_up(&["--backend", "cpu"])?) })
}

fn start_up(engine_options: &[&str]) -> Result<StartUp> {
    let cache = tempfile::tempdir()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["run", "glider", "-g", "100"]).args(engine_options);
    command.env("GPULIFE_CACHE_DIR", cache.path()).stdout(Stdio::null());
    let mut launch = || {
        let started = Instant::now();
        ensure!(command.status()?.success(), "{command:?} failed");
        Ok(started.elapsed().as_secs_f64())
    };
    Ok(StartUp { first: launch()?, again: launch()? })
}

fn print(arguments: &BenchOptions, setup: Option<&GpuSetup>, report: &Report) -> Result<()> {
    let info = setup.map(|setup| &setup.gpu.info);
    let driver = info.map(|info| format!("{} {}", info.driver, info.driver_info).trim().to_owned());
    let mut about = vec![
        ("gpulife", format!("{}, on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS)),
        ("processor", text::processor(arguments.simd())),
    ];
    if let (Some(GpuSetup { gpu, shape, .. }), Some(driver)) = (setup, &driver) {
        about.push(("graphics", measure::describe_adapter(&gpu.info)));
        about.push(("driver", driver.clone()));
        about.push(("shader", shape.to_string()));
    }
    let mut paragraphs = vec![console::format_table(&about)];
    paragraphs.extend(report.table_of_rates());
    paragraphs.extend(report.table_of_search_and_start_up());
    if !report.boards.is_empty() {
        paragraphs.push("A patch of every board agrees with the reference.".to_owned());
    }

    let with_a_rule_each = report.batches.iter().rfind(|row| row.rule.is_none());
    let json = json!({
        "processor": text::processor_name(),
        "threads": threads::count(),
        "simd": arguments.simd().name,
        "adapter": info.map(|info| &info.name),
        "driver": driver,
        "software": info.map(adapter::is_software),
        "shape": setup.map(|setup| setup.shape.to_string()),
        "boards": report.boards,
        "batches": report.batches,
        "batch_cell_updates_per_second": with_a_rule_each.map(|row| row.rates.map(|it| it.median)),
        "search": report.search,
        "start_up_seconds": report.start_up,
    });
    arguments.style.print(&json, paragraphs.join("\n\n"))
}

impl Report {
    fn table_of_rates(&self) -> Option<String> {
        let headings = [
            ["", "generations", "generations", "cells", "cells", ""],
            ["", "a second, gpu", "a second, cpu", "a second, gpu", "a second, cpu", "gpu / cpu"],
        ];
        let mut lines = headings.map(|line| line.map(String::from)).to_vec();
        for ReportRow { name, rates, .. } in self.boards.iter().chain(&self.batches) {
            let [gpu_generations, cpu_generations] =
                rates.cells(|it| text::number(it.generations_per_second));
            let [gpu_cells, cpu_cells] = rates.cells(|it| text::number(it.median));
            let ratio = rates.both().map(|(gpu, cpu)| text::number(gpu.median / cpu.median));
            let ratio = ratio.unwrap_or("-".to_owned());
            lines.push([
                name.clone(),
                gpu_generations,
                cpu_generations,
                gpu_cells,
                cpu_cells,
                ratio,
            ]);
        }
        (lines.len() > headings.len()).then(|| text::columns(&lines))
    }

    fn table_of_search_and_start_up(&self) -> Option<String> {
        let mut lines = vec![["", "gpu", "cpu"].map(String::from)];
        let mut add =
            |label: &str, [gpu, cpu]: [String; 2]| lines.push([label.to_owned(), gpu, cpu]);
        if let Some(search) = &self.search {
            add("search, soups a second", search.cells(|it| text::number(it.soups_per_second)));
            let times = search.cells(|it| format!("{:.1} µs", it.host_seconds_per_soup * 1e6));
            add("search, processor time for a soup", times);
        }
        if let Some(start_up) = &self.start_up {
            add("start-up, the first time", start_up.cells(|it| format!("{:.3} s", it.first)));
            add("start-up, again", start_up.cells(|it| format!("{:.3} s", it.again)));
        }
        (lines.len() > 1).then(|| text::columns(&lines))
    }
}
