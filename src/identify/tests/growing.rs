//! Patterns whose population rises for ever, and some that only seem to.

use crate::identify::motion;
use crate::pattern::Orientation;
use crate::platform::control::{Control, NEVER_STOP};
use crate::testing::{board, cells, turned};
use crate::{Board, Engine, Growth, Identity, Kind};

#[test]
fn growth_may_differ_from_phase_to_phase() {
    let board = board(&Engine::cpu(), "x = 2, y = 2, rule = B02a8/S012ae4\n2o$o!");
    let found = board.identify(2000, &NEVER_STOP).unwrap();
    assert_eq!((found.kind, found.period), (Kind::Grows, Some(2)));
}

#[test]
fn growth_is_not_believed_before_a_glider_could_have_crossed_the_pattern() {
    let mut board = board(&Engine::cpu(), "gosper-gun");
    board.paste(&cells("block"), 100_010, 100_000).unwrap();
    assert_eq!(board.identify(2000, &NEVER_STOP).unwrap().kind, Kind::Unknown);
}

#[test]
fn growth_is_not_believed_while_one_ship_is_catching_another() {
    let kind_with = |chaser_x| {
        let mut board = board(&Engine::cpu(), "gosper-gun");
        // Both fly north, at c/10 and at c/7, so the chase takes over 2,000 generations.
        board.paste(&cells("copperhead"), 0, -135).unwrap();
        board
            .paste(
                &turned("loafer", Orientation { swaps_axes: true, ..Orientation::default() }),
                chaser_x,
                -20,
            )
            .unwrap();
        board.identify(2000, &NEVER_STOP).unwrap().kind
    };
    assert_eq!(kind_with(0), Kind::Unknown);
    assert_eq!(kind_with(-17), Kind::Grows);
}

#[test]
fn growth_is_not_believed_before_a_glider_could_have_reached_a_boundary_cell() {
    let kind_with = |gun_x| {
        let mut board = board(&Engine::cpu(), "x = 1, y = 1, rule = LifeHistory\nF!");
        board.paste(&cells("gosper-gun"), gun_x, -5000).unwrap();
        board.identify(2000, &NEVER_STOP).unwrap().kind
    };
    // The first stream hits the cell, and the second passes it by.
    assert_eq!([kind_with(-5014), kind_with(-5000)], [Kind::Unknown, Kind::Grows]);
}

const PUFFER_2: &str = "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!";

fn source(board: Board) -> String {
    let source = board.identify(Identity::DEFAULT_LIMIT, &NEVER_STOP).unwrap().source;
    source.map_or(String::new(), |it| format!("{it}: {}", it.emissions_in_words(str::to_owned)))
}

#[test]
fn guns_and_puffers_get_their_true_periods_and_what_they_emit() {
    let of = |text| source(board(&Engine::cpu(), text));
    assert_eq!(of("gosper-gun"), "gun with period 30: 1 × glider");
    // The population of this one has period 210.
    assert!(of(PUFFER_2).starts_with("puffer, c/2 orthogonal, with period 140: "));
    assert_eq!(
        of("6bo$4bob2o$4bobo$4bo$2bo$obo!"),
        "puffer, c/12 diagonal, with period 288: 8 × block"
    );
}

#[test]
fn the_true_period_is_that_of_all_that_stays_with_the_gun() {
    let mut both = board(&Engine::cpu(), "gosper-gun");
    both.paste(&cells("xp4_37bkic"), -60, -60).unwrap();
    assert_eq!(source(both), "gun with period 60: 2 × glider");
}

#[test]
fn two_puffers_that_part_are_no_one_source() {
    let mut both = board(&Engine::cpu(), "6bo$4bob2o$4bobo$4bo$2bo$obo!");
    both.paste(&cells("gosper-gun"), 300, -100).unwrap();
    let found = both.identify(Identity::DEFAULT_LIMIT, &NEVER_STOP).unwrap();
    assert_eq!((found.growth, found.source), (Some(Growth::Linear), None));
}

