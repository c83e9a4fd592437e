//! The real chooser, on simulated engines with a simulated clock.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};

use crate::board::engine::candidates::CandidateEngines;
use crate::board::engine::table::{CPU, EngineEntry, GPU, HASHLIFE};
use crate::pattern::Parts;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::universe::{Edit, Progress, Step, Tally, Universe};
use crate::{Board, Cells, Edge, Engine, Error, Rect, Result, Rule, Size};

/// A run whose times come from formulas.
#[derive(Clone, Copy)]
struct Simulation {
    start: &'static str,
    has_gpu: bool,
    tiles: u64,
    generations: u64,
    is_end_known: bool,
    is_random: bool,
    /// The seconds that HashLife works before it finishes its first generation.
    warm_up: f64,
    /// The seconds that a generation takes, by the engine's name and the generation's number.
    pace: fn(&str, u64) -> f64,
    /// From this generation on, the GPU needs another kernel, and is lost if it compiles that.
    gpu_fails_at: u64,
    /// The user edits the board after each of these many generations.
    edit_every: u64,
    /// At this generation the board goes to the CPU and leaves no copy, as when memory is short.
    moves_to_cpu_at: u64,
}

thread_local! {
    static SIMULATION: Cell<Simulation> = const { Cell::new(Simulation::SOUP) };
    static SECONDS: Cell<f64> = const { Cell::new(0.0) };
}

fn pass_time(seconds: f64) {
    SECONDS.set(SECONDS.get() + seconds);
}

fn simulated_now() -> Instant {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    *START + Duration::from_secs_f64(SECONDS.get())
}

/// An engine that has no cells, and only lets time pass.
#[derive(Clone)]
struct Simulated {
    name: &'static str,
    /// The generation that its cells are of, which tells whether a copy was made from a lost GPU.
    generation: u64,
    warm_up_left: f64,
    is_lost: bool,
}

impl Simulated {
    fn on(entry: &EngineEntry) -> Result<Box<dyn Universe>> {
        let warm_up_left = if entry.has_tiles { 0.0 } else { SIMULATION.get().warm_up };
        Ok(Box::new(Self { name: entry.name, generation: 0, warm_up_left, is_lost: false }))
    }
}

impl Universe for Simulated {
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        Ok(Box::new(self.clone()))
    }

    fn memory(&self) -> u64 {
        0
    }

    fn tile_count(&self) -> u64 {
        SIMULATION.get().tiles
    }

    fn set_rule(&mut self, _: Rule) {}

    fn advance(&mut self, step: Step) -> Result<Progress> {
        let simulation = SIMULATION.get();
        assert_eq!(step.first_generation, self.generation);
        if self.name == "gpu" && step.first_generation >= simulation.gpu_fails_at {
            self.is_lost = step.may_compile_kernel;
            return self
                .finish()
                .map(|()| Progress { needs_kernel_compiled: true, ..Progress::default() });
        }
        let time =
            if self.name == "hashlife" { step.timeout.as_secs_f64() } else { 0.01 }.max(1e-5);
        if self.warm_up_left > 0.0 {
            self.warm_up_left -= time;
            pass_time(time);
            return Ok(Progress::default());
        }
        let pace = (simulation.pace)(self.name, step.first_generation);
        let generations = ((time / pace) as u64).clamp(1, step.max_generations);
        pass_time(generations as f64 * pace);
        self.generation += generations;
        let cell_updates = u128::from(generations) * u128::from(simulation.tiles * 240 * 240);
        Ok(Progress { generations, cell_updates, ..Progress::default() })
    }

    fn finish(&self) -> Result<()> {
        if self.is_lost {
            Err(Error::Gpu("the driver refused a kernel".to_owned()))
        } else {
            Ok(())
        }
    }

    fn edit(&mut self, _: Edit) -> Result<()> {
        Ok(())
    }

    fn tally(&self, _: bool) -> Result<Tally> {
        let bounds = Some(Rect::new(0, 0, 960, 960));
        self.finish().map(|()| Tally {
            population: 1,
            bounds,
            hash: self.generation,
            ..Tally::default()
        })
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        let mut random = fastrand::Rng::with_seed((area.x * 1000 + area.y) as u64);
        let mut point = || (random.i64(area.x..area.right()), random.i64(area.y..area.bottom()));
        let count = if SIMULATION.get().is_random { 1000 } else { 1 };
        Box::new([Cells::from_points((0..count).map(|_| point()))].into_iter())
    }

    fn copy_from(&mut self, other: &dyn Universe, _: Rect) -> Result<()> {
        pass_time(SIMULATION.get().tiles as f64 * 30e-6);
        self.generation = other.tally(true)?.hash;
        Ok(())
    }
}

