//! `gpulife bench --report`: measures one machine on many sizes, edges and rules, and prints one
//! table.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::BenchOptions;
use super::batch::BatchRate;
use super::search::SearchRate;
use crate::backend::gpu::{GpuSetup, adapter};
use crate::cli::console;
use crate::diagnostics::measure::{CHECKED_GENERATIONS, REPEATS, Rates, Workload};
use crate::platform::clock::Instant;
use crate::platform::{files, machine, numbers, threads};
use crate::{Board, Edge, Engine, Error, Rect, Rule, Size};

const SIDES: [u32; 4] = [1024, 4096, 16_384, 65_536];
/// Edges and rules are measured at this size, which fills any GPU.
const USUAL_SIDE: u32 = 16_384;
/// HighLife and tlife, which are a B/S rule and a Hensel rule, and a less known rule of each kind.
const RULES: [&str; 4] = ["B36/S23", "B3/S2-i34q", "B37/S238", "B2n3/S23-q"];
/// Each of these has a kernel of its own.
const OTHER_FAMILIES: [&str; 5] =
    ["Brian's Brain", "WireWorld", "LifeHistory", "LifeSuper", "Bosco's Rule"];
/// The side of the patch that is compared with the reference. It spans more than one tile, but is
/// quick for the reference to step.
const PATCH_SIDE: u32 = 350;

/// The GPU's figure, if there is one, and the CPU's.
type BothEngines<T> = [Option<T>; 2];

struct ReportRow {
    soup: Workload,
    rates: BothEngines<Rates>,
}

pub fn run(arguments: &BenchOptions, setup: Option<&GpuSetup>) -> Result<()> {
    let limited = |engine: Engine| match arguments.max_memory {
        Some(limit) => engine.with_memory_limit(limit.as_u64()),
        None => engine,
    };
    let engines =
        [setup.cloned().map(Engine::on_gpu), Some(Engine::on_cpu(arguments.simd().level))]
            .map(|it| it.map(limited));
    let spinner = console::spinner("finding the largest board");
    let largest = largest_side(engines.iter().flatten().next().expect("there is a CPU"))?;

    let mut rows = Vec::new();
    for soup in soups(largest)? {
        spinner.set_message(format!("measuring {}", name(soup)));
        let mut rates = [None, None];
        for (engine, rate) in engines.iter().zip(&mut rates) {
            *rate = engine.as_ref().map(|it| measure(soup, it, arguments)).transpose()?.flatten();
        }
        rows.push(ReportRow { soup, rates });
    }
    spinner.set_message("measuring the soup search");
    let searches = measure_searches(&engines)?;
    spinner.set_message("measuring a batch");
    let batches = measure_batches(&engines)?;
    spinner.set_message("measuring the start-up");
    let on_gpu = setup.map(|setup| start_up(&["--adapter", &setup.gpu.info.name])).transpose()?;
    let start_ups = [on_gpu, Some(start_up(&["--backend", "cpu"])?)];
    spinner.finish_and_clear();
    print(arguments, setup, &rows, &searches, batches, start_ups)
}

fn square(side: u32) -> crate::Result<Workload> {
    Ok(Workload { size: Size::new(side, side)?, edge: Edge::Torus, rule: Rule::default() })
}

/// A card does not say how much memory it has, so ever smaller boards are tried until one runs.
fn largest_side(engine: &Engine) -> Result<u32> {
    let mut side = Size::MAX_SIDE;
    loop {
        match square(side)?.on(engine).and_then(|mut board| board.step(1)) {
            Err(Error::OutOfMemory { .. }) if side > 16 => side = (side - side / 32 - 1) / 8 * 8,
            outcome => return Ok(outcome.map(|()| side)?),
        }
    }
}

