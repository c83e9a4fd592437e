//! Under B0, a bounded board's arrays and counts are those of a batch, which holds the true cells.

use crate::platform::control::NEVER_STOP;
use crate::testing::{GLIDER, board, gpu_engine, pattern, rule, size};
use crate::{
    Batch, BatchRules, Board, Edge, Engine, Format, Notes, Overrides, Packing, Rect, Rule, Setup,
    Size, Updating,
};

const FLASHING: &str = "B036/S125";
const WITH_S8: &str = "B0123478/S34678";

fn states(board: &Board) -> Vec<u8> {
    let mut states = vec![7; board.size().rect().area() as usize];
    board.read_states(board.size().rect(), &mut states).unwrap();
    states
}

fn npy(board: &Board) -> crate::Result<Vec<u8>> {
    let mut file = Vec::new();
    board.write(&mut file, Format::Npy, &Notes::default()).map(|()| file)
}

fn torus(size: Size, name: &str, states: &[u8]) -> Board {
    let mut board = Board::new(&Engine::cpu(), size, Edge::Torus, rule(name)).unwrap();
    board.write_states(size.rect(), states).unwrap();
    board
}

#[test]
fn a_soup_runs_as_in_a_batch_on_every_engine() {
    let (size, cpu) = (size(64, 32), Engine::cpu());
    let sharded = Engine::sharded(&[Engine::cpu(), Engine::cpu()]).unwrap();
    for engine in [Engine::cpu(), gpu_engine(), Engine::hashlife(), Engine::reference(), sharded] {
        for (name, density) in [(FLASHING, 0.3), (WITH_S8, 0.3), (WITH_S8, 0.0), (WITH_S8, 1.0)] {
            let rules = BatchRules::All(rule(name));
            let mut batch = Batch::soups(&cpu, 1, size, Edge::Torus, &rules, density, 0).unwrap();
            let setup = Setup::default().with_rule(&format!("{name}:T64,32")).unwrap();
            let (mut board, _) = setup.with_soup(density, 0).build(&engine, &NEVER_STOP).unwrap();
            for _ in 0..3 {
                let (cells, mut bits) = (batch.cells(Packing::Bytes).unwrap(), [0; 256]);
                board.read_bitmap(size.rect(), &mut bits).unwrap();
                assert!(states(&board) == cells, "{board:?} on {engine:?}");
                assert!(batch.cells(Packing::Bits).unwrap() == bits);
                assert!(npy(&board).unwrap().ends_with(&cells));
                assert_eq!(
                    board.population().unwrap(),
                    u128::from(batch.populations().unwrap()[0])
                );
                board
                    .step(1)
                    .and_then(|()| batch.step(1, Updating::default(), &NEVER_STOP))
                    .unwrap();
            }
        }
    }
}

#[test]
fn an_npy_file_opens_as_its_true_cells_among_dead_ones() {
    let cells = [0, 1, 0, 0, 1, 1];
    let file = npy(&torus(size(3, 2), "Life", &cells)).unwrap();
    let open = |overrides: Overrides| {
        Board::open(&Engine::cpu(), &*file, overrides.with_rule(rule(WITH_S8))).map(|it| it.0)
    };
    assert_eq!(states(&open(Overrides::default()).unwrap()), cells);
    let larger = open(Overrides::default().with_size(size(40, 9))).unwrap();
    assert_eq!(larger.population().unwrap(), 3);
    assert_eq!(larger.bounding_box().unwrap(), Some(Rect::new(0, -1, 2, 2)));
    assert!(open(Overrides::default().with_edge(Edge::Dead)).is_err());
}

#[test]
fn the_true_cells_stay_when_the_rule_changes() {
    let cells = [0, 1, 0, 0, 1, 1];
    let mut board = torus(size(3, 2), "Life", &cells);
    for name in [WITH_S8, "WireWorld", "AntiLife", FLASHING] {
        board.set_rule(rule(name)).unwrap();
        assert_eq!(states(&board), cells, "{name}");
    }
}

#[test]
fn dead_edges_run_as_in_golly_and_have_no_arrays() {
    let mut board = board(&Engine::cpu(), "x = 0, y = 0, rule = B03/S23:P6,6\n!");
    board.step(2).unwrap();
    assert_eq!(board.summary().unwrap().population, 0);
    let (population, cell, file) = (board.population(), board.cell(0, 0), npy(&board));
    for error in [population.err(), cell.err(), file.err(), board.set_cell(0, 0, 1).err()] {
        assert!(error.unwrap().to_string().contains("B0"));
    }
}

#[test]
fn the_open_board_gives_the_cells_that_differ_from_empty_space() {
    let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, rule(WITH_S8)).unwrap();
    board.set_cell(1, 2, 1).and_then(|()| board.set_rule(Rule::default())).unwrap();
    assert_eq!((board.population().unwrap(), board.cell(1, 2).unwrap()), (1, 1));
}

#[test]
fn a_pattern_does_not_leave_its_surface_unasked() {
    let on_torus = pattern(&format!("x = 3, y = 3, rule = B3/S23:T8,8\n{GLIDER}"));
    assert!(on_torus.advanced(32, &NEVER_STOP).unwrap_err().to_string().contains("8x8"));
}
