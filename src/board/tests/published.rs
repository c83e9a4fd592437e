//! Results that are known from elsewhere.

use crate::testing::{GLIDER, all_cells, board, both_engines, one_in, size, soup, torus};
use crate::{Rect, Size};

#[test]
fn methuselahs_end_as_published() {
    for engine in both_engines() {
        for (name, generation, population) in [
            ("r-pentomino", 1103, 116),
            ("diehard", 129, 2),
            ("diehard", 130, 0),
            ("acorn", 5206, 633),
            ("rabbits", 17_331, 1744),
        ] {
            for size in [Size::OPEN, size(1_000_000, 1_000_000)].into_iter().step_by(one_in(2)) {
                let mut board = torus(&engine, name, size);
                board.step(generation).unwrap();
                assert_eq!(board.population().unwrap(), population, "{name} on {engine:?}");
            }
        }
    }
}

#[test]
fn the_r_pentomino_ends_where_golly_puts_it() {
    for engine in both_engines() {
        let mut board = board(&engine, "b2o$2o$bo!");
        board.step(1103).unwrap();
        let bounds = Rect { x: -240, y: -258, width: 501, height: 525 };
        assert_eq!(board.summary().unwrap().bounds, Some(bounds));
    }
}

#[test]
fn the_gosper_gun_adds_a_glider_every_30_generations() {
    for engine in both_engines() {
        let mut board = board(&engine, "gosper-gun");
        for gliders in (0..40).chain([1000 / one_in(10) as u64]) {
            board.step(30 * gliders - board.generation()).unwrap();
            assert_eq!(board.population().unwrap(), 36 + 5 * u128::from(gliders));
        }
    }
}

#[test]
fn a_large_soup_settles_near_the_known_density() {
    let summaries = both_engines().map(|engine| {
        let mut board = soup(&engine, size(1920, 1920), 3);
        board.step(12_000).unwrap();
        board.summary().unwrap()
    });
    assert_eq!(summaries[0], summaries[1]);
    let density = summaries[0].population as f64 / (1920.0 * 1920.0);
    assert!((density - 0.0287).abs() < 0.0006, "{density}");
}

#[test]
fn a_glider_comes_home_round_a_torus_on_every_run() {
    for engine in both_engines() {
        for _ in 0..10 {
            let mut board = torus(&engine, GLIDER, size(256, 256));
            let start = all_cells(&board);
            board.step(1024).unwrap();
            assert_eq!(all_cells(&board), start);
        }
    }
}

#[test]
fn the_outermost_cells_of_a_plane_live() {
    for engine in both_engines() {
        let mut board = board(&engine, "x = 2, y = 2, rule = B3/S23:P2,2\nbo$2o!");
        board.step(1).unwrap();
        assert_eq!(board.population().unwrap(), 4);
    }
}

#[test]
fn an_empty_board_stays_empty_under_b0() {
    for engine in both_engines() {
        let mut board = board(&engine, "x = 0, y = 0, rule = B0/S:T4,4\n!");
        for _ in 0..5 {
            board.step(1).unwrap();
            assert_eq!(board.summary().unwrap().population, 0);
        }
    }
}