fn soups(largest: u32) -> Result<Vec<Workload>> {
    let sides = SIDES.into_iter().filter(|&side| side < largest).chain([largest]);
    let mut soups = sides.map(square).collect::<crate::Result<Vec<_>>>()?;
    let side = USUAL_SIDE.min(largest);
    let usual = square(side)?;
    soups.push(Workload { size: Size::new(side - 1, side - 3)?, ..usual });
    soups.extend([Edge::Dead, Edge::Mirror].map(|edge| Workload { edge, ..usual }));
    for name in RULES.into_iter().chain(OTHER_FAMILIES) {
        let rule: Rule = name.parse()?;
        soups.push(Workload { rule, ..square(side.min(largest / rule.planes() as u32))? });
    }
    Ok(soups)
}

/// Checks and times one soup on one engine. Gives `None` if the soup does not fit the engine's
/// memory.
fn measure(soup: Workload, engine: &Engine, arguments: &BenchOptions) -> Result<Option<Rates>> {
    let mut board = match soup.on(engine) {
        Err(Error::OutOfMemory { .. }) => return Ok(None),
        made => made?,
    };
    // This is also the warm-up.
    board.step(CHECKED_GENERATIONS / u64::from(soup.rule.range()))?;
    let is_right = last_corner_is_right(&board)?;
    ensure!(is_right, "the {} engine has wrong cells on {}", engine.name(), name(soup));
    Ok(Some(Rates::measure(&mut board, arguments.generations.map(u64::from), u64::MAX)?))
}

/// Checks the bottom-right corner, since a second copy of the largest board would not fit. A soup's
/// cells depend only on their positions, so the reference can compute that patch alone.
fn last_corner_is_right(board: &Board) -> Result<bool> {
    let (whole, side) = (board.size().rect(), i64::from(PATCH_SIDE));
    let (right, bottom) = (whole.right(), whole.bottom());
    let patch =
        Rect::from_edges((right - side).max(whole.x), (bottom - side).max(whole.y), right, bottom);
    let mut alone = Board::new(&Engine::reference(), Size::OPEN, Edge::Torus, board.rule())?;
    alone.fill_soup(patch, Workload::DENSITY, Workload::SEED)?;
    alone.step(board.generation())?;
    let unspoilt = patch.grown(-(board.generation() as i64) * i64::from(board.rule().range()));
    Ok(alone.read(unspoilt)? == board.read(unspoilt)?)
}

fn measure_searches(engines: &BothEngines<Engine>) -> Result<BothEngines<SearchRate>> {
    let [gpu, cpu] = engines.each_ref().map(|it| it.as_ref().map(SearchRate::measure).transpose());
    let searches = [gpu?, cpu?];
    if let [Some(gpu), Some(cpu)] = &searches {
        ensure!(gpu.checked_objects == cpu.checked_objects, "the engines' searches disagree");
    }
    Ok(searches)
}

/// An engine whose memory limit is too small for the batch has no rate.
fn measure_batches(engines: &BothEngines<Engine>) -> Result<BothEngines<f64>> {
    let [gpu, cpu] =
        engines.each_ref().map(|engine| match engine.as_ref().map(BatchRate::measure) {
            Some(Err(error)) if matches!(error.downcast_ref(), Some(Error::OutOfMemory { .. })) => {
                Ok(None)
            }
            measured => measured.transpose(),
        });
    let batches = [gpu?, cpu?];
    if let [Some(gpu), Some(cpu)] = &batches {
        ensure!(
            gpu.checked_populations == cpu.checked_populations,
            "the engines' batches disagree"
        );
    }
    Ok(batches.map(|it| Some(it?.cell_updates_per_second)))
}

/// Seconds from launch to a result: with gpulife's cache empty, and then with it filled.
fn start_up(engine_options: &[&str]) -> Result<[f64; 2]> {
    let cache = files::tempdir()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["run", "glider", "-g", "100"]).args(engine_options);
    command.env("GPULIFE_CACHE_DIR", cache.path()).stdout(Stdio::null());
    let mut launch = || {
        let started = Instant::now();
        ensure!(command.status()?.success(), "{command:?} failed");
        Ok(started.elapsed().as_secs_f64())
    };
    Ok([launch()?, launch()?])
}

