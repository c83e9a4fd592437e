//! `gpulife bench`: measures each engine's speed on a soup, and checks that they all give the same
//! cells.

mod batch;
mod report;
mod search;
mod text;
mod workloads;

use std::num::NonZeroU64;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use serde_json::json;

use super::console::{self, JsonFlag};
use super::usage_error;
use crate::backend::cpu::simd::SimdLevel;
use crate::backend::gpu::tuning::{self, BoardKind};
use crate::backend::gpu::{Gpu, GpuSetup, KernelShape, MIN_TILES_OF_LARGE_BOARD, adapter};
use crate::cli::board_options::parse_positive_count;
use crate::cli::engine_options::parse_simd_level;
use crate::diagnostics::measure::{self, CHECKED_GENERATIONS, Rates, Workload};
use crate::geometry::tile::TILE;
use crate::platform::threads;
use crate::{Edge, Engine, Error, Rule, Size, Summary};

/// The reference engine is slow, so it gets a small board. This side still makes several tiles, of which
/// the last is not a multiple of eight.
const REFERENCE_SIDE: u32 = 301;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gpulife bench\n  gpulife bench --size 65536 --json\n  gpulife bench --tune\n  gpulife bench --report\n  gpulife bench --report --only bosco --only batch"
)]
pub struct BenchOptions {
    /// The size of the board of random cells: N or WxH
    #[arg(long, default_value = "8192")]
    size: Size,
    /// Generations in each timed run [default: enough for a fifth of a second]
    #[arg(short, long, value_name = "N", value_parser = parse_positive_count)]
    generations: Option<NonZeroU64>,
    /// What lies beyond the border: torus, dead or mirror
    #[arg(long, default_value_t)]
    edge: Edge,
    /// The rule to step under
    #[arg(long, default_value_t)]
    rule: Rule,
    /// Part of a graphics adapter's name
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The CPU engine's vector instructions: avx512, avx2, sse4.2, sse2 or neon [default: the best]
    #[arg(long, value_name = "LEVEL", value_parser = parse_simd_level)]
    simd: Option<SimdLevel>,
    /// Measure every kernel shape on this adapter, and remember the fastest
    #[arg(long)]
    tune: bool,
    /// Measure sizes up to the largest that fits, edges, rules, batches, the search and start-up, as one table
    #[arg(long, conflicts_with_all = ["size", "edge", "rule", "tune"])]
    report: bool,
    /// Measure only the report's rows whose names contain this text. It can be repeated
    #[arg(long, value_name = "TEXT", requires = "report")]
    only: Vec<String>,
    /// The most that the report's largest board may take [default: what fits the machine]
    #[arg(long, value_name = "SIZE", requires = "report")]
    max_memory: Option<ByteSize>,
    #[command(flatten)]
    style: JsonFlag,
}

impl BenchOptions {
    fn simd(&self) -> SimdLevel {
        self.simd.unwrap_or_else(SimdLevel::best)
    }
}

/// An engine to measure, with the size of its board.
struct Candidate {
    name: String,
    engine: Engine,
    size: Size,
    generations_per_call: u64,
}

impl Candidate {
    fn measure(&self, small: Size, arguments: &BenchOptions) -> Result<Measurement> {
        let soup =
            |size| Workload { size, edge: arguments.edge, rule: arguments.rule }.on(&self.engine);
        let mut board = soup(small)?;
        measure::run_to_end(&mut board, CHECKED_GENERATIONS, self.generations_per_call)?;
        let on_small_board = board.summary()?;

        // This run is also the warm-up.
        let mut board = soup(self.size)?;
        let fixed =
            arguments.generations.map(NonZeroU64::get).filter(|_| self.size == arguments.size);
        measure::run_to_end(
            &mut board,
            fixed.unwrap_or(CHECKED_GENERATIONS),
            self.generations_per_call,
        )?;
        let on_own_board = board.summary()?;
        let rates = Rates::measure(&mut board, fixed, self.generations_per_call)?;
        Ok(Measurement { on_small_board, on_own_board, rates })
    }
}

