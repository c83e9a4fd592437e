//! Sharded and spilled boards against one engine, over enough generations to outlast their rims.

use std::fs::File;

use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use super::scenario::{Move, any_edge, any_move, any_rule, play};
use crate::backend::gpu::{Gpu, GpuSetup};
use crate::geometry::Blocks;
use crate::testing::{
    GLIDER, all_cells, board, gpu_by_quarters, gpu_engine, one_in, rule, seeded, size, soup, torus,
};
use crate::{Board, Edge, Engine, Error, Notes, Overrides, Rect, Rule, Size};

/// So little that a spilled shard is a few tiles.
const CRAMPED: u64 = 1 << 20;

fn sharded(engine: &Engine, shards: usize) -> Engine {
    Engine::sharded(&vec![engine.clone(); shards]).unwrap()
}

pub fn check(engine: &Engine, size: Size, edge: Edge, rule: Rule, moves: &[Move]) {
    let [mut split, mut whole] =
        [engine, &Engine::cpu()].map(|it| Board::new(it, size, edge, rule).unwrap());
    for (index, next) in moves.iter().enumerate() {
        play(&mut split, next);
        play(&mut whole, next);
        assert_eq!(split.summary().unwrap(), whole.summary().unwrap(), "after move {index}");
    }
    assert_eq!(all_cells(&split), all_cells(&whole));
    assert!(split.has_same_cells(&whole).unwrap());
    let blocks = Blocks { area: size.rect().moved(-13, 7), side: 37, planes: 1 };
    assert_eq!(split.count_in_blocks(blocks).unwrap(), whole.count_in_blocks(blocks).unwrap());

    let folder = TempDir::new().unwrap();
    let path = folder.path().join("board.gpulife");
    split.save(&path, &Notes::default()).unwrap();
    let (saved, _) =
        Board::open(&Engine::cpu(), File::open(path).unwrap(), Overrides::default()).unwrap();
    assert!(saved.has_same_cells(&whole).unwrap() && saved.generation() == whole.generation());
}

/// From one tile to nine, and often with narrow ones at the end.
fn any_side() -> impl Strategy<Value = u32> {
    prop_oneof![1 => 1..300u32, 4 => (3..9u32, select(vec![0, 1, 63, 65, 239])).prop_map(|(tiles, rest)| tiles * 240 + rest)]
}

/// Under these, a fault in a rim spreads at the speed of light.
fn any_lively_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![any_rule(), select(["B1357/S1357", "B2/S", "B026/S1", "Life"].map(rule).to_vec())]
}