impl Simulation {
    const SOUP: Self = Self {
        start: "cpu",
        has_gpu: false,
        tiles: 300,
        generations: 1_000_000,
        is_end_known: true,
        is_random: true,
        warm_up: 0.0,
        pace: |engine, _| match engine {
            "cpu" => 100e-6,
            "gpu" => 5e-6,
            _ => 3e-3,
        },
        gpu_fails_at: u64::MAX,
        edit_every: u64::MAX,
        moves_to_cpu_at: u64::MAX,
    };

    /// How long the run takes, and the engines that it uses in turn.
    fn run(self) -> (f64, Vec<&'static str>) {
        static ENTRIES: [EngineEntry; 3] = [
            EngineEntry { new_universe: |_, _, _, _| Simulated::on(&CPU), ..CPU },
            EngineEntry { new_universe: |_, _, _, _| Simulated::on(&HASHLIFE), ..HASHLIFE },
            EngineEntry { new_universe: |_, _, _, _| Simulated::on(&GPU), ..GPU },
        ];
        static HOST: LazyLock<Engine> = LazyLock::new(Engine::cpu);
        SIMULATION.set(self);
        let [cpu, hashlife, gpu] = ENTRIES.each_ref().map(|entry| {
            let mut engine = HOST.clone();
            engine.table_entry = entry;
            engine
        });
        let mut candidates = CandidateEngines::from_engines(
            cpu,
            hashlife,
            Some(Vec::from_iter(self.has_gpu.then_some(gpu))),
        );
        candidates.clock = simulated_now;
        let candidates = Arc::new(candidates);
        let mut board =
            Board::new(&candidates.cpu(), Size::OPEN, Edge::Torus, Rule::default()).unwrap();
        match self.start {
            "gpu" => board.move_to(&candidates.nth_working_gpu(0).unwrap()).unwrap(),
            "hashlife" => board.move_to(&candidates.hashlife()).unwrap(),
            _ => {}
        }
        SECONDS.set(0.0);
        let mut route = Vec::new();
        while board.generation() < self.generations {
            let target = board.generation().saturating_add(self.edit_every).min(self.generations);
            let moves = (board.generation() + 1..target).contains(&self.moves_to_cpu_at);
            let target = if moves { self.moves_to_cpu_at } else { target };
            let mut runner = Runner::new(&mut board, Control::NONE);
            if self.is_end_known {
                runner = runner.ending_at(self.generations);
            }
            let note_engine = |board: &Board| {
                route.push(board.engine().name());
                Ok::<_, Error>(if self.is_end_known { u64::MAX } else { 4096 })
            };
            runner.run(target, note_engine).unwrap();
            if moves {
                board.with_chooser(|_, board| board.move_to(&candidates.cpu()).unwrap()).unwrap();
            } else {
                board.erase(Rect::new(0, 0, 1, 1)).unwrap();
            }
        }
        assert_eq!(board.summary().unwrap().hash, self.generations);
        route.dedup();
        (SECONDS.get(), route)
    }
}