struct Measurement {
    on_small_board: Summary,
    on_own_board: Summary,
    rates: Rates,
}

pub fn run(arguments: &BenchOptions) -> Result<()> {
    if arguments.tune && !arguments.rule.is_life_like() {
        return Err(usage_error("--tune needs a two-state rule of range 1"));
    }
    let mut setup = match Gpu::find(arguments.adapter.as_deref()) {
        Err(Error::NoAdapter(reason)) if arguments.adapter.is_none() && !arguments.tune => {
            log::warn!("{reason}");
            None
        }
        found => Some(GpuSetup::new(found?).with_best_known_kernels()),
    };
    if arguments.report {
        return report::run(arguments, setup.as_ref());
    }
    // The kernel depends on the board's size. It is fixed here, so that the small board checks the
    // same kernel as is timed.
    let (width, height) = (arguments.size.width(), arguments.size.height());
    let tiles = u64::from(width.div_ceil(TILE)) * u64::from(height.div_ceil(TILE));
    setup = setup.map(|setup| setup.with_fixed_kernel(setup.first_shape(arguments.rule, tiles)));
    let small = reference_size(arguments.size, arguments.rule)?;
    let shapes = match &setup {
        Some(setup) if arguments.tune => shapes_to_tune(setup, tiles),
        _ => Vec::new(),
    };
    let candidates = candidates(setup.as_ref(), &shapes, arguments, small);

    let spinner = console::spinner("measuring");
    let results = candidates.iter().map(|candidate| candidate.measure(small, arguments));
    let results = results.collect::<Result<Vec<_>>>()?;
    spinner.finish_and_clear();
    check_agreement(&candidates, &results)?;

    let fastest =
        shapes.iter().zip(&results).max_by(|a, b| a.1.rates.median.total_cmp(&b.1.rates.median));
    if let (Some(setup), Some((&shape, _))) = (&mut setup, fastest) {
        setup.shape = shape;
        let record = tuning::remember(&setup.gpu, BoardKind::new(arguments.rule, tiles), shape)?;
        log::warn!("the fastest shape is remembered in {}", record.display());
    }
    print(arguments, setup.as_ref(), &candidates, &results)
}

/// Every shape that the adapter can run. Stepping by quarters is left out on a large board, where it
/// only multiplies the work.
fn shapes_to_tune(setup: &GpuSetup, tiles: u64) -> Vec<KernelShape> {
    let whole = KernelShape::candidates(&setup.gpu.device);
    let by_quarters = whole.iter().map(|&shape| KernelShape { quarters: true, ..shape });
    let is_small = tiles < MIN_TILES_OF_LARGE_BOARD;
    let by_quarters = by_quarters.filter(|shape| is_small && shape.runs_on(&setup.gpu.device));
    whole.iter().copied().chain(by_quarters).collect()
}

/// The size of the board on which every engine is compared with the reference.
fn reference_size(size: Size, rule: Rule) -> crate::Result<Size> {
    // A torus or a mirrored board must be at least as large as the rule's range.
    let side = REFERENCE_SIDE.max(rule.range());
    Size::new(size.width().min(side), size.height().min(side))
}

/// The engines to measure. The GPU comes first, once for each of `shapes` if there are any, and the
/// reference comes last.
fn candidates(
    setup: Option<&GpuSetup>,
    shapes: &[KernelShape],
    arguments: &BenchOptions,
    small: Size,
) -> Vec<Candidate> {
    let candidate = |name: &str, engine| Candidate {
        name: name.to_owned(),
        engine,
        size: arguments.size,
        generations_per_call: u64::MAX,
    };
    let mut candidates = Vec::new();
    if let Some(setup) = setup {
        let shaped = |&shape: &KernelShape| {
            candidate(&shape.to_string(), Engine::on_gpu(setup.with_fixed_kernel(shape)))
        };
        candidates.extend(shapes.iter().map(shaped));
        if shapes.is_empty() {
            let engine = Engine::on_gpu(setup.clone());
            candidates.push(candidate("gpu", engine.clone()));
            candidates.push(Candidate {
                generations_per_call: 1,
                ..candidate("gpu, one generation a dispatch", engine)
            });
        }
    }
    candidates.push(candidate("cpu", Engine::on_cpu(arguments.simd().level)));
    candidates.push(Candidate { size: small, ..candidate("reference", Engine::reference()) });
    candidates
}

