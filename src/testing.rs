//! What the unit tests share.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use proptest::test_runner::{Config, RngSeed};

use crate::backend::gpu::{Gpu, GpuSetup, Profile, ShapeChoice};
use crate::pattern::Orientation;
use crate::{Board, Cells, Edge, Engine, Overrides, Pattern, Rule, Size};

pub const GLIDER: &str = "bo$2bo$3o!";

/// The GPU that the tests share. With no adapter this panics, and says what to install.
pub fn gpu() -> GpuSetup {
    static GPU: OnceLock<Arc<Gpu>> = OnceLock::new();
    let open = || Gpu::find(None).unwrap_or_else(|error| panic!("{error}"));
    // Tests run side by side on this GPU, so their timings would mean nothing.
    let shape_choice = ShapeChoice::Tuned { after: Duration::MAX };
    GpuSetup { shape_choice, ..GpuSetup::new(GPU.get_or_init(open).clone()) }
}

/// The settings that a real GPU gets, even if the adapter is a software one.
pub fn gpu_as_hardware() -> GpuSetup {
    GpuSetup { profile: Profile::HARDWARE, ..gpu() }
}

/// Settings that step a quarter of a tile at a time, as the tuner may choose for a small board.
pub fn gpu_by_quarters() -> GpuSetup {
    let setup = gpu_as_hardware();
    GpuSetup { defers_optimising: true, ..setup.with_fixed_kernel(setup.shape.by_quarters()) }
}

pub fn gpu_engine() -> Engine {
    Engine::on_gpu(gpu())
}

pub fn both_engines() -> [Engine; 2] {
    [Engine::cpu(), gpu_engine()]
}

/// A long test tries one in this many of its cases, except under `scripts/test --full`.
pub fn one_in(cases: usize) -> usize {
    if std::env::var_os("GPULIFE_FULL_TESTS").is_some() { 1 } else { cases }
}

/// Settings for proptest that give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases: cases.div_ceil(one_in(8) as u32),
        rng_seed: RngSeed::Fixed(1970),
        max_shrink_time: 30_000,
        failure_persistence: None,
        ..Config::default()
    }
}

/// Waits until `is_done` returns true, and panics if that takes two minutes.
#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done() {
        assert!(Instant::now() < deadline, "the wait never ended");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub fn size(width: u32, height: u32) -> Size {
    Size::new(width, height).unwrap()
}

pub fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// Parses a built-in name, or the text of a file.
pub fn pattern(text: &str) -> Pattern {
    Pattern::builtin(text).unwrap_or_else(|| text.parse().unwrap())
}

pub fn cells(text: &str) -> Cells {
    pattern(text).cells
}

/// A pattern's cells in `orientation`, with the top-left of their bounds at the origin.
pub fn turned(text: &str, orientation: Orientation) -> Cells {
    cells(text).oriented(orientation).unwrap().at_origin().unwrap()
}

pub fn points<const N: usize>(points: [(i64, i64); N]) -> Cells {
    Cells::from_points(points).unwrap()
}

pub fn board(engine: &Engine, text: &str) -> Board {
    Board::with_pattern(engine, pattern(text), Overrides::default()).unwrap()
}

pub fn torus(engine: &Engine, text: &str, size: Size) -> Board {
    let overrides = Overrides { size: Some(size), ..Overrides::default() };
    Board::with_pattern(engine, pattern(text), overrides).unwrap()
}

pub fn soup(engine: &Engine, size: Size, seed: u64) -> Board {
    let mut board = Board::new(engine, size, Edge::Torus, Rule::default()).unwrap();
    board.fill_soup(size.rect(), 0.5, seed).unwrap();
    board
}

pub fn all_cells(board: &Board) -> Cells {
    board.read_with_marks(board.rect()).unwrap()
}
