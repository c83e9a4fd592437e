use std::sync::atomic::AtomicBool;

use fearless_simd::Level;
use proptest::prelude::*;

use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{ChunkStepper, PASS_GENERATIONS};
use crate::objects::{Orbit, names, torus};
use crate::platform::control::NEVER_STOP;
use crate::testing::{all_cells, board, both_engines, cells, rule, seeded, size, soup};
use crate::{Board, Cells, Census, Edge, Engine, Error, Kind, Rect, Rule};

/// Takes a census, and checks that it counts each live cell exactly once.
fn census(board: &mut Board, limit: u64) -> Census {
    let census = board.census(limit, &NEVER_STOP).unwrap();
    let counted: u64 = census.objects.iter().map(|entry| entry.cells).sum();
    assert_eq!((counted.into(), census.population), (board.stored_population().unwrap(), counted));
    census
}

fn list(census: &Census) -> String {
    let entry =
        |it: &crate::CensusEntry| format!("{} {}", it.count, it.name.unwrap_or(&it.apgcode));
    Vec::from_iter(census.objects.iter().map(entry)).join(", ")
}

/// A board with `cells` at a place that may be on a torus's seam.
fn wrapped(width: u32, height: u32, edge: Edge, cells: &Cells, place: (i64, i64)) -> Board {
    let mut board = Board::new(&Engine::cpu(), size(width, height), edge, Rule::default()).unwrap();
    board.paste(&torus::moved(cells, place, board.size()).unwrap(), 0, 0).unwrap();
    board
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn chunks_match_the_reference(
        name in prop::sample::select(&["Life", "HighLife", "B3-k/S23-a4i", "B036/S125", "B2/S34H"][..]),
        points in prop::collection::vec((-30..10i64, -12..12i64), 1..300),
        is_watched: bool,
        has_vectors: bool,
    ) {
        let start = Cells::from_points(points).unwrap();
        let mut board = Board::new(&Engine::reference(), size(220, 200), Edge::Dead, rule(name)).unwrap();
        board.paste(&start, 0, 0).unwrap();
        let level = if has_vectors { Level::new() } else { Level::baseline() };
        let mut grid = ChunkGrid::new(ChunkStepper::new(level, rule(name), 0));
        grid.flip(start.iter());
        for _ in 0..12 {
            if is_watched { grid.run_pass_with_callback(|_, _, _, _| {}) } else { grid.run_pass() }
        }
        board.step(12 * PASS_GENERATIONS as u64).unwrap();
        prop_assert_eq!(Cells::from_points(grid.cells()).unwrap(), all_cells(&board));
    }
}

