use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::sample::select;

use super::Watch;
use crate::board::tests::scenario::any_edge;
use crate::pattern::builtin;
use crate::testing::{
    GLIDER, all_cells, board, both_engines, cells, rule, seeded, size, soup, torus,
};
use crate::{Board, Cycle, Edge, Engine, Error, Identity, Kind, Rect, reference};

static KEEP_GOING: AtomicBool = AtomicBool::new(false);

fn period_and_onset(board: &mut Board, limit: u64) -> Option<(u64, u64)> {
    let cycle = board.run_until_periodic(limit, &KEEP_GOING).unwrap()?;
    assert!(cycle.confirmed);
    Some((cycle.period, cycle.onset))
}

/// The period and onset, by remembering every state.
fn by_memory(board: &Board, limit: u64) -> Option<(u64, u64)> {
    let (mut cells, mut seen) = (all_cells(board), HashMap::new());
    for generation in 0..=limit {
        let phase = if board.rule().alternates() { generation % 2 } else { 0 };
        if let Some(onset) = seen.insert((cells.iter().collect::<Vec<_>>(), phase), generation) {
            return Some((generation - onset, onset));
        }
        cells =
            reference::step(&cells, board.size(), board.edge(), board.rule(), generation).unwrap();
    }
    None
}

fn identify(text: &str) -> Identity {
    board(&Engine::cpu(), text).identify(Identity::DEFAULT_LIMIT, &KEEP_GOING).unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn small_boards_match_a_search_that_remembers_every_state(
        (width, height) in (1..14u32, 1..14u32),
        edge in any_edge(),
        rule in select(vec![rule("Life"), rule("B036/S125")]),
        seed: u64,
    ) {
        for engine in both_engines() {
            let mut board = Board::new(&engine, size(width, height), edge, rule).unwrap();
            board.fill_soup(board.size().rect(), 0.4, seed).unwrap();
            let expected = by_memory(&board, 600);
            prop_assert_eq!(period_and_onset(&mut board, 600), expected);
        }
    }
}

#[test]
fn known_periods_are_found() {
    for engine in both_engines() {
        for (text, expected) in [
            ("classic", (960, 0)),
            ("x = 3, y = 3, rule = B3/S23:T7,5\nbo$2bo$3o!", (140, 0)),
            ("pulsar", (3, 0)),
            ("pentadecathlon", (15, 0)),
            ("queen-bee-shuttle", (30, 0)),
            ("3o$bo!", (2, 9)),
            ("diehard", (1, 130)),
        ] {
            assert_eq!(
                period_and_onset(&mut board(&engine, text), 10_000),
                Some(expected),
                "{text}"
            );
        }
    }
}

#[test]
fn a_period_far_longer_than_the_spacing_of_the_samples_is_exact() {
    let mut board = torus(&Engine::cpu(), GLIDER, size(101, 103));
    assert_eq!(period_and_onset(&mut board, u64::MAX), Some((4 * 101 * 103, 0)));
}

/// Blocks in many tiles make the watch sample seldom, at a spacing that the period does not divide.
#[test]
fn an_odd_period_is_found_between_sparse_samples() {
    for engine in both_engines() {
        let mut board = board(&engine, "tumbler");
        board.paste(&cells("diehard"), 100, 0).unwrap();
        (1..20).for_each(|i| board.paste(&cells("block"), 0, 500 * i).unwrap());
        let mut cut_short = board.try_clone().unwrap();
        assert_eq!(period_and_onset(&mut board.try_clone().unwrap(), 144), Some((14, 130)));
        assert_eq!(period_and_onset(&mut board, u64::MAX), Some((14, 130)));
        assert_eq!(period_and_onset(&mut cut_short, 143), None);
        assert_eq!(cut_short.generation(), 143);
    }
}

