//! Rules with more states or a wider range, against the reference.

use proptest::prelude::*;
use proptest::sample::select;

use super::against_reference::simd_levels;
use super::scenario::{
    Move, Scenario, any_edge, any_rule, any_scenario, any_scenario_on, any_side,
};
use super::split;
use super::surfaces::any_surface;
use crate::backend::gpu::{GpuSetup, KernelShape, Profile};
use crate::rule::Family;
use crate::rule::tree::matcher::PAIRS;
use crate::testing::{
    all_cells, both_engines, gpu, gpu_as_hardware, gpu_engine, rule, seeded, size,
};
use crate::{Board, Cells, Edge, Engine, Rect, Rule, Size};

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

/// Lively rules, whose births and survivals are the counts that a soup has most of.
fn any_wide_rule() -> impl Strategy<Value = Rule> {
    // Most of those of range 8 or less run as adders, and the rest by running sums.
    (prop_oneof![2..=8u32, 7..=10u32], select(vec![2, 2, 3, 7]), "[MMMNC2+X*]").prop_map(
        |(range, states, shape)| {
            let Family::Wide(wide) = rule(&format!("R{range},C0,S,B,N{shape}")).0 else {
                unreachable!()
            };
            let cells = wide.neighbourhood().count();
            let [few, some, many] = [cells / 5, cells * 2 / 5, cells / 2];
            rule(&format!(
                "R{range},C{states},S{few}-{many},B1,{few}-{some},{},N{shape}",
                cells - 1
            ))
        },
    )
}

fn any_wide_scenario() -> impl Strategy<Value = Scenario> {
    let sides = prop_oneof![10..40u32, select(vec![239, 240, 241, 305, 483])];
    any_scenario_on(
        sides.boxed(),
        prop_oneof![3 => any_edge(), 1 => any_surface()],
        any_wide_rule().boxed(),
    )
}

/// A table that is the same from no two sides, in which every cell keeps changing.
fn lopsided_table(states: u32) -> Rule {
    let all = String::from_iter((0..states).map(|state| format!("{state},")));
    let variables =
        String::from_iter(["a", "b", "c", "d", "e"].map(|name| format!("var {name}={{{all}}}\n")));
    let last = states - 1;
    rule(&format!(
        "@RULE Lopsided\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:none\n{variables}\
        a,0,b,c,d,d\n0,a,b,1,d,{last}\na,b,c,d,e,b"
    ))
}

fn any_tree_rule() -> BoxedStrategy<Rule> {
    let tables = [2, 3, 17, 256].map(lopsided_table);
    select([&tables[..], &["WireWorld", "LifeHistory", "B2/S34HSuper", "Life"].map(rule)].concat())
        .boxed()
}

/// Rules of range 1 that HashLife keeps in leaves of bytes.
fn any_rule_with_byte_leaves() -> BoxedStrategy<Rule> {
    prop_oneof![2 => any_tree_rule(), 1 => any_generations(), 1 => one_of(["JvN29", PAIRS])].boxed()
}

proptest! {
    #![proptest_config(seeded(64))]

    /// The cramped engine has to collect garbage.
    #[test]
    fn hashlife_matches_with_any_number_of_states(
        scenario in any_scenario_on(
            (0..=7u32).prop_map(|power| 1 << power).boxed(),
            Just(Edge::Torus),
            any_rule_with_byte_leaves(),
        ),
    ) {
        let cramped = Engine::hashlife().with_memory_limit(600_000);
        scenario.check(&[Engine::hashlife(), cramped, Engine::cpu()]);
    }

    #[test]
    fn long_steps_moves_and_files_keep_every_state_on_hashlife(
        rule in any_rule_with_byte_leaves(),
        steps in prop::collection::vec(0..200u64, 3),
    ) {
        let [mut moving, mut tiles] = [Engine::hashlife(), Engine::cpu()].map(|engine| {
            let mut board = Board::new(&engine, size(128, 64), Edge::Torus, rule).unwrap();
            board.fill_soup(Rect { x: -9, y: -5, width: 21, height: 13 }, 0.5, 1).unwrap();
            board
        });
        for (step, engine) in steps.into_iter().zip([Engine::cpu(), Engine::hashlife(), Engine::hashlife()]) {
            [&mut moving, &mut tiles].into_iter().for_each(|board| board.step(step).unwrap());
            moving.move_to(&engine).unwrap();
        }
        let mut file = Vec::new();
        moving.write(&mut file, crate::Format::Macrocell, &Default::default()).unwrap();
        for engine in [Engine::cpu(), Engine::hashlife()] {
            let (read, _) = Board::open(&engine, &*file, Default::default()).unwrap();
            prop_assert_eq!(all_cells(&read), all_cells(&tiles));
        }
        for side in [1, 3, 8] {
            let blocks = crate::geometry::Blocks { area: Rect { x: -30, y: -20, width: 50, height: 45 }, side, planes: 1 };
            prop_assert_eq!(moving.count_in_blocks(blocks).unwrap(), tiles.count_in_blocks(blocks).unwrap());
        }
    }
}

