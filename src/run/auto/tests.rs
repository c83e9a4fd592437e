use super::selector::{EngineSelector, Lap, Situation};
use super::{Auto, prefer_gpu};
use crate::board::engine::table::EngineChoice::{self, Cpu, Gpu, HashLife};
use crate::testing::{GLIDER, all_cells, board, gpu_engine, size, soup, torus};
use crate::{Board, Edge, Engine, Overrides, Rule};

/// A run whose times come from a formula, so that the selector can be tested without a clock.
struct SimulatedRun {
    start: EngineChoice,
    choices: &'static [EngineChoice],
    tiles: u64,
    generations: u64,
    is_end_known: bool,
    is_random: bool,
    /// The seconds that HashLife works before it finishes its first generation.
    warm_up: f64,
    /// Seconds for a generation, on an engine and at a generation.
    pace: fn(EngineChoice, u64) -> f64,
}

impl SimulatedRun {
    const SOUP: Self = Self {
        start: Cpu,
        choices: &[Cpu, HashLife],
        tiles: 300,
        generations: 1_000_000,
        is_end_known: true,
        is_random: true,
        warm_up: 0.0,
        pace: |choice, _| [100e-6, 5e-6, 3e-3][choice as usize],
    };

    /// How long it takes, and the engines that it uses in turn.
    fn simulate(&self) -> (f64, Vec<EngineChoice>) {
        let (mut selector, mut route) = (EngineSelector::default(), vec![self.start]);
        let (mut seconds, mut done, mut has_looked_for_gpu) = (0.0, 0, self.start == Gpu);
        let (copying, mut rival, mut warming) = (self.tiles as f64 * 50e-6, 0, self.warm_up);
        if self.start == HashLife {
            selector.note_start_on_hashlife(Rule::default());
        }
        // The generations that an engine does in about `time`, and how long those take.
        let batch = |engine, from: u64, time: f64, warming: &mut f64| {
            if engine == HashLife && *warming > 0.0 {
                *warming -= time;
                return (0, time);
            }
            let pace = (self.pace)(engine, from);
            let generations = ((time / pace) as u64).max(1).min(self.generations - from);
            (generations, (generations as f64 * pace).max(1e-6))
        };
        while done < self.generations {
            let here = route[route.len() - 1];
            let (generations, time) = batch(here, done, selector.lap_length(), &mut warming);
            let cell_updates = u128::from(generations * self.tiles * 240 * 240);
            let lap =
                Lap { seconds: time, batches: 1, generations, cell_updates, longest_offer: 4096 };
            (seconds, done) = (seconds + time, done + generations);
            if selector.race.wants_look() {
                selector.race.note_look(self.is_random);
            }
            let options = Vec::from_iter(self.choices.iter().copied().filter(|&it| it != here));
            let situation = Situation {
                here,
                options: &options,
                has_looked_for_gpu,
                tiles: self.tiles,
                planes: 1,
                threads: 4,
                generations_left: self.is_end_known.then_some(self.generations - done),
            };
            if let Some(choice) = selector.decide(lap, situation) {
                selector.note_move(here, choice, copying);
                (seconds, rival) = (seconds + copying, done);
                has_looked_for_gpu |= choice == Gpu;
                route.push(choice);
            }
            while selector.race.is_rivals_turn() && done < self.generations {
                let (pace, race) = (selector.tile_pace, &mut selector.race);
                let copied = if race.wants_cells() { copying } else { 0.0 };
                if copied > 0.0 {
                    race.note_start();
                    rival = done;
                }
                let (generations, time) =
                    batch(HashLife, rival, race.turn_left().min(0.04), &mut warming);
                race.charge(copied + time);
                (seconds, rival) = (seconds + copied + time, rival + generations);
                if race.is_won_by(rival.saturating_sub(done) as f64 * pace) {
                    selector.note_move(here, HashLife, 0.0);
                    route.push(HashLife);
                    done = rival;
                } else if !race.keeps_rival() {
                    race.note_no_rival();
                    warming = self.warm_up;
                }
            }
        }
        (seconds, route)
    }
}