#[test]
fn a_long_odd_period_is_noticed_before_it_has_come_round_again() {
    for (width, period) in [(23, 2047), (29, 16_383)] {
        let mut board =
            board(&Engine::cpu(), &format!("x = 1, y = 1, rule = B3/S5:T{width},1\no!"));
        let expected = by_memory(&board, 20_000).unwrap();
        assert_eq!(period_and_onset(&mut board, u64::MAX), Some(expected));
        assert_eq!(expected.0, period);
        assert!(board.generation() < 2 * period, "{board:?}");
    }
}

/// The pattern, with a block in each of 450 other tiles.
fn on_a_large_board(text: &str) -> Board {
    let mut board = board(&Engine::cpu(), text);
    (1..=450).for_each(|i| board.paste(&cells("block"), 100, 480 * i).unwrap());
    board
}

#[test]
fn a_large_board_is_seen_to_repeat_within_a_few_periods() {
    for (text, period, latest) in [("pulsar", 3, 48), ("tumbler", 14, 72)] {
        let mut board = on_a_large_board(text);
        assert_eq!(period_and_onset(&mut board, u64::MAX), Some((period, 0)), "{text}");
        assert!(board.generation() <= latest, "{text}: {board:?}");
    }
}

#[test]
fn a_long_odd_period_is_noticed_between_sparse_samples() {
    let (width, period) = (23, 2047);
    let mut stripe =
        Board::new(&Engine::cpu(), size(width, 5000), Edge::Torus, rule("B3/S5")).unwrap();
    stripe.fill_soup(Rect { width: 1, ..stripe.size().rect() }, 1.0, 0).unwrap();
    assert_eq!(period_and_onset(&mut stripe, u64::MAX).map(|(period, _)| period), Some(period));
    assert!(stripe.generation() < 3 * period, "{stripe:?}");
}

#[test]
fn a_large_board_reports_a_cycle_that_closes_just_before_the_limit() {
    for (text, period, onset) in [("tumbler", 14, 0), ("diehard", 1, 130), ("3o$bo!", 2, 9)] {
        let found = |limit| period_and_onset(&mut on_a_large_board(text), limit);
        assert_eq!(found(onset + period), Some((period, onset)), "{text}");
        assert_eq!(found(onset + period - 1), None, "{text}");
    }
}

#[test]
fn a_large_board_that_has_just_died_down_is_seen_to_be_at_rest() {
    let mut board = on_a_large_board("block");
    (1..=450).for_each(|i| board.toggle(110, 480 * i).unwrap());
    assert_eq!(period_and_onset(&mut board, 40), Some((1, 1)));
}

#[test]
fn a_collision_never_becomes_a_period() {
    let weakly = |mut board: Board, limit| {
        let mut watch = Watch::new(&board).unwrap();
        watch.hash_mask = 0xff;
        let cycle =
            board.run_in_batches::<Error>(limit, Some(watch), &KEEP_GOING, |_| Ok(u64::MAX));
        let cycle = cycle.unwrap();
        (cycle.map(|cycle| (cycle.period, cycle.onset)), board.population().unwrap())
    };
    assert_eq!(weakly(board(&Engine::cpu(), "r-pentomino"), 1103), (None, 116));
    for engine in both_engines() {
        assert_eq!(weakly(torus(&engine, GLIDER, size(7, 5)), 1000), (Some((140, 0)), 5));
    }
}

#[test]
fn with_no_room_for_a_copy_the_result_says_that_it_rests_on_the_hash() {
    let mut roomy = soup(&Engine::cpu(), size(30, 30), 4);
    let mut cramped = soup(&Engine::cpu().with_memory_limit(roomy.memory()), size(30, 30), 4);
    let (period, onset) = period_and_onset(&mut roomy, 100_000).unwrap();
    let found = cramped.run_until_periodic(100_000, &KEEP_GOING).unwrap();
    assert_eq!(found, Some(Cycle { period, onset, confirmed: false }));
}

#[test]
fn searches_can_be_stopped() {
    let (mut board, stop) = (board(&Engine::cpu(), "acorn"), AtomicBool::new(true));
    assert!(matches!(board.run_until_periodic(u64::MAX, &stop), Err(Error::Cancelled)));
    assert!(matches!(board.identify(u64::MAX, &stop), Err(Error::Cancelled)));
}

