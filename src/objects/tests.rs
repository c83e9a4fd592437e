use proptest::prelude::*;
use proptest::sample::select;

use super::{Point, Separation};
use crate::platform::control::Control;
use crate::testing::{all_cells, board, cells, rule, seeded};
use crate::{Board, Cells, Edge, Engine, Rect, Size};

fn separate(board: &Board) -> Separation {
    Separation::of(&all_cells(board), board.rule(), board.generation(), 128, Control::NONE).unwrap()
}

fn scene(parts: &[(&str, Point)]) -> Board {
    let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, rule("Life")).unwrap();
    parts.iter().for_each(|&(text, (x, y))| board.paste(&cells(text), x, y).unwrap());
    board
}

fn codes(separation: &Separation) -> Vec<String> {
    let mut codes: Vec<_> =
        separation.objects.iter().map(|object| object.orbit.apgcode().unwrap()).collect();
    codes.sort();
    codes
}

/// When each pair of objects that will touch first does so.
fn meeting_times(Separation { objects, .. }: &Separation) -> Vec<u64> {
    let pairs = (0..objects.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    pairs.filter_map(|(one, other)| objects[one].first_meeting_time(&objects[other])).collect()
}

#[test]
fn the_ash_of_the_r_pentomino_is_the_published_one() {
    let mut board = board(&Engine::cpu(), "r-pentomino");
    board.step(1200).unwrap();
    let separation = separate(&board);
    assert!(separation.is_settled());
    let count = |code| codes(&separation).iter().filter(|found| *found == code).count();
    let counts = ["xq4_153", "xs4_33", "xs6_696", "xs5_253", "xs6_356", "xs7_2596"].map(count);
    assert_eq!(counts, [6, 8, 4, 1, 1, 1]);
}

#[test]
fn an_object_in_several_pieces_is_whole_in_every_phase() {
    for name in ["pulsar", "pentadecathlon", "queen-bee-shuttle", "hwss", "copperhead", "beacon"] {
        let mut board = board(&Engine::cpu(), name);
        let first = codes(&separate(&board));
        assert_eq!(first.len(), 1, "{name}");
        for _ in 0..30 {
            board.step(1).unwrap();
            let separation = separate(&board);
            assert!(separation.is_settled(), "{name}: {board:?}");
            assert_eq!(codes(&separation), first, "{name}: {board:?}");
        }
    }
}

#[test]
fn what_does_not_repeat_is_kept_as_unresolved() {
    let separation = separate(&scene(&[("acorn", (0, 0)), ("block", (100, 0))]));
    assert_eq!(codes(&separation), ["xs4_33"]);
    assert_eq!(Cells::from_points(separation.unresolved.concat()).unwrap(), cells("acorn"));
    assert!(!separation.is_settled());
}

#[test]
fn a_meeting_is_foreseen_however_far_off() {
    let far = 100_000_000;
    let times = |block| {
        let separation = separate(&scene(&[("glider", (0, 0)), ("block", block)]));
        meeting_times(&separation)
    };
    assert_eq!(times((far + 10, far + 10)), [times((10, 10))[0] + 4 * far as u64]);
    assert!(times((far + 20, far)).is_empty());
    assert!(times((-far, -far)).is_empty());
}

proptest! {
    #![proptest_config(seeded(150))]

    /// Until the first predicted meeting, an engine must give exactly the objects' predicted cells.
    #[test]
    fn objects_evolve_alone_until_they_meet(
        parts in prop::collection::vec(
            (select(vec!["glider", "3o$o$bo!", "lwss", "loafer", "blinker", "block", "pulsar"]), (0..45i64, 0..45i64)),
            2..4,
        ),
    ) {
        let mut board = scene(&parts);
        let separation = separate(&board);
        let first_meeting = meeting_times(&separation).into_iter().min();
        let time = if separation.unresolved.is_empty() { first_meeting.unwrap_or(1000) } else { 0 };
        board.step(time).unwrap();
        let foreseen = separation.objects.iter().flat_map(|object| object.cells_at(time as i64));
        let foreseen = Cells::from_points(foreseen.chain(separation.unresolved.concat())).unwrap();
        prop_assert_eq!(all_cells(&board), foreseen);
    }
}

#[test]
fn ash_is_foreseen_under_any_kind_of_rule() {
    for name in ["tlife", "B2/S34H", "B026/S1"] {
        let mut settled = 0;
        for seed in 0..12 {
            let mut board =
                Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, rule(name)).unwrap();
            board.fill_soup(Rect { x: 0, y: 0, width: 8, height: 8 }, 0.5, seed).unwrap();
            board.step(100 + seed).unwrap();
            let separation = separate(&board);
            if separation.is_settled() && !separation.objects.is_empty() {
                board.step(301).unwrap();
                let foreseen = separation.objects.iter().flat_map(|object| object.cells_at(301));
                assert_eq!(all_cells(&board), Cells::from_points(foreseen).unwrap(), "{name}");
                settled += 1;
            }
        }
        assert!(settled > 0, "{name}");
    }
}