#[test]
fn a_run_takes_at_most_three_times_as_long_as_on_the_better_engine() {
    let paces: [fn(EngineChoice, u64) -> f64; 3] = [
        |choice, _| if choice == HashLife { 1e-9 } else { 100e-6 },
        |choice, _| if choice == HashLife { 40e-6 } else { 100e-6 },
        |choice, _| if choice == HashLife { 3e-3 } else { 100e-6 },
    ];
    for (pace, start) in paces.into_iter().flat_map(|pace| [(pace, Cpu), (pace, HashLife)]) {
        for generations in [1000, 30_000, 1_000_000, 30_000_000] {
            for warm_up in [0.0, 0.2, 3.0, 40.0, 900.0] {
                let run = SimulatedRun {
                    start,
                    generations,
                    is_random: false,
                    warm_up,
                    pace,
                    ..SimulatedRun::SOUP
                };
                let [on_tiles, on_hashlife] =
                    [Cpu, HashLife].map(|it| generations as f64 * pace(it, 0));
                let (best, (seconds, route)) =
                    (on_tiles.min(warm_up + on_hashlife), run.simulate());
                assert!(seconds <= 3.0 * best + 0.5, "{seconds} s, not {best} s, by {route:?}");
            }
        }
    }
}

#[test]
fn trying_hashlife_costs_a_soup_a_few_percent_at_most() {
    for generations in (2..=8).map(|power| 10u64.pow(power)) {
        for is_end_known in [false, true] {
            let (seconds, route) =
                SimulatedRun { generations, is_end_known, ..SimulatedRun::SOUP }.simulate();
            assert!(seconds <= generations as f64 * 100e-6 * 1.035, "{seconds} s by {route:?}");
            assert_eq!(route, [Cpu]);
        }
    }
}

#[test]
fn hashlife_is_kept_where_it_wins() {
    let pace = |choice, _| if choice == HashLife { 1e-6 } else { 100e-6 };
    assert_eq!(SimulatedRun { pace, ..SimulatedRun::SOUP }.simulate().1, [Cpu, HashLife]);
}

#[test]
fn hashlife_is_tried_again_and_left_again_as_the_board_changes() {
    let calming = |choice, at| match choice {
        HashLife if at > 10_000 => 1e-9,
        _ => (SimulatedRun::SOUP.pace)(choice, at),
    };
    let (seconds, route) =
        SimulatedRun { pace: calming, generations: 1 << 30, ..SimulatedRun::SOUP }.simulate();
    assert!(seconds < 10.0 && route == [Cpu, HashLife], "{seconds} s by {route:?}");

    let erupting = |choice, at| match choice {
        HashLife if at < 500_000 => 1e-6,
        _ => (SimulatedRun::SOUP.pace)(choice, at),
    };
    let (seconds, route) = SimulatedRun { pace: erupting, ..SimulatedRun::SOUP }.simulate();
    assert!(seconds < 70.0 && route[..3] == [Cpu, HashLife, Cpu], "{seconds} s by {route:?}");
}

#[test]
fn a_long_step_is_given_time_if_shorter_ones_kept_up() {
    let mut selector = EngineSelector::default();
    let mut simulate = |here, milliseconds: f64, generations: u64| {
        let cell_updates = u128::from(generations) * 8 * 240 * 240;
        let lap = Lap {
            seconds: milliseconds / 1e3,
            batches: 1,
            generations,
            cell_updates,
            longest_offer: 1 << 16,
        };
        let (options, generations_left) =
            (&[if here == Cpu { HashLife } else { Cpu }], Some(50_000));
        let now = Situation {
            here,
            options,
            has_looked_for_gpu: false,
            tiles: 8,
            planes: 1,
            threads: 2,
            generations_left,
        };
        selector.decide(lap, now)
    };
    assert_eq!(simulate(Cpu, 1.0, 100), None);
    assert_eq!(simulate(HashLife, 10.0, 1000), None);
    assert_eq!(simulate(HashLife, 30.0, 0), None);
    assert_eq!(simulate(HashLife, 30.0, 0), Some(Cpu));
}