#[test]
fn a_run_takes_at_most_three_times_as_long_as_on_the_better_engine() {
    let paces: [fn(&str, u64) -> f64; 4] = [
        |engine, _| if engine == "hashlife" { 1e-9 } else { 100e-6 },
        |engine, _| if engine == "hashlife" { 40e-6 } else { 100e-6 },
        |engine, _| if engine == "hashlife" { 150e-6 } else { 100e-6 },
        |engine, _| if engine == "hashlife" { 3e-3 } else { 100e-6 },
    ];
    for (pace, start) in paces.into_iter().flat_map(|pace| [(pace, "cpu"), (pace, "hashlife")]) {
        for generations in [1000, 30_000, 1_000_000, 5_000_000] {
            for warm_up in [0.0, 0.2, 3.0, 40.0, 900.0] {
                let run = Simulation {
                    start,
                    generations,
                    is_random: false,
                    warm_up,
                    pace,
                    ..Simulation::SOUP
                };
                let [on_tiles, on_hashlife] =
                    ["cpu", "hashlife"].map(|it| generations as f64 * pace(it, 0));
                let (best, (seconds, route)) = (on_tiles.min(warm_up + on_hashlife), run.run());
                assert!(seconds <= 3.0 * best + 0.2, "{seconds} s, not {best} s, by {route:?}");
            }
        }
    }
}

#[test]
fn a_slow_start_on_tiles_does_not_keep_a_board_on_a_slower_hashlife() {
    let pace = |engine: &str, at| match (engine, at < 2000) {
        ("hashlife", true) => 1e-6,
        ("hashlife", false) => 80e-6,
        (_, true) => 60e-6,
        (_, false) => 13e-6,
    };
    let run =
        Simulation { tiles: 60, generations: 100_000, is_random: false, pace, ..Simulation::SOUP };
    let (on_tiles, (seconds, route)) = (1.4, run.run());
    assert!(seconds <= 3.0 * on_tiles && route[1] == "hashlife", "{seconds} s by {route:?}");
}

#[test]
fn a_machine_that_hashlife_soon_finishes_loses_almost_no_time_on_tiles() {
    let pace = |engine: &str, _| if engine == "hashlife" { 1e-9 } else { 100e-6 };
    let (seconds, route) =
        Simulation { is_random: false, warm_up: 1.0, pace, ..Simulation::SOUP }.run();
    assert!(seconds < 1.35 && route == ["cpu", "hashlife"], "{seconds} s by {route:?}");
}

#[test]
fn trying_hashlife_costs_a_soup_a_few_percent_at_most() {
    for generations in (2..=7).map(|power| 10u64.pow(power)) {
        for is_end_known in [false, true] {
            let (seconds, route) =
                Simulation { generations, is_end_known, ..Simulation::SOUP }.run();
            assert!(seconds <= generations as f64 * 100e-6 * 1.035, "{seconds} s by {route:?}");
            assert_eq!(route, ["cpu"]);
        }
    }
}

#[test]
fn drawing_on_a_running_board_does_not_start_a_trial_for_each_stroke() {
    let (seconds, _) = Simulation { is_random: false, edit_every: 500, ..Simulation::SOUP }.run();
    assert!(seconds < 1.1 * 100.0, "{seconds} s");
}

#[test]
fn hashlife_is_kept_where_it_wins() {
    let pace = |engine: &str, _| if engine == "hashlife" { 1e-6 } else { 100e-6 };
    assert_eq!(Simulation { pace, ..Simulation::SOUP }.run().1, ["cpu", "hashlife"]);
}

#[test]
fn a_new_trial_starts_from_the_boards_cells_however_the_last_one_ended() {
    let pace = |engine: &str, _| if engine == "hashlife" { 1e-6 } else { 100e-6 };
    let run = Simulation { pace, is_random: false, moves_to_cpu_at: 500_000, ..Simulation::SOUP };
    assert_eq!(run.run().1, ["cpu", "hashlife", "cpu", "hashlife"]);
}