#[test]
fn the_r_pentomino_leaves_its_published_ash_on_every_engine() {
    for engine in both_engines().into_iter().chain([Engine::hashlife()]) {
        let found = census(&mut board(&engine, "r-pentomino"), Census::DEFAULT_LIMIT);
        assert_eq!(list(&found), "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
        assert!(found.is_settled && (1103..3000).contains(&found.generation));
    }
}

#[test]
fn objects_that_only_stand_close_count_as_their_parts() {
    for (pattern, expected) in [
        ("2ob2o$2ob2o!", "2 block"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 blinker"),
        ("xs12_raar", "1 table on table"),
        ("xs10_32qr", "1 block on table"),
        ("2ob2o$2ob2o2$2ob2o$2ob2o!", "4 block"),
        ("pulsar", "1 pulsar"),
        ("pentadecathlon", "1 pentadecathlon"),
        // The queen bee shuttle needs its blocks.
        ("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", "1 xp30_w33z8kqrqk8zzzw33"),
    ] {
        let found = census(&mut board(&Engine::cpu(), pattern), 0);
        assert_eq!((list(&found).as_str(), found.is_settled), (expected, true));
    }
}

#[test]
fn a_ship_that_will_hit_something_has_not_settled() {
    let mut far_apart = board(&Engine::cpu(), "bo$2bo$3o!");
    far_apart.paste(&cells("2o$2o!"), 900, 900).unwrap();
    let now = census(&mut far_apart, 0);
    assert_eq!((list(&now).as_str(), now.is_settled), ("1 glider, 1 block", false));
    let later = census(&mut far_apart, Census::DEFAULT_LIMIT);
    assert!(later.is_settled && later.generation > 3500 && list(&later) != list(&now));
}

#[test]
fn objects_are_whole_across_seams_and_between_blocks() {
    for name in ["beehive", "pulsar", "pentadecathlon", "glider"] {
        let object = cells(name).at_origin().unwrap();
        // A 2100-wide torus has a block's border at -26, and its seam at 1050.
        for place in [(-28, -28), (1048, 0), (0, 1048), (1049, 1047)] {
            let found = census(&mut wrapped(2100, 2100, Edge::Torus, &object, place), 0);
            assert_eq!(list(&found), format!("1 {name}"), "at {place:?}");
        }
    }
}

#[test]
fn a_glider_is_one_glider_all_the_way_round_every_surface() {
    for edge in ["torus", "klein-x", "klein-y+1", "torus-x+3", "cross-surface", "sphere"] {
        let mut board = wrapped(40, 40, edge.parse().unwrap(), &cells("bo$2bo$3o!"), (12, 0));
        for _ in 0..40 {
            board.step(3).unwrap();
            assert_eq!(
                list(&census(&mut board, 0)),
                "1 glider",
                "{edge} at {}",
                board.generation()
            );
        }
    }
}

#[test]
fn gliders_that_fly_for_ever_are_counted_at_the_limit_or_once_the_board_repeats() {
    let large = census(&mut wrapped(5000, 4999, Edge::Torus, &cells("glider"), (0, 0)), 1001);
    assert_eq!(
        (list(&large).as_str(), large.generation, large.is_settled),
        ("1 glider", 1001, false)
    );
    assert!(census(&mut wrapped(30, 30, Edge::Torus, &cells("glider"), (0, 0)), 10_000).is_settled);
}

#[test]
fn what_is_not_an_object_on_the_plane_is_unresolved() {
    let stripe = Cells::from_points((0..70).map(|x| (x, 0))).unwrap();
    assert_eq!(
        list(&census(&mut wrapped(70, 30, Edge::Torus, &stripe, (0, 0)), 0)),
        "1 unresolved"
    );
    let on_the_wall =
        &mut wrapped(30, 30, Edge::Dead, &cells("3o!").at_origin().unwrap(), (0, -15));
    assert_eq!(list(&census(on_the_wall, 0)), "1 unresolved");
    let gun = census(&mut board(&Engine::cpu(), "gosper-gun"), 3000);
    assert!(!gun.is_settled);
    assert_eq!(list(&gun), "100 glider, 1 gun");
}

#[test]
fn an_agar_that_wraps_round_a_torus_is_one_object() {
    let stripes =
        Cells::from_points((0..70).flat_map(|x| (0..15).map(move |y| (x, 2 * y)))).unwrap();
    let counted = census(&mut wrapped(70, 30, Edge::Torus, &stripes, (0, 0)), 9999);
    assert_eq!((&*list(&counted), counted.is_settled), ("1 ov_s1050", true));
}

#[test]
fn what_stands_near_a_reaction_is_still_counted() {
    // A block and a glider, ten cells either side of an R-pentomino.
    let near = "2o11b2o11bo$2o10b2o13bo$13bo11b3o!";
    let counted = list(&census(&mut board(&Engine::cpu(), near), 0));
    assert_eq!(counted, "1 unresolved, 1 glider, 1 block");
}

#[test]
fn a_soup_is_accounted_for_young_and_old() {
    let mut board = soup(&Engine::cpu(), size(1301, 1100), 5);
    assert_eq!(census(&mut board, 0).objects[0].name, Some("unresolved"));
    assert!(!census(&mut board, 301).is_settled);
    let ash = census(&mut board, Census::DEFAULT_LIMIT);
    assert!(ash.is_settled && !list(&ash).contains("unresolved"));
    for entry in &ash.objects {
        assert!(board.read(entry.example).unwrap().population() > 0);
    }
}

#[test]
fn other_two_state_rules_are_counted_and_the_rest_are_refused() {
    let under = |name: &str, text: &str| {
        let mut board = board(&Engine::cpu(), text);
        board.set_rule(rule(name)).unwrap();
        board
    };
    assert_eq!(list(&census(&mut under("LifeHistory", "glider"), 100)), "1 glider");
    assert!(list(&census(&mut board(&Engine::cpu(), "hex-ship"), 0)).starts_with("1 xq"));
    let mut flashing = under("B026/S1", "o!");
    flashing.fill_soup(Rect { x: 0, y: 0, width: 30, height: 30 }, 0.3, 1).unwrap();
    assert!(!census(&mut flashing, 101).objects.is_empty());
    let refusal = under("/2/3", "glider").census(0, &NEVER_STOP).unwrap_err();
    assert!(refusal.to_string().contains("two-state rule"));
    let stopped = under("Life", "acorn").census(1000, &AtomicBool::new(true));
    assert!(matches!(stopped, Err(Error::Cancelled)));
}

#[test]
fn every_named_object_is_whole_and_has_its_canonical_code() {
    for (code, name) in names::NAMES_BY_APGCODE.iter().filter(|(code, _)| code.starts_with('x')) {
        let parts = Orbit::of_cells(cells(code).iter().collect(), Rule::default(), 0, 30)
            .expect(name)
            .parts();
        assert_eq!(Vec::from_iter(parts.iter().map(Orbit::code_under_any_rule)), [*code], "{name}");
    }
}

#[test]
fn every_name_that_a_census_prints_opens_as_that_object() {
    for &(code, name) in names::NAMES_BY_APGCODE {
        let pattern = crate::Pattern::open(name.to_uppercase()).expect(name);
        let board = Board::with_pattern(&Engine::cpu(), pattern.clone(), Default::default());
        if code.starts_with('x') {
            let identity = board.unwrap().identify(100, &NEVER_STOP).unwrap();
            assert_eq!(identity.name, Some(name));
        } else {
            // Catagolue's code gives the period of the population, and its growth in that time.
            let fields = Vec::from_iter(code[2..].split('_').map_while(|it| it.parse().ok()));
            let (period, growth): (u64, u64) = (fields[0], fields[2]);
            let mut board = board.unwrap();
            board.step(1600).unwrap();
            let populations =
                board.record_populations(2 * period, 2 * period, &NEVER_STOP).unwrap();
            assert_eq!(populations[1] - populations[0], 2 * u128::from(growth), "{name}");
        }
    }
}

#[test]
fn a_boundary_cell_is_not_forgotten() {
    let history =
        |runs| board(&Engine::cpu(), &format!("x = 0, y = 0, rule = LifeHistory\n{runs}"));
    for (runs, limit, objects, is_settled) in [
        (".A$2.A$3A498$500.F!", 9999, "", true),
        (".A$2.A$3A498$500.F!", 1000, "1 glider", false),
        ("F9$9.A$10.A$8.3A!", 9999, "1 glider", true),
        // The blinker comes beside the cell only in its other phase.
        (".F2$3A!", 0, "1 unresolved", false),
        ("F$2.A$.A.A$2.A!", 9999, "1 tub", true),
    ] {
        let census = census(&mut history(runs), limit);
        assert_eq!((&*list(&census), census.is_settled), (objects, is_settled), "{runs}");
    }
}

#[test]
fn a_gun_is_counted_as_a_gun_in_every_phase() {
    let mut gun = board(&Engine::cpu(), "gosper-gun");
    gun.step(300).unwrap();
    for _ in 0..30 {
        let census = gun.census(1, &NEVER_STOP).unwrap();
        let names = Vec::from_iter(census.objects.iter().map(|it| it.name.unwrap()));
        assert_eq!(
            (names, census.objects[1].count, census.is_settled),
            (vec!["glider", "gun"], 1, false)
        );
        assert!(census.objects[1].apgcode.starts_with("yl30_1_5_"));
        assert_eq!(census.objects.iter().map(|it| it.cells).sum::<u64>(), census.population);
    }
}

#[test]
fn a_gun_is_counted_on_either_side_of_the_origin() {
    let gun = all_cells(&board(&Engine::cpu(), "gosper-gun"));
    for place in [-1000, 1000] {
        let mut board =
            Board::new(&Engine::cpu(), crate::Size::OPEN, Edge::Torus, Rule::default()).unwrap();
        board.paste(&gun, place, place).unwrap();
        assert_eq!(list(&census(&mut board, 0)), "1 gun");
    }
}

/// A Gosper gun, with an eater in its stream. The eater is `distance` cells further off on each axis
/// than one that nearly touches the gun.
fn gun_and_eater(distance: i64) -> Cells {
    let eater = cells("2o$obo$2bo$2b2o!").at_origin().unwrap().moved(34 + distance, 20 + distance);
    cells("gosper-gun").at_origin().unwrap().or(&eater.unwrap()).unwrap()
}

fn open_board(cells: &Cells) -> Board {
    Board::open_board_with(&Engine::cpu(), Rule::default(), 0, cells.clone()).unwrap()
}

#[test]
fn a_gun_and_its_eater_are_one_object_at_any_distance() {
    for (distance, code) in [(70, "xp30_"), (10_000, "ov_p30")] {
        let mut board = open_board(&gun_and_eater(distance));
        let found = census(&mut board, Census::DEFAULT_LIMIT);
        assert!(found.is_settled && found.objects.len() == 1, "{}", list(&found));
        assert!(list(&found).starts_with(&format!("1 {code}")), "{}", list(&found));
    }
    let on_seam = &mut wrapped(300, 300, Edge::Torus, &gun_and_eater(70), (100, 100));
    let code = open_board(&gun_and_eater(70)).identify(2000, &NEVER_STOP).unwrap().apgcode.unwrap();
    assert_eq!(list(&census(on_seam, 5000)), format!("1 {code}"));
}

#[test]
fn a_rake_and_the_ship_that_catches_its_output_are_one_object() {
    let space_rake = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$\
        7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
    let mut board = open_board(&cells(space_rake));
    board.paste(&cells("2b2o$o4bo$6bo$o5bo$b6o!"), -125, -116).unwrap();
    let found = census(&mut board, Census::DEFAULT_LIMIT);
    assert!(found.is_settled && found.objects.len() == 1, "{}", list(&found));
    assert!(list(&found).starts_with("1 xq20_"), "{}", list(&found));
}

#[test]
fn what_has_no_part_in_a_large_object_is_counted_as_itself() {
    let mut board = open_board(&gun_and_eater(70));
    board.paste(&cells("block"), 20, 80).unwrap();
    board.paste(&cells("glider"), 200, 0).unwrap();
    let found = census(&mut board, Census::DEFAULT_LIMIT);
    let names = Vec::from_iter(found.objects.iter().map(|it| (it.count, it.name)));
    assert_eq!(names, [(1, None), (1, Some("glider")), (1, Some("block"))]);
    assert!(found.is_settled);
    assert_eq!(board.identify(10_000, &NEVER_STOP).unwrap().kind, Kind::Settles);
}

#[test]
fn ships_that_fly_close_together_settle() {
    let mut board = open_board(&cells("glider"));
    board.paste(&cells("glider"), 3, -4).unwrap();
    board.paste(&cells("block"), -30, -30).unwrap();
    let found = census(&mut board, 0);
    assert_eq!((list(&found).as_str(), found.is_settled), ("2 glider, 1 block", true));
}

/// A few copies of one ship close together, or else some oscillators and guns with eaters.
fn scenes() -> impl Strategy<Value = Vec<(Cells, (i64, i64))>> {
    let named = |names: &'static [&str]| prop::sample::select(names).prop_map(cells);
    let flotilla = named(&["glider", "lwss", "hwss", "loafer"])
        .prop_flat_map(|ship| prop::collection::vec((Just(ship), (0..14i64, 0..14i64)), 2..4));
    let oscillator = prop_oneof![
        named(&["block", "pulsar", "pentadecathlon", "queen-bee-shuttle", "tumbler"]),
        (0..150i64).prop_map(gun_and_eater),
    ];
    prop_oneof![flotilla, prop::collection::vec((oscillator, (0..200i64, 0..200i64)), 1..4)]
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn whatever_identify_calls_an_oscillator_or_a_ship_has_a_settled_census(scene in scenes()) {
        let mut board = open_board(&Cells::default());
        scene.iter().for_each(|(cells, (x, y))| board.paste(cells, *x, *y).unwrap());
        let kind = board.try_clone().unwrap().identify(1500, &NEVER_STOP).unwrap().kind;
        if matches!(kind, Kind::Oscillator | Kind::Spaceship) {
            let found = census(&mut board, Census::DEFAULT_LIMIT);
            prop_assert!(found.is_settled && !found.has_unexplained_cells(), "{}", list(&found));
        }
    }
}
