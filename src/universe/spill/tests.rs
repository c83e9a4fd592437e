//! Single shards of a board that is too large to sweep in a test.

use fearless_simd::Level;

use super::*;
use crate::geometry::key::{Seed, soup_threshold};
use crate::universe::tiles::Processor;
use crate::universe::{Budget, read_all_cells};

const SIDE: i64 = 1_000_000;
const GENERATIONS: i64 = 100;
const MEMORY: u64 = 32 << 20;

fn cpu() -> Device {
    Device { processor: Processor::Cpu(Level::new()), budget: Budget::new(MEMORY) }
}

fn huge_grid() -> Grid {
    Grid::new(Size::new(SIDE as u32, SIDE as u32).unwrap(), Edge::Torus)
}

/// The squares that meet at a point of the torus.
fn squares_round((x, y): (i64, i64), side: i64) -> [Rect; 4] {
    let wrapped = |at: i64| (at + SIDE + SIDE / 2) % SIDE - SIDE / 2;
    [(-side, -side), (0, -side), (-side, 0), (0, 0)].map(|(dx, dy)| {
        let (x, y) = (wrapped(x + dx), wrapped(y + dy));
        Rect::from_edges(x, y, x + side, y + side)
    })
}

/// An ordinary board, with only as much of the soup as can reach the squares round `point`.
fn ordinary_board(point: (i64, i64), side: i64, seed: Seed, threshold: u32) -> TileUniverse {
    let mut board = cpu().universe(huge_grid(), Edge::Torus, Rule::default()).unwrap();
    board.set_rule(Rule::default());
    for area in squares_round(point, side + GENERATIONS) {
        board.edit(Edit::Soup { area, seed, threshold }).unwrap();
    }
    board.advance_fully(0..GENERATIONS as u64, || Ok(())).unwrap();
    board
}

#[test]
fn shards_of_a_trillion_cells_match_an_ordinary_board_across_seams() {
    let (grid, device) = (huge_grid(), cpu());
    let (seed, threshold) = (Seed::new(0), soup_threshold(0.5));
    let changes = vec![
        Change::Area(grid.board(), Brush::Soup { seed, threshold }),
        Change::Advance(0..GENERATIONS as u64, Rule::default()),
    ];
    let recipe = Recipe { grid, edge: Edge::Torus, first_rule: Rule::default(), changes };
    let plan = Plan::new(grid, Rule::default(), &[cpu()], 1).unwrap();
    let shard_of = |area: Rect| plan.shards_touching(iter::once(area))[0];
    let context = ShardContext { device: &device, step_lock: &Mutex::default(), check: &|| Ok(()) };

    let middle = shard_of(Rect::of_cell((0, 0)));
    for point in [(middle.x, middle.y), (-SIDE / 2, -SIDE / 2)] {
        let ordinary = ordinary_board(point, 500, seed, threshold);
        for patch in squares_round(point, 500) {
            let (shard, _) = recipe.build_shard(shard_of(patch), &context).unwrap();
            let cells = read_all_cells(&shard, patch).unwrap();
            assert!(cells.population() > 20_000);
            assert_eq!(cells, read_all_cells(&ordinary, patch).unwrap(), "{patch:?}");
        }
    }
}
