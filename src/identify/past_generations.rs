//! Keeps a pattern's cells at a few past generations, and finds out when the pattern repeats one.

use crate::objects::{Point, torus};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Cells, Edge, Kind, Rect, Result, Size};

/// When the kept cells take more memory than this, they are all dropped.
const MAX_STORED_CELL_BYTES: u64 = 256 << 20;
/// Comparing two generations needs memory for up to this many copies of the cells.
const CELL_COPIES_PER_COMPARISON: u64 = 4;

#[derive(Default)]
pub struct PastGenerations(Vec<PastGeneration>);

struct PastGeneration {
    generation: u64,
    population: u64,
    bounds: Rect,
    cells: KeptCells,
}

enum KeptCells {
    List(Cells),
    /// A copy of a board on HashLife that has too many cells to list. It can show only a repeat in
    /// place.
    Tree(Box<Board>),
}

impl KeptCells {
    fn bytes(&self) -> u64 {
        match self {
            Self::List(cells) => cells.bytes(),
            Self::Tree(copy) => copy.memory(),
        }
    }
}

/// Fails if there is not the memory to list the cells in `bounds`, and to compare them with others.
fn check_room_to_compare(board: &Board, bounds: Rect) -> Result<()> {
    let bytes = board.max_bytes_to_read(bounds)?.saturating_mul(CELL_COPIES_PER_COMPARISON);
    board.engine().check_cell_list_bytes(bytes)
}

/// Whether the board is a tree whose cells must be compared without listing them.
pub fn is_too_large_to_list(board: &Board) -> Result<bool> {
    Ok(board.is_tree_too_large_to_list()?
        && check_room_to_compare(board, board.extent()?.unwrap_or_default()).is_err())
}

/// Says that a board's cells are those of `period` generations ago, moved by `displacement`.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub period: u64,
    pub displacement: Point,
}

impl Repeat {
    /// What a pattern that repeats in this way is.
    pub fn kind(self) -> Kind {
        match (self.period, self.displacement) {
            (1, (0, 0)) => Kind::StillLife,
            (_, (0, 0)) => Kind::Oscillator,
            _ => Kind::Spaceship,
        }
    }
}

impl PastGenerations {
    /// Keeps the board's present cells, which have this `population` and these `bounds`.
    pub fn add(&mut self, board: &Board, population: u64, bounds: Rect) -> Result<()> {
        let engine = board.engine();
        let max_bytes = MAX_STORED_CELL_BYTES
            .min(engine.max_bytes_for_cell_lists() / CELL_COPIES_PER_COMPARISON);
        if self.0.iter().map(|kept| kept.cells.bytes()).sum::<u64>() > max_bytes {
            self.0.clear();
        }
        let cells = if is_too_large_to_list(board)? {
            KeptCells::Tree(board.try_clone()?.into())
        } else {
            check_room_to_compare(board, bounds)?;
            KeptCells::List(board.read(bounds)?)
        };
        self.0.push(PastGeneration { generation: board.generation(), population, bounds, cells });
        Ok(())
    }

    /// Looks for a kept generation that the board repeats. `population` and `bounds` are the
    /// board's, and rule out most generations without reading any cells.
    pub fn find(
        &self,
        board: &Board,
        population: u64,
        bounds: Rect,
        control: Control,
    ) -> Result<Option<Repeat>> {
        let size = board.size();
        // With walls or boundary cells, a pattern that has moved may yet hit them. So there only a
        // repeat in place counts.
        let may_move =
            (board.edge() == Edge::Torus || size == Size::OPEN) && !board.rule().has_marks();
        let could_match = |earlier: &&PastGeneration| {
            earlier.population == population
                && (earlier.bounds == bounds
                    || may_move && may_bound_same_shape(earlier.bounds, bounds, size))
                && board.rule().phase_at(board.generation() - earlier.generation) == 0
        };
        let mut listed = None;
        for earlier in self.0.iter().rev().filter(could_match) {
            let period = board.generation() - earlier.generation;
            let displacement = match &earlier.cells {
                KeptCells::Tree(copy) => copy.has_same_live_cells(board)?.then_some((0, 0)),
                KeptCells::List(earlier) => {
                    let cells = listed.take().map_or_else(|| board.read(bounds), Ok)?;
                    let cells = listed.insert(cells);
                    if may_move {
                        displacement_between(board, earlier, cells, period, control)?
                    } else {
                        (earlier == cells).then_some((0, 0))
                    }
                }
            };
            if let Some(displacement) = displacement {
                return Ok(Some(Repeat { period, displacement }));
            }
        }
        Ok(None)
    }
}

/// Whether two bounding boxes could belong to the same shape. A box that spans over half of a torus
/// may belong to a small shape that lies across the seam, so its length proves nothing.
fn may_bound_same_shape(one: Rect, another: Rect, size: Size) -> bool {
    let alike = |one: u64, another: u64, side: u32| {
        one == another || one.max(another) > u64::from(side / 2)
    };
    alike(one.width, another.width, size.width())
        && alike(one.height, another.height, size.height())
}

/// If `later` is just `earlier` moved round the board, returns how far the pattern has moved in
/// those `period` generations.
fn displacement_between(
    board: &Board,
    earlier: &Cells,
    later: &Cells,
    period: u64,
    control: Control,
) -> Result<Option<Point>> {
    let (size, max_distance) = (board.size(), period.saturating_mul(board.rule().range().into()));
    let Some(shortest) = torus::displacement(earlier, later, max_distance, size)? else {
        return Ok(None);
    };
    let Some(unrolled) = torus::moved_off_seams(later, size)? else { return Ok(Some(shortest)) };

    // On a torus, a move looks the same as one that is a whole side longer. It can also be mimicked
    // by identical oscillators that swap phases. Running the pattern on the unbounded board gives the
    // truth.
    let mut open = board.alone_on_open_board(unrolled.clone())?;
    Runner::new(&mut open, control).run_for(period)?;
    let on_open_board =
        torus::displacement(&unrolled, &open.read(open.rect())?, max_distance, Size::OPEN)?;
    Ok(match on_open_board {
        Some(displacement) if torus::moved(earlier, displacement, size)? == *later => {
            Some(displacement)
        }
        _ => (shortest == (0, 0)).then_some(shortest),
    })
}
