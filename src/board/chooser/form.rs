//! Chooses between a tree and tiles from the cells that an edit adds, before any tile is allocated.
//!
//! A tile takes the same memory and time whether it has one live cell or thousands. A tree's cost
//! follows its cells. So what decides is the number of cells in each tile that has any.

use rustc_hash::FxHashSet;

use super::{Chooser, Target, speed};
use crate::geometry::tile::TILE;
use crate::pattern::Quadtree;
use crate::{Board, Cells, Rect, Result, Rule};

/// Under Life, a tree suits a pattern with fewer cells in each tile than this: one in a hundred.
const MAX_SPARSE_CELLS: f64 = (TILE * TILE) as f64 / 100.0;
/// Under a slow rule a tree suits denser patterns, but none with over a quarter of its cells alive.
const MAX_DENSITY_FACTOR: f64 = 25.0;
/// Under Life, fewer tiles than this are so cheap that the form does not matter.
const MIN_TILES_FOR_TREE: f64 = 64.0;
/// Tiles are counted as the aligned squares of this level, which are about as large.
const SQUARE_LEVEL: u32 = 8;

/// What an edit adds to a board.
#[derive(Clone, Copy)]
pub enum Addition<'a> {
    Nothing,
    Cells(&'a Cells),
    Tree(&'a Quadtree),
    Soup(Rect),
}

impl Chooser {
    /// The engine that the board should move to before it takes `addition`, if any.
    pub(super) fn target_for(&self, board: &Board, addition: Addition) -> Result<Option<Target>> {
        // Each distinct node of a tree costs about as much as one cell of a list.
        let (tiles, cells) = match addition {
            Addition::Nothing => return Ok(None),
            Addition::Cells(cells) => (occupied_squares(cells), cells.population()),
            Addition::Tree(tree) => (tree.occupied_squares(SQUARE_LEVEL), tree.root().into()),
            Addition::Soup(area) => ((area.area() >> (2 * SQUARE_LEVEL)).max(1), area.area()),
        };
        let (here, old_tiles) = (Target::of(board), board.tile_count());
        if suits_tree(tiles, cells, board.rule) && !matches!(addition, Addition::Soup(_)) {
            // A small addition to a large board is not worth counting that board's cells for.
            let moves = here != Target::HashLife
                && tiles >= old_tiles / 16
                && suits_tree(tiles + old_tiles, cells + board.stored_population()?, board.rule);
            return Ok(moves.then_some(Target::HashLife));
        }
        let is_long_soup = matches!(addition, Addition::Soup(_))
            && self.candidates.is_gpu_worthwhile(
                speed::cpu_time_for_soup(cells, self.generations),
                self.failed_gpus,
            );
        Ok(match here {
            _ if tiles < old_tiles => None,
            Target::Cpu | Target::HashLife if is_long_soup => Some(Target::Gpu),
            Target::HashLife => Some(Target::Cpu),
            Target::Cpu | Target::Gpu => None,
        })
    }
}

fn suits_tree(tiles: u64, cells: u64, rule: Rule) -> bool {
    let (tiles, slowness) = (tiles as f64, speed::usual_slowness(rule));
    rule.range() == 1
        && tiles * slowness >= MIN_TILES_FOR_TREE
        && (cells as f64) < tiles * MAX_SPARSE_CELLS * slowness.min(MAX_DENSITY_FACTOR)
}

/// How many of the aligned squares of `SQUARE_LEVEL` have cells.
fn occupied_squares(cells: &Cells) -> u64 {
    // The cells come in reading order, so only one row of squares need be remembered.
    let (mut count, mut row, mut columns) = (0, None, FxHashSet::default());
    for strip in cells.strip_bounds() {
        if row.replace(strip.y >> SQUARE_LEVEL) != row {
            columns.clear();
        }
        let touched = strip.x >> SQUARE_LEVEL..=(strip.right() - 1) >> SQUARE_LEVEL;
        count += touched.filter(|&column| columns.insert(column)).count() as u64;
    }
    count
}