#[test]
fn a_tree_stays_on_hashlife_through_a_slow_start_but_not_for_long() {
    let run = SimulatedRun { start: HashLife, tiles: 4, generations: 50_000, ..SimulatedRun::SOUP };
    let slow_start = |choice, at| if choice == HashLife && at < 1000 { 100e-6 } else { 1e-6 };
    assert_eq!(SimulatedRun { pace: slow_start, ..run }.simulate().1, [HashLife]);
    let (seconds, route) =
        SimulatedRun { pace: |choice, _| [5e-6, 5e-6, 100e-6][choice as usize], ..run }.simulate();
    assert!(seconds < 0.6 && route[..2] == [HashLife, Cpu], "{seconds} s by {route:?}");
}

#[test]
fn a_board_goes_to_the_gpu_only_if_it_is_large_and_has_long_to_go() {
    let run = SimulatedRun { choices: &[Cpu, Gpu], ..SimulatedRun::SOUP };
    assert_eq!(run.simulate().1, [Cpu, Gpu]);
    assert_eq!(SimulatedRun { is_end_known: false, ..run }.simulate().1, [Cpu, Gpu]);
    assert_eq!(SimulatedRun { generations: 5000, ..run }.simulate().1, [Cpu]);
    assert_eq!(SimulatedRun { tiles: 4, ..run }.simulate().1, [Cpu]);
}

#[test]
fn a_machine_that_hashlife_soon_finishes_does_not_wait_for_a_gpu() {
    let run = SimulatedRun {
        choices: &[Cpu, Gpu, HashLife],
        is_random: false,
        warm_up: 0.2,
        pace: |choice, _| [100e-6, 5e-6, 1e-9][choice as usize],
        ..SimulatedRun::SOUP
    };
    assert_eq!(run.simulate().1, [Cpu, HashLife]);
}

#[test]
fn a_board_leaves_a_gpu_that_is_slower() {
    let pace = |choice, _| if choice == Gpu { 1e-3 } else { 100e-6 };
    let run = SimulatedRun { choices: &[Cpu, Gpu], pace, ..SimulatedRun::SOUP };
    assert_eq!(run.simulate().1, [Cpu, Gpu, Cpu]);
    assert_eq!(SimulatedRun { start: Gpu, tiles: 2, ..run }.simulate().1, [Gpu, Cpu]);
}

#[test]
fn a_board_that_the_gpu_cannot_hold_carries_on_where_it_is() {
    let mut board =
        soup(&Engine::auto_with(Some(gpu_engine().with_memory_limit(1 << 20))), size(9, 9), 1);
    assert!(board.engine().name() == "gpu" && Auto::default().try_move(&mut board, Cpu).unwrap());
    prefer_gpu(&mut board);
    assert_eq!(board.engine().name(), "gpu");

    let engine = Engine::auto_with(Some(gpu_engine().with_memory_limit(1000)));
    let mut board = soup(&Engine::cpu(), size(500, 500), 1);
    board.move_to(&engine.at(Cpu).unwrap()).unwrap();
    prefer_gpu(&mut board);
    assert_eq!(board.engine().name(), "cpu");
    assert!(board.has_same_cells(&soup(&Engine::cpu(), size(500, 500), 1)).unwrap());
}

#[test]
fn a_gun_ends_up_on_hashlife_and_new_boards_start_at_home() {
    let mut gun = board(&Engine::auto_with(Some(gpu_engine())), "gosper-gun");
    gun.step(30 * 30_000_000).unwrap();
    assert_eq!((gun.engine().name(), gun.population().unwrap()), ("hashlife", 150_000_036));
    let walled = Board::new(gun.engine(), size(9, 9), Edge::Dead, Rule::default()).unwrap();
    assert_eq!(walled.engine().name(), "gpu");
}

