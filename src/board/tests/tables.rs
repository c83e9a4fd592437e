//! Random rule tables, against what bgolly made of them. The data come from
//! `scripts/check_tables.py --tables 21 --keep tests/data/tables.txt`, and cover every symmetry.

use crate::rule::tree::Lookup;
use crate::testing::{all_cells, board, both_engines, cells, one_in};

/// Adds a line that never matches, but whose variables are too many to write out.
fn without_a_tree(file: &str) -> String {
    let unused = String::from_iter((10..256).map(|state| format!("{state},")));
    let variables = ["p", "q", "r"].map(|name| format!("var {name}={{{unused}}}\n")).concat();
    let inputs = file.lines().last().unwrap().matches(',').count();
    format!("{file}n_states:256\n{variables}{}p\n", &"p,q,q,r,r,0,0,0,0,"[..2 * inputs])
}

#[test]
fn random_tables_give_the_cells_that_golly_does_with_a_tree_and_without() {
    let (mut by_lines, cases) = (0, include_str!("../../../tests/data/tables.txt"));
    for (number, case) in cases.split("====\n").enumerate() {
        let (start, end) = case.split_once("----\n").unwrap();
        let end = end.split_once('\n').unwrap().1;
        let expected = cells(&format!("x = 0, y = 0, rule = /2/5\n{end}")).at_origin().unwrap();
        let engines = &both_engines()[..if number % one_in(4) == 0 { 2 } else { 1 }];
        for text in [start, &without_a_tree(start)] {
            for engine in engines {
                let mut board = board(engine, text);
                board.step(3).unwrap();
                assert_eq!(all_cells(&board).at_origin().unwrap(), expected, "{engine:?}: {text}");
                by_lines += usize::from(matches!(board.rule().lookup(), Some(Lookup::Lines(_))));
            }
        }
    }
    assert!(by_lines >= 18, "{by_lines}");
}
