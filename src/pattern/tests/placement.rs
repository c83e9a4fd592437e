//! Which board a file gets, and where on it the cells go.

use crate::testing::{board, pattern, size, torus};
use crate::{Board, Edge, Engine, Overrides, Size};

fn corner(board: &Board) -> (i64, i64) {
    let bounds = board.summary().unwrap().bounds.unwrap();
    (bounds.x, bounds.y)
}

#[test]
fn a_suffix_sets_the_board_and_centres_the_header_box() {
    let endless = Size::MAX_SIDE;
    for (suffix, size, edge, top_left) in [
        ("", Size::OPEN, Edge::Torus, (0, 0)),
        (":T80,60", size(80, 60), Edge::Torus, (-2, -1)),
        (":p7", size(7, 7), Edge::Dead, (-2, -1)),
        (":T0,9", size(endless, 9), Edge::Torus, (-2, -1)),
        (":T0,0", Size::OPEN, Edge::Torus, (0, 0)),
    ] {
        let board = board(&Engine::cpu(), &format!("x = 5, y = 3, rule = Life{suffix}\n5o2$o!"));
        assert_eq!(
            (board.size(), board.edge(), corner(&board)),
            (size, edge, top_left),
            "{suffix}"
        );
    }
}

#[test]
fn a_pattern_with_no_position_is_centred_rather_than_cropped() {
    assert_eq!(corner(&torus(&Engine::cpu(), "OOOOOOOO", size(8, 8))), (-4, 0));
}

#[test]
fn a_pattern_that_does_not_fit_names_the_size_that_it_needs() {
    let overrides = Overrides { size: Some(size(64, 64)), ..Overrides::default() };
    for (text, needed) in
        [("x = 300, y = 1\n300o!", "needs 300x1"), ("#CXRLE Pos=100,-40\no!", "needs 201x80")]
    {
        let error = Board::with_pattern(&Engine::cpu(), pattern(text), overrides).unwrap_err();
        assert!(error.to_string().ends_with(needed), "{error}");
    }
}

#[test]
fn the_classic_scene_is_as_specified() {
    let board = board(&Engine::cpu(), "classic");
    let cells = board.read(board.size().rect()).unwrap();
    let from_corner: Vec<_> = cells.iter().map(|(x, y)| (x + 40, y + 30)).collect();
    let glider = [(7, 5), (5, 6), (7, 6), (6, 7), (7, 7)];
    let blinker = [(30, 21), (31, 21), (32, 21)];
    let beehive = [(51, 40), (50, 41), (52, 41), (50, 42), (52, 42), (51, 43)];
    assert_eq!(from_corner, [&glider[..], &blinker, &beehive].concat());
    assert_eq!((board.size(), board.edge()), (size(80, 60), Edge::Torus));
}