fn any_tree_scenario() -> impl Strategy<Value = Scenario> {
    any_scenario_on(
        any_side().boxed(),
        prop_oneof![3 => any_edge(), 1 => any_surface()],
        any_tree_rule(),
    )
}

fn check_on_gpu(scenario: &Scenario, tiles_per_bank: u32) {
    // A GPU gets other kernels for these rules than a software adapter does.
    let banked = GpuSetup { tiles_per_bank, ..gpu_as_hardware() };
    scenario.check(&[gpu_engine(), Engine::on_gpu(banked)]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn wide_rules_match_on_the_cpu(scenario in any_wide_scenario()) {
        scenario.check(&Vec::from_iter(simd_levels().map(Engine::on_cpu)));
    }

    #[test]
    fn trees_match_on_the_cpu(scenario in any_tree_scenario()) {
        let engines = simd_levels().map(Engine::on_cpu).chain([Engine::reference()]);
        scenario.check(&Vec::from_iter(engines));
    }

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
    fn wide_rules_match_on_the_gpu(scenario in any_wide_scenario(), tiles_per_bank in 1..8u32) {
        check_on_gpu(&scenario, tiles_per_bank);
    }

    #[test]
    fn trees_match_on_the_gpu(scenario in any_tree_scenario(), tiles_per_bank in 1..20u32) {
        check_on_gpu(&scenario, tiles_per_bank);
    }

    #[test]
    fn generations_match_on_the_gpu(scenario in any_scenario(one_of(["/2/3", "345/2/4"])), tiles_per_bank in 1..8u32) {
        check_on_gpu(&scenario, tiles_per_bank);
    }
}

/// So few cells that the reference can count them, and only some of the tiles in range exist.
#[test]
fn the_longest_ranges_match() {
    for (text, side, edge) in [
        ("R500,C3,S2-9,B7", 1100, Edge::Torus),
        ("R128,C2,S2,B3,NC", 700, Edge::Dead),
        ("R250,C2,S2,B5-6,NN", 250, Edge::Torus),
    ] {
        let size = size(side + 3, side);
        let moves = vec![Move::Soup(size.rect(), 16.0 / f64::from(side * side), 1), Move::Step(1)];
        Scenario { size, edge, rule: rule(text), moves }.check(&both_engines());
    }
}

/// The GPU has a kernel for each way to count, each width of a count and each way to test one. The
/// boards have several strips each way, and ragged tiles.
#[test]
fn every_kernel_for_running_sums_matches() {
    let cases = [(9, 'M'), (33, 'N'), (12, 'C'), (32, '+'), (10, '*'), (91, 'M'), (128, 'N')];
    let edges = Edge::HANDLED_BY_KERNELS.into_iter().cycle();
    for (((range, shape), edge), states) in cases.into_iter().zip(edges).zip([2, 3].repeat(4)) {
        let empty = rule(&format!("R{range},C0,S,B,N{shape}"));
        let mean = empty.wide().unwrap().neighbourhood().count() * 2 / 5;
        let every_other = (mean - 13..mean + 13).step_by(2).map(|count| format!("{count},"));
        for births in [format!("{mean}-{},", 2 * mean), String::from_iter(every_other)] {
            let rule = rule(&format!("R{range},C{states},S1-{mean},B{births}N{shape}"));
            let size = size(283, 301);
            let moves = vec![Move::Soup(size.rect(), 0.4, 1), Move::Step(1)];
            Scenario { size, edge, rule, moves }.check(&[gpu_engine()]);
        }
    }
}

/// Counts pass 16 bits, and there are many regions, on which the engines work quite differently.
#[test]
fn the_engines_agree_on_a_dense_soup_at_a_long_range() {
    let rule = rule("R200,C2,S80300-160000,B80400-160000");
    let [cpu, gpu] = both_engines().map(|engine| {
        let mut board = Board::new(&engine, size(2500, 2000), Edge::Torus, rule).unwrap();
        board.fill_soup(board.size().rect(), 0.5, 1).unwrap();
        board.step(2).unwrap();
        board.summary().unwrap()
    });
    assert!(cpu == gpu && (500_000..4_500_000).contains(&cpu.population), "{cpu:?} {gpu:?}");
}

/// The CPU engine takes a shortcut in the tiles that have no such mark, even in their halo.
#[test]
fn a_rare_mark_has_its_effect_across_the_seam_of_a_tile() {
    for (name, state) in [("LifeHistory", 6), ("LifeSuper", 6), ("LifeSuper", 9)] {
        let size = size(500, 40);
        let Rect { x, y, .. } = size.rect();
        let marks = Cells::from_states((0..40).map(|row| (x + 240 + row / 5, y + row, state)));
        let moves =
            vec![Move::Soup(size.rect(), 0.4, 1), Move::Paste(marks.unwrap()), Move::Step(27)];
        Scenario { size, edge: Edge::Torus, rule: rule(name), moves }.check(&[Engine::cpu()]);
    }
}

/// The GPU steps a board with a smaller kernel until an edit, or another shard, brings in a state
/// above 4.
#[test]
fn the_first_high_state_on_a_board_has_its_effect() {
    let (size, rule) = (size(500, 40), rule("LifeHistory"));
    let Rect { x, y, .. } = size.rect();
    let marks = |state| Cells::from_states((0..40).map(|row| (x + 230, y + row, state))).unwrap();
    let moves = vec![
        Move::Soup(size.rect(), 0.4, 1),
        Move::Paste(marks(3)),
        Move::Step(9),
        Move::Paste(marks(6)),
        Move::CarryOnWithCopy,
        Move::Step(9),
    ];
    Scenario { size, edge: Edge::Torus, rule, moves }.check(&[gpu_engine()]);

    // A boundary is only ever in the tiles of one shard, and in the other's copy of those.
    let sharded = Engine::sharded(&vec![gpu_engine(); 2]).unwrap();
    let moves =
        [Move::Soup(size.rect(), 0.4, 1), Move::Step(9), Move::Paste(marks(6)), Move::Step(30)];
    split::check(&sharded, size, Edge::Torus, rule, &moves);
}

#[test]
fn adders_reach_round_a_torus_that_is_only_as_wide_as_their_range() {
    for (text, size) in [("R2,C2,S5-12,B7-11", size(2, 3)), ("R5,C3,S30-70,B34-60", size(7, 5))] {
        Scenario::of_soup(size, Edge::Torus, rule(text)).check(&both_engines());
    }
}

/// A software adapter holds more rows to a lane than a GPU, but only once a board is large.
#[test]
fn the_shapes_for_a_software_adapter_match() {
    let shape = KernelShape { rows: 32, shuffles: false, ..gpu().shape };
    let setup = GpuSetup {
        profile: Profile::SOFTWARE,
        tiles_per_bank: 3,
        ..gpu().with_fixed_kernel(shape)
    };
    for (text, size, edge) in [
        ("R5,C3,S30-70,B34-60", size(307, 301), Edge::Torus),
        ("R2,C2,S3-7,B4-6,NN", size(248, 312), Edge::Dead),
        ("/2/3", size(248, 72), Edge::Torus),
    ] {
        Scenario::of_soup(size, edge, rule(text)).check(&[Engine::on_gpu(setup.clone())]);
    }
}

#[test]
fn every_family_wakes_the_tiles_that_it_reaches() {
    for text in ["/2/3", "R7,C3,S,B2", "B2/SHistory"] {
        let moves =
            vec![Move::Soup(Rect { x: 50, y: 50, width: 9, height: 9 }, 0.4, 1), Move::Step(40)];
        let engines = [Engine::cpu(), Engine::on_gpu(gpu_as_hardware())];
        Scenario { size: Size::OPEN, edge: Edge::Torus, rule: rule(text), moves }.check(&engines);
    }
}

#[test]
fn every_family_can_be_sharded_and_spilled() {
    let (size, folder) = (size(1300, 1001), tempfile::TempDir::new().unwrap());
    let sharded = Engine::sharded(&vec![Engine::cpu(); 4]).unwrap();
    for (text, generations) in
        [("345/2/4", 300), ("B2/SHistory", 260), ("R7,C3,S,B2", 80), ("R300,C2,S1-70000,B9-500", 3)]
    {
        let patch = Rect { x: -9, y: -9, width: 40, height: 40 };
        let moves =
            [Move::Soup(patch, 0.3, 1), Move::Step(2), Move::Toggle(0, 0), Move::Step(generations)];
        for engine in [sharded.clone(), sharded.clone().spilling_to(folder.path()).unwrap()] {
            split::check(&engine, size, Edge::Torus, rule(text), &moves);
        }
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
    assert!(board.set_rule(rule("Bosco")).unwrap_err().to_string().contains("HashLife"));
    assert_eq!((board.rule(), board.population().unwrap()), (Rule::default(), 0));
}
