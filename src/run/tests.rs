use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::sample::select;

use crate::board::tests::scenario::any_edge;
use crate::platform::control::{Control, NEVER_STOP};
use crate::run::{ScheduledRepeatDetector, find_cycle};
use crate::testing::{
    GLIDER, all_cells, board, both_engines, cells, rule, seeded, size, soup, torus,
};
use crate::universe::reference;
use crate::{Board, Cycle, Edge, Engine, Error, Rect};

fn period_and_onset(board: &mut Board, limit: u64) -> Option<(u64, u64)> {
    let cycle = board.run_until_periodic(limit, &NEVER_STOP).unwrap()?;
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

/// Blocks in many tiles make the detector sample seldom, at a spacing that the period does not divide.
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
        let mut detector = ScheduledRepeatDetector::new(&board).unwrap();
        detector.hash_mask = 0xff;
        let cycle =
            find_cycle::<Error>(&mut board, limit, detector, Control::NONE, |_| Ok(u64::MAX));
        let cycle = cycle.unwrap();
        (cycle.map(|cycle| (cycle.period, cycle.onset)), board.stored_population().unwrap())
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
    let found = cramped.run_until_periodic(100_000, &NEVER_STOP).unwrap();
    assert_eq!(found, Some(Cycle { period, onset, confirmed: false }));
}

#[test]
fn searches_can_be_stopped() {
    let (mut board, stop) = (board(&Engine::cpu(), "acorn"), AtomicBool::new(true));
    assert!(matches!(board.run_until_periodic(u64::MAX, &stop), Err(Error::Cancelled)));
    assert!(matches!(board.identify(u64::MAX, &stop), Err(Error::Cancelled)));
}

#[test]
fn populations_counted_within_passes_are_those_of_single_steps() {
    // The figure eight's tiles fall asleep. At one of these places it reaches over a tile's side only
    // in the middle of a pass. The R-pentomino keeps other tiles awake.
    let mut sleepy = board(&Engine::cpu(), "r-pentomino");
    let side_of_tile = crate::Size::OPEN.rect().x.rem_euclid(240);
    for shift in 0..3 {
        sleepy.paste(&cells("figure-eight"), side_of_tile + shift, 600 + 480 * shift).unwrap();
    }
    let soup_under = |name, edge| {
        let mut board = Board::new(&Engine::cpu(), size(250, 70), edge, rule(name)).unwrap();
        board.fill_soup(board.size().rect(), 0.4, 1).unwrap();
        board
    };
    for (mut board, generations, every) in [
        (sleepy, 101, 1),
        (soup_under("Life", Edge::Mirror), 29, 3),
        (soup_under("B03/S23", Edge::Torus), 19, 1),
        (soup_under("345/2/4", Edge::Dead), 19, 1),
        (soup_under("LifeHistory", Edge::Torus), 19, 2),
        (soup_under("WireWorld", Edge::Torus), 11, 1),
        (self::board(&Engine::cpu(), "bug"), 11, 1),
    ] {
        let (mut other, mut expected) = (board.try_clone().unwrap(), Vec::new());
        for generation in 0..=generations {
            other.step(generation.min(1)).unwrap();
            expected.extend((generation % every == 0).then(|| other.population().unwrap()));
        }
        assert_eq!(
            board.record_populations(generations, every, &NEVER_STOP).unwrap(),
            expected,
            "{board:?}"
        );
        assert!(board.generation() == generations && board.has_same_states(&other).unwrap());
    }
}

#[test]
fn the_onset_is_exact_whether_or_not_a_recent_state_lies_before_it() {
    // The blocks make the sampling sparse. The period 14 does not divide the spacing of the samples, so
    // it is noticed long after its onset. The glider hits the last block after some 500 generations.
    for oscillator in ["blinker", "tumbler"] {
        let mut board = torus(&Engine::cpu(), GLIDER, size(200, 200));
        board.paste(&cells(oscillator), -60, 20).unwrap();
        (0..66)
            .for_each(|i| board.paste(&cells("block"), 30 + i % 11 * 5, -90 + i / 11 * 5).unwrap());
        board.paste(&cells("block"), -70, -70).unwrap();
        let (mut other, mut seen) = (board.try_clone().unwrap(), HashMap::new());
        let expected = (0..).find_map(|generation| {
            let onset = seen.insert(all_cells(&other), generation);
            other.step(1).unwrap();
            onset.map(|onset| (generation - onset, onset))
        });
        assert!(expected.is_some_and(|(_, onset)| onset > 480), "{expected:?}");
        assert_eq!(period_and_onset(&mut board, u64::MAX), expected, "{oscillator}");
    }
}

#[test]
fn a_pattern_advances_as_its_board_does() {
    let flashing = "x = 0, y = 0, rule = B026/S1\n2o$obo$3bo!";
    for (text, generations) in
        [("r-pentomino", 0..14), ("pulsar", 599..601), ("diehard", 135..136), (flashing, 5..9)]
    {
        let (pattern, mut board) =
            (crate::Pattern::open(text).unwrap(), board(&Engine::cpu(), text));
        for generation in generations {
            board.step(generation - board.generation()).unwrap();
            let advanced = pattern.advanced(generation, &NEVER_STOP).unwrap();
            assert_eq!(advanced, board.to_pattern().unwrap(), "{text} at {generation}");
            let (mut direct, mut by_board) = (Vec::new(), Vec::new());
            advanced.write(&mut direct, crate::Format::Rle).unwrap();
            let copy =
                Board::with_pattern(&Engine::cpu(), advanced.clone(), Default::default()).unwrap();
            copy.write(&mut by_board, crate::Format::Rle, advanced.notes()).unwrap();
            assert_eq!(String::from_utf8(direct), String::from_utf8(by_board));
            let next = advanced.advanced(1, &NEVER_STOP).unwrap();
            assert_eq!(next, pattern.advanced(generation + 1, &NEVER_STOP).unwrap());
        }
    }
}