fn any_story() -> impl Strategy<Value = (Size, Edge, Rule, Vec<Move>)> {
    (any_side(), any_side(), any_edge(), any_lively_rule()).prop_flat_map(|(width, height, edge, rule)| {
        let size = size(width, height);
        let long_step = || (200..600u64).prop_map(Move::Step);
        let next = prop_oneof![2 => any_move(size.rect(), any_lively_rule().boxed()), 1 => long_step()];
        (prop::collection::vec(next, 3..7), long_step()).prop_map(move |(moves, last)| {
            (size, edge, rule, [vec![Move::Soup(size.rect(), 0.4, 1)], moves, vec![last]].concat())
        })
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn shards_give_one_engines_cells((size, edge, rule, moves) in any_story(), shards in 1..=7usize) {
        check(&sharded(&Engine::cpu(), shards), size, edge, rule, &moves);
    }

    #[test]
    fn spilled_shards_give_one_engines_cells(
        (size, edge, rule, moves) in any_story(),
        shards in 1..=7usize,
        memory in select(vec![2 * CRAMPED, 64 * CRAMPED]),
    ) {
        let folder = TempDir::new().unwrap();
        let engine = sharded(&Engine::cpu(), shards).spilling_to(folder.path()).unwrap();
        let mut moves = moves;
        // A board that is not spilled after all may have no room for a second one.
        moves.retain(|next| shards > 1 || !matches!(next, Move::CarryOnWithCopy | Move::ThereAndBack));
        check(&engine.with_memory_limit(memory), size, edge, rule, &moves);
    }
}

#[test]
fn unlike_devices_share_a_board_in_memory_and_on_disk() {
    let second_card = Engine::on_gpu(GpuSetup::new(Gpu::find(None).unwrap()));
    let devices = [Engine::on_gpu(gpu_by_quarters()), Engine::cpu(), second_card];
    let (in_memory, folder) = (Engine::sharded(&devices).unwrap(), TempDir::new().unwrap());
    let size = size(1501, 1203);
    for engine in [in_memory.clone(), in_memory.spilling_to(folder.path()).unwrap()] {
        for edge in Edge::HANDLED_BY_KERNELS.into_iter().step_by(one_in(3)) {
            let moves = [
                Move::Soup(size.rect(), 0.4, 1),
                Move::Step(1003),
                Move::Toggle(0, 0),
                Move::Step(9),
            ];
            check(&engine, size, edge, rule("B2/S"), &moves);
        }
    }
}

#[test]
fn a_gpu_and_the_cpu_exchange_the_rims_of_thin_boards_and_of_several_planes() {
    let engine = Engine::sharded(&[gpu_engine(), Engine::cpu()]).unwrap();
    for (size, name) in
        [(size(5003, 5), "B2/S"), (size(5, 5003), "B2/S"), (size(1203, 301), "/2/3")]
    {
        let moves = [Move::Soup(size.rect(), 0.3, 1), Move::Step(250)];
        check(&engine, size, Edge::Torus, rule(name), &moves);
    }
}

#[test]
fn a_sparse_pattern_crosses_seams_and_wraps_round() {
    let folder = TempDir::new().unwrap();
    let spilled = Engine::cpu().with_memory_limit(CRAMPED).spilling_to(folder.path()).unwrap();
    for engine in [sharded(&Engine::cpu(), 4), sharded(&gpu_engine(), 2), spilled] {
        let mut acorn = board(&engine, "acorn");
        acorn.step(5206).unwrap();
        assert_eq!(acorn.population().unwrap(), 633);
        let mut glider = torus(&engine, GLIDER, size(2401, 2401));
        let start = all_cells(&glider);
        glider.step(4 * 2401).unwrap();
        assert_eq!(all_cells(&glider), start);
    }
}

#[test]
fn shards_sleep_and_count_no_work_in_their_rims() {
    let (engine, size) = (sharded(&Engine::cpu(), 4), size(4800, 4800));
    let mut dense = soup(&engine, size, 1);
    dense.step(300).unwrap();
    assert_eq!(dense.cell_updates(), u128::from(size.rect().area()) * 300);

    let mut still = Board::new(&engine, size, Edge::Torus, rule("B/S012345678")).unwrap();
    still.fill_soup(size.rect(), 0.5, 1).unwrap();
    still.step(4800).unwrap();
    assert!(still.cell_updates() < u128::from(size.rect().area()) * 4800 / 10);
}

#[test]
fn shards_that_outgrow_memory_stop_whole_and_refuse_an_edit_wholly() {
    let engine = sharded(&Engine::cpu(), 3).with_memory_limit(4 * CRAMPED);
    let [mut split, mut whole] = [engine, Engine::cpu()].map(|engine| {
        let mut board = Board::new(&engine, Size::OPEN, Edge::Torus, rule("B2/S")).unwrap();
        board.fill_soup(Rect { x: -9, y: -9, width: 40, height: 40 }, 0.4, 1).unwrap();
        board
    });
    assert!(matches!(split.step(100_000), Err(Error::OutOfMemory { .. })));
    let too_large = Rect { x: -300, y: -300, width: 9000, height: 9000 };
    assert!(matches!(split.fill_soup(too_large, 0.5, 2), Err(Error::OutOfMemory { .. })));
    whole.step(split.generation()).unwrap();
    assert!(split.generation() > 500 && split.has_same_cells(&whole).unwrap());
}

#[test]
fn a_lost_gpu_is_an_error_and_no_hang() {
    let (doomed, folder) = (Gpu::find(None).unwrap(), TempDir::new().unwrap());
    let engine =
        Engine::sharded(&[Engine::on_gpu(GpuSetup::new(doomed.clone())), Engine::cpu()]).unwrap();
    let spilled = engine.clone().spilling_to(folder.path()).unwrap().with_memory_limit(8 * CRAMPED);
    let mut boards = [engine, spilled].map(|engine| soup(&engine, size(4000, 4000), 1));
    boards[0].step(8).unwrap();
    doomed.device.destroy();
    for board in &mut boards {
        assert!(matches!(board.step(500), Err(Error::Gpu(_))));
    }
}

#[test]
fn a_patch_of_a_trillion_cells_is_made_without_the_rest() {
    let folder = TempDir::new().unwrap();
    let engine = Engine::cpu().with_memory_limit(256 << 20).spilling_to(folder.path()).unwrap();
    let mut huge = soup(&engine, size(1_000_000, 1_000_000), 5);
    let patch = Rect { x: -300, y: -100, width: 700, height: 500 };
    assert_eq!(
        huge.read(patch).unwrap(),
        soup(&Engine::cpu(), size(800, 800), 5).read(patch).unwrap()
    );

    huge.advance_batch(100, None).unwrap();
    assert_eq!(huge.generation(), 0);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_run_that_cannot_fit_the_disk_is_refused_before_it_starts() {
    let folder = TempDir::new().unwrap();
    let engine = Engine::cpu().with_memory_limit(4 << 30).spilling_to(folder.path()).unwrap();
    let error = soup(&engine, size(90_000_000, 90_000_000), 1).step(5000).unwrap_err().to_string();
    assert!(error.contains("cannot spill to") && error.contains("is free"), "{error}");

    let mut open = Board::new(&engine, Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    assert!(matches!(open.fill_soup(Size::OPEN.rect(), 0.5, 1), Err(Error::Invalid(_))));
}

#[test]
fn only_tile_engines_can_be_shards() {
    for engines in [&[][..], &[Engine::hashlife()], &[sharded(&Engine::cpu(), 2)]] {
        assert!(matches!(Engine::sharded(engines), Err(Error::Invalid(_))));
    }
}

#[test]
fn the_parts_of_a_shared_snapshot_never_share_a_page() {
    const PAGE: usize = 64 << 10;
    let (folder, engine) =
        (tempfile::tempdir().unwrap(), Engine::sharded(&vec![Engine::cpu(); 3]).unwrap());
    let (board, path) =
        (crate::testing::soup(&engine, size(2000, 1500), 1), folder.path().join("a.gpulife"));
    board.save(&path, &Default::default()).unwrap();
    let file = std::fs::read(&path).unwrap();

    // Each writer ends with a skippable frame: the header's first, and then the three shards.
    let mut at = 24 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    let mut ends = Vec::new();
    while at < file.len() {
        let is_skippable = file[at..].starts_with(&[0x50, 0x2a, 0x4d, 0x18]);
        at += zstd::zstd_safe::find_frame_compressed_size(&file[at..]).unwrap();
        ends.extend(is_skippable.then_some(at));
    }
    assert_eq!(Vec::from_iter(ends.iter().map(|end| end % PAGE)), [0; 4]);
    assert!(file.len() - ends[3] < 32, "only the end mark follows");
    let (read, _) = Board::open(&Engine::cpu(), &*file, Default::default()).unwrap();
    assert_eq!(read.summary().unwrap(), board.summary().unwrap());
}
