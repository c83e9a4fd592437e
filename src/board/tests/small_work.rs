//! The CPU engine's short cuts for thin boards, and for small patterns under wide rules.

use proptest::prelude::*;
use proptest::sample::select;

use super::scenario::{Move, Scenario, any_edge, any_move, any_rule};
use crate::testing::{rule, seeded, size, soup};
use crate::{Edge, Engine, Rect};

fn any_thin_scenario() -> impl Strategy<Value = Scenario> {
    let edges = prop_oneof![4 => any_edge(), 1 => Just("klein".parse().unwrap())];
    let sides = (select(vec![1, 2, 7, 8, 9, 20, 62]), 960..1500u32, any::<bool>());
    (sides, edges, any_rule()).prop_flat_map(|((short, long, is_narrow), edge, rule)| {
        let size = if is_narrow { size(short, long) } else { size(long, short) };
        prop::collection::vec(any_move(size.rect(), any_rule().boxed()), 1..5).prop_map(
            move |moves| {
                let soup = Scenario::of_soup(size, edge, rule);
                Scenario { moves: [soup.moves, moves].concat(), ..soup }
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_thin_board_matches_the_reference(scenario in any_thin_scenario()) {
        scenario.check(&[Engine::cpu()]);
    }
}

#[test]
fn a_thin_board_takes_memory_only_for_the_rows_that_it_has() {
    for size in [size(1_000_000, 8), size(8, 1_000_000)] {
        assert!(soup(&Engine::cpu(), size, 1).memory() < 3 << 20);
    }
}

#[test]
fn small_patches_under_wide_rules_match_the_reference_across_seams() {
    let rules = ["Bosco", "R10,C0,M1,S123..212,B123..170,NM", "R3,C5,M1,S8..20,B7..14,NC"];
    for (name, edge) in rules.into_iter().flat_map(|name| [(name, Edge::Torus), (name, Edge::Dead)])
    {
        // The patches lie inside a tile, on the corner of four, and at two edges of the board.
        let moves = [(-150, -150), (-25, -25), (-250, 100), (50, 220)]
            .map(|(x, y)| [Move::Soup(Rect::new(x, y, 30, 30), 0.5, 3), Move::Step(5)]);
        let scenario =
            Scenario { size: size(500, 500), edge, rule: rule(name), moves: moves.concat() };
        scenario.check(&[Engine::cpu()]);
    }
}