fn name(Workload { size, edge, rule }: Workload) -> String {
    format!("{size} {edge}, {rule}")
}

fn print(
    arguments: &BenchOptions,
    setup: Option<&GpuSetup>,
    rows: &[ReportRow],
    searches: &BothEngines<SearchRate>,
    batches: BothEngines<f64>,
    start_ups: BothEngines<[f64; 2]>,
) -> Result<()> {
    let info = setup.map(|setup| &setup.gpu.info);
    let driver = info.map(|info| format!("{} {}", info.driver, info.driver_info).trim().to_owned());
    let processor = machine::cores().pop().unwrap_or_else(|| std::env::consts::ARCH.to_owned());
    let threads = threads::count();
    let mut about = vec![
        ("gpulife", format!("{}, on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS)),
        ("processor", format!("{processor}, {threads} threads, {}", arguments.simd().name)),
    ];
    if let (Some(GpuSetup { gpu, shape, .. }), Some(driver)) = (setup, &driver) {
        let caveat = if adapter::is_software(&gpu.info) { adapter::SOFTWARE_CAVEAT } else { "" };
        let adapter = format!("{}, {}, {driver}{caveat}", gpu.info.name, gpu.info.backend);
        about.push(("adapter", adapter));
        about.push(("kernel", shape.to_string()));
    }

    let columns = |cells: BothEngines<String>| {
        cells.map(|cell| format!("{:>9}", cell.as_deref().unwrap_or("-"))).concat()
    };
    let heading = format!("cell updates a second, median of {REPEATS}");
    let mut lines = vec![(heading, columns(["gpu", "cpu"].map(|it| Some(it.to_owned()))))];
    lines.extend(rows.iter().map(|ReportRow { soup, rates }| {
        (name(*soup), columns(rates.each_ref().map(|it| Some(numbers::rate(it.as_ref()?.median)))))
    }));
    lines.push((
        "batch of 64x64, a rule each".to_owned(),
        columns(batches.map(|it| it.map(numbers::rate))),
    ));
    let searches = searches.each_ref().map(Option::as_ref);
    let rates = searches.map(|it| Some(numbers::rate(it?.soups_per_second)));
    lines.push(("search, soups a second".to_owned(), columns(rates)));
    let times = searches.map(|it| Some(format!("{:.1} µs", it?.host_seconds_per_soup * 1e6)));
    lines.push(("search, host's time for a soup".to_owned(), columns(times)));
    for (launch, label) in ["start-up, the first time", "start-up, again"].into_iter().enumerate() {
        let seconds = start_ups.map(|times| Some(format!("{:.3} s", times?[launch])));
        lines.push((label.to_owned(), columns(seconds)));
    }
    let lines: Vec<_> = lines.iter().map(|(label, cells)| (&label[..], cells.clone())).collect();

    let of_row = |ReportRow { soup, rates: [gpu, cpu] }: &ReportRow| {
        json!({
            "width": soup.size.width(),
            "height": soup.size.height(),
            "edge": soup.edge.to_string(),
            "rule": soup.rule.to_string(),
            "gpu": gpu,
            "cpu": cpu,
        })
    };
    let [gpu, cpu] =
        start_ups.map(|it| it.map(|[first, again]| json!({"first": first, "again": again})));
    let json = json!({
        "processor": processor,
        "threads": threads,
        "simd": arguments.simd().name,
        "adapter": info.map(|info| &info.name),
        "driver": driver,
        "software": info.map(adapter::is_software),
        "shape": setup.map(|setup| setup.shape.to_string()),
        "boards": rows.iter().map(of_row).collect::<Vec<Value>>(),
        "batch_cell_updates_per_second": {"gpu": batches[0], "cpu": batches[1]},
        "search": {"gpu": searches[0], "cpu": searches[1]},
        "start_up_seconds": {"gpu": gpu, "cpu": cpu},
    });
    let (about, lines) = (console::table(&about), console::table(&lines));
    let text = format!("{about}\n\n{lines}\n\nA patch of every board agrees with the reference.");
    arguments.style.print(&json, text)
}