#[test]
fn hashlife_is_tried_again_and_left_again_as_the_board_changes() {
    let calming = |engine: &str, at| match engine {
        "hashlife" if at > 10_000 => 1e-9,
        _ => (Simulation::SOUP.pace)(engine, at),
    };
    let (seconds, route) =
        Simulation { pace: calming, generations: 1 << 30, ..Simulation::SOUP }.run();
    assert!(seconds < 10.0 && route == ["cpu", "hashlife"], "{seconds} s by {route:?}");

    let erupting = |engine: &str, at| match engine {
        "hashlife" if at < 500_000 => 1e-6,
        _ => (Simulation::SOUP.pace)(engine, at),
    };
    let (seconds, route) = Simulation { pace: erupting, ..Simulation::SOUP }.run();
    assert!(seconds < 70.0 && route == ["cpu", "hashlife", "cpu"], "{seconds} s by {route:?}");
}

#[test]
fn a_tree_stays_on_hashlife_through_a_slow_start_but_not_for_long() {
    let run = Simulation {
        start: "hashlife",
        tiles: 40,
        generations: 50_000,
        is_random: false,
        ..Simulation::SOUP
    };
    let slow_start =
        |engine: &str, at| if engine == "hashlife" && at < 1000 { 100e-6 } else { 1e-6 };
    assert_eq!(Simulation { pace: slow_start, ..run }.run().1, ["hashlife"]);
    let pace = |engine: &str, _| if engine == "hashlife" { 100e-6 } else { 5e-6 };
    let (seconds, route) = Simulation { pace, tiles: 4, ..run }.run();
    assert!(seconds < 0.5 && route[..2] == ["hashlife", "cpu"], "{seconds} s by {route:?}");
}

#[test]
fn a_board_goes_to_the_gpu_only_if_it_is_large_and_has_long_to_go() {
    let run = Simulation { has_gpu: true, ..Simulation::SOUP };
    assert_eq!(run.run().1, ["cpu", "gpu"]);
    assert_eq!(Simulation { is_end_known: false, ..run }.run().1, ["cpu", "gpu"]);
    assert_eq!(Simulation { generations: 500, ..run }.run().1, ["cpu"]);
    let small = |engine: &str, _| if engine == "cpu" { 2e-6 } else { 5e-6 };
    assert_eq!(Simulation { tiles: 4, pace: small, ..run }.run().1, ["cpu"]);
}

#[test]
fn a_machine_that_hashlife_soon_finishes_does_not_wait_for_a_gpu() {
    let pace = |engine: &str, at| {
        if engine == "hashlife" { 1e-9 } else { (Simulation::SOUP.pace)(engine, at) }
    };
    let run =
        Simulation { has_gpu: true, is_random: false, warm_up: 0.2, pace, ..Simulation::SOUP };
    assert_eq!(run.run().1, ["cpu", "hashlife"]);
}

#[test]
fn a_board_leaves_a_gpu_that_is_slower() {
    let pace = |engine: &str, _| match engine {
        "cpu" => 100e-6,
        "gpu" => 1e-3,
        _ => 30e-3,
    };
    let run = Simulation { has_gpu: true, pace, ..Simulation::SOUP };
    assert_eq!(run.run().1, ["cpu", "gpu", "cpu"]);
    let (seconds, route) = Simulation { start: "gpu", ..run }.run();
    assert!(seconds < 200.0 && route == ["gpu", "cpu"], "{seconds} s by {route:?}");
}

#[test]
fn a_kernel_that_the_driver_refuses_loses_nothing_whenever_it_is_needed() {
    let run = Simulation { has_gpu: true, ..Simulation::SOUP };
    assert_eq!(Simulation { gpu_fails_at: 0, ..run }.run().1, ["cpu"]);
    assert_eq!(Simulation { gpu_fails_at: 500_000, ..run }.run().1, ["cpu", "gpu", "cpu"]);
}
