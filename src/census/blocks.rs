//! Walks over a board's clusters a block at a time, so that memory does not grow with the board.
//!
//! Each block is run with a margin of what lies round it, across any seam. A small cluster is seen
//! whole by every block that it touches, and belongs to the one that has its least cell. A larger one
//! is given in pieces. Either way, each live cell is given once.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use fearless_simd::Level;

use super::clusters::{Cluster, ClusterFinder};
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{ChunkStepper, PASS};
use crate::objects::{Point, TOUCHING, sorted};
use crate::platform::cancel;
use crate::universe::folded::copies::{self, BoardCopy};
use crate::{Board, Edge, Rect, Result};

const BLOCK_SIDE: i64 = 1024;
/// The longest side of a small cluster.
const SMALL: u32 = 48;
const MARGIN: i64 = SMALL as i64 + TOUCHING + 2 * PASS as i64;

/// What a block has of a cluster.
pub enum ClusterPart<'a> {
    /// A small cluster, clear of any wall. Across a seam, some of its cells are beyond the border.
    Whole(&'a Cluster),
    /// The block's cells of a cluster that is large, touches a wall, or wraps round to meet itself.
    Piece(Vec<Point>),
    /// A small cluster that belongs to another block.
    Foreign(&'a Cluster),
}

pub struct BlockWalk<'a> {
    board: &'a Board,
    copies: Vec<BoardCopy>,
    grid: ChunkGrid,
    finder: ClusterFinder,
    /// The bounds of the cells that are in the boundary state of a History or Super rule. They are
    /// known once `blocks` has run.
    pub boundary: Option<Rect>,
}

impl<'a> BlockWalk<'a> {
    pub fn new(board: &'a Board) -> Self {
        let rule = board.rule().without_marks();
        let copies = match board.edge() {
            Edge::Dead | Edge::Mirror => Vec::new(),
            edge => copies::around(board.size(), edge),
        };
        let grid = ChunkGrid::new(ChunkStepper::new(Level::new(), rule, board.generation()));
        Self { board, copies, grid, finder: ClusterFinder::new(rule), boundary: None }
    }

    /// The blocks that have live cells.
    pub fn blocks(&mut self, stop: &AtomicBool) -> Result<Vec<Rect>> {
        let board = self.board.size().rect();
        let mut places = BTreeSet::new();
        for part in self.board.parts(board) {
            cancel::check(stop)?;
            let part = part?;
            if self.board.rule().has_marks() {
                self.boundary = part.boundary_runs().chain(self.boundary).reduce(Rect::union);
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

    pub fn visit(&mut self, block: Rect, mut visit: impl FnMut(ClusterPart)) -> Result<()> {
        let (board, area) = (self.board.size().rect(), block.grown(MARGIN));
        self.grid.clear();
        self.grid.flip(self.board.read(area)?.iter());
        for copy in &self.copies {
            let Some(part) = copy.area.intersection(area) else { continue };
            let cells = self.board.read(copy.source(board, part))?;
            let (dx, dy) = copy.offset(board);
            let seen = |cell| copy.orientation.of(Rect::of_cell(cell));
            self.grid.flip(cells.iter().map(seen).map(|cell| (cell.x + dx, cell.y + dy)));
        }
        let is_in_block = |cell: &Point| block.contains(Rect::of_cell(*cell));
        // A mirror shows a cell its own image, and a dead edge stops births beyond it.
        let open_ground = board.grown(-i64::from(self.board.edge() == Edge::Mirror));
        self.finder.run(&mut self.grid, 1, |cluster| {
            let is_small = cluster.bounds.width.max(cluster.bounds.height) <= SMALL;
            let least = match () {
                () if !is_small => None,
                () if open_ground.contains(cluster.bounds) => cluster.cells.iter().min().copied(),
                () => least_on_board(&cluster.cells, board, &self.copies),
            };
            visit(match least {
                Some(least) if is_in_block(&least) => ClusterPart::Whole(cluster),
                Some(_) => ClusterPart::Foreign(cluster),
                None => {
                    ClusterPart::Piece(cluster.cells.iter().copied().filter(is_in_block).collect())
                }
            });
        });
        Ok(())
    }
}

/// Maps `cells` across any seam on to the board, and returns the one whose image is least. `None`
/// if the board has no seams, or if two cells have the same image.
fn least_on_board(cells: &[Point], board: Rect, copies: &[BoardCopy]) -> Option<Point> {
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