#[test]
fn a_macrocell_file_opens_as_a_tree_where_it_can() {
    let file = "[M2]\n.*$..*$***$\n4 0 0 0 1".as_bytes();
    let [open, odd] = [None, Some(size(99, 99))].map(|size| {
        let overrides = Overrides { size, ..Overrides::default() };
        Board::open(&Engine::auto_with(None), file, overrides).unwrap().0
    });
    assert_eq!([open.engine().name(), odd.engine().name()], ["hashlife", "cpu"]);
    assert_eq!(all_cells(&open), all_cells(&odd));
}

#[test]
fn a_periodic_board_jumps_until_it_is_edited() {
    // The glider takes 4 × 101 × 7 generations to come round.
    let [mut jumper, mut plodder] =
        [Engine::auto_with(None), Engine::cpu()].map(|engine| torus(&engine, GLIDER, size(101, 7)));
    jumper.step(2828 * 1_000_000_000_000 + 1001).unwrap();
    plodder.step(1001).unwrap();
    assert_eq!(all_cells(&jumper), all_cells(&plodder));

    let (x, y) = all_cells(&plodder).iter().next().unwrap();
    for board in [&mut jumper, &mut plodder] {
        board.toggle(x, y).unwrap();
        board.step(2828 * 200).unwrap();
    }
    assert_eq!(all_cells(&jumper), all_cells(&plodder));
}

#[test]
fn a_jump_keeps_the_parity_of_a_flashing_background() {
    let [mut jumper, mut plodder] =
        [Engine::auto_with(None), Engine::cpu()].map(|engine| soup(&engine, size(5, 3), 1));
    for (board, turns) in [(&mut jumper, 1_000_000_000), (&mut plodder, 1)] {
        board.set_rule("B01/S2".parse().unwrap());
        board.step(55_440 * turns + 1001).unwrap();
    }
    assert_eq!(all_cells(&jumper), all_cells(&plodder));
}

#[test]
fn soups_and_their_ash_are_random_and_machines_are_not() {
    let is_random = |board: &Board| super::randomness::is_dense_and_random(board).unwrap();
    let (mut chaos, mut gun) =
        (soup(&Engine::cpu(), size(1024, 1024), 1), board(&Engine::cpu(), "gosper-gun"));
    for generations in [0, 6000] {
        chaos.step(generations).unwrap();
        assert!(is_random(&chaos));
    }
    gun.step(6000).unwrap();
    let blocks = "[M2]\n$.**$.**$\n4 1 1 1 1\n5 2 2 2 2\n6 3 3 3 3\n7 4 4 4 4";
    assert!(!is_random(&gun) && !is_random(&board(&Engine::cpu(), blocks)));
}

#[test]
fn a_run_finishes_under_a_limit_that_only_one_engine_can_keep_to() {
    // The soup outgrows HashLife, and the gun's stream outgrows the tiles.
    let chaos = "x = 3, y = 2, rule = B2/S:T1024,1024\n2o$obo!";
    for (text, generations, limit, wrong, right) in [
        (chaos, 3000, 700 << 10, HashLife, Engine::cpu()),
        ("gosper-gun", 300_000, 1 << 20, Cpu, Engine::hashlife()),
    ] {
        let engine = Engine::auto_with(None).with_memory_limit(limit);
        let (mut cramped, mut expected) = (board(&engine, text), board(&right, text));
        cramped.move_to(&engine.at(wrong).unwrap()).unwrap();
        // Steps this short never start a race, so it is running out that makes the board move.
        (0..generations / 60).for_each(|_| cramped.step(60).unwrap());
        expected.step(generations).unwrap();
        assert_eq!(cramped.summary().unwrap(), expected.summary().unwrap());
    }
}

#[test]
fn a_machine_under_a_rule_table_starts_on_hashlife() {
    let start =
        |runs| board(&Engine::auto_with(None), &format!("x = 0, y = 0, rule = WireWorld\n{runs}"));
    let engines = ["BA900C900$C!", "3C$3C!", "20000C!"].map(|runs| start(runs).engine().name());
    assert_eq!(engines, ["hashlife", "hashlife", "cpu"]);
}