#[test]
fn a_glider_is_the_same_spaceship_on_both_engines() {
    for engine in both_engines() {
        let found = board(&engine, GLIDER).identify(100, &KEEP_GOING).unwrap();
        assert_eq!((found.kind, found.period, found.onset), (Kind::Spaceship, Some(4), Some(0)));
        assert_eq!((found.displacement, found.apgcode.as_deref()), (Some((1, 1)), Some("xq4_153")));
    }
}

#[test]
fn apgcodes_are_canonical() {
    for (text, code) in [
        ("2o$2o!", "xs4_33"),
        ("2o$obo$2bo$2b2o!", "xs7_178c"),
        ("3o!", "xp2_7"),
        ("lwss", "xq4_6frc"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("loafer", "xq7_3nw17862z6952"),
        ("2o$o!", "xs4_33"),
    ] {
        assert_eq!(identify(text).apgcode.as_deref(), Some(code), "{text}");
    }
}

#[test]
fn a_rule_that_is_not_isotropic_gives_no_apgcode() {
    let code = |rule| identify(&format!("x = 3, y = 3, rule = {rule}\n3o$o$bo!")).apgcode;
    assert_eq!(code("B/S123456H"), None);
    assert_eq!(code("B/S01234V").as_deref(), Some("xs5_153"));
}

#[test]
fn speeds_are_written_as_life_users_write_them() {
    let glider = identify(GLIDER);
    for (displacement, period, speed) in [
        ((-1, 1), 4, "c/4 diagonal"),
        ((0, -2), 4, "c/2 orthogonal"),
        ((2, 0), 5, "2c/5 orthogonal"),
        ((-1, -2), 6, "(2,1)c/6"),
        ((1, 0), 1, "c orthogonal"),
    ] {
        let ship =
            Identity { displacement: Some(displacement), period: Some(period), ..glider.clone() };
        assert_eq!(ship.speed().as_deref(), Some(speed));
    }
}

#[test]
fn every_built_in_pattern_is_what_its_description_says() {
    for builtin in builtin::ALL.iter().filter(|builtin| builtin.name != "classic") {
        let found = identify(builtin.name);
        let (period, onset) = (found.period.unwrap_or(0), found.onset.unwrap_or(0));
        let expected = match found.kind {
            Kind::StillLife if onset == 0 => "still life".to_owned(),
            Kind::Oscillator if onset == 0 => format!("oscillator, period {period}"),
            Kind::Spaceship if onset == 0 => format!("spaceship, {}", found.speed().unwrap()),
            Kind::Oscillator | Kind::Settles => format!("methuselah, settles at {onset}"),
            Kind::Dies => format!("methuselah, dies at {onset}"),
            Kind::Grows if builtin.name == "switch-engine" => "ten cells".to_owned(),
            Kind::Grows => format!("glider gun, period {period}"),
            _ => panic!("{}: {found}", builtin.name),
        };
        assert!(builtin.description.starts_with(&expected), "{}: {found}", builtin.name);
    }
}

#[test]
fn evidence_from_the_population_is_labelled_and_the_limit_is_reported() {
    let settled = identify("r-pentomino");
    assert_eq!((settled.kind, settled.onset, settled.population), (Kind::Settles, Some(1103), 116));
    assert!(settled.to_string().contains("judged from the population"));

    let cut_short = board(&Engine::cpu(), "r-pentomino").identify(500, &KEEP_GOING).unwrap();
    assert_eq!((cut_short.kind, cut_short.period, cut_short.examined), (Kind::Unknown, None, 500));
}

#[test]
fn a_glider_on_its_way_to_a_crash_has_not_settled() {
    let mut board = board(&Engine::cpu(), GLIDER);
    board.paste(&cells("block"), 400, 401).unwrap();
    let found = board.identify(Identity::DEFAULT_LIMIT, &KEEP_GOING).unwrap();
    assert!(found.onset > Some(1500), "{found}");
}
