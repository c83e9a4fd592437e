//! Rules with more states or a wider range, against the reference.

use proptest::prelude::*;
use proptest::sample::select;

use super::against_reference::simd_levels;
use super::scenario::{Move, Scenario, any_rule, any_scenario};
use crate::backend::gpu::GpuSetup;
use crate::testing::{both_engines, gpu, gpu_as_hardware, gpu_engine, rule, seeded, size};
use crate::{Board, Cells, Edge, Engine, Rule, Size};

fn one_of<const N: usize>(rules: [&str; N]) -> BoxedStrategy<Rule> {
    select(rules.map(rule).to_vec()).boxed()
}

/// Any neighbourhood, with numbers of states on both sides of each power of two.
fn any_generations() -> impl Strategy<Value = Rule> {
    let states = select(vec![3, 4, 5, 6, 9, 10, 17, 18, 129, 130, 256]);
    (any_rule(), states).prop_filter_map("B0", |(two_state, states)| {
        format!("{two_state}/{states}").replace("V/", "/").replace("H/", "/").parse().ok()
    })
}

fn check_on_gpu(scenario: &Scenario, tiles_per_bank: u32) {
    scenario.check(&[gpu_engine(), Engine::on_gpu(GpuSetup { tiles_per_bank, ..gpu() })]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn generations_match_on_the_cpu(
        scenario in any_scenario(prop_oneof![4 => any_generations(), 1 => one_of(["Life", "12/2/5V", "2m34/2o/4H"])].boxed()),
    ) {
        scenario.check(&Vec::from_iter(simd_levels().map(Engine::on_cpu)));
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn generations_match_on_the_gpu(scenario in any_scenario(one_of(["/2/3", "345/2/4"])), tiles_per_bank in 1..8u32) {
        check_on_gpu(&scenario, tiles_per_bank);
    }
}

#[test]
fn the_most_states_fade_all_the_way() {
    let mut scenario = Scenario::of_soup(size(243, 20), Edge::Torus, rule("23/3/256"));
    scenario.moves.push(Move::Step(250));
    scenario.check(&[Engine::cpu(), Engine::on_gpu(gpu_as_hardware())]);
}

#[test]
fn fading_cells_keep_their_tiles_awake_and_then_let_them_go() {
    for engine in both_engines() {
        let mut board = Board::new(&engine, Size::OPEN, Edge::Torus, rule("23/3/256")).unwrap();
        board.toggle(0, 0).unwrap();
        board.step(254).unwrap();
        assert_eq!(
            board.read(Size::OPEN.rect()).unwrap(),
            Cells::from_states([(0, 0, 255)]).unwrap()
        );
        board.step(1_000_000_000).unwrap();
        assert_eq!((board.population().unwrap(), board.tile_count()), (0, 0));
    }
}

#[test]
fn a_state_or_a_rule_that_cannot_be_had_changes_nothing() {
    let mut board =
        Board::new(&Engine::hashlife(), Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    let error =
        board.paste(&Cells::from_states([(0, 0, 1), (1, 0, 2)]).unwrap(), 0, 0).unwrap_err();
    assert_eq!(error.to_string(), "a cell has state 2, but the rule has only 2 states");
    assert!(board.try_set_rule(rule("/2/3")).unwrap_err().to_string().contains("HashLife"));
    board.set_rule(rule("/2/3"));
    assert_eq!((board.rule(), board.population().unwrap()), (Rule::default(), 0));
}
