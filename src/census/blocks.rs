//! Visits a board's clusters one square block at a time, so that the memory needed does not grow
//! with the board.
//!
//! Each block is stepped together with a margin of the cells round it, which continues across any
//! seam. A small cluster is therefore seen whole from every block that it touches, and is counted
//! by the block that holds its least cell in (x, y) order. A larger cluster is reported in pieces,
//! one from each block. Either way, each live cell is counted once.

use std::collections::BTreeSet;

use fearless_simd::Level;
use rustc_hash::FxHashSet;

use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{ChunkStepper, PASS_GENERATIONS};
use crate::objects::envelope::{Cluster, ClusterFinder};
use crate::objects::{Point, TOUCH_DISTANCE, sorted};
use crate::platform::control::Control;
use crate::universe::folded::copies::{self, BoardCopy};
use crate::{Board, Edge, Rect, Result};

const BLOCK_SIDE: i64 = 1024;
/// A cluster is small if neither side of its bounding box is longer than this.
const MAX_SMALL_CLUSTER_SIDE: u64 = 48;
/// A margin this wide holds any small cluster that enters the block, and all that can affect it.
const BLOCK_MARGIN_CELLS: i64 =
    MAX_SMALL_CLUSTER_SIDE as i64 + TOUCH_DISTANCE + 2 * PASS_GENERATIONS as i64;

/// A cluster, as it is seen from one block.
pub enum ClusterInBlock<'a> {
    /// A small cluster that is clear of any wall. If it lies across a seam, some of its cells have
    /// positions beyond the board's border. Unless `is_own`, another block counts it.
    Whole { cluster: &'a Cluster, is_own: bool },
    /// The block's cells of a cluster that is large, touches a wall, or wraps round to meet itself.
    PartOfLargeCluster(Vec<Point>),
}

/// Lists the blocks of a board, and finds the clusters in each.
pub struct BlockClusterVisitor<'a> {
    board: &'a Board,
    /// The images of the board that lie beyond its seams. A board with walls has none.
    board_copies: Vec<BoardCopy>,
    grid: ChunkGrid,
    finder: ClusterFinder,
    /// The bounding box of any *boundary cells*: cells of a History or Super rule that kill their
    /// neighbours. It is set by `occupied_blocks`.
    pub boundary_bounds: Option<Rect>,
    /// Live cells that are counted in another way, and so are treated as dead.
    pub ignored_cells: FxHashSet<Point>,
}

impl<'a> BlockClusterVisitor<'a> {
    pub fn new(board: &'a Board) -> Self {
        let rule = board.rule().without_marks();
        let board_copies = match board.edge() {
            Edge::Dead | Edge::Mirror => Vec::new(),
            edge => copies::around(board.size(), edge),
        };
        let grid = ChunkGrid::new(ChunkStepper::new(Level::new(), rule, board.generation()));
        let (finder, ignored_cells) = (ClusterFinder::new(rule), FxHashSet::default());
        Self { board, board_copies, grid, finder, boundary_bounds: None, ignored_cells }
    }

    /// The blocks that have live cells.
    pub fn occupied_blocks(&mut self, control: Control) -> Result<Vec<Rect>> {
        let board = self.board.rect();
        let mut places = BTreeSet::new();
        for part in self.board.parts(board) {
            control.check()?;
            let part = part?;
            if self.board.rule().has_marks() {
                self.boundary_bounds =
                    part.boundary_state_runs().chain(self.boundary_bounds).reduce(Rect::union);
            }
            for strip in part.strip_bounds() {
                let [first, last] =
                    [strip.x, strip.right() - 1].map(|x| (x - board.x) / BLOCK_SIDE);
                places.extend((first..=last).map(|x| ((strip.y - board.y) / BLOCK_SIDE, x)));
            }
        }
        let block = |(y, x): Point| {
            let (x, y) = (board.x + x * BLOCK_SIDE, board.y + y * BLOCK_SIDE);
            Rect::from_edges(x, y, x + BLOCK_SIDE, y + BLOCK_SIDE).intersection(board)
        };
        Ok(places.into_iter().filter_map(block).collect())
    }

    /// Calls `visit` for each cluster in `block` or in its margin.
    pub fn visit(&mut self, block: Rect, mut visit: impl FnMut(ClusterInBlock)) -> Result<()> {
        let (board, area) = (self.board.rect(), block.grown(BLOCK_MARGIN_CELLS));
        self.grid.clear();
        let is_kept = |cell: &Point| !self.ignored_cells.contains(cell);
        self.grid.flip(self.board.read(area)?.iter().filter(is_kept));
        for copy in &self.board_copies {
            let Some(part) = copy.area.intersection(area) else { continue };
            let cells = self.board.read(copy.source(board, part))?;
            let (dx, dy) = copy.offset(board);
            let oriented = cells.iter().filter(is_kept).map(|cell| copy.orientation.of_cell(cell));
            self.grid.flip(oriented.map(|(x, y)| (x + dx, y + dy)));
        }
        let is_in_block = |cell: &Point| block.contains(Rect::of_cell(*cell));
        // A cluster behaves as in open space only if it stays on the board. Beside a mirror it must
        // also keep off the outermost cells, which have their own images as neighbours.
        let free_area = board.grown(-i64::from(self.board.edge() == Edge::Mirror));
        self.finder.find_clusters(&mut self.grid, 0..1, |cluster| {
            let is_small =
                cluster.bounds.width.max(cluster.bounds.height) <= MAX_SMALL_CLUSTER_SIDE;
            let least = match () {
                () if !is_small => None,
                () if free_area.contains(cluster.bounds) => cluster.cells.iter().min().copied(),
                () => least_cell_after_wrapping(&cluster.cells, board, &self.board_copies),
            };
            visit(match least {
                Some(least) => ClusterInBlock::Whole { cluster, is_own: is_in_block(&least) },
                None => ClusterInBlock::PartOfLargeCluster(
                    cluster.cells.iter().copied().filter(is_in_block).collect(),
                ),
            });
        });
        Ok(())
    }
}

/// Of `cells`, some of which lie beyond a seam, returns the one whose true position on the board is
/// least. Returns `None` if the board has no seams, or if the cluster wraps round to overlap
/// itself.
fn least_cell_after_wrapping(cells: &[Point], board: Rect, copies: &[BoardCopy]) -> Option<Point> {
    let on_board = |&cell: &Point| {
        let area = Rect::of_cell(cell);
        let copy = copies.iter().find(|copy| copy.area.contains(area));
        let source = copy.map_or(area, |copy| copy.source(board, area));
        ((source.x, source.y), cell)
    };
    let cells = sorted(cells.iter().map(on_board));
    let are_distinct = cells.windows(2).all(|pair| pair[0].0 != pair[1].0);
    cells.first().filter(|_| are_distinct && !copies.is_empty()).map(|&(_, cell)| cell)
}
