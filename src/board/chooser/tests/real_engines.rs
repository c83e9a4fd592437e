//! The chooser on real engines.

use crate::board::chooser::randomness::is_dense_and_random;
use crate::testing::{GLIDER, all_cells, board, cells, gpu_engine, size, soup, torus};
use crate::{Board, Cells, Edge, Engine, Format, Notes, Overrides, Rect, Rule, Size};

#[test]
fn a_board_that_outgrows_the_gpu_carries_on_with_the_cpu() {
    let engine = Engine::auto_with_gpu(Some(gpu_engine().with_memory_limit(1 << 20)));
    let [mut cramped, mut expected] = [&engine, &Engine::cpu()]
        .map(|engine| board(engine, "x = 3, y = 2, rule = B2/S:T4000,4000\n2o$obo!"));
    cramped.move_to(&engine.candidates.unwrap().nth_working_gpu(0).unwrap()).unwrap();
    for board in [&mut cramped, &mut expected] {
        board.fill_soup(Rect::new(-2000, -2000, 4000, 2000), 0.3, 1).unwrap();
        board.step(20).unwrap();
    }
    assert_eq!(cramped.engine().name(), "cpu");
    assert_eq!(cramped.summary().unwrap(), expected.summary().unwrap());
}

#[test]
fn a_gun_ends_up_on_hashlife_on_any_board_and_new_boards_start_on_the_cpu() {
    for side in [1 << 30, 1_000_000_001] {
        let mut gun = torus(&Engine::auto_with_gpu(None), "gosper-gun", size(side, side));
        gun.step(30 * 30_000_000).unwrap();
        assert_eq!((gun.engine().name(), gun.population().unwrap()), ("hashlife", 150_000_036));
        let new = Board::new(gun.engine(), size(9, 9), Edge::Dead, Rule::default()).unwrap();
        assert_eq!(new.engine().name(), "cpu");
    }
}

#[test]
fn a_tree_goes_to_tiles_when_its_cells_reach_an_edge() {
    let gliders =
        Cells::union((0..100).map(|at| cells(GLIDER).moved(300 * at - 15_000, 0))).unwrap();
    for edge in ["dead", "mirror", "torus", "klein"] {
        let [mut moving, mut expected] =
            [Engine::auto_with_gpu(None), Engine::cpu()].map(|engine| {
                let mut board =
                    Board::new(&engine, size(40_000, 700), edge.parse().unwrap(), Rule::default())
                        .unwrap();
                board.paste(&gliders, 0, 0).unwrap();
                board
            });
        assert_eq!(moving.engine().name(), "hashlife");
        [&mut moving, &mut expected].into_iter().for_each(|board| board.step(1500).unwrap());
        assert_eq!(all_cells(&moving), all_cells(&expected), "{edge}");
    }
}

#[test]
fn sparse_cells_open_as_a_tree_and_dense_ones_as_tiles_from_every_format() {
    let mut sparse =
        Board::new(&Engine::hashlife(), Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    sparse
        .paste(&Cells::from_points((0..3000).map(|at| (at * 777, at * at % 90_001))).unwrap(), 0, 0)
        .unwrap();
    let dense = soup(&Engine::cpu(), size(2048, 2048), 1);
    for (board, expected) in [(sparse, "hashlife"), (dense, "cpu")] {
        for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
            let mut file = Vec::new();
            board.write(&mut file, format, &Notes::default()).unwrap();
            // The sparse cells' tiles would take 30 MB.
            let engine = Engine::auto_with_gpu(None).with_memory_limit(4 << 20);
            let (opened, _) = Board::open(&engine, &file[..], Overrides::default()).unwrap();
            assert_eq!(opened.engine().name(), expected, "{format:?}");
            assert_eq!(opened.summary().unwrap(), board.summary().unwrap(), "{format:?}");
        }
    }
}

#[test]
fn a_machine_under_a_large_rule_table_starts_on_hashlife_and_a_soup_does_not() {
    let mut machine = board(&Engine::auto_with_gpu(None), "x = 0, y = 0, rule = JvN29\n3I$3I!");
    assert_eq!(machine.engine().name(), "hashlife");
    machine.fill_soup(Rect::new(0, 0, 500, 500), 0.5, 1).unwrap();
    assert_eq!(machine.engine().name(), "cpu");
}

#[test]
fn a_run_finishes_under_a_limit_that_only_one_engine_can_keep_to() {
    // The soup outgrows HashLife, and the gun's stream outgrows the tiles.
    let chaos = "x = 3, y = 2, rule = B2/S:T1024,1024\n2o$obo!";
    for (text, generations, limit, right) in [
        (chaos, 3000, 700 << 10, Engine::cpu()),
        ("gosper-gun", 300_000, 1 << 20, Engine::hashlife()),
    ] {
        let engine = Engine::auto_with_gpu(None).with_memory_limit(limit);
        let (mut cramped, mut expected) = (board(&engine, text), board(&right, text));
        let candidates = engine.candidates.unwrap();
        let wrong = if right.name() == "cpu" { candidates.hashlife() } else { candidates.cpu() };
        cramped.move_to(&wrong).unwrap();
        // Steps this short never start a trial, so it is running out that makes the gun move.
        (0..generations / 60).for_each(|_| cramped.step(60).unwrap());
        expected.step(generations).unwrap();
        assert_eq!(cramped.summary().unwrap(), expected.summary().unwrap());
    }
}

#[test]
fn a_periodic_board_jumps_until_it_is_edited() {
    // The glider takes 4 × 101 × 7 generations to come round.
    let [mut jumper, mut plodder] = [Engine::auto_with_gpu(None), Engine::cpu()]
        .map(|engine| torus(&engine, GLIDER, size(101, 7)));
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
        [Engine::auto_with_gpu(None), Engine::cpu()].map(|engine| soup(&engine, size(5, 3), 1));
    for (board, turns) in [(&mut jumper, 1_000_000_000), (&mut plodder, 1)] {
        board.set_rule("B01/S2".parse().unwrap()).unwrap();
        board.step(55_440 * turns + 1001).unwrap();
    }
    assert_eq!(all_cells(&jumper), all_cells(&plodder));
}

#[test]
fn soups_and_their_ash_are_random_and_machines_are_not() {
    let is_random = |board: &Board| is_dense_and_random(board, board.extent().unwrap()).unwrap();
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