fn check_agreement(candidates: &[Candidate], results: &[Measurement]) -> Result<()> {
    let reference = &results[results.len() - 1];
    for (Candidate { name, size, .. }, result) in candidates.iter().zip(results) {
        let agrees = result.on_small_board == reference.on_small_board;
        ensure!(agrees, "{name} disagrees with the reference");
        let agrees = *size != candidates[0].size || result.on_own_board == results[0].on_own_board;
        ensure!(agrees, "{name} disagrees with {} on the {size} soup", candidates[0].name);
    }
    Ok(())
}

fn print(
    arguments: &BenchOptions,
    setup: Option<&GpuSetup>,
    candidates: &[Candidate],
    results: &[Measurement],
) -> Result<()> {
    let is_software = setup.map(|setup| adapter::is_software(&setup.gpu.info));
    let BenchOptions { size, edge, rule, .. } = arguments;
    let mut about = vec![
        ("board", format!("{size} {edge}, {rule}, half of the cells alive at random")),
        ("processor", text::processor(arguments.simd())),
    ];
    if let Some(GpuSetup { gpu, shape, .. }) = setup {
        about.push(("graphics", measure::describe_adapter(&gpu.info)));
        if arguments.rule.is_life_like() {
            about.push(("shader", shape.to_string()));
        }
    }

    let headings =
        ["engine", "generations a second", "cells a second", "slowest run", "fastest run"];
    let mut rows = vec![headings.map(String::from)];
    let mut objects = Vec::new();
    for (Candidate { name, size: own_size, .. }, result) in candidates.iter().zip(results) {
        let Rates { generations_per_second, slowest, median, fastest, .. } = result.rates;
        let label = if own_size == size { name.clone() } else { format!("{name}, on {own_size}") };
        let [median, slowest, fastest] = [median, slowest, fastest].map(text::number);
        rows.push([label, text::number(generations_per_second), median, slowest, fastest]);
        let mut object = serde_json::to_value(result.rates)?;
        object["name"] = json!(name);
        object["width"] = json!(own_size.width());
        object["height"] = json!(own_size.height());
        object["hash"] = json!(format!("{:016x}", result.on_own_board.hash));
        objects.push(object);
    }
    let json = json!({
        "rule": arguments.rule.to_string(),
        "edge": arguments.edge.to_string(),
        "adapter": setup.map(|setup| &setup.gpu.info.name),
        "software": is_software,
        "shape": setup.map(|setup| setup.shape.to_string()),
        "threads": threads::count(),
        "simd": arguments.simd().name,
        "engines": objects,
    });
    let (about, rows) = (console::format_table(&about), text::columns(&rows));
    arguments.style.print(&json, format!("{about}\n\n{rows}\n\nAll engines agree."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{rule, size};

    #[test]
    fn the_reference_can_check_a_rule_of_the_longest_range() {
        let rule = rule("R500,C2,S490000-510000,B500000-500500");
        let size = reference_size(size(8192, 8192), rule).unwrap();
        let [expected, actual] = [Engine::reference(), Engine::cpu()].map(|engine| {
            let mut board = Workload { size, edge: Edge::Torus, rule }.on(&engine).unwrap();
            board.step(1).and_then(|()| board.summary()).unwrap()
        });
        assert!(expected == actual && expected.population > 0);
    }
}
