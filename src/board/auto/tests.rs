use super::choices::Place::{self, Cpu, Gpu, HashLife};
use super::pilot::{Lap, Pilot, Situation};
use crate::testing::{GLIDER, all_cells, board, gpu_engine, size, soup, torus};
use crate::{Board, Edge, Engine, Overrides, Rule};

/// A run on paper.
struct Flight {
    start: Place,
    places: &'static [Place],
    tiles: u64,
    generations: u64,
    is_end_known: bool,
    /// Seconds for a generation, at a place and a generation.
    pace: fn(Place, u64) -> f64,
}

impl Flight {
    const SOUP: Self = Self {
        start: Cpu,
        places: &[Cpu, HashLife],
        tiles: 300,
        generations: 1_000_000,
        is_end_known: true,
        pace: |place, _| [100e-6, 5e-6, 3e-3][place as usize],
    };

    /// How long it takes, and the places that it visits.
    fn fly(&self) -> (f64, Vec<Place>) {
        let (mut pilot, mut route) = (Pilot::default(), vec![self.start]);
        let (mut seconds, mut done, mut has_looked_for_gpu) = (0.0, 0, self.start == Gpu);
        if self.start == HashLife {
            pilot.note_tree();
        }
        while done < self.generations {
            let here = route[route.len() - 1];
            let pace = (self.pace)(here, done);
            let generations =
                ((pilot.lap_length() / pace) as u64).max(16).min(self.generations - done);
            let cell_updates = u128::from(generations * self.tiles * 240 * 240);
            let lap = Lap {
                seconds: generations as f64 * pace,
                batches: 1,
                generations,
                cell_updates,
                longest_offer: 4096,
            };
            (seconds, done) = (seconds + lap.seconds, done + generations);
            let options =
                Vec::from_iter(self.places.iter().copied().filter(|&place| place != here));
            let generations_left = self.is_end_known.then_some(self.generations - done);
            let situation = Situation {
                here,
                options: &options,
                has_looked_for_gpu,
                tiles: self.tiles,
                threads: 4,
                generations_left,
            };
            if let Some(place) = pilot.decide(lap, situation) {
                let cost = self.tiles as f64 * 50e-6;
                pilot.note_move(here, place, cost);
                (seconds, has_looked_for_gpu) =
                    (seconds + cost, has_looked_for_gpu || place == Gpu);
                route.push(place);
            }
        }
        (seconds, route)
    }
}

#[test]
fn trying_hashlife_costs_a_soup_a_few_percent_at_most() {
    for generations in (2..=8).map(|power| 10u64.pow(power)) {
        for is_end_known in [false, true] {
            let (seconds, route) = Flight { generations, is_end_known, ..Flight::SOUP }.fly();
            assert!(seconds <= generations as f64 * 100e-6 * 1.035, "{seconds} s by {route:?}");
            assert_eq!(route.contains(&HashLife), generations >= 100_000);
        }
    }
}

#[test]
fn hashlife_is_kept_where_it_wins() {
    let pace = |place, _| if place == HashLife { 1e-6 } else { 100e-6 };
    assert_eq!(Flight { pace, ..Flight::SOUP }.fly().1, [Cpu, HashLife]);
}

#[test]
fn hashlife_is_tried_again_and_left_again_as_the_board_changes() {
    let calming = |place, at| match place {
        HashLife if at > 10_000 => 1e-9,
        _ => (Flight::SOUP.pace)(place, at),
    };
    let (seconds, route) = Flight { pace: calming, generations: 1 << 30, ..Flight::SOUP }.fly();
    assert!(seconds < 10.0 && route == [Cpu, HashLife, Cpu, HashLife], "{seconds} s by {route:?}");

    let erupting = |place, at| match place {
        HashLife if at < 500_000 => 1e-6,
        _ => (Flight::SOUP.pace)(place, at),
    };
    let (seconds, route) = Flight { pace: erupting, ..Flight::SOUP }.fly();
    assert!(seconds < 70.0 && route[..3] == [Cpu, HashLife, Cpu], "{seconds} s by {route:?}");
}

#[test]
fn a_long_step_is_given_time_if_shorter_ones_kept_up() {
    let mut pilot = Pilot::default();
    let mut fly = |here, milliseconds: f64, generations: u64| {
        let cell_updates = u128::from(generations) * 8 * 240 * 240;
        let lap = Lap {
            seconds: milliseconds / 1e3,
            batches: 1,
            generations,
            cell_updates,
            longest_offer: 1 << 16,
        };
        let options = &[if here == Cpu { HashLife } else { Cpu }];
        let generations_left = Some(50_000);
        pilot.decide(
            lap,
            Situation {
                here,
                options,
                has_looked_for_gpu: false,
                tiles: 8,
                threads: 2,
                generations_left,
            },
        )
    };
    assert_eq!(fly(Cpu, 1.0, 100), Some(HashLife));
    assert_eq!(fly(HashLife, 10.0, 1000), None);
    assert_eq!(fly(HashLife, 30.0, 0), None);
    assert_eq!(fly(HashLife, 30.0, 0), Some(Cpu));
}

#[test]
fn a_tree_stays_on_hashlife_through_a_slow_start_but_not_for_long() {
    let flight = Flight { start: HashLife, tiles: 4, generations: 50_000, ..Flight::SOUP };
    let slow_start = |place, at| if place == HashLife && at < 1000 { 100e-6 } else { 1e-6 };
    assert_eq!(Flight { pace: slow_start, ..flight }.fly().1, [HashLife]);
    let (seconds, route) =
        Flight { pace: |place, _| [5e-6, 5e-6, 100e-6][place as usize], ..flight }.fly();
    assert!(seconds < 0.5 && route[..2] == [HashLife, Cpu], "{seconds} s by {route:?}");
}

#[test]
fn a_board_goes_to_the_gpu_only_if_it_is_large_and_has_long_to_go() {
    let flight = Flight { places: &[Cpu, Gpu], ..Flight::SOUP };
    assert_eq!(flight.fly().1, [Cpu, Gpu]);
    assert_eq!(Flight { is_end_known: false, ..flight }.fly().1, [Cpu, Gpu]);
    assert_eq!(Flight { generations: 5000, ..flight }.fly().1, [Cpu]);
    assert_eq!(Flight { tiles: 4, ..flight }.fly().1, [Cpu]);
}

#[test]
fn a_board_leaves_a_gpu_that_is_slower() {
    let pace = |place, _| if place == Gpu { 1e-3 } else { 100e-6 };
    let flight = Flight { places: &[Cpu, Gpu], pace, ..Flight::SOUP };
    assert_eq!(flight.fly().1, [Cpu, Gpu, Cpu]);
    assert_eq!(Flight { start: Gpu, tiles: 2, ..flight }.fly().1, [Gpu, Cpu]);
}

#[test]
fn a_board_that_the_gpu_cannot_hold_carries_on_where_it_is() {
    let mut board =
        soup(&Engine::auto_with(Some(gpu_engine().with_memory_limit(1 << 20))), size(9, 9), 1);
    assert!(board.engine().name() == "gpu" && board.try_move(Cpu));
    board.prefer_gpu();
    assert_eq!(board.engine().name(), "gpu");

    let engine = Engine::auto_with(Some(gpu_engine().with_memory_limit(1000)));
    let mut board = soup(&Engine::cpu(), size(500, 500), 1);
    board.move_to(&engine.at(Cpu).unwrap()).unwrap();
    board.prefer_gpu();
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
