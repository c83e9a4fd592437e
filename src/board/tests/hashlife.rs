//! HashLife against the reference and the tiles, and on patterns that only it can run.

use proptest::prelude::*;

use super::against_reference::simd_levels;
use super::scenario::{any_rule, any_scenario_on};
use crate::board::engine::table::HASHLIFE;
use crate::geometry::Blocks;
use crate::testing::{GLIDER, all_cells, board, cells, seeded, size, soup};
use crate::universe::tiles::Device;
use crate::{Board, Edge, Engine, Error, Rect, Rule, Size};

fn any_side() -> BoxedStrategy<u32> {
    (0..=9u32).prop_map(|power| 1 << power).boxed()
}

fn patch_of_soup(engine: &Engine, size: Size, rule: Rule, seed: u64) -> Board {
    let mut board = Board::new(engine, size, Edge::Torus, rule).unwrap();
    board.fill_soup(Rect { x: -70, y: -41, width: 150, height: 99 }, 0.4, seed).unwrap();
    board
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn it_matches_the_reference_under_any_rule(
        scenario in any_scenario_on(any_side(), Just(Edge::Torus), any_rule().boxed()),
    ) {
        let on = |level| Engine::from_entry(&HASHLIFE, Device::cpu(level));
        let others = [Engine::hashlife().with_memory_limit(400_000), Engine::cpu()];
        scenario.check(&Vec::from_iter(simd_levels().map(on).chain(others)));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn long_steps_match_the_tiles_on_any_number_of_threads(
        (width, height) in (any_side(), any_side()),
        rule in any_rule(),
        steps in prop::collection::vec(0..1500u64, 1..4),
        threads in 1..6usize,
    ) {
        let engines = [Engine::cpu(), Engine::hashlife(), Engine::hashlife().with_memory_limit(1 << 20)];
        let mut boards = engines.map(|engine| patch_of_soup(&engine, size(width, height), rule, 1));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for step in steps {
            pool.install(|| boards.iter_mut().for_each(|board| board.step(step).unwrap()));
            for board in &boards[1..] {
                prop_assert_eq!(all_cells(board), all_cells(&boards[0]));
            }
        }
    }

    #[test]
    fn it_counts_blocks_as_the_tiles_do(
        (x, y) in (-200..50i64, -200..50i64),
        side in prop_oneof![1..80u32, (0..8u32).prop_map(|power| 1 << power)],
    ) {
        let blocks = Blocks { area: Rect { x, y, width: 300, height: 170 }, side: u64::from(side), planes: 1 };
        let [tiles, tree] = [Engine::cpu(), Engine::hashlife()]
            .map(|engine| patch_of_soup(&engine, Size::OPEN, Rule::default(), 2).count_in_blocks(blocks).unwrap());
        prop_assert_eq!(tree, tiles);
    }
}

#[test]
fn collections_keep_a_run_within_its_limit() {
    const LIMIT: u64 = 400_000;
    let engines = [Engine::cpu(), Engine::hashlife(), Engine::hashlife().with_memory_limit(LIMIT)];
    let [tiles, roomy, cramped] = engines.map(|engine| {
        let mut board = patch_of_soup(&engine, Size::OPEN, Rule::default(), 3);
        board.step(20_000).unwrap();
        board
    });
    let memory = [roomy.memory(), cramped.memory()];
    assert!(memory[0] > LIMIT && memory[1] <= LIMIT, "{memory:?}");
    assert_eq!([all_cells(&roomy), all_cells(&cramped)], [(); 2].map(|()| all_cells(&tiles)));
}

#[test]
fn a_run_that_outgrows_memory_stops_whole() {
    let rule = "B2/S".parse().unwrap();
    let mut cramped =
        patch_of_soup(&Engine::hashlife().with_memory_limit(300_000), Size::OPEN, rule, 1);
    assert!(matches!(cramped.step(100_000), Err(Error::OutOfMemory { .. })));
    let mut tiles = patch_of_soup(&Engine::cpu(), Size::OPEN, rule, 1);
    tiles.step(cramped.generation()).unwrap();
    assert!(cramped.generation() > 0 && cramped.has_same_cells(&tiles).unwrap());
}

#[test]
fn an_edit_that_does_not_fit_changes_nothing() {
    let mut board = board(&Engine::hashlife().with_memory_limit(200_000), GLIDER);
    let large = all_cells(&soup(&Engine::cpu(), size(2000, 2000), 1));
    assert!(matches!(board.paste(&large, 0, 0), Err(Error::OutOfMemory { .. })));
    assert!(matches!(board.fill_soup(Size::OPEN.rect(), 0.5, 1), Err(Error::OutOfMemory { .. })));
    assert_eq!(all_cells(&board), cells(GLIDER));
}

#[test]
fn a_gun_fires_a_glider_every_30_generations_for_a_billion() {
    let mut gun = board(&Engine::hashlife(), "gosper-gun");
    gun.step(30 * 40_000_000).unwrap();
    assert_eq!(gun.population().unwrap(), 36 + 5 * 40_000_000);
}

#[test]
fn a_glider_stops_at_the_border_of_an_endless_side_that_its_engine_holds() {
    let sharded = Engine::sharded(&[Engine::cpu(), Engine::cpu()]).unwrap();
    let engines = [
        Engine::cpu(),
        Engine::hashlife(),
        Engine::reference(),
        Engine::auto_with_gpu(None),
        sharded,
    ];
    let tube = size(Size::MAX_SIDE, 2048);
    for (engine, size) in engines.iter().flat_map(|it| [(it, Size::OPEN), (it, tube)]) {
        let mut board = Board::new(engine, size, Edge::Torus, Rule::default()).unwrap();
        let grows = engine.candidates.is_some() || engine.name() == "hashlife";
        let border = if grows && size == Size::OPEN { 1 << 61 } else { 1 << 29 };
        board.paste(&cells(GLIDER), border - 103, 0).unwrap();
        assert!(matches!(board.step(4000), Err(Error::ReachedBorder)), "{engine:?}");
        let mut expected = self::board(&Engine::cpu(), GLIDER);
        expected.step(board.generation()).unwrap();
        assert_eq!(all_cells(&board), all_cells(&expected).moved(border - 103, 0).unwrap());
        assert_eq!(board.extent().unwrap().unwrap().right(), border);

        board.erase(board.rect()).unwrap();
        board.step(10).unwrap();
    }
}

#[test]
fn a_dead_edge_on_a_board_of_the_largest_size_is_obeyed() {
    let mut board =
        Board::new(&Engine::auto_with_gpu(None), Size::OPEN, Edge::Dead, Rule::default()).unwrap();
    board.paste(&cells(GLIDER), (1 << 29) - 103, 0).unwrap();
    board.step(2000).unwrap();
    assert_eq!(board.population().unwrap(), 4);
}

#[test]
fn a_pattern_from_the_middle_stops_at_the_border_but_one_that_repeats_never_does() {
    for engine in [Engine::hashlife(), Engine::auto_with_gpu(None)] {
        let mut escaping = board(&engine, "r-pentomino");
        assert!(matches!(escaping.step(u64::MAX), Err(Error::ReachedBorder)));
        assert_eq!(escaping.population().unwrap(), 116);
        board(&engine, "pulsar").step(u64::MAX).unwrap();
    }
    board(&Engine::cpu(), "3o!").step(u64::MAX).unwrap();
}

#[test]
fn any_board_runs_until_cells_reach_its_edge() {
    let edges = ["torus", "dead", "mirror", "klein", "cross-surface", "sphere", "torus-x+3"];
    let rules = ["Life", "B2/S", "B0123/S01234", "B01/S2", "/2/3", "LifeHistory"];
    let boards = edges.map(|edge| (size(301, 301), edge)).into_iter();
    let boards = boards.chain([(size(700, 64), "torus"), (size(256, 256), "dead")]);
    for ((size, edge), rule) in boards.flat_map(|board| rules.map(|rule| (board, rule))) {
        let [mut tree, mut tiles] = [Engine::hashlife(), Engine::cpu()].map(|engine| {
            let (edge, rule) = (edge.parse().unwrap(), rule.parse().unwrap());
            let mut board = Board::new(&engine, size, edge, rule).unwrap();
            board.paste(&cells("b2o$2o$bo!"), 5, -9).unwrap();
            board
        });
        if let Err(error) = tree.step(1500) {
            assert!(matches!(error, Error::UnsupportedBoard { .. }), "{tree:?}: {error}");
            assert!(!size.rect().grown(-1).contains(tree.extent().unwrap().unwrap()), "{tree:?}");
        }
        tiles.step(tree.generation()).unwrap();
        assert!(tree.generation() > 100, "{tree:?}");
        assert_eq!(all_cells(&tree), all_cells(&tiles), "{tree:?}");
        assert_eq!(tree.summary().unwrap(), tiles.summary().unwrap(), "{tree:?}");
    }
}