#[test]
fn a_breeder_and_an_explosion_grow_quadratically_and_a_replicator_does_not() {
    let growth = |text, limit| {
        board(&Engine::auto_with_gpu(None), text).identify(limit, &NEVER_STOP).unwrap().growth
    };
    assert_eq!(growth("breeder", Identity::DEFAULT_LIMIT), Some(Growth::Quadratic));
    assert_eq!(
        growth("x = 4, y = 3, rule = B2/S\nob2o$2bo$2o!", u64::MAX),
        Some(Growth::Quadratic)
    );
    assert_eq!(growth("x = 1, y = 1, rule = B1357/S1357\no!", 300), None);
    assert_eq!(growth("acorn", Identity::DEFAULT_LIMIT), None);
}

/// A c/2 puffer, some 700 cells behind a 3c/7 ship.
const SLOW_CATCH_UP: &str = "37bo$35b2o$34bobobobob2o$33b2obobob2o$32b3o4bo$31bo2bo$25bo3bo$24b2o4bo$23b2o5b2\
    o$20b2o2bob2o$17b2o3bo2b2o$16bo5bo$15bo5bo$7bo2b2o3bo5bo$5b3o7bobobo$2b3ob2o8bo$\
    bo2bo8b2obo729bo$obobo7b3o729bo3bo$o4b2o2b3o731bo$o2bobobo3bob2o6bo721bo4bo$bobo\
    3bo3bobo4bo3bo720b5o$2bob2ob2o2bobo2bob2o3bo$5b3o4bo2bo2b3o$5b3o6b3o$744b2o$5b3o\
    6b3o726b2ob3o$5b3o4bo2bo2b3o723b4o$2bob2ob2o2bobo2bob2o3bo721b2o$bobo3bo3bobo4bo\
    3bo$o2bobobo3bob2o6bo726b2o$o4b2o2b3o734bo4bo$obobo7b3o730bo$bo2bo8b2obo728bo5bo\
    $2b3ob2o8bo728b6o$5b3o7bobobo$7bo2b2o3bo5bo$15bo5bo$16bo5bo$17b2o3bo2b2o$20b2o2b\
    ob2o$23b2o5b2o$24b2o4bo$25bo3bo$31bo2bo$32b3o4bo$33b2obobob2o$34bobobobob2o$35b2\
    o$37bo!";

#[test]
fn growth_ends_when_a_puffer_catches_a_slightly_slower_ship() {
    let end = board(&Engine::cpu(), SLOW_CATCH_UP)
        .identify(Identity::DEFAULT_LIMIT, &NEVER_STOP)
        .unwrap();
    assert_eq!((end.kind, end.population), (Kind::Settles, 3887));
}

#[test]
fn streams_that_will_cross_are_foreseen() {
    let kind_with = |x| {
        let mut both = board(&Engine::cpu(), "gosper-gun");
        let mirrored =
            turned("gosper-gun", Orientation { flips_x: true, ..Orientation::default() });
        both.paste(&mirrored, x, 0).unwrap();
        both.identify(2000, &NEVER_STOP).unwrap().kind
    };
    assert_eq!([kind_with(20_000), kind_with(-20_000)], [Kind::Unknown, Kind::Grows]);
}

#[test]
fn growth_has_no_period_while_a_fuse_burns_towards_its_puffer() {
    let blinker_puffer = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";
    let kind_with = |spark: &[(i64, i64)]| {
        let mut board = board(&Engine::cpu(), "x = 0, y = 0\n!");
        board.paste(&cells(blinker_puffer).at_origin().unwrap(), 0, 0).unwrap();
        board.step(2001).unwrap();
        spark.iter().for_each(|&(x, y)| board.toggle(x, y).unwrap());
        board.identify(3000, &NEVER_STOP).unwrap().kind
    };
    assert_eq!(kind_with(&[]), Kind::Grows);
    // These cells light the trail of blinkers, which then burns cleanly at 2c/3.
    assert_eq!(kind_with(&[(6, 10), (7, 10), (8, 10)]), Kind::Unknown);
}

#[test]
fn the_motion_of_the_parts_shows_whether_a_stream_will_hit_something() {
    let nothing_closes_with = |(x, y)| {
        let mut board = board(&Engine::cpu(), "gosper-gun");
        board.paste(&cells("block"), x, y).unwrap();
        board.step(300).unwrap();
        motion::no_parts_will_collide(&board, 30, Control::NONE).unwrap()
    };
    let places = [(100_005, 100_000), (100_100, 100_000), (-500, -500)];
    assert_eq!(places.map(nothing_closes_with), [false, true, true]);
}
