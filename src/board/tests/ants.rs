//! Ants on their trails, on HashLife against the tiles. HashLife follows a lone ant cell by cell.

use itertools::Itertools;
use proptest::prelude::*;

use crate::testing::{all_cells, seeded};
use crate::{Board, Cells, Edge, Engine, Rule, Size};

/// A rule whose first states are colours, one for each of `turns`. Each further state is an ant that
/// stands on a colour and faces a neighbour. The ant steps there and turns by that cell's colour, and
/// the cell that it leaves gets the next colour. An ant that `stays` leaves itself behind instead.
fn ant_rule(neighbours: usize, turns: &[usize], stays: bool) -> Rule {
    let colours = turns.len();
    let (ant, states) =
        (|colour, facing| colours + colour * neighbours + facing, colours * (1 + neighbours));
    let mut text = format!(
        "@RULE Ants\n@TABLE\nn_states:{states}\nneighborhood:{}\nsymmetries:none\n",
        if neighbours == 4 { "vonNeumann" } else { "Moore" }
    );
    for place in 0..neighbours {
        text += &format!("var any{place}={{{}}}\n", (0..states).join(","));
    }
    for (colour, facing) in (0..colours).cartesian_product(0..neighbours) {
        let anything = (0..neighbours).map(|place| format!("any{place}")).collect_vec();
        if !stays {
            text += &format!(
                "{},{},{}\n",
                ant(colour, facing),
                anything.join(","),
                (colour + 1) % colours
            );
        }
        for (entered, turn) in turns.iter().enumerate() {
            let mut around = anything.clone();
            around[(facing + neighbours / 2) % neighbours] = ant(colour, facing).to_string();
            text += &format!(
                "{entered},{},{}\n",
                around.join(","),
                ant(entered, (facing + turn) % neighbours)
            );
        }
    }
    text.parse().unwrap()
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn ants_match_the_tiles(
        neighbours in prop_oneof![Just(4), Just(8)],
        turns in prop::collection::vec(0..8usize, 2..4),
        stays in prop::bool::weighted(0.1),
        ants in prop::collection::vec((-70..70i64, -70..70i64, 0..8u8), 1..3),
        steps in prop::collection::vec(1..400u64, 1..4),
        threads in 1..4usize,
    ) {
        let rule = ant_rule(neighbours, &turns, stays);
        let cells = Cells::from_states(ants.iter().map(|&(x, y, ant)| (x, y, turns.len() as u8 + ant)))?;
        let mut boards = [Engine::cpu(), Engine::hashlife()].map(|engine| {
            let mut board = Board::new(&engine, Size::OPEN, Edge::Torus, rule).unwrap();
            board.paste(&cells, 0, 0).unwrap();
            board
        });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        for step in steps {
            pool.install(|| boards.iter_mut().try_for_each(|board| board.step(step)))?;
            prop_assert_eq!(all_cells(&boards[1]), all_cells(&boards[0]));
        }
    }
}
