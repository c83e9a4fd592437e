//! Chooses between a tree and tiles from the cells that an edit adds, before any tile is allocated.
//!
//! A tile takes the same memory and time whether it has one live cell or thousands. A tree's cost
//! follows its cells. So what decides is the number of cells in each tile that has any.

use rustc_hash::FxHashSet;

use super::{Chooser, EngineKind, speed};
use crate::geometry::tile::TILE;
use crate::pattern::Quadtree;
use crate::{Board, Cells, Rect, Result, Rule};

/// Under Life, a tree suits a pattern with fewer cells in each tile than this: one in a hundred.
const MAX_CELLS_PER_TILE_FOR_TREE: f64 = (TILE * TILE) as f64 / 100.0;
/// Under a slow rule a tree suits denser patterns, but none with over a quarter of its cells alive.
const MAX_DENSITY_FACTOR_FOR_SLOW_RULES: f64 = 25.0;
/// Under Life, fewer tiles than this are so cheap that the form does not matter.
const MIN_TILES_FOR_TREE: f64 = 64.0;
/// Tiles are counted as the aligned squares of this level, which are about as large.
const TILE_SIDE_LOG2: u32 = 8;

/// What an edit adds to a board.
#[derive(Clone, Copy)]
pub enum AddedCells<'a> {
    Nothing,
    Cells(&'a Cells),
    Tree(&'a Quadtree),
    /// A soup, or any other cells that fill this area densely.
    Soup(Rect),
}

impl Chooser {
    /// The engine that the board should move to before it takes `addition`, if any.
    pub(super) fn engine_for_added_cells(
        &self,
        board: &Board,
        addition: AddedCells,
    ) -> Result<Option<EngineKind>> {
        // Each distinct node of a tree costs about as much as one cell of a list.
        let (tiles, cells) = match addition {
            AddedCells::Nothing => return Ok(None),
            AddedCells::Cells(cells) => (occupied_square_count(cells), cells.population()),
            AddedCells::Tree(tree) => {
                (tree.occupied_square_count(TILE_SIDE_LOG2), tree.root().into())
            }
            AddedCells::Soup(area) => ((area.area() >> (2 * TILE_SIDE_LOG2)).max(1), area.area()),
        };
        let (here, old_tiles) = (EngineKind::of(board), board.tile_count());
        if is_sparse_enough_for_tree(tiles, cells.into(), board.rule)
            && !matches!(addition, AddedCells::Soup(_))
        {
            // A small addition to a large board is not worth counting that board's cells for.
            let moves = here != EngineKind::HashLife
                && tiles >= old_tiles / 16
                && is_sparse_enough_for_tree(
                    tiles + old_tiles,
                    u128::from(cells) + board.stored_population()?,
                    board.rule,
                );
            return Ok(moves.then_some(EngineKind::HashLife));
        }
        let is_long_soup = matches!(addition, AddedCells::Soup(_))
            && self.candidates.is_gpu_worthwhile(
                speed::cpu_seconds_for_soup(cells, self.planned_generations),
                self.failed_gpus,
            );
        Ok(match here {
            _ if tiles < old_tiles => None,
            EngineKind::Cpu | EngineKind::HashLife if is_long_soup => Some(EngineKind::Gpu),
            EngineKind::HashLife => Some(EngineKind::Cpu),
            EngineKind::Cpu | EngineKind::Gpu => None,
        })
    }
}

fn is_sparse_enough_for_tree(tiles: u64, cells: u128, rule: Rule) -> bool {
    let (tiles, slowdown) = (tiles as f64, speed::slowdown_relative_to_life(rule));
    rule.range() == 1
        && tiles * slowdown >= MIN_TILES_FOR_TREE
        && (cells as f64)
            < tiles * MAX_CELLS_PER_TILE_FOR_TREE * slowdown.min(MAX_DENSITY_FACTOR_FOR_SLOW_RULES)
}

/// How many of the aligned squares of `TILE_SIDE_LOG2` have cells.
fn occupied_square_count(cells: &Cells) -> u64 {
    // The cells come in reading order, so only one row of squares need be remembered.
    let (mut count, mut row, mut columns) = (0, None, FxHashSet::default());
    for strip in cells.strip_bounds() {
        if row.replace(strip.y >> TILE_SIDE_LOG2) != row {
            columns.clear();
        }
        let touched = strip.x >> TILE_SIDE_LOG2..=(strip.right() - 1) >> TILE_SIDE_LOG2;
        count += touched.filter(|&column| columns.insert(column)).count() as u64;
    }
    count
}
